// Command load-level lists the models in the sample level: load-level PACK...
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/vfs"
)

func main() {
	const name = "levels/skirmish.level.toml"
	stack, err := vfs.Open(os.Args[1:]...)
	if err != nil {
		log.Fatal(err)
	}
	level, err := load.Level(stack, name)
	if err != nil {
		log.Fatal(err)
	}
	for i, slot := range level.Models {
		if ref, err := load.Slot(stack, name, int(slot)); err == nil { // Not every entity has a model.
			model, _ := stack.FindRef(ref)
			fmt.Println(model.Path(), "at", level.Transforms[i].Translation)
		}
	}
}

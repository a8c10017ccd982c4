// Command show-model draws one asset with Galley's renderer, in a window that shows
// each new build: show-model BUILD ASSET
package main

import (
	"context"
	"log"
	"os"

	"github.com/galley/galley/runtime/view"
	"github.com/galley/galley/runtime/window"
	"github.com/galley/galley/vfs"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: show-model BUILD ASSET")
	}
	stack, err := vfs.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	assets := stack.Snapshot()
	viewer, err := view.Open(assets, os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	options := window.Options{Title: os.Args[2], Width: 640, Height: 480, Warn: func(err error) { log.Print(err) }}
	if err := window.Run(context.Background(), stack, assets, viewer, options); err != nil {
		log.Fatal(err)
	}
}

package setup_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/galley/galley/cmd/cook/internal/setup"
)

func ExampleInit() {
	dir, err := os.MkdirTemp("", "game")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for range 2 {
		if report, err := setup.Init(context.Background(), setup.Options{Dir: dir, Program: "cook"}); err == nil {
			fmt.Println(report.Written)
		}
	}
	// Output:
	// [cook.toml assets/ .gitattributes]
	// []
}

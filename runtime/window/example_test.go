package window_test

import (
	"context"
	"log"

	"github.com/galley/galley/runtime/view"
	"github.com/galley/galley/runtime/window"
	"github.com/galley/galley/vfs"
)

// This shows a model until the window is closed, and again after each build.
func ExampleRun() {
	stack, err := vfs.Open("build/desktop")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = stack.Close() }()
	assets := stack.Snapshot()
	defer assets.Release()
	viewer, err := view.Open(assets, "units/soldier.glb#clip/Walk")
	if err == nil {
		warn := func(err error) { log.Print(err) }
		err = window.Run(context.Background(), stack, assets, viewer, window.Options{Title: "Soldier", Width: 640, Height: 480, Warn: warn})
	}
	if err != nil {
		log.Print(err)
	}
}

package view_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/view"
	"github.com/galley/galley/vfs"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A viewer gives scenes for render.Screenshot, or for window.Run.
func Example() {
	project, err := os.MkdirTemp("", "view")
	check(err)
	defer func() { check(os.RemoveAll(project)) }()
	check(os.CopyFS(filepath.Join(project, "assets"), os.DirFS("../../assets")))
	report, err := cooker.Build(context.Background(), cooker.Options{Dir: project})
	check(err)
	stack, err := vfs.Open(report.Dir)
	check(err)
	defer func() { check(stack.Close()) }()
	assets := stack.Snapshot()
	defer assets.Release()

	viewer, err := view.Open(assets, "units/soldier.glb")
	check(err)
	check(viewer.Play("Walk"))
	frame := viewer.Scene(640, 480, scene.Stats{})
	fmt.Println(frame.Instances[0].Pose.Clip)
	// Output: Walk
}

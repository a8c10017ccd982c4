package view

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/anim"
	"github.com/galley/galley/runtime/input"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/vfs"
)

func TestViewer(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	check(os.CopyFS(filepath.Join(dir, "assets"), os.DirFS("../../assets")))
	_, err := cooker.Build(t.Context(), cooker.Options{Dir: dir})
	check(err)
	stack, err := vfs.Open(filepath.Join(dir, "build", "desktop"))
	check(err)
	defer func() { check(stack.Close()) }()
	assets := stack.Snapshot()
	defer assets.Release()
	open := func(name string) *Viewer {
		v, err := Open(assets, name)
		check(err)
		return v
	}
	// press returns the frame after some keys.
	press := func(v *Viewer, keys ...string) *scene.Scene {
		for _, key := range keys {
			v.Handle(input.Event{Kind: input.KeyDown, Key: key})
		}
		return v.Scene(300, 500, scene.Stats{})
	}

	t.Run("frames the whole of each asset, and tightly", func(t *testing.T) {
		for _, name := range []string{"units/soldier.glb#clip/Death", "buildings/hall.glb", "levels/skirmish.level.toml"} {
			v := open(name)
			press(v)
			screen, tight := scene.Rect{Max: v.view.Size}, false
			for _, corner := range corners(v.framed()) {
				pixel, ahead := v.view.Project(corner)
				tight = tight || !screen.Grow(-20).Contains(pixel)
				if !ahead || !screen.Contains(pixel) {
					t.Errorf("%s has a corner at %v", name, pixel)
				}
			}
			if !tight {
				t.Errorf("%s is too small", name)
			}
		}
	})
	t.Run("keeps its clip, LOD and camera through a reload", func(t *testing.T) {
		v := open("units/soldier.glb")
		press(v, "C", "L")
		v.Advance(time.Second)
		v.Handle(input.Event{Kind: input.ButtonDown, Button: input.Left})
		v.Handle(input.Event{Kind: input.Motion, At: vec.Vec2{50, 0}})
		before := *press(v)
		check(v.Reload(assets))
		after := press(v)
		if pose := after.Instances[0].Pose; pose.Clip != v.clips[0].name || pose.Seconds != 1 || *after.LOD != 1 || after.Camera != before.Camera {
			t.Errorf("it shows %+v at LOD %d from %v", pose, *after.LOD, after.Camera)
		}
		if press(v, "F").Camera == before.Camera {
			t.Error("dragging did not turn the camera")
		}
	})
	t.Run("plays another file's clip, also after a reload", func(t *testing.T) {
		const attack = "units/archer.glb#clip/Attack"
		v := open("units/soldier.glb")
		check(v.Borrow(assets, attack))
		check(v.Reload(assets))
		if pose := press(v).Instances[0].Pose; pose.Clip != attack || v.Duration() == 0 {
			t.Errorf("it shows %+v", pose)
		}
		if err := open("props/crate.glb").Borrow(assets, attack); !errors.Is(err, anim.ErrMismatch) {
			t.Errorf("on a crate: %v", err)
		}
	})
	t.Run("steps through mips", func(t *testing.T) {
		if picture := press(open("props/crate.png"), "M", "M", "M").Picture; picture.Mip != 2 || picture.Place != scene.Box(0, 100, 300, 300) {
			t.Errorf("it shows %+v", picture)
		}
	})
	t.Run("dresses a level's pieces from the tables", func(t *testing.T) {
		hall, _ := assets.FindPath("buildings/hall.glb")
		teams := map[scene.Color]bool{}
		for _, in := range press(open("levels/skirmish.level.toml")).Instances {
			if in.Model == hall.ID() {
				teams[in.Team] = true
			}
		}
		if len(teams) != 2 {
			t.Errorf("the halls are %v", teams)
		}
	})
}

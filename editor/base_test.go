package editor_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/galley/galley/cooker"
)

func TestAModsLevelIsEditedOverItsBase(t *testing.T) {
	game := newProject(t, "[terrain]\nsize = [32, 32]\nflat = [{ at = [0, 0], radius = 99, height = 3 }]\n"+
		"[[entity]]\nid = 1\nmodel = 'props/crate.glb'\nposition = [4, 4]\n[[entity]]\nid = 2\nname = 'Well'\n")
	pack := filepath.Join(game.options.Dir, "game.pak")
	_, err := cooker.Pack(t.Context(), cooker.Options{Dir: game.options.Dir}, cooker.PackOptions{File: pack})
	game.check(err)

	mod := newProject(t, "")
	mod.check(os.RemoveAll(mod.options.Dir))
	mod.write(levelPath, "patch = true\n")
	mod.write("../cook.toml", "[mod]\nid = 'm'\nversion = '1.0.0'\nbase = ['"+pack+"']\n")
	s := mod.another()
	s.expect("query", `{"model":"props/crate.glb"}`, `"count":1`, `"position":[4,3,4]`)
	s.expect("create", `{"model":"props/crate.glb","position":[9,9]}`, `"id":3`, `"position":[9,3,9]`)
	s.do("set", `{"id":1,"obstacle":2}`)
	s.do("delete", `[2]`)
	s.expect("rebuild", `{}`, `"saved":true`)
	want := "patch = true\n\n[[entity]]\nid = 1\nobstacle = 2\n\n[[entity]]\nid = 2\nremove = true\n\n[[entity]]\nid = 3\nmodel = \"props/crate.glb\"\nposition = [9, 9]\n"
	if s.onDisk() != want {
		t.Errorf("the file is\n%s", s.onDisk())
	}
	s.do("reload", `{}`)
	s.expect("query", `{}`, `"count":2`)
}

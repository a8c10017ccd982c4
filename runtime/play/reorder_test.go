package play

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/vfs"
)

func TestAReloadLeavesAMatchInItsOwnOrderOfMods(t *testing.T) {
	base := filepath.Join(sample, "build", "desktop")
	unitMod := func(id string) string {
		folder := t.TempDir()
		must(0, os.CopyFS(folder, fstest.MapFS{
			"cook.toml":               {Data: fmt.Appendf(nil, "mod = { id = %q, version = '1.0.0', base = [%q] }", id, base)},
			"assets/tables/units.csv": {Data: fmt.Appendf(nil, "name,time,health,speed,radius,sight\n%s,1,1,1,0.3,1\n", id)},
		}))
		return must(cooker.Build(t.Context(), cooker.Options{Dir: folder})).Dir
	}
	snapshot := func(paths ...string) *vfs.Snapshot {
		stack := must(vfs.Open(paths...))
		defer func() { _ = stack.Close() }()
		opened := stack.Snapshot()
		t.Cleanup(opened.Release)
		return opened
	}
	a, b := unitMod("a"), unitMod("b")
	first := snapshot(base, a, b)
	g := must(game.Open(first, ""))
	s := New(first, g, must(g.Start(1, 0)), Options{})
	must(0, s.Reload(snapshot(base, b, a)))
	if s.outdated {
		t.Error("the same mods in another order count as other rules")
	}
	must(0, s.Reload(snapshot(base, b)))
	if !s.outdated {
		t.Error("a mod fewer counts as the same rules")
	}
}

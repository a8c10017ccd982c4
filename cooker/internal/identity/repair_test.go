package identity_test

import (
	"errors"
	"os"
	"path"
	"testing"

	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/cooker/internal/identity/repair"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
)

func TestRepairsKilledAtEveryOperation(t *testing.T) {
	for operations, killed := 0, true; killed; operations += 2 {
		f := newFixture(t, "a/x.txt", "b/y.png")
		before := f.settle()
		f.write("a/x.txt", "edited")
		killed = f.killedAfter(operations, func() {
			_, _ = f.repair().Move(t.Context(), "a/x.txt", "c/w.txt")
			_, _ = f.repair().Remove(t.Context(), repair.Removal{Names: []string{"b"}})
		})
		after := f.settle()
		for old, id := range before.ids {
			_, buried := after.TombstoneOf(id)
			if kept := after.ids[old] == id || path.Ext(old) == ".txt" && after.ids["c/w.txt"] == id; kept == buried || buried && old != "b/y.png" {
				t.Fatalf("killed after %d operations, it left %q", operations, f.files())
			}
		}
	}
}

// TestMoveRefusesAPlaceThatBuildsDoNotRead has a link that the scan does not
// follow, because it leaves the project or because it is ignored.
func TestMoveRefusesAPlaceThatBuildsDoNotRead(t *testing.T) {
	for _, ignored := range []string{"nothing", "b/link"} {
		for _, move := range [][2]string{{"a/x.txt", "b/link/x.txt"}, {"a", "b/link/new/a"}, {"a/model.txt", "b/model.txt"}} {
			f := newFixture(t, "a/x.txt", "a/model.txt", "a/link/model.bin", "b/y.txt")
			f.Scan.Types[".bin"] = scan.Type{Class: scan.Input}
			f.ignore(ignored)
			f.settle()
			outside := t.TempDir()
			if err := os.Symlink(outside, f.place("b/link")); err != nil {
				t.Skip(err)
			}
			before := f.files()
			command := f.repair()
			command.References = func(*scan.Tree, *identity.Catalog) ([]repair.Reference, error) {
				return []repair.Reference{{From: "a/model.txt", Path: "a/link/model.bin", File: "a/link/model.bin"}}, nil
			}
			_, err := command.Move(t.Context(), move[0], move[1])
			if refusal, _ := errors.AsType[problem.Problem](err); refusal.Path != "assets/b/link" {
				t.Errorf("moving %s to %s gave %v", move[0], move[1], err)
			}
			if leaked, _ := os.ReadDir(outside); len(leaked) > 0 {
				t.Errorf("%s left the project", leaked[0].Name())
			}
			f.expectFiles(before)
		}
	}
}

// TestWhatARepairImaginesIsNotRemembered has a repair that looks at its draft
// before it saves it, in a fresh clone, and removes a sidecar on the way.
func TestWhatARepairImaginesIsNotRemembered(t *testing.T) {
	f := newFixture(t, "a/x.txt", "b/y.txt")
	f.settle()
	f.forget()
	f.move("a/x.txt", "b/x.txt")
	command := f.repair()
	command.Parts = func(*scan.Tree, *identity.Catalog, string) (repair.Parts, error) {
		return repair.Parts{Now: []string{"clip/Stroll"}}, nil
	}
	_, err := command.Move(t.Context(), "b/y.txt#clip/Walk", "clip/Stroll")
	f.check(err)
	if text := f.read("a/assets.toml"); text != "" {
		t.Fatalf("the sidecar stayed:\n%s", text)
	}
	if remembered := memory.Load(f.Project).Get("a"); remembered != "" {
		t.Errorf("local state has %+v", remembered.Decode("a"))
	}
}

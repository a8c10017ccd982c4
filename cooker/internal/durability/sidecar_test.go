// Package durability_test cuts the power under the writer of assets.toml.
package durability_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/disk/powercut"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/scratch"
)

// ids has each source's id by its path.
type ids map[string]asset.ID

func settle(t *testing.T, dir string, d disk.Disk) (ids, error) {
	game, err := project.Find(dir)
	if err != nil {
		return nil, err
	}
	options := scan.Options{Types: map[string]scan.Type{".txt": {Kind: asset.Raw, Class: scan.Source}}, Disk: d}
	tree, err := scan.Scan(t.Context(), game, options)
	if err != nil {
		return nil, err
	}
	catalog, err := identity.Settle(tree, identity.Options{Project: game, Scan: options})
	if err != nil {
		return nil, err
	}
	found := ids{}
	for i, folder := range tree.Folders {
		for place, id := range catalog.Folders[i].IDs {
			found[folder.PathOf(&folder.Files[place])] = id
		}
	}
	return found, nil
}

// sidecars returns the text of each assets.toml by its path.
func sidecars(dir string) (map[string]string, error) {
	texts, files := map[string]string{}, os.DirFS(dir)
	err := fs.WalkDir(files, "assets", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "assets.toml" {
			return err
		}
		text, err := fs.ReadFile(files, name)
		texts[name] = string(text)
		return err
	})
	return texts, err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// edit is what a person does to a settled project that has the startFiles.
type edit struct {
	add, remove []string
	// move has the new path of each old one.
	move map[string]string
}

var startFiles = []string{"a/one.txt", "a/two.txt", "b/three.txt", "b/four.txt", "c/five.txt"}

var edits = map[string]edit{
	"new files":               {add: []string{"a/new.txt", "d/new.txt"}},
	"a deletion":              {remove: []string{"a/one.txt"}},
	"a rename":                {move: map[string]string{"a/one.txt": "a/first.txt"}},
	"a move":                  {move: map[string]string{"a/one.txt": "b/one.txt"}},
	"a move to a new folder":  {move: map[string]string{"a/one.txt": "d/one.txt"}},
	"a move of the last file": {move: map[string]string{"c/five.txt": "a/five.txt"}},
	"an exchange":             {move: map[string]string{"a/one.txt": "b/one.txt", "b/three.txt": "a/three.txt"}},
	"a chain":                 {move: map[string]string{"a/one.txt": "b/one.txt", "b/three.txt": "c/three.txt"}},
}

// prepare returns a project after the edit, and the ids that its files must keep.
func (e edit) prepare(t *testing.T) (dir string, kept ids) {
	dir = scratch.Dir(t)
	place := func(name string) string {
		name = filepath.Join(dir, "assets", name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		return name
	}
	must(t, os.Mkdir(filepath.Join(dir, ".cook"), 0o777))
	for _, name := range startFiles {
		must(t, os.WriteFile(place(name), []byte(name), 0o666))
	}
	kept, err := settle(t, dir, disk.Disk{})
	must(t, err)
	for _, name := range e.add {
		must(t, os.WriteFile(place(name), []byte(name), 0o666))
	}
	for _, name := range e.remove {
		must(t, os.Remove(place(name)))
		delete(kept, name)
	}
	for from, to := range e.move {
		must(t, os.Rename(place(from), place(to)))
		kept[to] = kept[from]
		delete(kept, from)
	}
	return dir, kept
}

// checkCuts settles the project, and holds every cut to three things: no id that
// was in use leaves the sidecars; the next build gives it to the same file; and
// once Settle has returned, all that it wrote is there.
func checkCuts(t *testing.T, recording *powercut.Recording, dir string, kept ids) {
	settled, err := settle(t, dir, recording.Disk())
	must(t, err)
	written, err := sidecars(dir)
	must(t, err)
	t.Log("outcomes:", recording.Check(func(cut powercut.Cut) error {
		left, err := sidecars(cut.Dir)
		if err != nil {
			return err
		}
		inUse := kept
		if cut.Finished {
			inUse = settled
			if !maps.Equal(left, written) {
				return fmt.Errorf("the sidecars are %q, and Settle had left %q", left, written)
			}
		}
		// Local state could bring an id back, but it is disposable.
		text := strings.Join(slices.Collect(maps.Values(left)), "")
		next, err := settle(t, cut.Dir, disk.Disk{})
		for name, id := range inUse {
			if !strings.Contains(text, id.String()) {
				return fmt.Errorf("the id of %s is in no sidecar", name)
			}
			if err == nil && next[name] != id {
				return fmt.Errorf("the next build gives %s another id", name)
			}
		}
		return err
	}))
}

func TestAPowerCutLosesNoID(t *testing.T) {
	for name, e := range edits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, kept := e.prepare(t)
			checkCuts(t, powercut.Record(t, dir), dir, kept)
		})
	}
}

// The second build finds sidecars in place that are not yet on the disk.
func TestAPowerCutAfterAKilledBuildLosesNoID(t *testing.T) {
	for name, e := range edits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for syncs, killed := 0, true; killed; syncs++ {
				dir, kept := e.prepare(t)
				recording := powercut.Record(t, dir)
				killed = recording.Kill(syncs, func(d disk.Disk) { _, _ = settle(t, dir, d) })
				checkCuts(t, recording, dir, kept)
			}
		})
	}
}

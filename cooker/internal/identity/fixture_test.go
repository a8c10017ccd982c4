package identity_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/identity/repair"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/scratch"
	"github.com/galley/galley/internal/sidecar"
)

// fixture is a project whose .txt files are raw and whose .png files are
// textures, with the setting max_size. Paths start at assets/.
type fixture struct {
	testing.TB
	identity.Options
}

func newFixture(t testing.TB, files ...string) *fixture {
	var dir string
	if test, isTest := t.(*testing.T); isTest {
		dir = scratch.Dir(test)
	} else {
		dir = t.TempDir() // A benchmark waits for a real disk.
	}
	root, err := filepath.EvalSymlinks(dir)
	f := &fixture{TB: t}
	f.check(err)
	f.Options = identity.Options{
		Project: &project.Project{Root: root},
		Scan: scan.Options{Types: map[string]scan.Type{
			".txt": {Kind: asset.Raw, Class: scan.Source},
			".png": {Kind: asset.Texture, Class: scan.Source},
		}},
		Schemas: map[asset.Kind]settings.Schema{asset.Raw: nil, asset.Texture: {{Name: "max_size", Type: settings.Int, Min: 1, Max: 1 << 20}}},
	}
	f.check(os.MkdirAll(f.Project.AssetsDir(), 0o777))
	for _, name := range files {
		f.write(name, "bytes of "+name)
	}
	return f
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) place(name string) string { return filepath.Join(f.Project.AssetsDir(), name) }

func (f *fixture) write(name, text string) {
	f.check(os.MkdirAll(filepath.Dir(f.place(name)), 0o777))
	f.check(os.WriteFile(f.place(name), []byte(text), 0o666))
}

func (f *fixture) read(name string) string {
	data, _ := os.ReadFile(f.place(name))
	return string(data)
}

func (f *fixture) move(from, to string) {
	f.check(os.MkdirAll(filepath.Dir(f.place(to)), 0o777))
	f.check(os.Rename(f.place(from), f.place(to)))
}

func (f *fixture) remove(name string) { f.check(os.RemoveAll(f.place(name))) }

func (f *fixture) copyFolder(from, to string) {
	f.check(os.CopyFS(f.place(to), os.DirFS(f.place(from))))
}

// forget makes the project a fresh clone.
func (f *fixture) forget() { f.check(os.RemoveAll(f.Project.StatePath(""))) }

// files returns all that is under assets/.
func (f *fixture) files() map[string]string {
	files := map[string]string{}
	f.check(fs.WalkDir(os.DirFS(f.place(".")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = f.read(name)
		}
		return err
	}))
	return files
}

// edit changes a folder's sidecar as a person would.
func (f *fixture) edit(folder string, change func(*sidecar.File)) {
	name := filepath.Join(folder, project.SidecarName)
	file, err := sidecar.Parse([]byte(f.read(name)))
	f.check(err)
	change(file)
	data, err := file.Bytes()
	f.check(err)
	f.write(name, string(data))
}

// settled is the result of a build's identity step.
type settled struct {
	*identity.Catalog
	tree *scan.Tree
	ids  map[string]asset.ID
}

// try settles and records, as a build does in which nothing refers to anything.
func (f *fixture) try() (*settled, error) {
	result, err := f.settleOnly()
	if err != nil {
		return nil, err
	}
	return result, result.Record(identity.Usage{Complete: true})
}

func (f *fixture) settleOnly() (*settled, error) {
	f.check(os.MkdirAll(f.Project.StatePath(""), 0o777))
	tree, err := scan.Scan(f.Context(), f.Project, f.Scan)
	if err != nil {
		return nil, err
	}
	catalog, err := identity.Settle(tree, f.Options)
	if err != nil {
		return nil, err
	}
	result := &settled{catalog, tree, map[string]asset.ID{}}
	for i, folder := range tree.Folders {
		for place := range folder.Files {
			if file := &folder.Files[place]; file.Class == scan.Source {
				result.ids[folder.PathOf(file)] = catalog.Folders[i].IDs[place]
			}
		}
	}
	return result, nil
}

func (f *fixture) settle() *settled {
	f.Helper()
	result, err := f.try()
	f.check(err)
	return result
}

// asks fails unless settling stops with each of some words, and writes nothing.
func (f *fixture) asks(words ...string) {
	f.Helper()
	before := f.files()
	_, err := f.try()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			f.Fatalf("got %v, want an error with %q", err, word)
		}
	}
	f.expectFiles(before)
}

func (f *fixture) expectFiles(want map[string]string) {
	f.Helper()
	got := f.files()
	for name, text := range got {
		if text != want[name] {
			f.Fatalf("%s became:\n%s\nfrom:\n%s", name, text, want[name])
		}
	}
	if len(got) != len(want) {
		f.Fatalf("%d files became %d", len(want), len(got))
	}
}

func (s *settled) maxSize(name string) int {
	folder, place := s.tree.Find(name)
	return s.Folders[folder.Index].Settings(place).Int("texture.max_size")
}

func (f *fixture) repair() *repair.Repair {
	f.check(os.MkdirAll(f.Project.StatePath(""), 0o777))
	return &repair.Repair{Options: f.Options, Dir: f.Project.Root}
}

var errKilled = errors.New("killed")

// killedAfter runs action with a disk on which only so many operations succeed,
// and reports whether it wanted more.
func (f *fixture) killedAfter(operations int, action func()) bool {
	var count atomic.Int64
	f.Scan.Disk.Fault = func(string, string) error {
		if count.Add(1) > int64(operations) {
			return errKilled
		}
		return nil
	}
	action()
	f.Scan.Disk.Fault = nil
	return count.Load() > int64(operations)
}

package buildtest

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/remote"
	"github.com/galley/galley/cooker/internal/report"
	"github.com/galley/galley/internal/scratch"
)

// Patterns for Git LFS.
const (
	allButSidecars = "* filter=lfs -text\n.git* !filter\nassets.toml !filter\n"
	everything     = "* filter=lfs -text\n.git* !filter\n"
)

// origin is a full checkout of a repository that uses Git LFS, and the file remote of its clones.
type origin struct {
	*fixture
	cache  *cacheServer
	server *remote.Server
}

func newOrigin(t *testing.T, attributes string, files map[string]string) *origin {
	if exec.Command("git", "lfs", "version").Run() != nil {
		t.Skip("git lfs is not installed")
	}
	t.Parallel()
	o := &origin{fixture: newFixture(t, files), cache: &cacheServer{files: map[string][]byte{}}}
	o.server = serve(t, o.cache)
	o.git("init")
	o.write(".gitattributes", attributes)
	o.commit()
	return o
}

// gitWithLFS runs git so that it stores files in Git LFS, and checks out pointers.
func (f *fixture) gitWithLFS(arguments ...string) string {
	f.Helper()
	settings := []string{"-c", "filter.lfs.process=git-lfs filter-process --skip", "-c", "filter.lfs.required=true", "-c", "protocol.file.allow=always"}
	return f.git(append(settings, arguments...)...)
}

// commit builds, for the ids, and commits all that has changed.
func (o *origin) commit() {
	o.Helper()
	o.build()
	o.gitWithLFS("add", "-A")
	o.gitWithLFS("commit", "-qm", "change")
}

func fileURL(dir string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") }

// pointers returns a fresh clone of pointers alone, set to build as a job in CI does.
func (o *origin) pointers() *fixture {
	o.Helper()
	clone := &fixture{o.T, pipeline.Options{Dir: scratch.Dir(o.T), Importers: o.options.Importers}}
	clone.gitWithLFS("clone", "-q", "--recurse-submodules", fileURL(o.options.Dir), ".")
	clone.options.LFS, clone.options.Frozen = true, true
	clone.options.Remote, clone.options.RemoteWrite = o.server, true
	return clone
}

func (f *fixture) pack() (string, *report.Report) {
	f.Helper()
	name := filepath.Join(scratch.Dir(f.T), "game.pak")
	result, err := pipeline.Pack(f.Context(), f.options, pipeline.PackOptions{File: name})
	f.must(err)
	data, err := os.ReadFile(name)
	f.must(err)
	return string(data), result
}

// packsAlike fails unless a clone makes the origin's pack, and stays clean for git.
func (o *origin) packsAlike(clone *fixture) *report.Report {
	o.Helper()
	want, _ := o.pack()
	got, result := clone.pack()
	if got != want {
		o.Fatalf("the packs differ:\n%.200q\n%.200q", clone.published(), o.published())
	}
	if status := clone.gitWithLFS("status", "--porcelain"); status != "" {
		o.Fatalf("the build left changes:\n%s", status)
	}
	return result
}

// object returns the name of a file's object in a repository's store.
func (o *origin) object(name string) string {
	oid := fmt.Sprintf("%x", sha256.Sum256([]byte(o.files(name)[""])))
	return filepath.Join("lfs", "objects", oid[:2], oid[2:4], oid)
}

// downloaded returns the origin's files whose objects are in a clone's stores.
func (o *origin) downloaded(clone *fixture) (names []string) {
	stored := slices.Collect(maps.Keys(clone.files(".git")))
	for name := range o.files(".") {
		name = filepath.ToSlash(name[1:])
		if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "build/") || strings.Contains(name, "/.git") {
			continue
		}
		object := o.object(name)
		if slices.ContainsFunc(stored, func(file string) bool { return strings.HasSuffix(file, object) }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// fetchesOnly fails unless a fresh clone makes the origin's pack from just these downloads.
func (o *origin) fetchesOnly(want ...string) {
	o.Helper()
	clone := o.pointers()
	result := o.packsAlike(clone)
	slices.Sort(want)
	if got := o.downloaded(clone); !slices.Equal(got, want) || result.Fetched != len(want) {
		o.Fatalf("fetched %q and counted %d, want %q", got, result.Fetched, want)
	}
}

// fails returns the errors of a build that must have some, and publish nothing.
func (f *fixture) fails() string {
	f.Helper()
	result, err := pipeline.Build(f.Context(), f.options)
	if err == nil || result.Dir != "" {
		f.Fatalf("the build passed: %+v", result)
	}
	return err.Error()
}

package git_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley/galley/internal/git"
	"github.com/galley/galley/internal/gittest"
	"github.com/galley/galley/internal/scratch"
)

// TestIndexAsGitListsIt has git itself read each form of index that it can write.
func TestIndexAsGitListsIt(t *testing.T) {
	const sparse = "sparse-checkout set --no-cone /a1/ /*.txt"
	for name, commands := range map[string][]string{
		"version 2":    {"init"},
		"version 3":    {"init", sparse},
		"version 4":    {"init", "update-index --index-version 4", sparse},
		"sha256":       {"init --object-format=sha256", sparse},
		"sparse index": {"init", "sparse-checkout set --cone --sparse-index a1"},
		"split":        {"init", "config splitIndex.maxPercentChange 100", "update-index --split-index", "rm -r --cached a0 a2/7", "add a2/7", "update-index --skip-worktree a1/31 z.txt"},
		"split 4":      {"init", "config splitIndex.maxPercentChange 100", "update-index --index-version 4 --split-index", sparse},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := sample(t, commands[0])
			for _, command := range commands[1:] {
				gittest.Must(t, dir, strings.Fields(command)...)
			}
			repository, _, _ := git.Find(dir)
			index, err := repository.Index()
			var got strings.Builder
			for _, entry := range index {
				tag := map[bool]string{false: "H", true: "S"}[entry.Sparse]
				mode := map[git.Type]string{git.File: "100644", git.Folder: "040000", git.Link: "120000", git.Submodule: "160000"}[entry.Type]
				fmt.Fprintf(&got, "%s %s %s %d\t%s\x00", tag, mode, entry.Object(), entry.Stage, entry.Path)
			}
			want := gittest.Must(t, dir, "-c", "sparse.expectFilesOutsideOfPatterns=true", "ls-files", "--sparse", "--stage", "-t", "-z")
			if got.String() != want || err != nil {
				t.Errorf("read %q, %v\nwant %q", got.String(), err, want)
			}
			if found := index.At("z.txt"); len(found) != 1 || !found[0].Holds([]byte("z.txt")) || found[0].Holds(nil) {
				t.Errorf("z.txt is %v", found)
			}
		})
	}
}

func sample(t *testing.T, initialise string) string {
	dir := scratch.Dir(t)
	names := []string{"z.txt", "z.txt.txt", "é b.txt", "long/" + strings.Repeat("n", 200)}
	for i := range 450 {
		names = append(names, fmt.Sprintf("a%d/%d", i%3, i/3))
	}
	for _, name := range names {
		_ = os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o777)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(filepath.Ext(name)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	_ = os.WriteFile(filepath.Join(dir, "z.txt"), []byte("z.txt"), 0o666)
	gittest.Must(t, dir, strings.Fields(initialise)...)
	gittest.Must(t, dir, "add", ".")
	object := strings.TrimSpace(gittest.Must(t, dir, "rev-parse", ":z.txt"))
	gittest.Must(t, dir, "update-index", "--add", "--cacheinfo", "120000,"+object+",link", "--cacheinfo", "160000,"+object+",module")
	gittest.Must(t, dir, "commit", "--message=all")
	return dir
}

func TestEveryTruncatedIndexIsAnErrorOrWhole(t *testing.T) {
	dir := sample(t, "init")
	gittest.Must(t, dir, "rm", "-r", "a0", "a1", "a2")
	repository, _, _ := git.Find(dir)
	whole, err := repository.Index()
	data, _ := os.ReadFile(repository.IndexFile())
	if err != nil || len(whole) == 0 {
		t.Fatal(whole, err)
	}
	for size := range data {
		_ = os.WriteFile(repository.IndexFile(), data[:size], 0o666)
		if index, err := repository.Index(); err == nil && len(index) != len(whole) {
			t.Fatalf("%d bytes give %d of %d entries", size, len(index), len(whole))
		}
	}
}

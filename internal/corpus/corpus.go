// Package corpus finds the real files that tests and benchmarks read. They
// live outside the project, in the folder that GALLEY_CORPUS names.
//
// The corpus also holds formats that Galley does not read, and gains folders.
// So nothing walks all of it: each user names the folders that it expects.
package corpus

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Variable is the environment variable that names the corpus.
const Variable = "GALLEY_CORPUS"

// Path returns the place of a slash-separated name in the corpus, and skips
// the test when there is no corpus. Cook a copy: the cooker writes beside sources.
func Path(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv(Variable)
	if root == "" {
		t.Skip(Variable + " is not set")
	}
	return filepath.Join(root, filepath.FromSlash(name))
}

// Read returns one file of the corpus.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Glob returns the names in the corpus that match, and fails the test if any
// pattern matches nothing.
func Glob(t testing.TB, patterns ...string) (names []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := fs.Glob(os.DirFS(Path(t, ".")), pattern)
		if err != nil || len(matches) == 0 {
			t.Fatalf("nothing in the corpus matches %s: %v", pattern, err)
		}
		names = append(names, matches...)
	}
	return names
}

// Files returns the names in the corpus of the files below a folder that have
// one of some extensions, and fails the test if there is none.
func Files(t testing.TB, folder string, extensions ...string) []string {
	t.Helper()
	names, err := Find(os.DirFS(Path(t, ".")), folder, extensions...)
	if err != nil {
		t.Fatal(err)
	}
	return names
}

// Find is Files for any file system, and for a caller that is no test.
func Find(files fs.FS, folder string, extensions ...string) (names []string, err error) {
	err = fs.WalkDir(files, folder, func(name string, _ fs.DirEntry, err error) error {
		if slices.Contains(extensions, strings.ToLower(path.Ext(name))) {
			names = append(names, name)
		}
		return err
	})
	if err == nil && len(names) == 0 {
		err = fmt.Errorf("%s has no %s file", folder, strings.Join(extensions, " or "))
	}
	return names, err
}

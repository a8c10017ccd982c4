package buildtest

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/galley/galley/internal/gittest"
)

func (f *fixture) git(arguments ...string) string {
	f.Helper()
	return gittest.Must(f, f.options.Dir, arguments...)
}

func (f *fixture) commit() {
	f.git("add", "--all")
	f.git("commit", "--message=work")
}

func (f *fixture) expectNoChanges() {
	f.Helper()
	if changes := f.git("--no-optional-locks", "status", "--porcelain"); changes != "" {
		f.Fatalf("git sees changes:\n%s", changes)
	}
}

func TestWatchWritesNothingDuringACheckout(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	f := newFixture(t, map[string]string{"assets/a.txt": "one", ".gitattributes": "assets.toml filter=slow\n"})
	f.git("init")
	f.build()
	f.commit()
	f.git("checkout", "-b", "art")
	f.write("assets/a.txt", "two")
	f.write("assets/art/a.txt", "new")
	f.build()
	f.commit()
	f.git("checkout", "main")
	f.must(os.RemoveAll(f.path(".cook")))
	w := startWatch(f)
	w.until(0, "a.txt", "one")

	// Git writes both sources, and then the filter keeps it from the new assets.toml.
	checkedOut := make(chan error)
	go func() {
		_, err := gittest.Run(t, f.options.Dir, "-c", "filter.slow.smudge=for i in $(seq 2000); do test -e .git/go || sleep 0.01; done; cat", "checkout", "art")
		checkedOut <- err
	}()
	w.until(0, "a.txt", "two")
	w.rest()
	written := f.files("assets/art/assets.toml")
	f.write(".git/go", "")
	f.must(<-checkedOut)
	if len(written) > 0 {
		t.Errorf("it wrote %q", written)
	}
	w.until(0, "art/a.txt", "new")
	w.rest()
	f.expectNoChanges()
	f.git("checkout", "main")
}

func TestWatchWaitsForAMergeAndThenGoesOn(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"assets/a.txt": "one"})
	f.git("init")
	f.build()
	f.commit()
	f.git("checkout", "-b", "art")
	f.write("assets/new.txt", "committed without an id")
	f.commit()
	f.git("checkout", "main")
	f.git("merge", "--no-ff", "--no-commit", "art")
	before := f.files("assets")
	if result := f.watchOnce(); !strings.Contains(result.Notices.Error(), "wait") || len(result.Errors) > 0 || !maps.Equal(f.files("assets"), before) {
		t.Fatalf("it wrote %q, and said %v", f.files("assets"), result)
	}
	w := startWatch(f)
	w.until(0, "a.txt", "one")
	w.rest()
	// No file under assets/ changes, so no event tells of this.
	f.git("commit", "--message=merged")
	w.until(0, "new.txt", "committed")
}

func TestABuildWithNothingNewStartsNoGit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for git is a shell script")
	}
	f := newFixture(t, map[string]string{"assets/a.txt": "one", "assets/hidden/b.txt": "two"})
	f.git("init")
	f.build()
	f.commit()
	f.git("sparse-checkout", "set", "--no-cone", "/*", "!hidden")
	f.build()
	f.write("assets/a.txt", "edited")
	f.commit()

	tools := t.TempDir()
	f.must(os.WriteFile(filepath.Join(tools, "git"), fmt.Appendf(nil, "#!/bin/sh\necho \"$@\" >> %q\n", f.path("started")), 0o777))
	t.Setenv("PATH", tools)
	for range 2 {
		if result := f.build(); len(result.Warnings) != 1 {
			t.Errorf("it warns of %v", result.Warnings)
		}
	}
	if started := f.files("started"); len(started) > 0 {
		t.Errorf("it started git %q", started)
	}
}

package powercut

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/scratch"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// start records a folder that has a/f, with the bytes "old", and the empty b.
func start(t *testing.T) (r *Recording, at func(string) string) {
	dir := scratch.Dir(t)
	must(t, image{"a": {isFolder: true}, "a/f": {data: "old"}, "b": {isFolder: true}}.write(filepath.Join(dir, "top")))
	return Record(t, filepath.Join(dir, "top")), func(name string) string { return filepath.Join(dir, "top", name) }
}

// outcomes lists the files that each cut leaves, before the end and after it.
func outcomes(r *Recording) (early, finished []string) {
	found := map[bool]map[string]bool{false: {}, true: {}}
	r.Check(func(cut Cut) error {
		left, err := readImage(cut.Dir)
		var files []string
		for _, name := range left.names() {
			if !left[name].isFolder && !disk.IsTemporary(path.Base(name)) {
				files = append(files, name+"="+left[name].data)
			}
		}
		found[cut.Finished][strings.Join(files, " ")] = true
		return err
	})
	return slices.Sorted(maps.Keys(found[false])), slices.Sorted(maps.Keys(found[true]))
}

func TestOnlyWhatWasSyncedIsSureToSurvive(t *testing.T) {
	type names = func(string) string
	for name, c := range map[string]struct {
		run      func(disk.Disk, names) error
		finished []string
	}{
		"a volatile file": {
			func(d disk.Disk, at names) error { return d.WriteFile(at("a/f"), disk.Volatile, []byte("news")) },
			[]string{"a/f=", "a/f=\x00\x00\x00\x00", "a/f=ne", "a/f=news", "a/f=old"},
		},
		"a synced file whose folder is not": {
			func(d disk.Disk, at names) error {
				staged, err := d.Stage(at("a/f"), disk.Durable, disk.Bytes([]byte("new")))
				return cmp.Or(err, staged.Commit(), d.SyncFolder(at("b")), d.SyncFolder(at(".")))
			},
			[]string{"a/f=new", "a/f=old"},
		},
		"a synced folder whose file is not": {
			func(d disk.Disk, at names) error {
				return cmp.Or(d.Append(at("a/f"), []byte("er")), d.SyncFolder(at("a")))
			},
			[]string{"a/f=old", "a/f=old\x00\x00", "a/f=olde", "a/f=older"},
		},
		"a rename between folders": {
			func(d disk.Disk, at names) error { return d.Rename(at("a/f"), at("b/f")) },
			[]string{"a/f=old", "b/f=old"},
		},
		"a removal may overtake what came before it": {
			func(d disk.Disk, at names) error {
				staged, err := d.Stage(at("a/g"), disk.Durable, disk.Bytes([]byte("new")))
				return cmp.Or(err, staged.Commit(), d.Remove(at("a/f")))
			},
			[]string{"", "a/f=old", "a/f=old a/g=new", "a/g=new"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, at := start(t)
			must(t, c.run(r.Disk(), at))
			if _, finished := outcomes(r); !slices.Equal(finished, c.finished) {
				t.Errorf("got %q, want %q", finished, c.finished)
			}
		})
	}
}

func TestCutsFallBetweenSteps(t *testing.T) {
	r, at := start(t)
	must(t, r.Disk().WriteFile(at("a/f"), disk.Durable, []byte("new")))
	early, finished := outcomes(r)
	if !slices.Equal(early, []string{"a/f=new", "a/f=old"}) || !slices.Equal(finished, []string{"a/f=new"}) {
		t.Errorf("got %q before the end, and %q after it", early, finished)
	}
}

func TestAmongManyRisksEachPairIsParted(t *testing.T) {
	const files = 12
	r, at := start(t)
	for i := range files {
		file, err := r.Disk().Create(at(fmt.Sprint("b/", i)))
		must(t, err, file.Close())
	}
	_, finished := outcomes(r)
	has := func(outcome string, i int) bool { return strings.Contains(outcome, fmt.Sprint("b/", i, "=")) }
	for i := range files {
		for j := range files {
			if i != j && !slices.ContainsFunc(finished, func(outcome string) bool { return has(outcome, i) && !has(outcome, j) }) {
				t.Errorf("file %d never survives without file %d", i, j)
			}
		}
	}
}

func TestAKilledProcessLeavesItsLastRenameUnsynced(t *testing.T) {
	r, at := start(t)
	killed := r.Kill(1, func(d disk.Disk) { _ = d.WriteFile(at("a/f"), disk.Durable, []byte("new")) })
	if _, finished := outcomes(r); !killed || !slices.Equal(finished, []string{"a/f=new", "a/f=old"}) {
		t.Errorf("killed: %t; got %q", killed, finished)
	}
}

func TestAFailureSaysWhatWasLost(t *testing.T) {
	r, at := start(t)
	must(t, r.Disk().Remove(at("a/f")))
	_, err := r.try(func(cut Cut) error {
		if _, err := os.Stat(filepath.Join(cut.Dir, "a/f")); err == nil && cut.Finished {
			return errors.New("it is back")
		}
		return nil
	})
	const want = "it is back\nafter these steps:\n\tremove a/f\nand a power cut that cost:\n\tremove a/f\n"
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestAWriteThatWasNotRecordedIsNoticed(t *testing.T) {
	r, at := start(t)
	must(t, os.WriteFile(at("lock"), nil, 0o666), r.complete())
	must(t, os.WriteFile(at("a/f"), []byte("new"), 0o666))
	if r.complete() == nil {
		t.Error("the recording claims to explain the folder")
	}
}

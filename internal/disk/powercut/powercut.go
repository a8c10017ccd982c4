// Package powercut shows a test what a power cut could leave of a folder.
//
// A Recording notes every operation that goes through its Disk. Check then
// makes each folder that a cut before, between or after them could leave:
//
//	recording := powercut.Record(t, dir)
//	save(dir, recording.Disk())
//	recording.Check(func(cut powercut.Cut) error {
//		got := load(cut.Dir)
//		if got == after || got == before && !cut.Finished {
//			return nil
//		}
//		return fmt.Errorf("found %q", got)
//	})
//
// The file system is the worst that POSIX allows. A file's bytes are safe once
// that file is synced, and a name once its folder is. All else may be lost, in
// any combination and whatever the order in which it was done. Only a rename is
// all or nothing. Links are not simulated, and no file keeps its stamp.
package powercut

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/scratch"
)

// Recording is what was done to a folder.
type Recording struct {
	t *testing.T
	// roots has the folder's name as it was given, and without links.
	roots []string
	start image

	mutex sync.Mutex
	// steps name files from the folder, with forward slashes.
	steps []disk.Operation
	// first is the number of steps before the earliest cut to check.
	first int
}

// Record starts a recording of dir. What it holds now counts as synced.
func Record(t *testing.T, dir string) *Recording {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot sync a folder")
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		t.Fatal(err)
	}
	start, err := readImage(dir)
	if err != nil {
		t.Fatal(err)
	}
	return &Recording{t: t, roots: []string{dir, resolved}, start: start}
}

// Disk returns a disk that performs and records operations, one at a time.
func (r *Recording) Disk() disk.Disk { return disk.Disk{Observe: r.observe} }

func (r *Recording) observe(operation disk.Operation, perform func() error) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if err := perform(); err != nil {
		return err
	}
	operation.Name = r.inner(operation.Name)
	operation.From = r.inner(operation.From)
	operation.Data = slices.Clone(operation.Data)
	if operation.Name != "" && operation.Verb != disk.Closing {
		r.steps = append(r.steps, operation)
	}
	return nil
}

// inner returns a name from the recorded folder, or "" if it lies outside.
func (r *Recording) inner(name string) string {
	for _, root := range r.roots {
		if relative, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return ""
}

var errKilled = errors.New("killed")

// Kill calls run with a disk on which nothing succeeds after so many syncs, from
// the next one on, and reports whether run got that far. A killed process loses
// nothing by itself, but the next one sees files that are not on the disk yet.
// Check starts where the process ended.
func (r *Recording) Kill(syncs int, run func(disk.Disk)) (killed bool) {
	var asked atomic.Int64
	dying := r.Disk()
	dying.Fault = func(verb, _ string) error {
		if disk.Verb(verb) == disk.Syncing {
			asked.Add(1)
		}
		if asked.Load() > int64(syncs) {
			return errKilled
		}
		return nil
	}
	run(dying)
	r.first = len(r.steps)
	return asked.Load() > int64(syncs)
}

// Cut is one outcome of a power cut.
type Cut struct {
	// Dir is what is left of the recorded folder. It is the check's to change.
	Dir string
	// Finished says that the cut came after the last operation.
	Finished bool
}

// Check calls check for each distinct outcome of a cut at each step, and returns
// how many there were. The first error ends the test, with what was lost.
func (r *Recording) Check(check func(Cut) error) (outcomes int) {
	r.t.Helper()
	if err := r.complete(); err != nil {
		r.t.Fatal(err)
	}
	outcomes, err := r.try(check)
	if err != nil {
		r.t.Fatal(err)
	}
	return outcomes
}

func (r *Recording) try(check func(Cut) error) (outcomes int, err error) {
	dir := filepath.Join(scratch.Dir(r.t), "cut")
	system := newSystem(r.start)
	seen := map[fingerprint]bool{}
	for _, step := range r.steps[:r.first] {
		system.apply(step)
	}
	for done := r.first; done <= len(r.steps); done++ {
		if done > r.first {
			system.apply(r.steps[done-1])
		}
		cut := Cut{Dir: dir, Finished: done == len(r.steps)}
		if cut.Finished {
			clear(seen) // More is asked of the same files now.
		}
		risks := system.risks()
		for _, fates := range combinations(risks) {
			left := system.after(risks, fates)
			key := left.fingerprint()
			if seen[key] {
				continue
			}
			seen[key] = true
			if err := errors.Join(os.RemoveAll(dir), left.write(dir)); err != nil {
				return outcomes, err
			}
			outcomes++
			if err := check(cut); err != nil {
				return outcomes, fmt.Errorf("%w\nafter these steps:\n%sand a power cut that cost:\n%s", err, list(r.steps[:done]), losses(risks, fates))
			}
		}
	}
	return outcomes, nil
}

// complete returns an error if the steps do not explain what the folder holds.
// Locks are made without a Disk, so empty files need no explaining.
func (r *Recording) complete() error {
	system := newSystem(r.start)
	for _, step := range r.steps {
		system.apply(step)
	}
	recorded := system.after(nil, nil)
	present, err := readImage(r.roots[0])
	for _, names := range []image{recorded, present} {
		for name := range names {
			if recorded[name] != present[name] {
				return fmt.Errorf("%s was changed without the recording's disk", name)
			}
		}
	}
	return err
}

func list(steps []disk.Operation) string {
	var text strings.Builder
	for _, step := range steps {
		fmt.Fprintf(&text, "\t%s\n", describe(step))
	}
	return text.String()
}

func describe(step disk.Operation) string {
	if step.Verb == disk.Renaming {
		return fmt.Sprintf("rename %s to %s", step.From, step.Name)
	}
	return fmt.Sprintf("%s %s", step.Verb, step.Name)
}

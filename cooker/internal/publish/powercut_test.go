package publish

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/disk/powercut"
)

var (
	small  = contents{"a": "one"}
	large  = contents{"a": endsSegment, "b": "two", startsPart: "three"}
	edited = contents{"a": endsSegment, "b": "two, edited", startsPart: "three", "z": "new"}
)

var changes = map[string]struct{ before, after contents }{
	"the first build":  {nil, large},
	"an edit":          {large, edited},
	"a build of fewer": {large, small},
}

// recordAfter publishes a build, unless it is nil, and starts a recording.
func recordAfter(t *testing.T, before contents) (project string, recording *powercut.Recording) {
	project = newProject(t)
	if before != nil {
		must(t, before.publish(t, project, disk.Disk{}))
	}
	return project, powercut.Record(t, project)
}

func oldOrNew(cut powercut.Cut, before, after contents) error {
	if cut.Finished {
		return expect(cut.Dir, after)
	}
	return expect(cut.Dir, before, after)
}

func TestAPowerCutLeavesTheOldBuildOrTheNew(t *testing.T) {
	for name, c := range changes {
		t.Run(name, func(t *testing.T) {
			project, recording := recordAfter(t, c.before)
			must(t, c.after.publish(t, project, recording.Disk()))
			t.Log("outcomes:", recording.Check(func(cut powercut.Cut) error {
				// Whatever became of local state, the next build is right.
				return cmp.Or(oldOrNew(cut, c.before, c.after), c.after.publish(t, cut.Dir, disk.Disk{}), expect(cut.Dir, c.after))
			}))
		})
	}
}

// The second build finds files in place that are not yet on the disk.
func TestAPowerCutAfterAKilledBuildAndAWholeOne(t *testing.T) {
	for name, c := range changes {
		for syncs, killed := 0, true; killed; syncs++ {
			killed = false
			t.Run(fmt.Sprint(name, ", killed after ", syncs, " syncs"), func(t *testing.T) {
				project, recording := recordAfter(t, c.before)
				killed = recording.Kill(syncs, func(d disk.Disk) { _ = c.after.publish(t, project, d) })
				must(t, c.after.publish(t, project, recording.Disk()))
				recording.Check(func(cut powercut.Cut) error { return oldOrNew(cut, c.before, c.after) })
			})
		}
	}
}

func TestARepairSurvivesAKillAndAPowerCut(t *testing.T) {
	for syncs, killed := 0, true; killed; syncs++ {
		project := newProject(t)
		must(t, large.publish(t, project, disk.Disk{}))
		segments, _ := filepath.Glob(filepath.Join(buildDir(project), "*.data"))
		routes, _ := filepath.Glob(filepath.Join(buildDir(project), "*.routes"))
		if len(segments) != 2 || len(routes) != 1 {
			t.Fatalf("the build should have two segments and routes: %q, %q", segments, routes)
		}
		must(t, os.Remove(segments[0]))
		recording := powercut.Record(t, project)
		killed = recording.Kill(syncs, func(d disk.Disk) { _ = large.publish(t, project, d) })
		must(t, large.publish(t, project, recording.Disk()))
		recording.Check(func(cut powercut.Cut) error {
			if !cut.Finished {
				return nil
			}
			return expect(cut.Dir, large)
		})
	}
}

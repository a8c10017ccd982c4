//go:build unix

package publish

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/stamp/stamptest"
)

func TestAnOutputDamagedInTheTickOfItsCheckIsRepaired(t *testing.T) {
	project := newProject(t)
	must(t, small.publish(t, project, disk.Disk{}))
	segments, err := filepath.Glob(filepath.Join(buildDir(project), "*.data"))
	must(t, err)
	damage := stamptest.Hold(t, segments[0])
	must(t, os.RemoveAll(filepath.Join(project, "state", "outputs")))
	must(t, small.publish(t, project, stamptest.ClockAt(segments[0])))
	damage()
	must(t, small.publish(t, project, disk.Disk{}))
	must(t, expect(project, small))
}

func TestPublishingWhatIsThereTouchesNothing(t *testing.T) {
	project := newProject(t)
	must(t, large.publish(t, project, disk.Disk{}))
	stamptest.PassTick(t, filepath.Join(buildDir(project), "root"))
	must(t, large.publish(t, project, disk.Disk{}))
	must(t, large.publish(t, project, disk.Disk{Fault: func(string, string) error { return os.ErrPermission }}))
}

package disk_test

import (
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/galley/galley/internal/disk"
)

func TestOnlyARealFailureToSyncAFolderStopsAWrite(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows syncs no folder")
	}
	for failure, stops := range map[error]bool{syscall.EINVAL: false, syscall.ENOTSUP: false, syscall.EACCES: false, syscall.EIO: true} {
		parent := t.TempDir()
		d := disk.Disk{Fault: func(verb, name string) error {
			if verb == string(disk.Syncing) && name == parent {
				return failure
			}
			return nil
		}}
		if err := d.MkdirAll(filepath.Join(parent, "new")); (err != nil) != stops {
			t.Errorf("after %v it returns %v", failure, err)
		}
	}
}

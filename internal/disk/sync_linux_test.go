package disk_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/galley/galley/internal/disk"
)

// A simulated power cut believes a disk that says it synced. These two tests
// see that the system is really asked, by giving it what it must refuse.

func TestSyncingAFolderReachesTheSystem(t *testing.T) {
	name := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(name, 0o600); err != nil {
		t.Fatal(err)
	}
	// Opening a pipe waits for its other end.
	otherEnd, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = otherEnd.Close() }()
	var answer error
	d := disk.Disk{Observe: func(_ disk.Operation, perform func() error) error {
		answer = perform()
		return answer
	}}
	// SyncFolder takes that refusal for a file system without the call.
	if err := d.SyncFolder(name); err != nil || !errors.Is(answer, syscall.EINVAL) {
		t.Errorf("fsync refuses a pipe, yet the system said %v and SyncFolder %v", answer, err)
	}
}

func TestSyncingAFileReachesTheSystem(t *testing.T) {
	var synced error
	d := disk.Disk{Observe: func(operation disk.Operation, perform func() error) error {
		err := perform()
		if operation.Verb == disk.Syncing {
			synced = err
		}
		return err
	}}
	_, _ = d.Stage(filepath.Join(t.TempDir(), "file"), disk.Durable, func(w io.Writer) error { return w.(io.Closer).Close() })
	if failure, ok := errors.AsType[*fs.PathError](synced); !ok || failure.Op != "sync" {
		t.Errorf("a closed file cannot be synced, and the sync said: %v", synced)
	}
}

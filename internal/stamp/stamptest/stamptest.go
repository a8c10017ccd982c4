//go:build unix

// Package stamptest lets a test change a file twice in one tick of the file
// system's clock, without racing that clock.
package stamptest

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/scratch"
	"github.com/galley/galley/internal/stamp"
)

// Hold returns a function that changes a file's first byte and leaves its stamp,
// as a second write in one tick would. It writes through a mapping, of which
// the system notes only the first write to a page.
func Hold(t *testing.T, name string) (change func()) {
	t.Helper()
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	mapped, err := syscall.Mmap(int(file.Fd()), 0, 1, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err := errors.Join(err, file.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(mapped) })
	flip := func() { mapped[0] ^= 1 }
	flip()
	flip()
	held := stamp.Of(name).Stamp
	return func() {
		flip()
		if stamp.Of(name).Stamp != held {
			t.Skip("this file system notes every write through a mapping")
		}
	}
}

// ClockAt returns a disk on which stamp.Now gives the tick in which a file last changed.
func ClockAt(name string) disk.Disk {
	return disk.Disk{Observe: func(operation disk.Operation, perform func() error) error {
		if operation.Verb != disk.Renaming || filepath.Base(operation.Name) != stamp.ClockName {
			return perform()
		}
		return errors.Join(perform(), os.Remove(operation.Name), os.Symlink(name, operation.Name))
	}}
}

// PassTick waits until the clock has left the tick in which a file last changed.
func PassTick(t *testing.T, name string) {
	t.Helper()
	for dir := scratch.Dir(t); ; time.Sleep(time.Millisecond) {
		now, err := stamp.Now(dir, disk.Disk{})
		if err != nil {
			t.Fatal(err)
		}
		if now > stamp.Of(name).Stamp.Changed {
			return
		}
	}
}

package disk

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// MkdirAll makes a folder and its parents, durably: a file that is synced into
// a folder is lost with it, if the folder's own name is not on the disk.
//
// Each folder's name is synced before anything is put in it. So one that holds
// something needs nothing more, and an empty one may be what a killed process
// made and did not sync.
func (d Disk) MkdirAll(name string) error { return d.mkdirAll(name, Durable) }

// MkdirAllVolatile is MkdirAll without the syncs, for a folder that may be lost.
func (d Disk) MkdirAllVolatile(name string) error { return d.mkdirAll(name, Volatile) }

func (d Disk) mkdirAll(name string, durability Durability) error {
	name = filepath.Clean(name)
	parent := filepath.Dir(name)
	if parent == name || isInUse(name) {
		return nil
	}
	if err := d.mkdirAll(parent, durability); err != nil {
		return err
	}
	// Unlike Mkdir, this accepts a folder that is there.
	err := d.do(Operation{Verb: MakingFolder, Name: name}, func() error { return os.MkdirAll(name, 0o777) })
	if err != nil || durability == Volatile {
		return err
	}
	// A user may be let into a folder, such as /home, and not be allowed to open it.
	if err := d.SyncFolder(parent); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

// isInUse reports whether name is a folder that is not known to be empty.
func isInUse(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return false
	}
	folder, err := os.Open(name)
	if err != nil {
		return true
	}
	defer func() { _ = folder.Close() }()
	_, err = folder.Readdirnames(1)
	return !errors.Is(err, io.EOF)
}

// IgnoreName is the file that MakeIgnored writes.
const IgnoreName = ".gitignore"

// MakeIgnored makes a folder, if it is not there yet, in which git ignores what some
// patterns match. A .gitignore that is there stays, since it may be a user's own.
func (d Disk) MakeIgnored(folder string, patterns ...string) error {
	name := filepath.Join(folder, IgnoreName)
	if rules, err := os.Stat(name); err == nil && rules.Size() > 0 {
		return nil
	}
	if err := d.MkdirAll(folder); err != nil {
		return err
	}
	return d.WriteFile(name, Volatile, []byte(strings.Join(patterns, "\n")+"\n"))
}

// SyncFolder makes the renames and removals in a folder durable. Windows has no
// such call for folders, and neither have some network and virtual file systems.
func (d Disk) SyncFolder(name string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(name)
	if err != nil {
		return err
	}
	err = d.sync(folder)
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil
	}
	return cmp.Or(err, folder.Close())
}

//go:build unix

package stamp

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// Of describes the file at name, following links.
func Of(name string) Entry { return statAt(unix.AT_FDCWD, name, 0) }

// List describes everything in a folder, in no order, without following the
// links in it. It hands the work to split, which may share it between cores.
func List(folder string, split Splitter) ([]Entry, error) {
	opened, err := open(folder, unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	names, err := opened.Readdirnames(-1)
	if err != nil {
		return nil, err
	}
	descriptor := int(opened.Fd())
	entries := make([]Entry, len(names))
	split(len(names), runSize, func(first, end int) {
		for i := first; i < end; i++ {
			entries[i] = statAt(descriptor, names[i], unix.AT_SYMLINK_NOFOLLOW)
		}
	})
	for i := range entries {
		// Of a folder that can be listed but not entered, nothing is known.
		if err := entries[i].Err; err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return entries, nil
}

// Open opens a file to read it, without the calls that os.Open spends on
// finding out that it is not a socket. They are half the cost of a small file.
func Open(name string) (*os.File, error) { return open(name, 0) }

func open(name string, flags int) (*os.File, error) {
	descriptor, err := unix.Open(name, unix.O_RDONLY|unix.O_CLOEXEC|flags, 0)
	if err != nil {
		return os.OpenFile(name, os.O_RDONLY|flags, 0) // It tries again after a signal, and words the error.
	}
	return os.NewFile(uintptr(descriptor), name), nil
}

func statAt(folder int, name string, flags int) Entry {
	var status unix.Stat_t
	err := unix.Fstatat(folder, name, &status, flags)
	for err == unix.EINTR {
		err = unix.Fstatat(folder, name, &status, flags)
	}
	if err != nil {
		return Entry{Name: name, Err: &fs.PathError{Op: "stat", Path: name, Err: err}}
	}
	entry := Entry{Name: name, Stamp: Stamp{Size: status.Size, Modified: status.Mtim.Nano(), Changed: status.Ctim.Nano(), Inode: status.Ino}}
	switch status.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		entry.Type = fs.ModeDir
	case unix.S_IFLNK:
		entry.Type = fs.ModeSymlink
	default:
		entry.Type = fs.ModeIrregular
	}
	return entry
}

//go:build unix

package stamp

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// Of describes the file at name, following links.
func Of(name string) Entry { return statAt(unix.AT_FDCWD, name, 0) }

// List describes everything in a folder, in no order, without following the
// links in it. It hands the work to split, which may share it between cores.
func List(folder string, split Splitter) ([]Entry, error) {
	opened, err := os.OpenFile(folder, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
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

// Open opens a file to read it. Half of what an os.File costs for a small one
// goes to finding out that it is not a socket, and to closing it if it is dropped.
func Open(name string) (File, error) {
	descriptor, err := unix.Open(name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return os.Open(name) // It tries again after a signal, and words the error.
	}
	return plainFile(descriptor), nil
}

type plainFile int

func (f plainFile) Read(data []byte) (int, error) {
	return readOnce(func() (int, error) { return unix.Read(int(f), data) })
}

func (f plainFile) ReadAt(data []byte, offset int64) (n int, err error) {
	for n < len(data) && err == nil {
		var more int
		more, err = readOnce(func() (int, error) { return unix.Pread(int(f), data[n:], offset+int64(n)) })
		n += more
	}
	return n, err
}

// readOnce makes a call that asks for at least a byte, and less than 2 GiB.
func readOnce(call func() (int, error)) (int, error) {
	n, err := call()
	switch {
	case errors.Is(err, unix.EINTR):
		return readOnce(call)
	case err != nil:
		return 0, &fs.PathError{Op: "read", Err: err}
	case n == 0:
		return 0, io.EOF
	}
	return n, nil
}

func (f plainFile) Close() error { return unix.Close(int(f)) }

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

// Package stamp tells, without reading a file, that it has not changed.
package stamp

import (
	"io"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/wire"
)

// Stamp is what the file system says of a file. Times are in nanoseconds.
// Changed is the time that no program can set back.
type Stamp struct {
	Size     int64
	Modified int64
	Changed  int64
	Inode    uint64
}

// Entry is one name in a folder.
type Entry struct {
	Name string
	// Type is fs.ModeDir, fs.ModeSymlink, fs.ModeIrregular, or 0 for a file.
	Type  fs.FileMode
	Stamp Stamp
	Err   error
}

// File is a file that is open for reading.
type File interface {
	io.ReadCloser
	io.ReaderAt
}

// Splitter calls body for the numbers below count, in runs of at most size.
type Splitter func(count, size int, body func(first, end int))

const runSize = 512

// ClockName is the file that Now writes.
const ClockName = "clock"

// Now reads the file system's own clock, which may be a server's, by writing a
// file in a folder of local state.
func Now(folder string, d disk.Disk) (int64, error) {
	clock := filepath.Join(folder, ClockName)
	if err := d.WriteFile(clock, disk.Volatile, nil); err != nil {
		return 0, err
	}
	written := Of(clock)
	return written.Stamp.Changed, written.Err
}

// Settled reports whether any change after a moment from Now must give
// another stamp. A file that was written
// within the clock's current tick can change again and keep its stamp.
func (s Stamp) Settled(now int64) bool {
	if s.Changed%int64(time.Second) == 0 {
		// Whole seconds betray a coarse file system. FAT counts in twos.
		return s.Changed+int64(2*time.Second) <= now
	}
	return s.Changed < now
}

// Write encodes the stamp.
func (s Stamp) Write(w *wire.Writer) {
	w.Uint(uint64(s.Size))
	w.Fixed(uint64(s.Modified))
	w.Fixed(uint64(s.Changed))
	w.Fixed(s.Inode)
}

// Read decodes what Write wrote.
func Read(r *wire.Reader) Stamp {
	return Stamp{Size: int64(r.Uint()), Modified: int64(r.Fixed()), Changed: int64(r.Fixed()), Inode: r.Fixed()}
}

package scan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"sync/atomic"

	"github.com/galley/galley/cooker/internal/lfs"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/internal/bounded"
	"github.com/galley/galley/internal/stamp"
)

// MaxFileSize is the largest source or input, in bytes.
const MaxFileSize = 4 << 30

// ErrChanged says that a file no longer holds the bytes that the scan hashed.
var ErrChanged = errors.New("changed while it was being cooked")

// CheckSize refuses a size past a limit, for which zero means MaxFileSize.
func CheckSize(size int64, limit uint32) error {
	return bounded.Check(size, cmp.Or(int64(limit), MaxFileSize))
}

// Read returns exactly the bytes that the scan hashed, or ErrChanged. They must
// not be changed. The pool, which may be nil, shares the work on a large file.
func (f *Folder) Read(file *File, pool *work.Pool) ([]byte, error) {
	if file.Err != nil {
		return nil, file.Err
	}
	if file.held != nil {
		return slices.Clip(*file.held), nil
	}
	opened, err := f.open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	data, found, err := exactHasher().read(opened, file.Size, pool)
	if err == nil && found.exact != file.Hash {
		return nil, ErrChanged
	}
	return data, err
}

// Copy is Read into w, in constant memory. After an error, what w got is void.
func (f *Folder) Copy(ctx context.Context, w io.Writer, file *File) error {
	if file.held != nil {
		_, err := w.Write(*file.held)
		return err
	}
	opened, err := f.open(file)
	if err != nil {
		return err
	}
	defer func() { _ = opened.Close() }()
	copied, err := exactHasher().stream(ctx, io.TeeReader(opened, w))
	if err == nil && copied.exact != file.Hash {
		return ErrChanged
	}
	return err
}

func (f *Folder) open(file *File) (stamp.File, error) {
	name, err := Place{f, file}.bytesPath()
	if err != nil {
		return nil, err
	}
	opened, err := stamp.Open(name)
	if errors.Is(err, os.ErrNotExist) {
		return nil, ErrChanged
	}
	return opened, err
}

func atEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// ReadFile reads a file under the rules for sources, whether or not it is in a
// tree. The limit is as for CheckSize.
func ReadFile(name string, limit uint32) ([]byte, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkType(info.Mode().Type()), CheckSize(info.Size(), limit)); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(name)
	if lfs.IsPointer(data) {
		return nil, ErrPointer
	}
	return data, err
}

// heldBytes is how much of what a scan hashed it keeps, so that the jobs that
// follow need not read and hash it again.
const heldBytes = 64 << 20

// hash sets a file's hashes, and its size to that of what they cover. It keeps
// the bytes if they fit in room, and otherwise takes constant memory.
func (f *File) hash(ctx context.Context, name string, room *atomic.Int64, options *Options) error {
	if err := cmp.Or(CheckSize(f.Size, f.sizeLimit()), ctx.Err()); err != nil {
		return err
	}
	file, err := stamp.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	hold := f.Size <= room.Load() && room.Add(-f.Size) >= 0
	var data []byte
	var found sums
	streamed := !hold && f.Size > chunkSize
	if !streamed {
		data, found, err = new(hasher).read(file, f.Size, options.Pool)
	}
	if streamed || errors.Is(err, ErrChanged) {
		data, hold = nil, false
		found, err = new(hasher).stream(ctx, io.NewSectionReader(file, 0, math.MaxInt64))
	}
	if lfs.IsPointer(data) {
		return f.takePointer(data, options)
	} else if err != nil {
		return err
	}
	f.Hash, f.TextHash, f.Size = found.exact, found.text, found.size
	var whole io.ReaderAt = file
	if data != nil {
		whole = bytes.NewReader(data)
	}
	f.peek(data, whole, options)
	if hold {
		f.held = &data
	}
	return nil
}

// sizeLimit leaves that of an input to its reader, if the file may ship raw instead.
func (f *File) sizeLimit() uint32 {
	if f.mayBeInput {
		return 0
	}
	return f.MaxSize
}

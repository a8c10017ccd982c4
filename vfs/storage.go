package vfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"sync/atomic"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/internal/bounded"
)

// The most bytes that are read into memory. What is mapped has no limit.
const (
	maxCopied      = 4 << 30
	maxCopiedIndex = 1 << 30
	maxRootSize    = 16 << 20
)

// storage is a file that holds blobs.
type storage struct {
	file io.ReaderAt
	size uint64
	// view is the whole file, if it can be used in place.
	view []byte
}

// sharedFile is an open file. The layers that reloads make of a build hold the
// same ones, but for those that the cooker has replaced.
type sharedFile struct {
	storage
	info    fs.FileInfo
	closers []io.Closer
	holders atomic.Int64
}

func (f *sharedFile) Close() (err error) {
	if f.holders.Add(-1) == 0 {
		for _, closer := range f.closers {
			err = errors.Join(err, closer.Close())
		}
	}
	return err
}

func unchanged(was, now fs.FileInfo) bool {
	return os.SameFile(was, now) && now.Size() == was.Size() && now.ModTime().Equal(was.ModTime())
}

// openFile opens a file until the layer closes, and maps it if it is trusted.
// A stranger's file is read instead, since a mapping faults when its file is cut.
func (l *layer) openFile(name string) (storage, error) {
	return l.share(name, func() (*sharedFile, error) { return openShared(name, l.Trusted) })
}

// share returns a file of the layer, and opens it only if no layer before has it as it is now.
func (l *layer) share(name string, open func() (*sharedFile, error)) (storage, error) {
	file := l.opened[name]
	if file == nil {
		info, err := os.Stat(name)
		if err != nil {
			return storage{}, err
		}
		if !info.Mode().IsRegular() {
			return storage{}, errors.New("not a regular file") // Opening a pipe would block.
		}
		file = l.inherited[name]
		if file == nil || !unchanged(file.info, info) {
			file, err = open()
			if err != nil {
				return storage{}, err
			}
		}
		file.holders.Add(1)
		l.opened[name], l.closers = file, append(l.closers, file)
	}
	if !l.Trusted {
		return file.unmapped(), nil
	}
	return file.storage, nil
}

func openShared(name string, mapped bool) (*sharedFile, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	shared := &sharedFile{storage: storage{file: file, size: uint64(info.Size())}, info: info, closers: []io.Closer{file}}
	if mapped {
		if view, unmap := mapFile(file); view != nil {
			shared.view, shared.closers = view, append(shared.closers, unmap)
		}
	}
	return shared, nil
}

// unmapped returns the same file, from which read makes copies.
func (s storage) unmapped() storage { return storage{file: s.file, size: s.size} }

// read returns aligned bytes, which are a view if the storage has one.
func (s storage) read(offset, size uint64) ([]byte, error) {
	if offset > s.size || size > s.size-offset || size > math.MaxInt-8 {
		return nil, fmt.Errorf("%w: it lies past the end of its file", blob.ErrMalformed)
	}
	if offset+size <= uint64(len(s.view)) && blob.Aligned(s.view[offset:]) {
		return s.view[offset : offset+size : offset+size], nil
	}
	if size > maxCopied {
		return nil, fmt.Errorf("it %w", bounded.TooLarge(maxCopied))
	}
	data := blob.Make(int(size))
	if n, err := s.file.ReadAt(data, int64(offset)); n < len(data) {
		return nil, fmt.Errorf("its file changed or failed after it was mounted: %w", err)
	}
	return data, nil
}

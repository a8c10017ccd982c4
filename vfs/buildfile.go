package vfs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
)

// buildFile is a file of a build folder, and holds no descriptor: a build has a
// file for each 4 MiB, and macOS gives a process 256 descriptors.
//
// Its mapping keeps its bytes after the cooker has unlinked it. Until then a large
// copy is read from the file, opened anew, so that a pass maps in little of a build.
type buildFile struct {
	name string
	info fs.FileInfo
	// view is nil where files cannot be mapped.
	view []byte
}

// openBuildFile is openFile for a file whose name stands for its content.
func (l *layer) openBuildFile(name string) (storage, error) {
	return l.share(name, func() (*sharedFile, error) {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		info, err := file.Stat()
		if err != nil {
			return nil, err
		}
		view, unmap := mapFile(file)
		shared := &sharedFile{storage: storage{file: &buildFile{name, info, view}, size: uint64(info.Size()), view: view}, info: info}
		if view != nil {
			shared.closers = []io.Closer{unmap}
		}
		return shared, nil
	})
}

// worthOpening is the least size of a read that takes as long as opening its file.
const worthOpening = 32 << 10

// ReadAt implements io.ReaderAt.
func (f *buildFile) ReadAt(data []byte, offset int64) (int, error) {
	if len(data) < worthOpening && f.view != nil {
		return copyMapped(data, f.view, offset)
	}
	file, err := f.reopen()
	if err != nil && f.view != nil {
		return copyMapped(data, f.view, offset)
	}
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	return file.ReadAt(data, offset)
}

func (f *buildFile) reopen() (*os.File, error) {
	now, err := os.Stat(f.name)
	if err != nil {
		return nil, err
	}
	// A build that was deleted and made again has the same bytes under the same name.
	if !os.SameFile(f.info, now) && (!now.Mode().IsRegular() || now.Size() != f.info.Size()) {
		return nil, errors.New("another file has its name")
	}
	return os.Open(f.name)
}

// copyMapped gives an error, and not a crash, if the file has been cut short.
func copyMapped(data, view []byte, offset int64) (n int, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
	}()
	return bytes.NewReader(view).ReadAt(data, offset)
}

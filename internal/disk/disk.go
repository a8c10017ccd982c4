// Package disk is the one way in which Galley changes files, so that each
// replacement is atomic, and a test can fail or record any single operation.
package disk

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"
)

// Disk changes files. Its zero value is ready for use.
type Disk struct {
	// Fault, if set, is asked before each operation, from any goroutine. An
	// error from it fails the operation.
	Fault func(verb, name string) error
	// Observe, if set, is given each operation that Fault allows, and the
	// function that performs it.
	Observe func(operation Operation, perform func() error) error
}

// Operation is one change that a Disk asks of the system.
type Operation struct {
	Verb Verb
	Name string
	// From is the name that Renaming takes away.
	From string
	// Data is what Writing or Appending adds. It is valid only during the call.
	Data []byte
}

// Verb says what an Operation does.
type Verb string

// The verbs. Syncing is of a file's bytes or of a folder's names.
const (
	MakingFolder Verb = "mkdir"
	Creating     Verb = "create"
	Writing      Verb = "write"
	Appending    Verb = "append"
	Syncing      Verb = "sync"
	Closing      Verb = "close"
	Renaming     Verb = "rename"
	Removing     Verb = "remove"
)

func (d Disk) do(operation Operation, perform func() error) error {
	if d.Fault != nil {
		if err := d.Fault(string(operation.Verb), operation.Name); err != nil {
			return &fs.PathError{Op: string(operation.Verb), Path: operation.Name, Err: err}
		}
	}
	if d.Observe != nil {
		return d.Observe(operation, perform)
	}
	return perform()
}

func (d Disk) sync(file *os.File) error {
	return d.do(Operation{Verb: Syncing, Name: file.Name()}, file.Sync)
}

// Rename moves a file or folder, over a file that is already there. Windows
// refuses while a game or a virus scanner has either open, so there it tries for
// two seconds.
func (d Disk) Rename(from, to string) error {
	return d.do(Operation{Verb: Renaming, Name: to, From: from}, func() error { return robustio.Rename(from, to) })
}

// Remove deletes a file or an empty folder. One that is absent is no error.
func (d Disk) Remove(name string) error {
	err := d.do(Operation{Verb: Removing, Name: name}, func() error { return os.Remove(name) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Append adds to the end of a file that exists. A failure may leave a part of data.
func (d Disk) Append(name string, data []byte) error {
	return d.do(Operation{Verb: Appending, Name: name, Data: data}, func() error {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_, err = file.Write(data)
		return errors.Join(err, file.Close())
	})
}

// File is a new file that is being written.
type File struct {
	disk Disk
	file *os.File
	// eager starts the disk on each stretch as it is written, so that a sync
	// at the end has little left to wait for.
	eager            bool
	written, started int64
}

const stretchSize = 1 << 20

// Create makes a file that must not exist yet.
func (d Disk) Create(name string) (*File, error) {
	created := &File{disk: d}
	err := d.do(Operation{Verb: Creating, Name: name}, func() (err error) {
		created.file, err = os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
	if err != nil {
		return nil, err
	}
	return created, nil
}

func (f *File) Write(data []byte) (n int, err error) {
	err = f.disk.do(Operation{Verb: Writing, Name: f.file.Name(), Data: data}, func() error {
		for stretch := range slices.Chunk(data, stretchSize) {
			wrote, err := f.file.Write(stretch)
			n += wrote
			f.written += int64(wrote)
			if err != nil {
				return err
			}
			if whole := f.written - f.written%stretchSize; f.eager && whole > f.started {
				startWriting(f.file, f.started, whole-f.started)
				f.started = whole
			}
		}
		return nil
	})
	return n, err
}

// ReadAt reads back what was written.
func (f *File) ReadAt(data []byte, offset int64) (int, error) { return f.file.ReadAt(data, offset) }

// Close closes the file, even when it reports a failure.
func (f *File) Close() error {
	err := f.file.Close()
	return f.disk.do(Operation{Verb: Closing, Name: f.file.Name()}, func() error { return err })
}

// Durability says whether a write must survive a power cut.
type Durability bool

// A Volatile file must carry its own checksum.
const (
	Volatile Durability = false
	Durable  Durability = true
)

// Replace gives name the bytes that write produces, or leaves it as it was.
// A file that is replaced keeps its permissions.
func (d Disk) Replace(name string, durability Durability, write func(io.Writer) error) error {
	staged, err := d.Stage(name, durability, write)
	if err == nil {
		err = staged.Commit()
	}
	if err == nil && durability == Durable {
		err = d.SyncFolder(filepath.Dir(name))
	}
	return err
}

// Staged is a whole file that does not have its name yet.
type Staged struct {
	disk            Disk
	temporary, name string
	// release ends the claim that keeps Sweep away from the file.
	release func()
}

// Stage is the first step of Replace, for a caller that syncs a folder once for
// many files. Commit or Discard must follow.
func (d Disk) Stage(name string, durability Durability, write func(io.Writer) error) (*Staged, error) {
	file, release, err := d.createTemporary(filepath.Dir(name))
	if err != nil {
		return nil, blame(name, err)
	}
	staged := &Staged{disk: d, temporary: file.file.Name(), name: name, release: release}
	if old, missing := os.Stat(name); missing == nil {
		_ = file.file.Chmod(old.Mode().Perm()) // Some file systems have no permissions to keep.
	}
	file.eager = durability == Durable
	err = write(file)
	if err == nil && durability == Durable {
		err = d.sync(file.file)
	}
	err = cmp.Or(err, file.Close())
	if err != nil {
		staged.Discard()
		return nil, blame(name, err)
	}
	return staged, nil
}

// Commit gives the file its name, which is durable once the folder is synced.
func (s *Staged) Commit() error {
	defer s.release()
	err := s.disk.Rename(s.temporary, s.name)
	if err != nil {
		s.Discard()
	}
	return blame(s.name, err)
}

// Discard deletes the file. Whatever failed before is the failure to report.
func (s *Staged) Discard() {
	_ = s.disk.Remove(s.temporary)
	s.release()
}

// WriteFile is Replace for bytes in hand.
func (d Disk) WriteFile(name string, durability Durability, data []byte) error {
	return d.Replace(name, durability, Bytes(data))
}

// blame names the user's file in place of the temporary one.
func blame(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok && IsTemporary(filepath.Base(failure.Path)) {
		return &fs.PathError{Op: "write", Path: name, Err: failure.Err}
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return &fs.PathError{Op: "write", Path: name, Err: failure.Err}
	}
	return err
}

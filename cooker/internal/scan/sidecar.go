package scan

import (
	"cmp"
	"errors"

	"github.com/galley/galley/cooker/internal/lfs"
	"github.com/galley/galley/internal/sidecar"
)

// A sidecar is a pointer too where all of assets/ is kept in Git LFS.

// peekSidecar reads the sidecar as it is now, which may be before it has been hashed.
func (f *Folder) peekSidecar() ([]byte, error) {
	name := f.DiskPathOf(f.Sidecar)
	data, err := ReadFile(name, sidecar.MaxSize)
	if f.pointers == nil || !errors.Is(err, ErrPointer) {
		return data, err
	}
	file, err := lfs.ReadFile(name)
	if err := cmp.Or(err, CheckSize(file.Size, sidecar.MaxSize)); err != nil {
		return nil, err
	}
	object, err := f.pointers.Objects.Place(file)
	if err != nil {
		return nil, err
	}
	return ReadFile(object, sidecar.MaxSize)
}

// SidecarText returns what the bytes in the sidecar's place on disk stand for: they
// themselves, unless they are the pointer that the scan followed.
func (f *Folder) SidecarText(onDisk []byte) ([]byte, error) {
	if f.Sidecar == nil || !f.Sidecar.IsPointer() {
		return onDisk, nil
	}
	if parsed, _ := lfs.Parse(onDisk); parsed != f.Sidecar.pointer.Pointer {
		return onDisk, nil
	}
	return f.Read(f.Sidecar, nil)
}

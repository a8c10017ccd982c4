package commit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// replacement is one write of one sidecar.
type replacement struct {
	folder *scan.Folder
	before asset.Hash
	// after is zero, and data nil, where the sidecar is removed.
	after memory.Sidecar
	data  []byte
}

func newReplacement(folder *scan.Folder, before asset.Hash, file *sidecar.File) (*replacement, error) {
	if file == nil {
		return &replacement{folder: folder, before: before}, nil
	}
	data, err := file.Bytes()
	if err != nil {
		return nil, problem.From(assetpath.DisplaySidecar(folder.Path), err)
	}
	return &replacement{folder: folder, before: before, after: memory.SidecarOf(data), data: data}, nil
}

// apply refuses if a person or git has changed the file since it was read.
func (r *replacement) apply(d disk.Disk) error {
	if _, err := Read(r.folder, r.before); err != nil {
		return err
	}
	if r.after.Digest == r.before {
		return nil
	}
	err := r.write(d)
	if failure, isPathError := errors.AsType[*fs.PathError](err); isPathError {
		err = fmt.Errorf("cannot be written: %w", failure.Err)
	}
	return problem.From(assetpath.DisplaySidecar(r.folder.Path), err).Err()
}

func (r *replacement) write(d disk.Disk) error {
	if _, err := os.Stat(r.folder.Dir); err != nil {
		if err := d.MkdirAll(r.folder.Dir); err != nil {
			return err
		}
	}
	if !r.after.Digest.IsZero() {
		return d.WriteFile(diskPath(r.folder), disk.Durable, r.data)
	}
	if err := d.Remove(diskPath(r.folder)); err != nil {
		return err
	}
	return d.SyncFolder(r.folder.Dir)
}

// Read returns the bytes of a folder's sidecar if they still have a digest, which
// is zero for no sidecar. Otherwise its error wraps scan.ErrChanged.
func Read(folder *scan.Folder, digest asset.Hash) ([]byte, error) {
	data, err := os.ReadFile(diskPath(folder))
	if err == nil {
		data, err = folder.SidecarText(data)
	}
	if err == nil && asset.Sum(data) == digest || errors.Is(err, fs.ErrNotExist) && digest.IsZero() {
		return data, nil
	}
	return nil, fmt.Errorf("%s %w", assetpath.DisplaySidecar(folder.Path), scan.ErrChanged)
}

func diskPath(folder *scan.Folder) string {
	if folder.Sidecar != nil {
		return folder.DiskPathOf(folder.Sidecar)
	}
	return filepath.Join(folder.Dir, project.SidecarName)
}

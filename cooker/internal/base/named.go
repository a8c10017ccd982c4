package base

import (
	"io/fs"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// ReadNamed returns the cooked bytes of the asset with a path or a uuid.
func (b *Base) ReadNamed(name string) ([]byte, error) {
	if b == nil {
		return nil, fs.ErrNotExist
	}
	entry, err := b.Resolve(name)
	if err != nil {
		return nil, fs.ErrNotExist
	}
	data, err := entry.VerifiedBytes()
	return blob.Clone(data), err
}

// pathsOf serves importer.BasePaths.
func (b *Base) pathsOf(refs []asset.Ref) []byte {
	paths := make([]string, len(refs))
	for i, ref := range refs {
		if entry, found := b.Find(ref.ID); found {
			paths[i] = entry.Path()
		}
	}
	return []byte(strings.Join(paths, "\x00"))
}

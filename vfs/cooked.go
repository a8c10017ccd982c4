package vfs

import (
	"fmt"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/bounded"
)

func (l *layer) openPack(file storage, trailer pack.Trailer) error {
	p, err := l.addPart(&file, trailer.IndexOffset, trailer.IndexSize, trailer.IndexHash)
	if err != nil {
		return err
	}
	p.setSegments([]storage{file})
	switch {
	case l.Manifest != nil:
		l.Sort = Mod
	case l.isPatch():
		l.Sort = Patch
	default:
		l.Sort = Pack
	}
	return nil
}

// addPart opens an index that lies in a file. If the index turns out to be a
// mod's, the layer loses the trust that it had for being first.
func (l *layer) addPart(file *storage, offset, size uint64, hash asset.Hash) (*part, error) {
	if !l.Trusted {
		*file = file.unmapped()
	}
	data, err := l.readIndex(*file, offset, size, hash)
	if err != nil {
		return nil, err
	}
	p := &part{layer: l, hash: hash}
	if p.index, err = pack.OpenIndex(data); err != nil {
		return nil, err
	}
	l.Header = p.index.Header()
	if l.Manifest != nil && l.Trusted && l.mount.Trust != Trusted {
		l.Trusted = false
		return l.addPart(file, offset, size, hash)
	}
	if l.checked() {
		if err := p.index.Validate(); err != nil {
			return nil, err
		}
		if err := p.index.ValidateTables(); err != nil {
			return nil, err
		}
	}
	l.parts = append(l.parts, p)
	return p, nil
}

// checked reports whether the layer's index and hashes are checked.
func (l *layer) checked() bool { return !l.Trusted || l.mount.Verify }

func (l *layer) readIndex(file storage, offset, size uint64, hash asset.Hash) ([]byte, error) {
	if file.view == nil && size > maxCopiedIndex {
		return nil, fmt.Errorf("its index %w", bounded.TooLarge(maxCopiedIndex))
	}
	data, err := file.read(offset, size)
	if err == nil && l.checked() && asset.Sum(data) != hash {
		return nil, fmt.Errorf("%w: the index does not match its hash", blob.ErrMalformed)
	}
	return data, err
}

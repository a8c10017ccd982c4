package vfs

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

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

// isBuild tells a build folder from a plain one that has a file named root.
func isBuild(folder string) bool {
	if info, err := os.Stat(filepath.Join(folder, pack.RootName)); err != nil || !info.Mode().IsRegular() {
		return false
	}
	root, _ := bounded.ReadFile(filepath.Join(folder, pack.RootName), maxRootSize)
	if _, err := pack.DecodeRoot(root); err == nil {
		return true
	}
	files, _ := os.ReadDir(folder)
	return slices.ContainsFunc(files, func(file fs.DirEntry) bool { return pack.IsBuildFile(file.Name()) })
}

// openBuild mounts a build folder. A cooker may swap the root and unlink the
// old files at any moment, so a missing file means starting again.
func (l *layer) openBuild(folder string) error {
	l.Sort = Build
	rootName := filepath.Join(folder, pack.RootName)
	for {
		root, err := bounded.ReadFile(rootName, maxRootSize)
		if err != nil {
			return err
		}
		l.stale = func() bool {
			now, err := bounded.ReadFile(rootName, maxRootSize)
			return err != nil || !bytes.Equal(now, root)
		}
		if err = l.openParts(folder, root); err == nil {
			return nil
		}
		if !l.stale() {
			return fmt.Errorf("the build is damaged; delete it and build again: %w", err)
		}
		l.closeFiles()
		l.parts, l.routes = nil, nil
	}
}

func (l *layer) openParts(folder string, encodedRoot []byte) error {
	root, err := pack.DecodeRoot(encodedRoot)
	if err != nil {
		return err
	}
	for _, hash := range root.Parts {
		if err := l.openPart(folder, hash); err != nil {
			return err
		}
	}
	l.Segments = nil
	if root.Routes.IsZero() {
		return nil
	}
	return l.openRoutes(folder, root.Routes)
}

func (l *layer) openPart(folder string, hash asset.Hash) error {
	name := filepath.Join(folder, pack.IndexName(hash))
	if l.opened[name] != nil {
		return errors.New("its root lists a part twice")
	}
	file, err := l.openFile(name)
	if err != nil {
		return err
	}
	p, err := l.addPart(&file, 0, file.size, hash)
	if err != nil {
		return err
	}
	segments := make([]storage, len(l.Segments))
	for i, segment := range l.Segments {
		if segments[i], err = l.openFile(filepath.Join(folder, pack.SegmentName(segment))); err != nil {
			return err
		}
	}
	p.setSegments(segments)
	return nil
}

func (l *layer) openRoutes(folder string, hash asset.Hash) error {
	file, err := l.openFile(filepath.Join(folder, pack.RoutesName(hash)))
	if err != nil {
		return err
	}
	data, err := l.readIndex(file, 0, file.size, hash)
	if err == nil {
		l.routes, err = pack.OpenRoutes(data)
	}
	for i := 0; err == nil && l.checked() && i < len(l.parts); i++ {
		err = l.routes.Validate(i, &l.parts[i].index)
	}
	return err
}

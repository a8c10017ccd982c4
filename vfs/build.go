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

var errNoRoot = errors.New("the build has no root, so it was deleted or is not finished; run `cook build`")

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

// mostRoots bounds the roots that one mount tries, so that it always ends.
const mostRoots = 100

// openBuild mounts a build folder. A cooker may swap the root and unlink the
// old files at any moment, so a failure means starting again if the root is new.
func (l *layer) openBuild(folder string) error {
	l.Sort = Build
	readRoot := func() ([]byte, error) { return bounded.ReadFile(filepath.Join(folder, pack.RootName), maxRootSize) }
	var tried []byte
	var failure error
	for range mostRoots {
		root, err := readRoot()
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return errNoRoot
		case err != nil:
			return err
		case failure != nil && bytes.Equal(root, tried):
			return buildFailure(failure)
		}
		l.stale = func() bool {
			now, err := readRoot()
			return err != nil || !bytes.Equal(now, root)
		}
		tried = root
		failure = l.openParts(folder, root)
		if failure == nil {
			return nil
		}
		l.closeFiles()
		l.parts, l.routes = nil, nil
	}
	return fmt.Errorf("the build changes faster than it can be mounted: %w", failure)
}

// buildFailure blames the build, unless the system refused a file that is there.
func buildFailure(err error) error {
	if _, refused := errors.AsType[*fs.PathError](err); refused && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return fmt.Errorf("the build is damaged; delete it and build again: %w", err)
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
	file, err := l.openBuildFile(name)
	if err != nil {
		return err
	}
	p, err := l.addPart(&file, 0, file.size, hash)
	if err != nil {
		return err
	}
	segments := make([]storage, len(l.Segments))
	names := make([]string, len(l.Segments))
	for i, segment := range l.Segments {
		names[i] = filepath.Join(folder, pack.SegmentName(segment))
		segments[i], err = l.openBuildFile(names[i])
		if err != nil {
			return err
		}
	}
	p.setSegments(segments)
	if l.inherited != nil && slices.ContainsFunc(names, func(name string) bool { return l.opened[name] != l.inherited[name] }) {
		return p.checkWhole()
	}
	return nil
}

// checkWhole keeps a reload from taking a build that is still being copied. The
// cooker writes the root last, but other tools go in any order.
func (p *part) checkWhole() error {
	for i := range p.index.Entries {
		entry := &p.index.Entries[i]
		if entry.Record.HasBlob() && uint64(entry.Segment) < uint64(len(p.segments)) && entry.Offset+entry.Size > p.segments[entry.Segment].size {
			return fmt.Errorf("%w: the data file of %s is cut short", blob.ErrMalformed, p.index.Path(i))
		}
	}
	return nil
}

func (l *layer) openRoutes(folder string, hash asset.Hash) error {
	file, err := l.openBuildFile(filepath.Join(folder, pack.RoutesName(hash)))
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

package vfs

import (
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/bounded"
)

// maxListed bounds the files and folders of one plain mount, since links can
// make a few folders look like very many.
const maxListed = 1 << 21

// looseFile is a file of a folder, a zip or an fs.FS.
type looseFile struct {
	name string // as its source spells it
	size int64
	// stamp changes when the content does: a time, or a zip's CRC.
	stamp int64
}

// looseFiles reads the files of a layer, by their position in its listing.
type looseFiles struct {
	read func(i int) ([]byte, error)
	open func(i int) (io.ReadCloser, error)
	// cooked has the answers of looksCooked, which only a change of the stack asks.
	cooked map[int]bool
	// unstamped says that some file has no time, so only its bytes show a change.
	unstamped bool
}

// looksCooked reads only the start of a file, since a folder of sources may lie
// over a whole game.
func (f *looseFiles) looksCooked(i int) (bool, error) {
	if cooked, known := f.cooked[i]; known {
		return cooked, nil
	}
	file, err := f.open(i)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(blob.Magic))))
	if err != nil {
		return false, err
	}
	f.cooked[i] = string(start) == blob.Magic || string(start) == ktx2Start
	return f.cooked[i], nil
}

// ktx2Start is the first of a KTX2 file's identifier.
const ktx2Start = "\xabKTX"

// looseNamespace derives an id for a plain file, which has none of its own.
var looseNamespace = asset.MustParseID("5d0c1f0e-6b1a-4c57-9a43-7e2f8d6b3a19")

// isLitter reports whether one element of a path is never mounted.
func isLitter(element string) bool { return strings.HasPrefix(element, ".") || element == "__MACOSX" }

// setFiles gives a layer an index of plain files, in the format of a pack's.
// Each entry's offset is its position in files, and its hash is its stamp.
func (l *layer) setFiles(sort Sort, files []looseFile, reader *looseFiles) error {
	reader.cooked = map[int]bool{}
	l.Sort, l.Trusted, l.files = sort, false, reader
	items := make([]pack.Item, 0, len(files))
	folded, taken := make([]string, len(files)), make(map[string]string, len(files))
	for i, file := range files {
		name, err := asset.CleanPath(file.name)
		if err != nil {
			return err
		}
		if name == "." || len(name) > pack.MaxPath {
			return fmt.Errorf("the name %.100q is empty, or past the limit of %d bytes", file.name, pack.MaxPath)
		}
		folded[i] = asset.FoldPath(l.prefix + name)
		if other, repeated := taken[folded[i]]; repeated {
			return fmt.Errorf("duplicate entry: %q and %q are the same path", other, file.name)
		}
		taken[folded[i]] = file.name
		item := pack.Item{ID: looseNamespace.Part(folded[i]), Path: name, Kind: asset.Raw, Size: uint64(file.size), Offset: uint64(i)}
		binary.LittleEndian.PutUint64(item.Hash[:], uint64(file.stamp))
		items = append(items, item)
	}
	for i, name := range folded {
		// Neighbours mostly share their folders, which then have been checked.
		for at := strings.LastIndexByte(name, '/'); at > 0 && (i == 0 || !strings.HasPrefix(folded[i-1], name[:at+1])); at = strings.LastIndexByte(name[:at], '/') {
			if other, clash := taken[name[:at]]; clash {
				return fmt.Errorf("%q is a file, and also a folder of %q", other, taken[name])
			}
		}
	}
	index, err := pack.OpenIndex(pack.EncodeIndex(pack.Header{}, items))
	l.parts = []*part{{layer: l, index: index}}
	return err
}

// openFolder mounts a folder through os.Root, which lets no link leave it.
func (l *layer) openFolder(name string) error {
	root, err := os.OpenRoot(name)
	if err != nil {
		return err
	}
	l.closers = append(l.closers, root)
	opened, err := root.Stat(".")
	if err == nil {
		err = l.openFS(Folder, root.FS())
	}
	changed := l.stale
	l.stale = func() bool {
		now, err := os.Stat(name)
		return err != nil || !os.SameFile(opened, now) || changed()
	}
	return err
}

func (l *layer) openFS(sort Sort, source fs.FS) error {
	list := func() ([]looseFile, error) {
		walker := walker{source: source, followLinks: sort == Folder}
		err := walker.walk(".")
		return walker.files, err
	}
	files, err := list()
	if err != nil {
		return err
	}
	if sort == Folder && slices.ContainsFunc(files, func(file looseFile) bool { return pack.IsBuildFile(file.name) }) {
		return errNoRoot
	}
	l.stale = func() bool {
		now, err := list()
		return err != nil || !slices.Equal(files, now) || l.files.unstamped && l.keptIsStale()
	}
	reader := &looseFiles{open: func(i int) (io.ReadCloser, error) { return source.Open(files[i].name) }}
	reader.read = func(i int) ([]byte, error) {
		if files[i].size > maxCopied {
			return nil, fmt.Errorf("it %w", bounded.TooLarge(maxCopied))
		}
		data, err := fs.ReadFile(source, files[i].name)
		if !blob.Aligned(data) {
			data = blob.Clone(data)
		}
		return data, err
	}
	reader.unstamped = slices.ContainsFunc(files, func(file looseFile) bool { return file.stamp == 0 })
	return l.setFiles(sort, files, reader)
}

// keptIsStale reports whether a plain file differs from the copy in use.
func (l *layer) keptIsStale() bool {
	p := l.parts[0]
	for i := range p.index.Entries {
		if kept := p.place(i).Load(); kept != nil {
			if now, err := p.read(i, Entry{}, false); err != nil || !slices.Equal(now, kept.data) {
				return true
			}
		}
	}
	return false
}

type walker struct {
	source      fs.FS
	followLinks bool
	files       []looseFile
	listed      int
}

func (w *walker) walk(folder string) error {
	children, err := fs.ReadDir(w.source, folder)
	if err != nil {
		return err
	}
	w.listed += len(children)
	if w.listed > maxListed {
		return fmt.Errorf("it is past the limit of %d files", maxListed)
	}
	for _, child := range children {
		if isLitter(child.Name()) {
			continue
		}
		name := path.Join(folder, child.Name())
		info, err := w.stat(name, child)
		switch {
		case err != nil:
			return err
		case info.IsDir():
			if err := w.walk(name); err != nil {
				return err
			}
		case !info.Mode().IsRegular():
			return fmt.Errorf("%q is not a regular file", name)
		case info.ModTime().IsZero():
			w.files = append(w.files, looseFile{name: name, size: info.Size()})
		default:
			w.files = append(w.files, looseFile{name: name, size: info.Size(), stamp: info.ModTime().UnixNano()})
		}
	}
	return nil
}

func (w *walker) stat(name string, child fs.DirEntry) (fs.FileInfo, error) {
	if child.Type()&fs.ModeSymlink == 0 {
		return child.Info()
	}
	if !w.followLinks {
		return nil, fmt.Errorf("%q is a symbolic link, which could lead out of an fs.FS; mount the folder by its path", name)
	}
	info, err := fs.Stat(w.source, name)
	if err != nil {
		return nil, fmt.Errorf("symbolic link %q must lead, by a relative path, to something inside the mount: %w", name, err)
	}
	return info, nil
}

package vfs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/galley/galley/formats/asset"
)

// Open implements fs.FS. A file holds the bytes that Entry.Bytes returns, can
// seek and ReadAt, and is valid until it is closed. A sub-asset such as
// "hero.glb#clip/Walk" is a file in the folder "hero.glb#clip".
func (s *Snapshot) Open(name string) (fs.File, error) {
	o := s.overlay.Load()
	entry, listing, err := o.findNode("open", name)
	if err != nil {
		return nil, err
	}
	if listing != nil {
		return &openFolder{fileInfo: listing.fileInfo, unread: listing.children()}, nil
	}
	data, err := entry.bytes(false)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	info := fileInfo{name: path.Base(entry.Path()), size: int64(len(data))}
	return &openFile{info: info, reader: bytes.NewReader(data), held: newSnapshot(o)}, nil
}

// Stat implements fs.StatFS.
func (s *Snapshot) Stat(name string) (fs.FileInfo, error) {
	entry, listing, err := s.overlay.Load().findNode("stat", name)
	if err != nil {
		return nil, err
	}
	if listing != nil {
		return listing.fileInfo, nil
	}
	return entry.info(), nil
}

// findNode returns a file or a folder.
func (o *overlay) findNode(operation, name string) (Entry, *folder, error) {
	if !fs.ValidPath(name) {
		return Entry{}, nil, &fs.PathError{Op: operation, Path: name, Err: fs.ErrInvalid}
	}
	// In an fs.FS a backslash is a letter like any other, and no asset's path has one.
	if entry, found := o.findPath(name); found && !strings.Contains(name, `\`) {
		return entry, nil, nil
	}
	if folded := asset.FoldPath(name); o.mayBeFolder(folded) {
		if listing := o.folders()[folded]; listing != nil {
			return Entry{}, listing, nil
		}
	}
	return Entry{}, nil, &fs.PathError{Op: operation, Path: name, Err: fs.ErrNotExist}
}

// mayBeFolder spares a missing file the cost of listing every folder.
func (o *overlay) mayBeFolder(folded string) bool {
	return folded == "." || o.folderSet[folded] || o.floor.mayHaveFolder(folded)
}

func (e Entry) info() fileInfo {
	info := fileInfo{name: strings.Clone(path.Base(e.path())), size: int64(e.record().Size)}
	if e.isMerged() {
		if data, err := e.Bytes(); err == nil {
			info.size = int64(len(data))
		}
	}
	return info
}

// folder is what lies directly in one folder, in no order.
type folder struct {
	fileInfo
	// path is the lowest of the spellings that its assets use, and may be a view.
	path    string
	files   []Entry
	folders []*folder
	// children is the sorted listing, which holds no view of any mount.
	children func() []fs.DirEntry
}

func newFolder(name string) *folder {
	f := &folder{fileInfo: fileInfo{isFolder: true}}
	f.spell(name)
	f.children = sync.OnceValue(f.list)
	return f
}

func (f *folder) spell(name string) { f.path, f.name = name, strings.Clone(path.Base(name)) }

func (f *folder) list() []fs.DirEntry {
	infos := make([]fileInfo, 0, len(f.files)+len(f.folders))
	for _, file := range f.files {
		infos = append(infos, file.info())
	}
	for _, inner := range f.folders {
		infos = append(infos, inner.fileInfo)
	}
	slices.SortFunc(infos, func(a, b fileInfo) int { return strings.Compare(a.name, b.name) })
	children := make([]fs.DirEntry, len(infos))
	for i := range infos {
		children[i] = &infos[i]
	}
	return children
}

// listFolders puts each asset in its folder, and returns those by folded path.
func (o *overlay) listFolders() map[string]*folder {
	root := newFolder(".")
	folders, spelled := map[string]*folder{".": root}, map[string]*folder{}
	var folderOf func(child string) *folder
	folderOf = func(child string) *folder {
		name := child[:max(strings.LastIndexByte(child, '/'), 0)]
		if name == "" {
			return root
		}
		if known := spelled[name]; known != nil {
			return known
		}
		parent, key := folderOf(name), asset.FoldPath(name)
		if folders[key] == nil {
			folders[key] = newFolder(name)
			// Only a pack that has both can make a file hide a folder here.
			if _, isFile := o.findPath(name); !isFile {
				parent.folders = append(parent.folders, folders[key])
			}
		} else if name < folders[key].path {
			folders[key].spell(name)
		}
		spelled[name] = folders[key]
		return folders[key]
	}
	for entry := range o.each {
		if name := entry.path(); fs.ValidPath(name) && name != "." {
			parent := folderOf(name)
			parent.files = append(parent.files, entry)
		}
	}
	return folders
}

// fileInfo is both an fs.FileInfo and an fs.DirEntry.
type fileInfo struct {
	name     string
	size     int64
	isFolder bool
}

func (f fileInfo) Name() string               { return f.name }
func (f fileInfo) Size() int64                { return f.size }
func (f fileInfo) IsDir() bool                { return f.isFolder }
func (f fileInfo) Type() fs.FileMode          { return f.Mode().Type() }
func (f fileInfo) Info() (fs.FileInfo, error) { return f, nil }
func (fileInfo) ModTime() time.Time           { return time.Time{} }
func (fileInfo) Sys() any                     { return nil }

func (f fileInfo) Mode() fs.FileMode {
	if f.isFolder {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type openFile struct {
	info   fileInfo
	reader *bytes.Reader // nil once closed
	held   *Snapshot
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.info, nil }

func (f *openFile) Read(data []byte) (int, error) {
	if f.reader == nil {
		return 0, fs.ErrClosed
	}
	return f.reader.Read(data)
}

func (f *openFile) ReadAt(data []byte, offset int64) (int, error) {
	if f.reader == nil {
		return 0, fs.ErrClosed
	}
	return f.reader.ReadAt(data, offset)
}

func (f *openFile) Seek(offset int64, whence int) (int64, error) {
	if f.reader == nil {
		return 0, fs.ErrClosed
	}
	return f.reader.Seek(offset, whence)
}

func (f *openFile) Close() error {
	f.reader = nil
	f.held.Release()
	return nil
}

type openFolder struct {
	fileInfo
	unread []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.fileInfo, nil }

func (*openFolder) Close() error { return nil }

func (f *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.name, Err: errors.New("is a folder")}
}

func (f *openFolder) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.unread) {
		count = len(f.unread)
	}
	read := slices.Clone(f.unread[:count])
	f.unread = f.unread[count:]
	return read, nil
}

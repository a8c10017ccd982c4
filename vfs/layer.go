package vfs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// Mount says what to mount and how. Exactly one of Path, Data and FS is set.
type Mount struct {
	// Path is a pack, a zip, a build folder or a plain folder.
	Path string
	// Data is a pack or a zip, such as an embedded file. It must not change.
	Data []byte
	// FS supplies plain files.
	FS fs.FS

	// Name is for messages and Unmount. It defaults to Path.
	Name string
	// Prefix is a folder under which the mount's paths appear.
	Prefix string
	Trust  Trust
	// Verify checks a trusted mount's index at once, and each of its blobs
	// against its hash on first use. Other mounts are always checked.
	Verify bool
	// Check, if set, is asked about each untrusted blob after Galley's own
	// checks. It is the place to validate a studio's own kinds.
	Check func(kind asset.Kind, data []byte) error
}

// Trust says whether a mount's blobs are used in place, or are copied and
// validated on first use. Plain files and zips are never trusted.
type Trust uint8

// The choices.
const (
	// TrustFirst trusts the first mount of a stack, unless it is a mod. What a
	// file says of itself cannot earn trust, since a stranger can write anything.
	TrustFirst Trust = iota
	Trusted
	Untrusted
)

// Sort says what a mount turned out to be.
type Sort string

// The sorts.
const (
	Pack   Sort = "pack"
	Patch  Sort = "patch"
	Mod    Sort = "mod"
	Build  Sort = "build" // of a game, or of a mod if it has a manifest
	Folder Sort = "folder"
	Zip    Sort = "zip"
	FS     Sort = "fs"
)

// Layer describes something that is mounted.
type Layer struct {
	Name    string
	Sort    Sort
	Trusted bool
	pack.Header
}

// layer is one opened mount. Overlays share it, and the last closes it.
type layer struct {
	Layer
	mount  Mount
	first  bool   // of its stack when it was mounted, which no reload changes
	prefix string // empty, or a clean path and a slash
	parts  []*part
	routes *pack.Routes // of a build in several parts
	files  *looseFiles  // of a folder, zip or fs.FS
	// stale reports whether opening the mount again might give something else.
	stale   func() bool
	closers []io.Closer
	// opened has its files by name. While the layer is being opened, inherited has
	// those of the one that it replaces.
	opened, inherited map[string]*sharedFile
	holders           atomic.Int64
}

// Inspect describes a mount, as one above others, without mounting it.
func Inspect(mount Mount) (Layer, error) {
	l, err := openLayer(mount, false, nil)
	if err != nil {
		return Layer{}, err
	}
	defer l.release()
	return l.Layer, nil
}

// openLayer opens a mount. It shares unchanged files with earlier, which is the
// same mount as it was before a reload, or nil.
func openLayer(mount Mount, first bool, earlier *layer) (*layer, error) {
	l := &layer{mount: mount, first: first, stale: func() bool { return false }, opened: map[string]*sharedFile{}}
	if earlier != nil {
		l.Sort = earlier.Sort
		l.inherited = earlier.opened
		defer func() { l.inherited = nil }()
	}
	l.Name = cmp.Or(mount.Name, mount.Path, "(unnamed mount)")
	l.Trusted = mount.Trust == Trusted || mount.Trust == TrustFirst && first
	l.holders.Store(1)
	if err := l.open(); err != nil {
		l.release()
		if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == l.mount.Path {
			err = failure.Err
		}
		return nil, fmt.Errorf("%s: %w", l.Name, err)
	}
	return l, nil
}

func (l *layer) open() error {
	prefix, err := asset.CleanPath(l.mount.Prefix)
	if err != nil {
		return err
	}
	if prefix != "." {
		l.prefix = prefix + "/"
	}
	switch mount := l.mount; {
	case mount.Path != "" && mount.Data == nil && mount.FS == nil:
		return l.openPath()
	case mount.Path == "" && mount.Data != nil && mount.FS == nil:
		return l.openArchive(storage{file: bytes.NewReader(mount.Data), size: uint64(len(mount.Data)), view: mount.Data})
	case mount.Path == "" && mount.Data == nil && mount.FS != nil:
		return l.openFS(FS, mount.FS)
	}
	return errors.New("a mount needs exactly one of Path, Data and FS")
}

func (l *layer) openPath() (err error) {
	// A reload must find the same place after the game changes its directory.
	l.mount.Name = l.Name
	if l.mount.Path, err = filepath.Abs(l.mount.Path); err != nil {
		return err
	}
	name := l.mount.Path
	info, err := os.Stat(name)
	switch {
	case l.Sort == Build && (err != nil || info.IsDir()):
		// What was a build is not taken for plain files while it is deleted and written anew.
		return l.openBuild(name)
	case err != nil:
		return err
	case info.IsDir() && isBuild(name):
		return l.openBuild(name)
	case info.IsDir():
		return l.openFolder(name)
	}
	l.stale = func() bool {
		now, err := os.Stat(name)
		return err != nil || !unchanged(info, now)
	}
	file, err := l.openFile(name)
	if err != nil {
		return err
	}
	return l.openArchive(file)
}

// openArchive tells a pack from a zip by its content.
func (l *layer) openArchive(file storage) error {
	trailer, err := pack.ReadTrailer(file.file, int64(file.size))
	if errors.Is(err, pack.ErrNotPack) {
		return l.openZip(file)
	}
	if err != nil {
		return err
	}
	return l.openPack(file, trailer)
}

func (l *layer) release() {
	if l.holders.Add(-1) == 0 {
		l.closeFiles()
	}
}

func (l *layer) closeFiles() {
	for _, closer := range l.closers {
		_ = closer.Close() // Nothing was written, so nothing can be lost.
	}
	l.closers = nil
	clear(l.opened)
}

func (l *layer) isPatch() bool { return !l.Base.IsZero() }

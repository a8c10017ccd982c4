package scan

import (
	"path/filepath"
	"sync/atomic"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/cooker/internal/lfs"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/stamp"
)

// unscannedPlace stands for an input on disk that no scan hashes, such as one beside assets/.
func unscannedPlace(name string) Place {
	base := filepath.Base(name)
	file := &File{Name: norm.NFC.String(base), DiskName: base, folded: asset.FoldPath(base)}
	file.Class = Input
	file.Size = stamp.Of(name).Stamp.Size
	return Place{&Folder{Dir: filepath.Dir(name)}, file}
}

// hashUnscanned follows a pointer no further than to its note.
func (t *Tree) hashUnscanned(place Place) {
	file := place.File
	file.Err = file.hash(t.ctx, place.Folder.DiskPathOf(file), new(atomic.Int64), t.options)
	if file.Unread() && !t.options.Pointers.Distrust {
		file.recallNote(t.options.Pointers.Notes, t.options.Version)
	}
}

// FollowUnscanned returns the file that an input on disk stands for, if it is a pointer.
// The tree must follow those.
func (t *Tree) FollowUnscanned(name string) Place {
	if entry := stamp.Of(name); entry.Err != nil || entry.Type != 0 || entry.Stamp.Size > lfs.MaxPointerSize {
		return Place{}
	}
	place := unscannedPlace(name)
	t.hashUnscanned(place)
	if !place.File.IsPointer() {
		return Place{}
	}
	t.followAlone(place)
	return place
}

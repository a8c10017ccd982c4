package scan

import (
	"crypto/sha256"
	"slices"

	"github.com/galley/galley/cooker/internal/caches"
	"github.com/galley/galley/cooker/internal/lfs"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/wire"
)

// noteKey is that of the note that says what a scan finds in the file of a pointer.
// It covers all that a peek depends on.
func (f *File) noteKey(version string, of lfs.Pointer) store.Key {
	var w wire.Writer
	w.String("pointer")
	w.String(version)
	w.String(f.extensions())
	writePointer(&w, of)
	return store.Key(asset.Sum(w))
}

func writePointer(w *wire.Writer, p lfs.Pointer) {
	w.Raw(p.OID[:])
	w.Uint(uint64(p.Size))
}

func readPointer(r *wire.Reader) (p lfs.Pointer) {
	r.Raw(p.OID[:])
	p.Size = int64(r.Int())
	return p
}

func (f *File) putNote(notes *caches.Notes, version string, of lfs.Pointer) {
	var w wire.Writer
	f.writeFindings(&w)
	notes.Put(f.noteKey(version, of), string(w))
}

// recallNote gives an unread file its hashes, if the caches have its note.
func (f *File) recallNote(notes *caches.Notes, version string) {
	var noted File
	r := wire.NewReader(notes.Get(f.noteKey(version, f.pointer.Pointer)))
	noted.readFindings(r)
	if r.OK() {
		f.takeFindings(&noted)
	}
}

// Noting says which files PutNotes writes the notes of.
type Noting struct {
	Notes *caches.Notes
	// All takes every file, and not just those that this scan hashed.
	All bool
	// Unscanned names inputs on disk that are in no tree.
	Unscanned []string
}

// PutNotes gives the caches the note of each file that git keeps in Git LFS, whether
// it is a pointer here or checked out, so that a checkout of pointers need not fetch
// it. It reports whether there is such a file.
func (t *Tree) PutNotes(noting Noting) (usesLFS bool) {
	var places []Place
	for _, folder := range t.Folders {
		if noting.All || folder.rehashed {
			places = append(places, folder.withHashes()...)
		}
	}
	for _, name := range noting.Unscanned {
		places = append(places, unscannedPlace(name))
	}
	var checkedOut []string
	for _, place := range places {
		if !place.File.IsPointer() {
			checkedOut = append(checkedOut, place.Folder.DiskPathOf(place.File))
		}
	}
	tracked := lfs.Tracked(t.ctx, checkedOut)
	places = slices.DeleteFunc(places, func(place Place) bool {
		return !place.File.IsPointer() && !tracked[place.Folder.DiskPathOf(place.File)]
	})
	noting.Notes.Each(len(places), func(i int) {
		if of, found := t.pointerOf(places[i], noting.Notes); found {
			places[i].File.putNote(noting.Notes, t.options.Version, of)
		}
	})
	return len(places) > 0
}

// withHashes lists the files that have hashes, with those that were then left out.
func (f *Folder) withHashes() (places []Place) {
	if f.Sidecar != nil && !f.Sidecar.Hash.IsZero() {
		places = append(places, Place{f, f.Sidecar})
	}
	for i := range f.Files {
		if file := &f.Files[i]; !file.Hash.IsZero() {
			places = append(places, Place{f, file})
		}
	}
	return places
}

// pointerOf returns the pointer that git makes of a file. It hashes the bytes that the
// scan saw, and does not ask git, whose index may be behind the work tree.
func (t *Tree) pointerOf(place Place, notes *caches.Notes) (_ lfs.Pointer, found bool) {
	file := place.File
	if file.Hash.IsZero() {
		t.hashUnscanned(place)
	}
	if file.Hash.IsZero() {
		return lfs.Pointer{}, false
	}
	if file.IsPointer() {
		return file.pointer.Pointer, true
	}
	key := store.Key(asset.Sum(append([]byte("SHA-256 of "), file.Hash[:]...)))
	oid := []byte(notes.GetLocal(key))
	if len(oid) != sha256.Size {
		hasher := sha256.New()
		if place.Folder.Copy(t.ctx, hasher, file) != nil {
			return lfs.Pointer{}, false
		}
		oid = hasher.Sum(nil)
		notes.PutLocal(key, string(oid))
	}
	return lfs.Pointer{OID: [sha256.Size]byte(oid), Size: file.Size}, true
}

package scan

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/galley/galley/cooker/internal/caches"
	"github.com/galley/galley/cooker/internal/lfs"
	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
)

// This file lets a Git LFS pointer stand for its file.
//
// A scan learns four things from a file's bytes: its size, its two hashes and what
// a peek finds. The caches keep those in a note under the pointer, so a pointer with
// a note gives the very File that a full checkout would, and every later phase has
// the same keys. One with no note is fetched and scanned as any file is. After that,
// only Read and Copy know the difference.

// Pointers is what a scan needs to follow pointers.
type Pointers struct {
	Objects *lfs.Objects
	Notes   *caches.Notes
	// Distrust fetches every file, and replaces its note.
	Distrust bool
	// Choose, if set, is shown the tree before any pointer is followed, and says which
	// are to be. The inputs that those name are too, and the rest stay Unread.
	Choose func(*Tree) func(*Folder, *File) bool
}

// pointer is the pointer that is on disk in place of a file.
type pointer struct {
	lfs.Pointer
	// objects is nil if the scan does not follow pointers, and only remembers this one.
	objects *lfs.Objects
	// followed, for an unread file, returns a copy of it that has been read.
	followed func() *File
}

// ErrPointer is the error for a pointer in a build that does not follow them.
var ErrPointer = problem.Problem{
	Message: "is a Git LFS pointer, not the file itself",
	Fix:     "run `git lfs install && git lfs pull`, or build with --lfs",
}

// takePointer is the hashing of a file that turns out to be a pointer.
func (f *File) takePointer(data []byte, options *Options) error {
	if options.Pointers == nil {
		return ErrPointer
	}
	if f.IsPointer() {
		return errors.New("is a Git LFS pointer to another pointer")
	}
	parsed, err := lfs.Parse(data)
	if err != nil {
		return err
	}
	f.pointer = &pointer{Pointer: parsed, objects: options.Pointers.Objects}
	f.Size = parsed.Size
	return CheckSize(f.Size, f.sizeLimit())
}

// IsPointer reports whether a pointer stands for the file.
func (f *File) IsPointer() bool { return f.pointer != nil }

// Unread reports whether the file is a pointer that the scan was told not to follow.
// Its size is known, but not its hashes.
func (f *File) Unread() bool { return f.pointer != nil && f.Err == nil && f.Hash.IsZero() }

// Followed returns the file, or if it is Unread a copy that has been read. That may
// take a download.
func (f *File) Followed() *File {
	if f.Unread() {
		return f.pointer.followed()
	}
	return f
}

// Place is a file in its folder.
type Place struct {
	Folder *Folder
	File   *File
}

func (p Place) object() lfs.File {
	return lfs.File{Name: p.Folder.DiskPathOf(p.File), Pointer: p.File.pointer.Pointer}
}

// bytesPath returns the place on disk of the file's bytes.
func (p Place) bytesPath() (string, error) {
	switch {
	case p.File.pointer == nil:
		return p.Folder.DiskPathOf(p.File), nil
	case p.File.pointer.objects == nil:
		return "", ErrPointer
	}
	return p.File.pointer.objects.Place(p.object())
}

// Fetch downloads the files of those places that are pointers, in batches. The
// failure of a single one is left for whoever reads it.
func (t *Tree) Fetch(places []Place) error {
	var files []lfs.File
	for _, place := range places {
		if place.File.pointer != nil && place.File.Err == nil {
			files = append(files, place.object())
		}
	}
	if len(files) == 0 || !t.FollowsPointers() {
		return nil
	}
	return t.options.Pointers.Objects.Fetch(files)
}

// FollowsPointers reports whether the scan did.
func (t *Tree) FollowsPointers() bool { return t.options.Pointers != nil }

// followPointers gives hashes to the pointers that are wanted.
func (t *Tree) followPointers(room *atomic.Int64) error {
	if !t.FollowsPointers() {
		return nil
	}
	var sidecars, inputs []Place
	for _, folder := range t.Folders {
		if folder.Sidecar != nil && folder.Sidecar.Unread() {
			sidecars = append(sidecars, Place{folder, folder.Sidecar})
		}
	}
	// A sidecar will be read whatever its note says.
	if err := cmp.Or(t.Fetch(sidecars), t.follow(sidecars, room)); err != nil {
		return err
	}
	chosen := t.chosen()
	if err := t.follow(chosen, room); err != nil {
		return err
	}
	for _, place := range chosen {
		inputs = append(inputs, t.NamedInputs(place)...)
	}
	if err := t.follow(inputs, room); err != nil {
		return err
	}
	t.options.Pool.For(len(t.Folders), func(i int) { t.setAsideUnread(t.Folders[i]) })
	return nil
}

func (p Place) isRead() bool { return !p.File.Unread() }

// chosen lists the files that Choose wants. It takes an input only if that has an
// entry, and so may be an asset: any other is left to the sources that read it.
func (t *Tree) chosen() (places []Place) {
	var wanted func(*Folder, *File) bool
	if choose := t.options.Pointers.Choose; choose != nil {
		wanted = choose(t)
	}
	for _, folder := range t.Folders {
		entered := sync.OnceValue(folder.entered)
		for file := range folder.hashed {
			if wanted == nil || wanted(folder, file) && (file.Class == Source || entered()[file.folded]) {
				places = append(places, Place{folder, file})
			}
		}
	}
	return places
}

// FetchUnidentified downloads the sources that have no entry, whatever their notes say.
// Identity compares such a file with what git's commits have, and reads that from the
// local store alone.
func (t *Tree) FetchUnidentified() error {
	var places []Place
	for _, folder := range t.Folders {
		entered := sync.OnceValue(folder.entered)
		for file := range folder.hashed {
			if folder.rehashed && file.IsPointer() && file.Class == Source && !entered()[file.folded] {
				places = append(places, Place{folder, file})
			}
		}
	}
	return t.Fetch(places)
}

// follow gives hashes to the unread ones of some files: from their notes, or else
// from their bytes.
func (t *Tree) follow(places []Place, room *atomic.Int64) error {
	seen := map[*File]bool{}
	isDone := func(place Place) bool {
		repeated := seen[place.File]
		seen[place.File] = true
		return repeated || place.isRead()
	}
	places = slices.DeleteFunc(slices.Clone(places), isDone)
	notes := t.options.Pointers.Notes
	if !t.options.Pointers.Distrust {
		notes.Each(len(places), func(i int) { places[i].File.recallNote(notes, t.options.Version) })
	}
	places = slices.DeleteFunc(places, Place.isRead)
	if err := t.Fetch(places); err != nil {
		return err
	}
	t.options.Pool.For(len(places), func(i int) {
		places[i].File.Err = places[i].hashObject(t.ctx, room, t.options)
	})
	notes.Each(len(places), func(i int) {
		if file := places[i].File; file.Err == nil {
			file.putNote(notes, t.options.Version, file.pointer.Pointer)
		}
	})
	return t.ctx.Err()
}

func (p Place) hashObject(ctx context.Context, room *atomic.Int64, options *Options) error {
	name, err := p.bytesPath()
	if err != nil {
		return err
	}
	return p.File.hash(ctx, name, room, options)
}

// setAsideUnread lets a job follow each of a folder's unread files after all. One with
// no entry is no source for now, since its bytes may be a key that must not get an id.
func (t *Tree) setAsideUnread(folder *Folder) {
	entered := sync.OnceValue(folder.entered)
	for file := range folder.hashed {
		if !file.Unread() {
			continue
		}
		if file.Class == Source && !entered()[file.folded] {
			input := file.Type
			input.Class = Input
			folder.retype(file, input, shipping.MayBeInput)
		}
		file.pointer.followed = sync.OnceValue(func() *File { return t.followAlone(Place{folder, new(*file)}) })
	}
}

func (t *Tree) followAlone(place Place) *File {
	if err := t.follow([]Place{place}, new(atomic.Int64)); err != nil {
		place.File.fail(err)
	}
	return place.File
}

// NotedHash returns a file's TextHash without a download, or zero if it is unread and
// the caches have no note of it yet.
func (t *Tree) NotedHash(file *File) asset.Hash {
	if file.Unread() {
		file = new(*file)
		file.recallNote(t.options.Pointers.Notes, t.options.Version)
	}
	return file.TextHash
}

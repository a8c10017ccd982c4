package scan

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/stamp"
	"github.com/galley/galley/internal/statefile"
	"github.com/galley/galley/internal/wire"
)

// hashes remembers each file's hashes with the stamp that it had, so that an
// unchanged file is not read again.
type hashes struct {
	state func() *statefile.File
	// now is the file system's own time before any file was read. It is
	// asked for only if something is to be saved, so that a no-op writes nothing.
	now int64
	// options are those of the scan that is running.
	options *Options
}

func openHashes(p *project.Project, version string) *hashes {
	return &hashes{state: sync.OnceValue(func() *statefile.File { return statefile.Load(p.StatePath("hashes"), "3 "+version) })}
}

// hashed yields the files of a folder that need hashes, the sidecar first.
func (f *Folder) hashed(yield func(*File) bool) {
	if f.Sidecar != nil && f.Sidecar.Err == nil && !yield(f.Sidecar) {
		return
	}
	for i := range f.Files {
		if file := &f.Files[i]; file.Class >= Input && file.Err == nil && !yield(file) {
			return
		}
	}
}

type remembered struct {
	name string
	File
}

func (m *remembered) read(r *wire.Reader) {
	m.name, m.stamp = r.String(), stamp.Read(r)
	m.readFindings(r)
	if r.Bool() {
		m.pointer = &pointer{Pointer: readPointer(r)}
	}
}

func (f *File) remember(w *wire.Writer) {
	w.String(f.DiskName)
	f.stamp.Write(w)
	f.writeFindings(w)
	w.Bool(f.pointer != nil)
	if f.pointer != nil {
		writePointer(w, f.pointer.Pointer)
	}
}

// writeFindings encodes all that a scan learns from a file's bytes.
func (f *File) writeFindings(w *wire.Writer) {
	w.Raw(f.Hash[:])
	w.Bool(f.TextHash != f.Hash)
	if f.TextHash != f.Hash {
		w.Raw(f.TextHash[:])
	}
	f.contents.write(w)
}

func (f *File) readFindings(r *wire.Reader) {
	r.Raw(f.Hash[:])
	f.TextHash = f.Hash
	if r.Bool() {
		r.Raw(f.TextHash[:])
	}
	f.contents = readContents(r)
}

func (f *File) takeFindings(from *File) {
	f.Hash, f.TextHash = from.Hash, from.TextHash
	f.contents = from.contents
}

// recallPointer reports whether a file whose stamp is unchanged may be taken as it was.
// One that was a pointer becomes that again.
func (h *hashes) recallPointer(file *File, known *pointer) bool {
	if known == nil {
		return true
	}
	following := h.options.Pointers
	trusted := h.options.RecallPointers || following != nil && !following.Distrust
	if !trusted || CheckSize(known.Size, file.sizeLimit()) != nil {
		return false
	}
	if following != nil {
		known.objects = following.Objects
	}
	file.pointer = known
	file.Size = known.Size
	return true
}

// recall gives each file whose stamp is unchanged its hashes.
func (h *hashes) recall(folder *Folder) {
	record := h.state().Get(folder.Path)
	r := wire.NewReader(record)
	// While nothing has come or gone, the record is in the order of the files.
	var byName map[string]remembered
	for file := range folder.hashed {
		var known remembered
		if byName == nil {
			known.read(r)
			if known.name != file.DiskName {
				byName = rememberedByName(record)
			}
		}
		if byName != nil {
			known = byName[file.DiskName]
		}
		// A file may have been hashed under another limit, as when it was raw.
		if known.stamp == file.stamp && CheckSize(file.Size, file.sizeLimit()) == nil && h.recallPointer(file, known.pointer) {
			file.takeFindings(&known.File)
			folder.hasReasons = folder.hasReasons || known.contents != nil && known.contents.leftOut != shipping.Ships
		} else {
			folder.stale = true
		}
	}
	folder.stale = folder.stale || byName != nil || r.More()
}

func rememberedByName(record string) map[string]remembered {
	byName := map[string]remembered{}
	for r := wire.NewReader(record); r.More(); {
		var known remembered
		known.read(r)
		byName[known.name] = known
	}
	return byName
}

// refresh hashes the files that recall did not know.
func (h *hashes) refresh(ctx context.Context, p *project.Project, tree *Tree) (err error) {
	options := h.options
	var unknown []Place
	stale := slices.DeleteFunc(slices.Clone(tree.Folders), func(f *Folder) bool { return !f.stale })
	for _, folder := range stale {
		folder.hasReasons = true
		folder.rehashed = true
		for file := range folder.hashed {
			if file.Hash.IsZero() {
				unknown = append(unknown, Place{folder, file})
			}
		}
	}
	if len(stale) > 0 {
		if h.now, err = stamp.Now(p.StatePath(""), options.Disk); err != nil {
			return err
		}
	}
	var room atomic.Int64
	room.Store(heldBytes)
	options.Pool.For(len(unknown), func(i int) {
		file := unknown[i].File
		file.Err = file.hash(ctx, unknown[i].Folder.DiskPathOf(file), &room, options)
	})
	if err := ctx.Err(); err != nil {
		return err
	}
	return tree.followPointers(&room)
}

func (h *hashes) save(tree *Tree, d disk.Disk) error {
	state := h.state()
	var w wire.Writer
	for _, folder := range tree.Folders {
		if !folder.stale {
			continue
		}
		w, folder.stale = w[:0], false
		for file := range folder.hashed {
			if file.stamp.Settled(h.now) && !file.Unread() {
				file.remember(&w)
			}
		}
		state.Set(folder.Path, w)
	}
	state.Retain(func(folder string) bool { return tree.Folder(folder) != nil })
	return state.Save(d)
}

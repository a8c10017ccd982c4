package memory

import (
	"slices"

	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
	"github.com/galley/galley/internal/wire"
)

// Encoded is a Folder as it is stored. Most builds only compare it with the disk,
// so it can be read without being decoded. The empty one reads as the zero Folder.
type Encoded string

// Encode leaves out the path, under which the result is stored.
func (f *Folder) Encode() Encoded {
	const usualEntrySize = 64
	w := make(wire.Writer, 0, usualEntrySize*(len(f.Entries)+1))
	w.Raw(f.Sidecar.Digest[:])
	w.Bool(f.Settled)
	w.Bool(f.Gone)
	w.String(f.Sidecar.Commented)
	writeList(&w, f.Defaults, writeValue)
	writeList(&w, f.Tombstones, writeTombstone)
	for i := range f.Entries {
		writeEntry(&w, &f.Entries[i])
	}
	return Encoded(w)
}

// Decode returns the memory of the folder at a path.
func (e Encoded) Decode(folderPath string) *Folder {
	const leastEntrySize = 40 // With a short name and no details.
	summary, entries := e.Open()
	folder := &Folder{Path: folderPath, Summary: summary, Entries: make([]Entry, 0, len(e)/leastEntrySize)}
	for entries.More() {
		var entry Entry
		entries.Next(&entry)
		folder.Entries = append(folder.Entries, entry)
	}
	return folder
}

// Gone returns Summary.Gone, and reads no further.
func (e Encoded) Gone() bool {
	var summary Summary
	readStart(wire.NewReader(string(e)), &summary)
	return summary.Gone
}

// HoldsAny reports whether one of the ids is an entry's or a tombstone's, or an
// alias, in a folder that is not gone.
func (e Encoded) HoldsAny(ids map[asset.ID]bool) bool {
	summary, entries := e.Open()
	if summary.Gone {
		return false
	}
	wanted := func(id asset.ID) bool { return ids[id] }
	var entry Entry
	for entries.More() {
		detailed := entries.Next(&entry)
		if ids[entry.ID] || detailed && slices.ContainsFunc(entry.Aliases, wanted) {
			return true
		}
	}
	return slices.ContainsFunc(summary.Tombstones, func(tombstone sidecar.Entry) bool {
		return slices.ContainsFunc(tombstone.IDs(), wanted)
	})
}

// Open reads the summary, and leaves the entries to be read in order.
func (e Encoded) Open() (Summary, Cursor) {
	r := wire.NewReader(string(e))
	var summary Summary
	readStart(r, &summary)
	summary.Sidecar.Commented = r.String()
	summary.Defaults = readList(r, readValue)
	summary.Tombstones = readList(r, readTombstone)
	return summary, Cursor{r}
}

// readStart reads the fields that have a fixed size.
func readStart(r *wire.Reader, summary *Summary) {
	r.Raw(summary.Sidecar.Digest[:])
	summary.Settled = r.Bool()
	summary.Gone = r.Bool()
}

// Cursor is a place among the entries of an Encoded.
type Cursor struct {
	reader *wire.Reader
}

// More reports whether an entry is left.
func (c Cursor) More() bool { return c.reader.More() }

// Next reads an entry, or past the end one with no name, and reports whether it
// has details. Few have, so Next does not clear them: in an Entry that is used
// over and over, they are this entry's only if it reports true.
func (c Cursor) Next(entry *Entry) (detailed bool) {
	r := c.reader
	entry.Name = r.String()
	r.Raw(entry.ID[:])
	entry.Hash = sidecar.Hash(r.Fixed())
	entry.Latest = sidecar.Hash(r.Fixed())
	entry.Presence = Presence(r.Uint())
	if !r.Bool() {
		return false
	}
	entry.Earlier = readList(r, readHash)
	entry.Settings = readList(r, readValue)
	entry.Aliases = readList(r, readID)
	entry.Overrides = readList(r, readID)
	entry.Was = readList(r, (*wire.Reader).String)
	entry.Parts = readList(r, readPart)
	return true
}

func writeEntry(w *wire.Writer, entry *Entry) {
	w.String(entry.Name)
	w.Raw(entry.ID[:])
	w.Fixed(uint64(entry.Hash))
	w.Fixed(uint64(entry.Latest))
	w.Uint(uint64(entry.Presence))
	detailed := !entry.IsZero() || len(entry.Earlier) > 0
	w.Bool(detailed)
	if !detailed {
		return
	}
	writeList(w, entry.Earlier, writeHash)
	writeList(w, entry.Settings, writeValue)
	writeList(w, entry.Aliases, writeID)
	writeList(w, entry.Overrides, writeID)
	writeList(w, entry.Was, (*wire.Writer).String)
	writeList(w, entry.Parts, writePart)
}

func writeTombstone(w *wire.Writer, tombstone sidecar.Entry) { writeEntry(w, &Entry{Entry: tombstone}) }

func readTombstone(r *wire.Reader) sidecar.Entry {
	var tombstone Entry
	Cursor{r}.Next(&tombstone)
	return tombstone.Entry
}

func writeValue(w *wire.Writer, value settings.Value) {
	w.String(value.Name)
	w.Uint(uint64(value.Type))
	w.String(value.Text)
}

func readValue(r *wire.Reader) settings.Value {
	return settings.Value{Name: r.String(), Type: settings.Type(r.Uint()), Text: r.String()}
}

func writePart(w *wire.Writer, part sidecar.PartAlias) {
	w.String(part.Old)
	w.String(part.New)
}

func readPart(r *wire.Reader) sidecar.PartAlias {
	return sidecar.PartAlias{Old: r.String(), New: r.String()}
}

func writeHash(w *wire.Writer, hash sidecar.Hash) { w.Fixed(uint64(hash)) }

func readHash(r *wire.Reader) sidecar.Hash { return sidecar.Hash(r.Fixed()) }

func writeID(w *wire.Writer, id asset.ID) { w.Raw(id[:]) }

func readID(r *wire.Reader) (id asset.ID) {
	r.Raw(id[:])
	return id
}

func writeList[T any](w *wire.Writer, list []T, write func(*wire.Writer, T)) {
	w.Int(len(list))
	for _, element := range list {
		write(w, element)
	}
}

func readList[T any](r *wire.Reader, read func(*wire.Reader) T) []T {
	var list []T
	for range r.Count() {
		list = append(list, read(r))
	}
	return list
}

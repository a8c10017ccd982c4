package identity

import (
	"bytes"

	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
	"github.com/galley/galley/internal/wire"
)

// The file of local state, in .cook/, and the version of its records.
const (
	stateName    = "identity"
	stateVersion = "2"
)

// memory is what the last local build saw of one folder. It spares the next
// build the parsing, knows each file's latest hash, and can restore a sidecar.
type memory struct {
	path string
	summary
	// entries are one for each source, in the order of the scan, and then the rest.
	entries []remembered
}

// summary is the part of a memory that is not about one file.
type summary struct {
	stored
	// settled says that the sidecar on disk says just what the memory does, and
	// that nothing was left to decide.
	settled bool
	// stale says that a later build found the folder gone.
	stale      bool
	defaults   settings.Values
	tombstones []sidecar.Entry
}

// stored stands for the bytes of a folder's assets.toml. It is zero for none.
type stored struct {
	digest asset.Hash
	// commented is the text, if it may hold comments, which only it can restore.
	commented string
}

func storedOf(data []byte) stored {
	s := stored{digest: asset.Sum(data)}
	if bytes.IndexByte(data, '#') >= 0 {
		s.commented = string(data)
	}
	return s
}

type remembered struct {
	sidecar.Entry
	latest   sidecar.Hash
	presence presence
}

// presence says what lay at an entry's path.
type presence uint8

const (
	source presence = iota
	otherFile
	noFile
)

func (m *memory) encode() []byte {
	w := make(wire.Writer, 0, 64*(len(m.entries)+1))
	w.Raw(m.digest[:])
	w.Bool(m.settled)
	w.Bool(m.stale)
	w.String(m.commented)
	writeList(&w, m.defaults, writeValue)
	writeList(&w, m.tombstones, func(w *wire.Writer, e sidecar.Entry) { (&remembered{Entry: e}).write(w) })
	for i := range m.entries {
		m.entries[i].write(&w)
	}
	return w
}

func (s *summary) read(r *wire.Reader) {
	r.Raw(s.digest[:])
	s.settled, s.stale, s.commented = r.Bool(), r.Bool(), r.String()
	s.defaults = readList(r, readValue)
	s.tombstones = readList(r, func(r *wire.Reader) sidecar.Entry {
		var e remembered
		e.read(r)
		return e.Entry
	})
}

// isStale reads no more of a memory than it must.
func isStale(encoded string) bool {
	r := wire.NewReader(encoded)
	r.Raw(make([]byte, len(asset.Hash{})))
	r.Bool()
	return r.Bool()
}

// leastEntrySize is that of an encoded entry with a short name and no details.
const leastEntrySize = 40

func decodeMemory(path, encoded string) *memory {
	m := &memory{path: path, entries: make([]remembered, 0, len(encoded)/leastEntrySize)}
	r := wire.NewReader(encoded)
	for m.read(r); r.More(); {
		var e remembered
		e.read(r)
		m.entries = append(m.entries, e)
	}
	return m
}

func (e *remembered) write(w *wire.Writer) {
	w.String(e.Name)
	w.Raw(e.ID[:])
	w.Fixed(uint64(e.Hash))
	w.Fixed(uint64(e.latest))
	w.Uint(uint64(e.presence))
	detailed := !e.IsZero() || len(e.Earlier) > 0
	if w.Bool(detailed); detailed {
		writeList(w, e.Earlier, func(w *wire.Writer, hash sidecar.Hash) { w.Fixed(uint64(hash)) })
		writeDetails(w, &e.Details)
	}
}

// read reports whether the entry has details. It is made to be called on one
// value over and over, and leaves the old details in it where there are none.
func (e *remembered) read(r *wire.Reader) (detailed bool) {
	e.Name = r.String()
	r.Raw(e.ID[:])
	e.Hash, e.latest, e.presence = sidecar.Hash(r.Fixed()), sidecar.Hash(r.Fixed()), presence(r.Uint())
	if !r.Bool() {
		return false
	}
	e.Earlier = readList(r, func(r *wire.Reader) sidecar.Hash { return sidecar.Hash(r.Fixed()) })
	e.Settings, e.Aliases, e.Overrides = readList(r, readValue), readList(r, readID), readList(r, readID)
	e.Was = readList(r, (*wire.Reader).String)
	e.Parts = readList(r, func(r *wire.Reader) sidecar.PartAlias { return sidecar.PartAlias{Old: r.String(), New: r.String()} })
	return true
}

func writeDetails(w *wire.Writer, d *sidecar.Details) {
	writeList(w, d.Settings, writeValue)
	writeList(w, d.Aliases, writeID)
	writeList(w, d.Overrides, writeID)
	writeList(w, d.Was, (*wire.Writer).String)
	writeList(w, d.Parts, func(w *wire.Writer, part sidecar.PartAlias) {
		w.String(part.Old)
		w.String(part.New)
	})
}

func writeValue(w *wire.Writer, value settings.Value) {
	w.String(value.Name)
	w.Uint(uint64(value.Type))
	w.String(value.Text)
}

func readValue(r *wire.Reader) settings.Value {
	return settings.Value{Name: r.String(), Type: settings.Type(r.Uint()), Text: r.String()}
}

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

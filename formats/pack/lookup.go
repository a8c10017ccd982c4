package pack

import (
	"math"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/internal/perfect"
)

// Place starts each slot of an index's two tables. It repeats where the blob
// lies, so that a look-up reaches the bytes without reading the entry.
type Place struct {
	Offset uint64
	// Size is Indirect unless the entry is an Asset, Stored in the first segment.
	Size uint32
	// Entry is the number of the key's first entry, or Indirect in an empty slot.
	Entry uint32
}

// Indirect marks a field of a Place that says nothing.
const Indirect = math.MaxUint32

// IDSlot is a slot of the table of ids.
type IDSlot struct {
	Place
	ID asset.ID
}

// PathSlot is one cache line. It holds the end of its path, and the place in
// the text of whatever goes before that, which many paths share.
type PathSlot struct {
	Place
	HeadOffset uint32
	HeadSize   uint16
	TailSize   uint8
	Tag        uint8 // a byte of the hash
	Tail       [40]byte
}

// The sizes of slots, counted in Places.
const (
	placesPerID   = 2
	placesPerPath = 4
)

func tag(hash uint64) uint8 { return uint8(hash >> 24) }

// Seed is what the index's ids and paths are hashed with.
func (x *Index) Seed() uint64 { return x.summary.Seed }

// IDSlot returns the one slot in which an id with that hash can be.
func (x *Index) IDSlot(hash uint64) *IDSlot {
	return &x.idSlots[perfect.Slot(hash, x.idPilots, len(x.idSlots))]
}

// PathSlot returns the one slot in which a path with that hash can be.
func (x *Index) PathSlot(hash uint64) *PathSlot {
	return &x.pathSlots[perfect.Slot(hash, x.pathPilots, len(x.pathSlots))]
}

// Lists reports whether a slot's place names one of the entries.
func (x *Index) Lists(place *Place) bool { return uint(place.Entry) < uint(len(x.Entries)) }

// Spells reports whether a slot's path is exactly name.
func (x *Index) Spells(s *PathSlot, name string) bool {
	if len(name) < len(s.Tail) {
		return int(s.TailSize) == len(name) && name == blob.String(s.Tail[:len(name)])
	}
	head := len(name) - len(s.Tail)
	return int(s.HeadSize) == head && perfect.StartsShort(&s.Tail, []byte(name[head:])) && int(s.TailSize) == len(s.Tail) &&
		name[:head] == blob.Text{Offset: s.HeadOffset, Size: uint32(head)}.In(x.text)
}

// Find returns the number of the first entry with that id.
func (x *Index) Find(id asset.ID) (int, bool) {
	slot := x.IDSlot(HashID(&id, x.Seed()))
	return int(slot.Entry), slot.ID == id && x.Lists(&slot.Place)
}

// FindPath returns the number of the first entry whose path folds as a clean path does.
func (x *Index) FindPath(name string) (int, bool) {
	hash := HashPath(name, x.Seed())
	slot := x.PathSlot(hash)
	return int(slot.Entry), slot.Tag == tag(hash) && x.Lists(&slot.Place) && (x.Spells(slot, name) || asset.SamePath(x.Path(int(slot.Entry)), name))
}

// HashID returns the hash of an id.
func HashID(id *asset.ID, seed uint64) uint64 { return perfect.HashID((*[16]byte)(id), seed) }

// HashPath returns the hash of a path's folded form.
func HashPath(name string, seed uint64) uint64 {
	if !asset.IsASCII(name) {
		name = asset.FoldPath(name)
	}
	return perfect.HashPath(name, seed)
}

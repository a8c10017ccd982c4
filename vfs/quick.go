package vfs

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"sync/atomic"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/perfect"
)

// quickTable is a finished overlay's bindings, by id or by path, laid out so
// that a look-up waits on one cache line before it reaches the blob.
type quickTable[Slot idSlot | pathSlot] struct {
	// filter is a Bloom filter that sets two bits of one word for each key. Being
	// small, it stays in the cache, and turns away the keys of the floor. Its no
	// is also what proves that no other spelling of a path shadows the floor's.
	filter []uint64
	pilots []uint16
	slots  []Slot
}

type idSlot struct {
	answer
	id asset.ID
	_  [16]byte // fills the cache line
}

type pathSlot struct {
	answer
	// A path that fits is copied to text, which saves a wait for memory.
	size uint8
	text [79]byte
	path string
}

// answer is what a key finds, with its bytes once they have been asked for.
type answer struct {
	part    *part // nil if the key finds nothing
	binding *binding
	first   atomic.Pointer[byte] // set after size
	size    atomic.Uint32
	number  int32
}

func (a *answer) entry() (Entry, bool) {
	if first := a.first.Load(); first != nil {
		return Entry{a.part, a.binding, first, position{a.number, a.size.Load()}}, true
	}
	return Entry{a.part, a.binding, nil, position{number: a.number}}, a.part != nil
}

func (a *answer) set(entry Entry, _ bool) {
	a.part, a.binding, a.number = entry.part, entry.binding, entry.number
}

// remember gives the bytes of an asset's primary variant to its slots.
func (b *binding) remember(data []byte) {
	for _, a := range b.answers {
		if a != nil && len(data) > 0 && uint64(len(data)) <= math.MaxUint32 && a.first.Load() == nil {
			a.size.Store(uint32(len(data)))
			a.first.Store(&data[0])
		}
	}
}

// mayHave is never wrong when it says no, and seldom when it says yes.
func (t *quickTable[Slot]) mayHave(hash uint64) bool {
	if len(t.filter) == 0 {
		return false
	}
	first, second := filterBits(hash)
	word := *t.filterWord(hash)
	return word&first != 0 && word&second != 0
}

func (t *quickTable[Slot]) admit(hash uint64) {
	first, second := filterBits(hash)
	*t.filterWord(hash) |= first | second
}

// filterWord picks a word by a hash's high half. The filter's length is a power
// of two, so the mask gives the remainder.
func (t *quickTable[Slot]) filterWord(hash uint64) *uint64 {
	return &t.filter[int(hash>>32)&(len(t.filter)-1)]
}

// filterBits picks two bits of that word by the hash's lowest twelve.
func filterBits(hash uint64) (first, second uint64) { return 1 << (hash % 64), 1 << (hash / 64 % 64) }

// slot returns the one slot that a hash can be in, if mayHave says yes.
func (t *quickTable[Slot]) slot(hash uint64) *Slot {
	return &t.slots[perfect.Slot(hash, t.pilots, len(t.slots))]
}

// build makes an empty slot for each hash, unless they need another seed.
func (t *quickTable[Slot]) build(hashes []uint64) (ok bool) {
	if len(hashes) == 0 {
		return true
	}
	t.pilots, ok = perfect.Build(hashes)
	if !ok {
		return false
	}
	t.filter, t.slots = make([]uint64, 1<<bits.Len(uint(len(hashes)/3))), make([]Slot, perfect.Slots(len(hashes)))
	for _, hash := range hashes {
		t.admit(hash)
	}
	return true
}

// freeze builds the quick tables of a merged overlay. It tries the floor's seed
// first, so that one hash serves both.
func (o *overlay) freeze() {
	if l := o.floor; l != nil && len(l.parts) == 1 {
		o.direct, o.seed = l.parts[0], l.parts[0].index.Seed()
	}
	for !o.freezeIDs() || !o.freezePaths() {
		o.direct, o.seed = emptyPart, rand.Uint64()
	}
	o.directPaths = o.direct
	if o.floor != nil && o.floor.prefix != "" {
		o.directPaths = emptyPart
	}
}

func (o *overlay) freezeIDs() bool {
	ids, bindings, hashes := make([]asset.ID, 0, len(o.byID)), make([]*binding, 0, len(o.byID)), make([]uint64, 0, len(o.byID))
	for id, b := range o.byID {
		ids, bindings, hashes = append(ids, id), append(bindings, b), append(hashes, pack.HashID(&id, o.seed))
	}
	if !o.quickIDs.build(hashes) {
		return false
	}
	for i, id := range ids {
		slot := o.quickIDs.slot(hashes[i])
		slot.id = id
		slot.set(located(o.follow(bindings[i])))
		if slot.binding != nil && slot.binding.id == id {
			slot.binding.answers[0] = &slot.answer
		}
	}
	return true
}

func (o *overlay) freezePaths() bool {
	names, bindings, hashes := make([]string, 0, len(o.byPath)), make([]*binding, 0, len(o.byPath)), make([]uint64, 0, len(o.byPath))
	for name, b := range o.byPath {
		names, bindings, hashes = append(names, name), append(bindings, b), append(hashes, perfect.HashPath(name, o.seed))
	}
	if !o.quickPaths.build(hashes) {
		return false
	}
	for i, name := range names {
		// findPath hashes a name unfolded, and must not slip past to what is shadowed.
		if shadowed, found := o.floor.findPath(name); found {
			o.quickPaths.admit(perfect.HashPath(shadowed.path(), o.seed))
		}
		// Games mostly ask in the listed spelling, which is the quickest to compare.
		if b := bindings[i]; b != nil && asset.SamePath(b.path, name) {
			name = b.path
		}
		slot := o.quickPaths.slot(hashes[i])
		slot.set(located(o.follow(bindings[i])))
		if slot.binding != nil && slot.binding.path == name {
			slot.binding.answers[1] = &slot.answer
		}
		slot.path = name
		if len(name) <= len(slot.text) {
			slot.size = uint8(copy(slot.text[:], name))
			slot.path = blob.String(slot.text[:slot.size])
		}
	}
	return true
}

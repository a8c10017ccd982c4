package vfs

import (
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/perfect"
)

// A look-up's time is one wait for memory, and the processor overlaps as many
// such waits as fit in its window of instructions. So find and findPath make no
// call on the way to a usual answer, and leave all else to a last call.
//
// That is why findPath has a short way, for names of 16 to 39 bytes, whose hash
// and comparison come in pieces that are small enough to be inlined. It does what
// findSpelled does, in two thirds of the time.

// emptyPart has no entries.
var emptyPart = func() *part {
	index, _ := pack.OpenIndex(pack.EncodeIndex(pack.Header{}, nil))
	return &part{index: index}
}()

func (o *overlay) find(id *asset.ID) (Entry, bool) {
	hash := pack.HashID(id, o.seed)
	if o.quickIDs.mayHave(hash) {
		if slot := o.quickIDs.slot(hash); slot.id == *id {
			return slot.entry()
		}
	}
	p := o.direct
	if slot := p.index.IDSlot(hash); slot.ID == *id && p.holds(&slot.Place) {
		return p.placed(&slot.Place), true
	}
	return o.findUnusual(id)
}

// findUnusual finds an id that has no binding, and whose slot in the floor does
// not lead straight to mapped bytes.
func (o *overlay) findUnusual(id *asset.ID) (Entry, bool) {
	if o.unpinned != nil {
		return o.unpinned.pin().find(id)
	}
	record, found := o.floor.findID(*id)
	if found && record.Record() != pack.Asset {
		return located(o.locate(*id))
	}
	return record, found
}

// findPath finds a path as people write it. It first takes the name as it
// stands, which is right for the listed spelling of a path in ASCII.
func (o *overlay) findPath(name string) (Entry, bool) {
	text := []byte(name)
	if o.seed != 0 || !perfect.IsShort(text) {
		return o.findSpelled(name)
	}
	hash := perfect.HashEnd(text, perfect.HashStart(text))
	if o.quickPaths.mayHave(hash) {
		if slot := o.quickPaths.slot(hash); int(slot.size) == len(text) && perfect.StartsShort((*[40]byte)(slot.text[:]), text) {
			return slot.entry()
		}
		return o.findUnusualPath(name)
	}
	p := o.directPaths
	if slot := p.index.PathSlot(hash); int(slot.TailSize) == len(text) && perfect.StartsShort(&slot.Tail, text) && p.holds(&slot.Place) {
		return p.placed(&slot.Place), true
	}
	return o.findSpelled(name)
}

// findSpelled is findPath for names of any length, which take calls to compare.
func (o *overlay) findSpelled(name string) (Entry, bool) {
	hash := perfect.HashPath(name, o.seed)
	if p := o.directPaths; o.quickPaths.mayHave(hash) {
		if slot := o.quickPaths.slot(hash); slot.path == name {
			return slot.entry()
		}
	} else if slot := p.index.PathSlot(hash); p.index.Lists(&slot.Place) && p.index.Spells(slot, name) {
		if p.holds(&slot.Place) {
			return p.placed(&slot.Place), true
		}
		return onlyAsset(p.entry(int(slot.Entry)), true)
	}
	return o.findUnusualPath(name)
}

// findUnusualPath applies the whole path rule.
func (o *overlay) findUnusualPath(name string) (Entry, bool) {
	if o.unpinned != nil {
		return o.unpinned.pin().findPath(name)
	}
	clean, err := asset.CleanPath(name)
	if err != nil {
		return Entry{}, false
	}
	if hash := pack.HashPath(clean, o.seed); o.quickPaths.mayHave(hash) {
		if slot := o.quickPaths.slot(hash); asset.SamePath(slot.path, clean) {
			return slot.entry()
		}
	}
	return onlyAsset(o.floor.findPath(clean))
}

// onlyAsset passes over a table patch, which has a path but is found by none.
func onlyAsset(record Entry, found bool) (Entry, bool) {
	if !found || record.Record() != pack.Asset {
		return Entry{}, false
	}
	return record, true
}

// holds reports whether a place is that of a stored asset, whose bytes are mapped.
func (p *part) holds(place *pack.Place) bool {
	size := uint64(len(p.firstView))
	return p.index.Lists(place) && place.Size != pack.Indirect && place.Offset < size && place.Offset+uint64(place.Size) <= size
}

// placed returns the asset at a place that the part holds.
func (p *part) placed(place *pack.Place) Entry {
	return Entry{p, nil, &p.firstView[place.Offset], position{int32(place.Entry), place.Size}}
}

package vfs

import (
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// each yields every asset once, in no order.
func (o *overlay) each(yield func(Entry) bool) {
	for id, b := range o.byID {
		if b.live() && b.id == id && !yield(b.entry()) {
			return
		}
	}
	for record := range o.floor.primaries {
		if record.Record() == pack.Asset && o.byID[record.ID()] == nil && !yield(record) {
			return
		}
	}
}

// size is at least the number of assets.
func (o *overlay) size() int { return len(o.byID) + o.floor.size() }

func (o *overlay) listEntries() []Entry {
	type named struct {
		path  string
		place int
	}
	unsorted := slices.AppendSeq(make([]Entry, 0, o.size()), o.each)
	order := make([]named, len(unsorted))
	for i, entry := range unsorted {
		order[i] = named{entry.path(), i}
	}
	slices.SortFunc(order, func(a, b named) int { return strings.Compare(a.path, b.path) })
	entries := make([]Entry, len(order))
	for i := range order {
		entries[i] = unsorted[order[i].place]
	}
	return entries
}

func (o *overlay) listChildren() map[asset.ID][]Entry {
	children := map[asset.ID][]Entry{}
	for entry := range o.each {
		if parent := entry.Parent(); !parent.IsZero() {
			if owner, found := o.find(&parent); found {
				children[owner.ID()] = append(children[owner.ID()], entry)
			}
		}
	}
	return children
}

func (o *overlay) parts(parent asset.ID) []Entry {
	owner, found := o.find(&parent)
	if !found {
		return nil
	}
	return slices.SortedFunc(slices.Values(o.children()[owner.ID()]), func(a, b Entry) int { return strings.Compare(a.path(), b.path()) })
}

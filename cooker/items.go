package cooker

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// listItems turns each source that cooked into entries of the index.
func (p *pass) listItems() {
	// Each folder fills its own stretch of one list. A stretch is the wrong size
	// only with aliases, overrides or failures, and then the lists are joined.
	ends := make([]int, len(p.folders)+1)
	for i := range p.folders {
		ends[i+1] = ends[i] + p.folders[i].blobs
	}
	p.items = make([]pack.Item, ends[len(p.folders)])
	lists := make([][]pack.Item, len(p.folders))
	var misfit atomic.Bool
	p.pool.For(len(p.folders), func(i int) {
		list := p.items[ends[i]:ends[i]:ends[i+1]]
		for n := range p.folders[i].sources {
			if n.done() && !n.failed() {
				list = n.appendItems(list)
			}
		}
		if lists[i] = list; len(list) != p.folders[i].blobs {
			misfit.Store(true)
		}
	})
	if misfit.Load() {
		p.items = slices.Concat(lists...)
	}
}

// publicID is the id under which a source ships: its own, or in a mod the one that it overrides.
func (n *node) publicID() asset.ID {
	if n.links != nil && len(n.overrides) > 0 {
		return n.overrides[0].id
	}
	return n.id
}

func (n *node) appendItems(items []pack.Item) []pack.Item {
	if n.links == nil || len(n.overrides) == 0 {
		return n.appendAliases(n.appendBlobs(items, n.id, n.path()))
	}
	for _, replaced := range n.overrides {
		first := len(items)
		items = n.appendBlobs(items, replaced.id, replaced.path)
		for i := first; i < len(items); i++ {
			items[i].Override = items[i].ID == replaced.id
		}
	}
	return n.appendAliases(items)
}

// appendBlobs lists a source and its sub-assets under one id and path.
func (n *node) appendBlobs(items []pack.Item, id asset.ID, path string) []pack.Item {
	item := func(part string, cooked *cache.Blob) pack.Item {
		one := pack.Item{ID: id, Path: path, Kind: cooked.Kind, Version: cooked.Version, Hash: cooked.Hash, Size: uint64(cooked.Size)}
		if part != "" {
			one.ID, one.Parent, one.Path = id.Part(part), id, partPath(path, part)
		}
		return one
	}
	for _, j := range n.jobs {
		main := item(j.part, &j.Main)
		main.Variant, main.Reason = j.Variant, j.reason
		if j.Overruled != asset.NoRole {
			main.Variant.Role, main.Reason = j.Overruled, pack.ByPixels
		}
		if n.links != nil && j.part == "" {
			main.Refs = n.slots
		}
		if j.Patch {
			main.Record = pack.TablePatch
		}
		items = append(items, main)
	}
	for i := range n.jobs[0].Parts {
		items = append(items, item(n.jobs[0].Parts[i].Part, &n.jobs[0].Parts[i]))
	}
	return items
}

// appendAliases lists each other id that a game may hold for a source or its sub-assets.
func (n *node) appendAliases(items []pack.Item) []pack.Item {
	public := n.publicID()
	if len(n.details.Aliases)+len(n.details.Parts) == 0 && public == n.id {
		return items
	}
	alias := func(from, to asset.ID) {
		if from != to {
			items = append(items, pack.Item{Record: pack.Alias, ID: from, Target: to})
		}
	}
	parts := n.partNames()
	for _, id := range n.ids() {
		alias(id, public)
		for _, name := range slices.Sorted(maps.Keys(parts)) {
			alias(id.Part(name), public.Part(parts[name].Part))
		}
	}
	return items
}

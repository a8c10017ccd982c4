package link

import (
	"maps"
	"slices"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// appendItems lists a source's blobs, under each id that it ships as, and its aliases.
func appendItems(items []pack.Item, p *plan.Plan, s *source.Source, slots []asset.Ref) []pack.Item {
	if len(s.Mod.Overrides) == 0 {
		items = appendBlobs(items, p, s, slots, s.ID, s.Path())
	}
	for _, override := range s.Mod.Overrides {
		first := len(items)
		items = appendBlobs(items, p, s, slots, override.ID, override.Path)
		for i := first; i < len(items); i++ {
			items[i].Override = items[i].ID == override.ID
		}
	}
	return appendAliases(items, p, s)
}

// appendBlobs lists a source and its sub-assets under one id and path.
func appendBlobs(items []pack.Item, p *plan.Plan, s *source.Source, slots []asset.Ref, id asset.ID, path string) []pack.Item {
	// add returns the new item, which is valid until the next one is added.
	add := func(part string, cooked *cache.Blob) *pack.Item {
		items = append(items, pack.Item{ID: id, Path: path, Kind: cooked.Kind, Version: cooked.Version, Hash: cooked.Hash, Size: uint64(cooked.Size)})
		item := &items[len(items)-1]
		if part != "" {
			item.ID = partID(p, s, id, &cache.Blob{Part: part, Origin: cooked.Origin})
			item.Parent = id
			item.Path = source.PartPath(path, part)
		}
		return item
	}
	jobs := p.Jobs(s)
	for _, j := range jobs {
		item := add(j.Part, &j.Main)
		with := p.Importer(s, j)
		item.Settings = s.Settings(with.Kind).Shipped
		if planner := with.Planner; planner != nil {
			shipped := planner.Shipped(j.Planned(), j.Overruled)
			item.Variant, item.Reason = shipped.Variant, shipped.Reason
		}
		if j.Part == "" {
			item.Refs = slots
		}
		if j.Patch {
			item.Record = pack.TablePatch
			if item.Kind == asset.Level {
				item.Record = pack.LevelPatch
			}
		}
	}
	for i := range jobs[0].Parts {
		part := &jobs[0].Parts[i]
		item := add(part.Part, &part.Blob)
		for _, slot := range part.Slots {
			item.Refs = append(item.Refs, slots[slot])
		}
	}
	return items
}

// appendAliases lists each other id that a game may hold for a source or its sub-assets.
func appendAliases(items []pack.Item, p *plan.Plan, s *source.Source) []pack.Item {
	public := s.PublicID()
	renamed := slices.ContainsFunc(p.Jobs(s)[0].Parts, func(part cache.Part) bool { return part.Origin != "" })
	if len(s.Details.Aliases)+len(s.Details.Parts) == 0 && public == s.ID && !renamed {
		return items
	}
	alias := func(from, to asset.ID) {
		if from != to {
			items = append(items, pack.Item{Record: pack.Alias, ID: from, Target: to})
		}
	}
	parts := p.IDNames(s)
	for _, id := range s.IDs() {
		alias(id, public)
		for _, name := range slices.Sorted(maps.Keys(parts)) {
			alias(id.Part(name), partID(p, s, public, parts[name]))
		}
	}
	return items
}

package plan

import (
	"maps"
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/formats/asset"
)

// Sub-assets are known only from outcomes, so nothing here may be called while jobs run.

// PartNames maps each name that reaches a sub-asset of a source, former ones
// too, to that sub-asset. The map must not be changed.
func (p *Plan) PartNames(s *source.Source) map[string]*cache.Blob {
	jobs := p.Latest(s)
	if len(jobs) == 0 || len(jobs[0].Parts)+len(jobs[0].Images) == 0 {
		return nil
	}
	p.partsMutex.Lock()
	defer p.partsMutex.Unlock()
	if known := p.partNames[s]; known != nil {
		return known
	}
	names := map[string]*cache.Blob{}
	p.partNames[s] = names
	for part := range jobs[0].SubAssets {
		names[part.Part] = part
	}
	for part := range jobs[0].SubAssets {
		if part.Origin != "" && names[part.Origin] == nil {
			names[part.Origin] = part
		}
	}
	for _, renamed := range s.Details.Parts {
		if names[renamed.Old] == nil && names[renamed.New] != nil {
			names[renamed.Old] = names[renamed.New]
		}
	}
	return names
}

// IDNames is PartNames for the ids that derive from the names. The two differ
// where a setting gives one sub-asset the name that another has in the source:
// the path goes with the name, and the id stays.
func (p *Plan) IDNames(s *source.Source) map[string]*cache.Blob {
	names := p.PartNames(s)
	byID := maps.Clone(names)
	for _, part := range names {
		if part.Origin != "" {
			byID[part.Origin] = part
		}
	}
	return byID
}

// FindPart looks up a sub-asset by the path rule. A live name wins over a former one.
func (p *Plan) FindPart(s *source.Source, name string) (found *cache.Blob) {
	names := p.PartNames(s)
	if exact := names[name]; exact != nil {
		return exact
	}
	for _, other := range slices.Sorted(maps.Keys(names)) {
		if asset.FoldPath(other) == asset.FoldPath(name) && (found == nil || names[other].Part == other) {
			found = names[other]
		}
	}
	return found
}

// Resolve is Source.Resolve, and also finds a sub-asset by its id.
func (p *Plan) Resolve(s *source.Source, ref importer.Ref) source.Target {
	target := s.Resolve(ref)
	if target.Source == nil && !ref.ID.IsZero() {
		return p.ByPartID(ref.ID)
	}
	return target
}

// ByPartID finds a sub-asset by its id.
func (p *Plan) ByPartID(id asset.ID) source.Target { return p.byPartID()[id] }

func (p *Plan) indexPartIDs() map[asset.ID]source.Target {
	targets := map[asset.ID]source.Target{}
	for s := range p.Set().All {
		for name, part := range p.IDNames(s) {
			for _, id := range s.IDs() {
				targets[id.Part(name)] = source.Target{Source: s, Part: part.Part}
			}
		}
	}
	return targets
}

package plan

import (
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/formats/asset"
)

// spritesOnly returns the images that atlases hold and that nothing needs as textures,
// with those atlases. A mod's override is never one, since the base may use it in any way.
func (p *Planner) spritesOnly(probeOf func(*source.Source) Probe, uses map[used][]asset.Variant) map[*source.Source][]*source.Source {
	atlases := map[*source.Source][]*source.Source{}
	for image, all := range uses {
		s := image.source
		if image.part == "" && s.File.Kind == asset.Texture && len(s.Mod.Overrides) == 0 && slices.ContainsFunc(all, isInAtlas) {
			atlases[s] = nil
		}
	}
	if len(atlases) == 0 {
		return nil // Most projects are spared a second look at every reference.
	}
	type reference struct {
		from, to *source.Source
		packs    bool
	}
	references := source.Collect(p.Set, func(list []reference, s *source.Source) []reference {
		for _, ref := range probeOf(s).Refs {
			to := s.Resolve(ref)
			// A table's cell takes any kind, and a game finds a sprite by its uuid.
			takesAny := ref.Kind == 0 && ref.Use == asset.Variant{} && to.Part == "" && s.File.Kind != asset.Atlas
			if _, packed := atlases[to.Source]; packed && !takesAny {
				list = append(list, reference{s, to.Source, isInAtlas(ref.Use)})
			}
		}
		return list
	})
	for _, r := range references {
		if holders, packed := atlases[r.to]; !r.packs {
			delete(atlases, r.to)
		} else if packed && !slices.Contains(holders, r.from) {
			atlases[r.to] = append(holders, r.from)
		}
	}
	return atlases
}

func isInAtlas(use asset.Variant) bool { return use.Flags&asset.InAtlas != 0 }

// Refs returns what a source's reference slots stand for. Those of a sprite are its atlases.
func (p *Plan) Refs(s *source.Source) []importer.Ref {
	holders := p.atlases[s]
	if holders == nil {
		return p.Jobs(s)[0].Refs
	}
	refs := make([]importer.Ref, len(holders))
	for i, holder := range holders {
		refs[i] = importer.Ref{Path: "/" + holder.Path()}
	}
	return refs
}

package link

import (
	"cmp"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/formats/asset"
)

// partID returns the id of a sub-asset, given one that its source ships as.
//
// A setting that renames a sub-asset leaves its id. A mod that overrides the
// source goes by names alone, since a game asks for "Walk" whatever either file
// calls it, and so takes the id that the base has under the name.
func partID(p *plan.Plan, s *source.Source, id asset.ID, part *cache.Blob) asset.ID {
	if len(s.Mod.Overrides) == 0 {
		return id.Part(cmp.Or(part.Origin, part.Part))
	}
	base := p.Set().Base
	if owner, found := base.Find(id); found {
		entry, found := base.FindPath(source.PartPath(owner.Path(), part.Part))
		if found && entry.Parent() == id && entry.Kind() == asset.Clip {
			return entry.ID()
		}
	}
	return id.Part(part.Part)
}

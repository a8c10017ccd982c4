package link

import (
	"fmt"
	"slices"

	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/project"
)

// linkMod adds a mod's removals, notes what each source overrides, for its
// assets.toml, and checks that no two things claim one asset.
func (index *Index) linkMod(p *plan.Plan) {
	set := p.Set()
	claims := claims{byID: map[asset.ID]string{}, byPath: map[string]string{}}
	index.Usage.Overrides = map[asset.ID][]asset.ID{}
	index.Usage.Settings = map[asset.ID]settings.Values{}
	for s := range set.All {
		recorded := s.Details.Overrides
		if id := s.PublicID(); id != s.ID && !slices.Contains(recorded, id) && !set.Base.HasAny(recorded) {
			index.Usage.Overrides[s.ID] = []asset.ID{id}
			if s.Inherited != nil {
				index.Usage.Settings[s.ID] = s.Inherited.Marks
			}
		}
		if !index.Ships(p, s) {
			continue
		}
		// Only ids and paths matter here, so the slots stay empty.
		for _, item := range appendItems(nil, p, s, make([]asset.Ref, len(p.Jobs(s)[0].Refs))) {
			if item.Record.HasBlob() {
				claims.add(&item, project.Display(s.Path()))
			}
		}
	}
	removed := map[asset.ID]bool{}
	for _, name := range set.Project.Config.Mod.Remove {
		entry, err := set.Base.Resolve(name)
		if err != nil {
			index.Failures = append(index.Failures, problem.Problem{Path: project.ConfigName, Message: "remove in [mod]: " + err.Error()})
		} else if !removed[entry.ID()] {
			removed[entry.ID()] = true
			removal := pack.Item{Record: pack.Removal, ID: entry.ID(), Path: entry.Path(), Kind: entry.Kind()}
			claims.add(&removal, project.ConfigName)
			index.Items = append(index.Items, removal)
		}
	}
	index.Failures = append(index.Failures, claims.clashes...)
}

// claims says which file of a mod speaks for each id and each folded path.
type claims struct {
	byID    map[asset.ID]string
	byPath  map[string]string
	clashes problem.List
}

func (c *claims) add(item *pack.Item, by string) {
	folded := asset.FoldPath(item.Path)
	for _, other := range []string{c.byID[item.ID], c.byPath[folded]} {
		if other != "" && other != by {
			c.clashes = append(c.clashes, problem.Problem{Path: by, Message: fmt.Sprintf("replaces or removes %s, and so does %s", item.Path, other), Fix: "keep one of the two"})
		}
	}
	c.byID[item.ID] = by
	c.byPath[folded] = by
}

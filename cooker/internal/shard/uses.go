package shard

import (
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/caches"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/wire"
)

// Uses keeps a note of how each source uses images. An outcome says the same, but to
// get one is to download its blobs. The key leaves out the source's inputs, so that a
// reader needs none of them, and a note is replaced when they change its uses.
type Uses struct {
	Notes *caches.Notes
	Scope cache.Scope
}

func mayUseImages(s *source.Source) bool {
	return s.Importer().Planner == nil && !s.Importer().Verbatim
}

// key has the source's path, since twins in two folders may read different inputs.
func (u Uses) key(s *source.Source, content asset.Hash) store.Key {
	var w wire.Writer
	w.String("uses")
	w.Raw(u.Scope.Tool[:])
	w.String(u.Scope.Profile)
	w.String(s.Path())
	w.Raw(content[:])
	return store.Key(asset.Sum(w))
}

// Put notes the uses of a plan's sources that use an image in another file, and returns
// those that were news. Unless all is set, it passes over the jobs that the memo had.
func (u Uses) Put(p *plan.Plan, all bool) (news plan.Probes) {
	probes := plan.Probes{}
	var users []*source.Source
	for s := range p.Set().All {
		jobs := p.Jobs(s)
		if len(jobs) == 0 || jobs[0].State == plan.Pending || jobs[0].State == plan.Reused && !all {
			continue
		}
		usesNoFile := func(ref importer.Ref) bool { return ref.Use == asset.Variant{} || ref.Part != "" }
		if refs := slices.DeleteFunc(slices.Clone(jobs[0].Refs), usesNoFile); len(refs) > 0 {
			probes[s] = plan.Probe{Refs: refs}
			users = append(users, s)
		}
	}
	isNews := make([]bool, len(users))
	u.Notes.Each(len(users), func(i int) {
		var w wire.Writer
		cache.WriteOutcome(&w, &cache.Outcome{Refs: probes[users[i]].Refs})
		isNews[i] = u.Notes.Put(u.key(users[i], users[i].File.TextHash), string(w))
	})
	for i, s := range users {
		if !isNews[i] {
			delete(probes, s)
		}
	}
	return probes
}

// get returns the uses of those sources that have a note.
func (u Uses) get(set *source.Set, sources []*source.Source) plan.Probes {
	notes := make([]string, len(sources))
	u.Notes.Each(len(sources), func(i int) {
		if content := set.Tree.NotedHash(sources[i].File); !content.IsZero() {
			notes[i] = u.Notes.Latest(u.key(sources[i], content))
		}
	})
	probes := plan.Probes{}
	for i, note := range notes {
		var outcome cache.Outcome
		r := wire.NewReader(note)
		cache.ReadOutcome(r, &outcome)
		if r.OK() {
			probes[sources[i]] = plan.Probe{Refs: outcome.Refs}
		}
	}
	return probes
}

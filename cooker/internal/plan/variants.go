package plan

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/internal/variant"
	"github.com/galley/galley/formats/asset"
)

// Variants completes a draft with a job for each variant of each image, from
// all of its uses. Probes has what the draft's tasks have found, and those tasks
// may still be running.
func (p *Planner) Variants(d *Draft, probes Probes) *Plan {
	probeOf := func(s *source.Source) Probe { return p.probeOf(s, d, probes) }
	uses := p.uses(probeOf)
	plan := &Plan{planner: p, jobs: make([]Jobs, p.Set.Places), partNames: map[*source.Source]map[string]*cache.Blob{}}
	plan.atlases = p.spritesOnly(probeOf, uses)
	plan.byPartID = sync.OnceValue(plan.indexPartIDs)
	plan.Tasks = source.Collect(p.Set, func(tasks []*Task, s *source.Source) []*Task {
		if !p.canCook(s) {
			return tasks
		}
		var jobs Jobs
		addVariants := func(of subject) {
			for _, planned := range p.variants(s, of, uses) {
				j, task := p.jobAndTask(s, of, planned)
				jobs = append(jobs, j)
				if task != nil {
					tasks = append(tasks, task)
				}
			}
		}
		if d.jobs[s.Index] == nil {
			own := ownFile(s)
			if plan.atlases[s] != nil {
				own.with = p.Set.Importers.ForSprite()
			}
			addVariants(own)
		} else {
			// Most sources have no more than this job, so their lists lie in the draft's.
			jobs = slices.Clip(d.jobs[s.Index : s.Index+1])
			for _, image := range probeOf(s).Images {
				addVariants(subject{image, p.Set.Importers.ForImage(image.Format)})
			}
		}
		plan.jobs[s.Index] = jobs
		return tasks
	})
	return plan
}

// probeOf returns what a source refers to and embeds. One that was not probed,
// being broken or only asked about, goes on using its textures as it did, so
// that they keep their variants.
func (p *Planner) probeOf(s *source.Source, d *Draft, probes Probes) Probe {
	if d.toProbe[s.Index] {
		if probe, found := probes[s]; found {
			return probe
		}
	} else if j := d.jobs[s.Index]; j != nil {
		return Probe{Refs: j.Refs, Images: j.Images}
	}
	if probe, found := p.Foreign[s]; found {
		return probe
	}
	if previous := p.Previous[s.Index]; len(previous) > 0 {
		return Probe{Refs: previous[0].Refs}
	}
	return Probe{}
}

// used is a source, or by its folded name a sub-asset.
type used struct {
	source *source.Source
	part   string
}

// uses resolves each reference that says how it uses its target.
func (p *Planner) uses(probeOf func(*source.Source) Probe) map[used][]asset.Variant {
	type use struct {
		of  used
		how asset.Variant
	}
	all := source.Collect(p.Set, func(list []use, s *source.Source) []use {
		for _, ref := range probeOf(s).Refs {
			if ref.Use == (asset.Variant{}) {
				continue
			}
			if target := s.Resolve(ref); target.Source != nil {
				list = append(list, use{used{target.Source, asset.FoldPath(target.Part)}, ref.Use})
			}
		}
		return list
	})
	uses := map[used][]asset.Variant{}
	for _, one := range all {
		uses[one.of] = append(uses[one.of], one.how)
	}
	return uses
}

// variants returns the ways in which an image is cooked. A sprite has one.
func (p *Planner) variants(s *source.Source, of subject, uses map[used][]asset.Variant) []variant.Planned {
	if of.with.Planner == nil {
		return make([]variant.Planned, 1)
	}
	return of.with.Planner.Plan(p.describe(s, of, uses))
}

// describe tells a kind's planner of one of its assets.
func (p *Planner) describe(s *source.Source, of subject, uses map[used][]asset.Variant) variant.Subject {
	name := strings.TrimSuffix(s.File.Name, path.Ext(s.File.Name))
	if of.Part != "" {
		name = path.Base(of.Part)
	}
	replaced, widened := p.Set.Base.Variants(s.Mod.Overrides, of.Part, of.with.Kind)
	return variant.Subject{
		Name:     name,
		Folder:   s.Folder.Path,
		Embedded: of.Part != "",
		Settings: s.Settings(of.with.Kind).Values,
		Replaced: replaced,
		Widened:  widened,
		Uses:     uses[used{s, asset.FoldPath(of.Part)}],
	}
}

// VariantFor returns the variant that serves one use of a source or of its
// sub-asset. It is zero, which stands for the primary one, if none does.
func (p *Plan) VariantFor(s *source.Source, part string, use asset.Variant) (best asset.Variant) {
	bestScore := -1
	for _, j := range p.Latest(s) {
		if j.Part != part {
			continue
		}
		planner := p.Importer(s, j).Planner
		if planner == nil {
			continue
		}
		if score := planner.Fit(j.Planned(), use); score > bestScore {
			best, bestScore = j.Variant, score
		}
	}
	return best
}

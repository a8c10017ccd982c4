package inspect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/suggest"
)

// Explanation is that of package cooker, which documents it.
type Explanation struct {
	Path string   `json:"path"`
	ID   asset.ID `json:"uuid,omitzero"`
	Last []string `json:"last"`
	Next []string `json:"next"`
}

// Why explains the source that has a path or an id, or a sub-asset with them.
func Why(ctx context.Context, options pipeline.Options, name string) (Explanation, error) {
	explanation := Explanation{Last: []string{}, Next: []string{}}
	const preview = true
	err := planned(ctx, options, preview, func(p *plan.Plan) error {
		s := named(p, name)
		if s == nil {
			return noSuchSource(p.Set(), name)
		}
		explanation.Path = s.Path()
		isOwn := func(pending problem.Problem) bool { return pending.Path == project.Display(s.Path()) }
		if !slices.ContainsFunc(p.Set().Catalog.Pending, isOwn) {
			explanation.ID = s.ID
		}
		for _, j := range p.Previous(s) {
			explanation.Last = addReasons(explanation.Last, &j)
		}
		for _, j := range p.Jobs(s) {
			if j.State == plan.Pending {
				explanation.Next = addReasons(explanation.Next, j)
			}
		}
		return s.File.Err
	})
	return explanation, err
}

// named finds a source by what a user typed. A path may start at assets/, or at
// the project's root.
func named(p *plan.Plan, name string) *source.Source {
	set := p.Set()
	if id, err := asset.ParseID(name); err == nil {
		return cmp.Or(set.ByID(id), p.ByPartID(id).Source)
	}
	return cmp.Or(set.Resolve(name).Source, set.Resolve("../"+name).Source)
}

func noSuchSource(set *source.Set, name string) error {
	for _, assetPath := range []string{assetpath.Resolve(".", name), assetpath.Resolve(".", "../"+name)} {
		if reason := set.Tree.WhyLeftOut(assetPath); reason != shipping.Ships {
			return project.LeftOut(assetPath, reason.String(), reason.Fix())
		}
	}
	var paths []string
	for s := range set.All {
		paths = append(paths, s.Path())
	}
	return fmt.Errorf("no source is named %q%s", name, cmp.Or(suggest.Hint(name, paths), "; `cook ls` lists the assets"))
}

// addReasons adds a job's to a sorted list without repeats.
func addReasons(reasons []string, j *plan.Job) []string {
	for reason := range strings.SplitSeq(j.Why, "\n") {
		if j.Part != "" {
			reason = j.Part + ": " + reason
		}
		reasons = append(reasons, reason)
	}
	slices.Sort(reasons)
	return slices.Compact(reasons)
}

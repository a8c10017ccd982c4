package inspect

import (
	"cmp"
	"context"
	"fmt"

	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/shell"
	"github.com/galley/galley/vfs"
)

// KeepIDs is the gate for a release. Players' saves hold the ids that were
// shipped, so each must resolve in the next pack or have a tombstone in the
// project. Its error is a problem.List, with one for each that does neither.
func KeepIDs(ctx context.Context, options pipeline.Options, shipped, next *vfs.Snapshot) error {
	const preview = false
	return planned(ctx, options, preview, func(p *plan.Plan) error {
		g := gate{p.Set(), shipped, next}
		var lost problem.List
		seen := map[asset.ID]bool{}
		for _, record := range shipped.Records(0) {
			if id := record.ID(); record.Record() != pack.Removal && !seen[id] && !g.accounted(id) {
				seen[id] = true
				lost = append(lost, g.explain(id))
			}
		}
		return lost.Err()
	})
}

type gate struct {
	sources       *source.Set
	shipped, next *vfs.Snapshot
}

func (g gate) resolves(id asset.ID) bool {
	_, found := g.next.Find(id)
	return found
}

// accounted reports whether a shipped id needs no word of its own. That holds
// for a sub-asset or an alias whose whole asset is gone, since that asset is
// either buried with them or reported itself.
func (g gate) accounted(id asset.ID) bool {
	if _, buried := g.sources.Catalog.TombstoneOf(id); buried || g.resolves(id) {
		return true
	}
	entry, found := g.shipped.Find(id)
	if !found {
		return true // It did not resolve when it shipped.
	}
	if whole := cmp.Or(entry.Parent(), entry.ID()); whole != id && !g.resolves(whole) {
		return true
	}
	return entry.ID() != id && !g.resolves(entry.ID())
}

func (g gate) explain(id asset.ID) problem.Problem {
	entry, _ := g.shipped.Find(id)
	lost := problem.Problem{Message: fmt.Sprintf("%s shipped as %s, and that id no longer resolves", entry.Path(), id)}
	if live := g.sources.ByID(id); live != nil {
		lost.Fix = fmt.Sprintf("the project still has it as %s, so pack it; or delete that file for good with:\n  ", project.Display(live.Path()))
		lost.Fix += shell.Command("cook", "rm", id.String())
		return lost
	}
	lost.Fix = "bring it back, or accept that it is gone with:\n  " + shell.Command("cook", "rm", id.String())
	return lost
}

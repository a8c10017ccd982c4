// Package inspect answers questions about a project's sources with the phases up
// to the plan. It cooks nothing into a cache, and publishes nothing.
package inspect

import (
	"context"

	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/inputs"
	"github.com/galley/galley/cooker/internal/memo"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/scan"
)

// planned locks a project, and calls ask with its plan, made from the memo alone.
// With preview it goes on past ids that a frozen build would fail for.
func planned(ctx context.Context, options pipeline.Options, preview bool, ask func(*plan.Plan) error) error {
	options.Frozen = true
	options.RecallPointers = true
	_, err := pipeline.Run(ctx, options, func(s *pipeline.Session) error {
		if err := s.OpenBase(); err != nil {
			return err
		}
		tree, last, err := s.Scan(ctx)
		if err != nil {
			return err
		}
		identityOptions := s.IdentityOptions()
		identityOptions.Preview = preview
		catalog, err := identity.Settle(tree, identityOptions)
		if err != nil {
			return err
		}
		planner := newPlanner(s, tree, catalog, last)
		return ask(planner.Variants(planner.Sources(), nil))
	})
	return err
}

func newPlanner(s *pipeline.Session, tree *scan.Tree, catalog *identity.Catalog, last *memo.Memo) *plan.Planner {
	set := s.Sources(tree, catalog)
	return s.Planner(set, inputs.NewReader(set), last.Recall(set))
}

// Package pipeline runs the phases of a build in their order:
//
//	scan → identity → probe → plan → jobs → link → publish
//
// Each phase is a package that takes the values of those before it. This one
// holds what they share for the length of a build: the project's lock, the cores
// and the caches.
package pipeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/inputs"
	"github.com/galley/galley/cooker/internal/link"
	"github.com/galley/galley/cooker/internal/memo"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/publish"
	"github.com/galley/galley/cooker/internal/report"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
)

// Pass is one run of the phases, over the files as one scan saw them. A phase
// that was not reached leaves its field nil.
type Pass struct {
	Tree *scan.Tree
	Memo *memo.Memo
	// Doubts are those of its IDs.
	Doubts  problem.List
	Sources *source.Set
	Inputs  *inputs.Reader
	Plan    *plan.Plan
	Index   *link.Index
	// Tally is never nil in a pass that Cook has returned.
	Tally *report.Tally
	// Published is set by Publish.
	Published *publish.Folder
}

// Build cooks a project into its profile's build folder.
func Build(ctx context.Context, options Options) (*report.Report, error) {
	return Run(ctx, options, func(s *Session) error {
		_, err := s.Build(ctx)
		return err
	})
}

// Build cooks the project, and publishes it unless something failed.
func (s *Session) Build(ctx context.Context) (*Pass, error) {
	return s.Repeat(func() (*Pass, error) {
		pass, err := s.cookAll(ctx)
		if err != nil || len(pass.Tally.Failures) > 0 {
			return pass, err
		}
		return pass, s.Publish(ctx, pass)
	})
}

// Cook runs every phase before publish. Its error is what stopped it; the
// failures of single assets are in the pass's tally.
func (s *Session) Cook(ctx context.Context, identify Identifier) (pass *Pass, err error) {
	pass = new(Pass)
	defer func() {
		if pass.Tally == nil {
			pass.Tally = s.tally(pass)
		}
	}()
	phase := s.Trace.Sequence("phase")
	defer phase.End()

	phase.Start("scan")
	pass.Tree, pass.Memo, err = s.Scan(ctx)
	if err != nil {
		return pass, err
	}
	if err := s.refuseGaps(pass.Tree); err != nil {
		return pass, err
	}

	phase.Start("identify")
	ids, err := identify(pass.Tree, s.IdentityOptions())
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return pass, err
	}
	pass.Doubts = ids.Doubts
	pass.Sources = s.Sources(pass.Tree, ids.Catalog)
	pass.Inputs = inputs.NewReader(pass.Sources)
	previous := pass.Memo.Recall(pass.Sources)

	phase.Start("probe")
	planner, runner := s.Planner(pass.Sources, pass.Inputs, previous), s.Runner(pass.Inputs)
	saving := s.startSaving(ctx, &ids)
	draft := planner.Sources()
	err = runner.Run(saving.ctx, draft.Tasks, func(probes plan.Probes) []*plan.Task {
		phase.Start("plan")
		pass.Plan = planner.Variants(draft, probes)

		phase.Start("jobs")
		if s.part != nil && !s.part.Images {
			return nil // Other shards have more use of its notes than of its embedded images.
		}
		return pass.Plan.Tasks
	})
	if err = cmp.Or(saving.wait(), err); err != nil {
		return pass, err
	}
	if s.Check {
		phase.Start("check")
		if err := runner.Check(ctx, pass.Plan); err != nil {
			return pass, err
		}
	}

	phase.Start("remember")
	if err := s.remember(pass.Memo, previous.Update(pass.Plan, ids.Away)); err != nil {
		return pass, err
	}

	phase.Start("upload")
	s.putNotes(pass)
	if err := runner.Upload(ctx, pass.Plan); err != nil {
		return pass, err
	}
	if s.Shard.Count > 0 {
		return pass, nil // A shard has only a part of the blobs, and nothing to link.
	}

	phase.Start("link")
	pass.Index = link.Link(pass.Plan)
	lost := append(pass.Index.CheckKeys(pass.Plan, s.Caches.Object), pass.Index.CheckEntities(pass.Plan, s.Caches.Object)...)
	if len(lost) > 0 {
		return pass, publish.LostError(lost)
	}
	pass.Tally = s.tally(pass)
	return pass, s.record(pass)
}

// remember saves the memo, and tells the cache that the jobs which have left it
// were in use until now.
func (s *Session) remember(m *memo.Memo, retired []plan.Job) error {
	for i := range retired {
		if retired[i].Origin != s.origin {
			continue
		}
		if local, err := s.Caches.Local(); err == nil {
			for _, key := range cache.Keys(retired[i].Key(s.scope), retired[i].Inputs) {
				local.Touch(key)
			}
		}
	}
	return m.Save(s.Disk)
}

// record gives identity what the link has learned, and the user its notices.
func (s *Session) record(pass *Pass) error {
	s.Report.Notices = append(s.Report.Notices, pass.Index.Notices...)
	usage := pass.Index.Usage
	usage.Complete = len(pass.Tally.Failures) == 0
	return pass.Sources.Catalog.Record(usage)
}

// tally counts what the phases so far have done.
func (s *Session) tally(pass *Pass) *report.Tally {
	t := new(report.Tally)
	if pass.Tree != nil {
		t.Failures = slices.Concat(pass.Tree.Problems, pass.Doubts)
	}
	if pass.Sources != nil {
		t.Warnings = slices.Concat(s.gapWarnings(pass.Tree), pass.Tree.Warnings, pass.Sources.Catalog.Warnings)
	}
	var unlinked map[*source.Source]bool
	if pass.Index != nil {
		t.Failures = append(t.Failures, pass.Index.Failures...)
		t.Warnings = append(t.Warnings, s.resized(pass.Plan)...)
		unlinked = pass.Index.Failed
	}
	if pass.Plan != nil {
		t.AddPlan(pass.Plan, unlinked, s.cookedEarlier)
	}
	t.Warnings = slices.DeleteFunc(t.Warnings, s.Project.Config.Allow.Accept)
	return t
}

package jobs

import (
	"context"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/cooker/problem"
)

var errDiffers = problem.Problem{
	Message: "cooks to other bytes than it did before",
	Fix:     "the new result replaces the old in the local cache, and with --remote-write in the shared one\nif this recurs, the importer is not deterministic",
}

// alike is the jobs that have one result key.
type alike struct {
	// again repeats the first of them.
	again *plan.Task
	jobs  plan.Jobs
}

// Check cooks each distinct job of a finished plan again, and fails those whose
// outcome differs.
func (r *Runner) Check(ctx context.Context, p *plan.Plan) error {
	if _, err := r.Caches.Local(); err != nil {
		return err
	}
	var groups []*alike
	byResult := map[store.Key]*alike{}
	for s := range p.Set().All {
		for _, j := range p.Jobs(s) {
			if j.State == plan.Pending {
				continue
			}
			_, result := j.Keys(r.Scope)
			if byResult[result] == nil {
				byResult[result] = &alike{again: p.Again(s, j)}
				groups = append(groups, byResult[result])
			}
			byResult[result].jobs = append(byResult[result].jobs, j)
		}
	}
	run := r.newRun(ctx)
	r.Pool.For(len(groups), func(i int) { run.check(groups[i]) })
	return run.end()
}

func (r *run) check(group *alike) {
	again := group.again
	err := r.runImporter(&task{Task: again})
	if err == nil && r.ctx.Err() == nil && !again.Equal(&group.jobs[0].Outcome) {
		err = errDiffers
		if r.Share && r.Caches.Shared() != nil {
			_ = cache.Save(r.Caches.Shared(), again.SourceKey, &again.Outcome) // The session reports its own failure.
		}
	}
	if err == nil {
		return
	}
	for _, j := range group.jobs {
		j.Err = err
		// The memo is to be rewritten with a job that no later build takes from it.
		j.Origin = plan.Origin{}
		j.State = max(j.State, plan.Cached)
	}
}

package jobs

import (
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/remote"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/cooker/problem"
)

// fetch copies to the local cache whatever the shared one has for these tasks.
func (r *run) fetch(groups [][]*task) {
	if len(groups) == 0 || r.Caches.Shared() == nil {
		return
	}
	defer r.Trace.Span("phase", "fetch")()
	shared := r.Caches.Shared()
	local, _ := r.Caches.Local() // There is no shared cache without it.
	var requests errgroup.Group
	requests.SetLimit(remote.Connections)
	for _, group := range groups {
		requests.Go(func() error {
			for _, t := range group {
				if _, found := r.Caches.Find(t.SourceKey, r.hasher(t)); found || t.foreign {
					continue
				}
				if outcome, found := cache.Find(shared, t.SourceKey, r.hasher(t)); found {
					_ = cache.Save(local, t.SourceKey, &outcome) // The store reports its own failure.
				} else if listed, _ := shared.Had(t.SourceKey); !listed {
					break // With no list of inputs, the group's others would ask the same.
				}
			}
			return nil
		})
	}
	_ = requests.Wait()
}

// Upload gives the shared cache each outcome of a finished plan that it lacks.
// Trouble with the server fails only a shard, which has nothing else to show.
func (r *Runner) Upload(ctx context.Context, p *plan.Plan) error {
	if !r.Share || r.Caches.Shared() == nil {
		return nil
	}
	// Outcomes of one source key go up in turn, as they share a list of inputs.
	bySource, listed := map[store.Key][]*cache.Outcome{}, map[store.Key]bool{}
	for s := range p.Set().All {
		for _, j := range p.Jobs(s) {
			source, result := j.Keys(r.Scope)
			if j.State != plan.Pending && j.Err == nil && !listed[result] {
				listed[result] = true
				bySource[source] = append(bySource[source], &j.Outcome)
			}
		}
	}
	run := r.newRun(ctx)
	var unsent atomic.Int64
	var requests errgroup.Group
	requests.SetLimit(remote.Connections)
	for source, outcomes := range bySource {
		requests.Go(func() error {
			for _, outcome := range outcomes {
				if run.upload(source, outcome) != nil {
					unsent.Add(1)
				}
			}
			return nil
		})
	}
	_ = requests.Wait()
	if err := run.end(); err != nil {
		return err
	}
	// A result that is too large for the server is left to the last job.
	failed := int(unsent.Load())
	if r.Shard.Count > 0 && failed > 0 && (failed == len(listed) || r.Caches.Shared().Dropped()) {
		return problem.Problem{
			Message: fmt.Sprintf("%d of this shard's %d results did not reach the shared cache", failed, len(listed)),
			Fix:     "check the server, and that this job may write to it",
		}
	}
	return nil
}

// upload returns the server's failure, whose cause the session reports.
func (r *run) upload(source store.Key, outcome *cache.Outcome) error {
	shared := r.Caches.Shared()
	if shared.Holds(source, outcome) {
		return nil
	}
	// The memo may have answered for a job whose blobs the local cache has lost.
	local, _ := r.Caches.Local()
	for _, hash := range outcome.Objects() {
		if !local.Has(hash) {
			_ = r.miss(hash)
			return nil
		}
	}
	return cache.Save(shared, source, outcome)
}

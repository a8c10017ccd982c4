// Package jobs gives a plan's tasks their outcomes: from the local cache, from the
// shared one, or by running their importers.
//
// A task's failure stays with its job. An error that a function here returns is
// one that stops the whole build, such as a full disk, or a publish.LostError.
package jobs

import (
	"cmp"
	"context"
	"sync"

	"github.com/galley/galley/cooker/internal/budget"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/caches"
	"github.com/galley/galley/cooker/internal/inputs"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/publish"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/cooker/internal/trace"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
)

// Runner is what tasks are run with.
type Runner struct {
	Inputs *inputs.Reader
	Caches *caches.Caches
	Scope  cache.Scope
	Pool   *work.Pool
	Memory *budget.Budget
	Shard  Shard
	// Dealt says that the plan holds only the shard's own tasks.
	Dealt bool
	// Share fills the shared cache, if there is one.
	Share bool
	Trace *trace.Timeline
	// Progress, if set, is told of each step, one at a time. Cooked is the path of
	// the asset that a task has just cooked, if any.
	Progress func(done, total int, cooked string)
}

// run is one running of tasks.
type run struct {
	*Runner
	ctx context.Context
	// stop ends the run with a cause, and starts no more tasks.
	stop context.CancelCauseFunc

	mutex  sync.Mutex
	probes plan.Probes
	// fresh holds the result key of each outcome that was cooked for a task with twins.
	fresh map[store.Key]bool
	// lost lists the objects that were needed, and that the cache did not have.
	lost publish.LostError

	progressMutex sync.Mutex
	done, total   int
}

// task is a plan's task while it is scheduled.
type task struct {
	*plan.Task
	// foreign says that another shard cooks it.
	foreign bool
	// hasTwins says that other tasks have its key.
	hasTwins bool
	// probed, in the first wave, says that its probe is known or never will be.
	probed func()
}

func (r *Runner) newRun(ctx context.Context) *run {
	started := &run{Runner: r, probes: plan.Probes{}, fresh: map[store.Key]bool{}}
	started.ctx, started.stop = context.WithCancelCause(ctx)
	return started
}

// Run runs tasks in two waves. The first is the sources that are cooked whatever
// their uses. The second, the images, cannot be planned until each of those has
// been probed or has failed, but does not wait for them to finish. Then second is
// called, once, with what they refer to and embed.
func (r *Runner) Run(ctx context.Context, first []*plan.Task, second func(plan.Probes) []*plan.Task) error {
	run := r.newRun(ctx)
	tasks := wrap(first)
	var probing sync.WaitGroup
	probing.Add(len(tasks))
	for _, t := range tasks {
		t.probed = sync.OnceFunc(probing.Done)
	}
	waves := []func(){
		func() { run.schedule(tasks) },
		func() {
			r.Pool.Lend(probing.Wait)
			run.schedule(wrap(second(run.probes)))
		},
	}
	r.Pool.For(len(waves), func(i int) { waves[i]() })
	return run.end()
}

func wrap(planned []*plan.Task) []*task {
	tasks := make([]*task, len(planned))
	for i, t := range planned {
		tasks[i] = &task{Task: t}
	}
	return tasks
}

// end returns what stopped the run, or else the objects that it missed.
func (r *run) end() error {
	defer r.stop(nil)
	if err := cmp.Or(r.Caches.Err(), context.Cause(r.ctx)); err != nil {
		return err
	}
	if len(r.lost) > 0 {
		return r.lost
	}
	return nil
}

// miss notes an object that the cache has lost. The run goes on, so that the next
// pass knows of all of them.
func (r *run) miss(hash asset.Hash) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.lost = append(r.lost, hash)
	return publish.LostError{hash}
}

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
	"github.com/galley/galley/cooker/internal/source"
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
	// Share fills the shared cache, if there is one.
	Share bool
	Trace *trace.Timeline
	// Progress, if set, is told of each step, one at a time. Cooked is the path of
	// the asset that a task has just cooked, if any.
	Progress func(done, total int, cooked string)
}

// Run is one running of tasks, in two waves. The first is the sources that are
// cooked whatever their uses. The second, the images, cannot be planned until
// those are probed, but does not wait for them to finish.
type Run struct {
	*Runner
	ctx context.Context
	// stop ends the run with a cause, and starts no more tasks.
	stop context.CancelCauseFunc

	// Probes and Finish meet the second wave through these.
	probed chan struct{}
	second chan []*plan.Task
	ended  chan struct{}

	mutex  sync.Mutex
	probes map[*source.Source]plan.Probe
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

func (r *Runner) newRun(ctx context.Context) *Run {
	run := &Run{Runner: r, probes: map[*source.Source]plan.Probe{}, fresh: map[store.Key]bool{}}
	run.ctx, run.stop = context.WithCancelCause(ctx)
	return run
}

// Start begins the first wave. The caller gives up its core of the pool, has one
// again between Probes and Finish, and must call both, in that order.
func (r *Runner) Start(ctx context.Context, first []*plan.Task) *Run {
	run := r.newRun(ctx)
	run.probed = make(chan struct{})
	run.second = make(chan []*plan.Task)
	run.ended = make(chan struct{})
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
			close(run.probed)
			run.schedule(wrap(<-run.second))
		},
	}
	go func() {
		defer close(run.ended)
		r.Pool.For(len(waves), func(i int) { waves[i]() })
	}()
	return run
}

func wrap(planned []*plan.Task) []*task {
	tasks := make([]*task, len(planned))
	for i, t := range planned {
		tasks[i] = &task{Task: t}
	}
	return tasks
}

// Probes waits until each task of the first wave has been probed or has failed,
// and returns what the former refer to and embed.
func (r *Run) Probes() map[*source.Source]plan.Probe {
	<-r.probed
	return r.probes
}

// Finish runs the second wave, and waits for both.
func (r *Run) Finish(second []*plan.Task) error {
	r.second <- second
	<-r.ended
	return r.end()
}

// end returns what stopped the run, or else the objects that it missed.
func (r *Run) end() error {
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
func (r *Run) miss(hash asset.Hash) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.lost = append(r.lost, hash)
	return publish.LostError{hash}
}

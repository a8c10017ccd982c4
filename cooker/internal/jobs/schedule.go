package jobs

import (
	"cmp"
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
)

// schedule runs tasks, the largest first. Those with one key form a group, in
// which all but the first find their outcome in the cache unless their inputs differ.
func (r *run) schedule(tasks []*task) {
	r.progress(len(tasks), 0, "")
	slices.SortStableFunc(tasks, func(a, b *task) int { return cmp.Compare(b.Size, a.Size) })
	groups := groupByKey(tasks)
	r.markForeign(groups)
	r.fetch(groups)
	r.fetchPointers(tasks)
	r.Pool.For(len(groups), func(i int) {
		first, rest := groups[i][0], groups[i][1:]
		r.runTask(first)
		r.Pool.For(len(rest), func(k int) { r.runTask(rest[k]) })
	})
}

func groupByKey(tasks []*task) (groups [][]*task) {
	places := make(map[store.Key]int, len(tasks))
	for _, t := range tasks {
		if i, grouped := places[t.SourceKey]; grouped {
			groups[i][0].hasTwins = true
			t.hasTwins = true
			groups[i] = append(groups[i], t)
		} else {
			places[t.SourceKey] = len(groups)
			groups = append(groups, []*task{t})
		}
	}
	return groups
}

func (r *run) runTask(t *task) {
	if t.probed != nil {
		defer t.probed()
	} else if t.foreign {
		return // Another shard's source is still probed, since all shards must plan alike.
	}
	if _, err := r.Caches.Local(); err != nil || r.ctx.Err() != nil {
		return
	}
	if outcome, found := r.Caches.Find(t.SourceKey, r.hasher(t)); found {
		t.Outcome, t.State = outcome, plan.Cached
		if t.hasTwins && r.isFresh(t) {
			t.State = plan.Cooked
		}
		r.announce(t, &outcome)
	} else {
		t.Err = r.runImporter(t)
	}
	cooked := ""
	if t.State == plan.Cooked {
		cooked = t.Path()
	}
	r.progress(0, 1, cooked)
}

func (r *run) hasher(t *task) cache.HashInput {
	return func(input importer.Input) (asset.Hash, error) { return r.Inputs.Hash(t.Source, input) }
}

// isFresh reports whether a twin has cooked a task's outcome in this run.
func (r *run) isFresh(t *task) bool {
	key := cache.ResultKey(t.SourceKey, t.Inputs)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.fresh[key]
}

func (r *run) noteFresh(key store.Key) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.fresh[key] = true
}

// announce hands a probed source to the plan, if that is waiting for it.
func (r *run) announce(t *task, outcome *cache.Outcome) {
	if t.probed == nil {
		return
	}
	r.mutex.Lock()
	r.probes[t.Source] = plan.Probe{Refs: outcome.Refs, Images: outcome.Images}
	r.mutex.Unlock()
	t.probed()
}

func (r *run) progress(added, done int, cooked string) {
	if r.Progress == nil || added+done == 0 {
		return
	}
	r.progressMutex.Lock()
	defer r.progressMutex.Unlock()
	r.total += added
	r.done += done
	r.Progress(r.done, r.total, cooked)
}

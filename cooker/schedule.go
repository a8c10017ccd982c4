package cooker

import (
	"cmp"
	"slices"
	"sync"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
)

// task is a job that the memo could not answer, with what it takes to run.
type task struct {
	*job
	importer *registered
	settings *effective
	key      store.Key
	size     int64
	// foreign says that another shard cooks it.
	foreign bool
	// hasTwins says that other tasks have its key.
	hasTwins bool
	// probed, if set, tells the plan that what the source refers to is known, or never will be.
	probed func()
}

// cook gives every source its outcome. Images wait until all other sources are
// probed, since how they are used decides how they are cooked, but they do not
// wait for those sources to finish. No outcome holds a new id, so those are
// saved meanwhile.
func (p *pass) cook() error {
	var saving sync.WaitGroup
	saving.Go(func() {
		if err := p.saveIDs(); err != nil {
			_ = p.stop(err)
		} else {
			p.report.Notices = append(p.report.Notices, p.catalog.Notices...) // Only now are they true.
		}
		p.saveIDs = nil // It holds a record of every file that was looked at.
	})
	sources := p.planSources()
	var probing sync.WaitGroup
	probing.Add(len(sources))
	for _, t := range sources {
		t.probed = sync.OnceFunc(probing.Done)
	}
	p.pool.For(2, func(wave int) {
		if wave == 0 {
			p.schedule(sources)
			return
		}
		p.pool.Lend(probing.Wait)
		if p.ctx.Err() == nil {
			p.schedule(p.plan())
		}
	})
	saving.Wait()
	return cmp.Or(p.storeErr, p.stopped())
}

// collect calls visit for each source that can be cooked, in parallel, and returns the tasks in order.
func (p *pass) collect(visit func(n *node, add func(*task))) []*task {
	tasks := make([][]*task, len(p.folders))
	p.pool.For(len(p.folders), func(i int) {
		add := func(t *task) { tasks[i] = append(tasks[i], t) }
		for n := range p.folders[i].sources {
			if n.file.Err == nil && !n.held {
				visit(n, add)
			}
		}
	})
	return slices.Concat(tasks...)
}

// addJob completes a job's recipe and gives it to its source. It is the last
// build's job if that still holds, and otherwise a task.
func (p *pass) addJob(n *node, wanted job, size int64, add func(*task)) {
	with := p.importerFor(n, wanted.part)
	wanted.Importer, wanted.Version, wanted.Settings = with.spec.Name, with.spec.Version, p.settingsFor(n, with.spec.Kind).text
	if with.spec.Text && wanted.part == "" {
		wanted.Content = n.file.TextHash
	}
	for i := range n.previous {
		if j := &n.previous[i]; j.part == wanted.part && j.Recipe == wanted.Recipe && p.holds(n, j) {
			j.node, j.state, j.reason = n, reused, wanted.reason
			n.jobs = append(n.jobs, j)
			if j.part == "" && n.file.Kind != asset.Texture {
				n.learn(&j.Outcome)
			}
			return
		}
	}
	j := &job{node: n, part: wanted.part, Recipe: wanted.Recipe, reason: wanted.reason, context: p.context}
	n.jobs = append(n.jobs, j)
	add(p.newTask(j, size))
}

func (p *pass) importerFor(n *node, part string) *registered {
	if part != "" {
		return p.registry.texture
	}
	return &p.registry.importers[n.file.Importer]
}

func (p *pass) newTask(j *job, size int64) *task {
	with := p.importerFor(j.node, j.part)
	return &task{job: j, importer: with, settings: p.settingsFor(j.node, with.spec.Kind), key: j.Key(p.tool, p.Profile), size: size}
}

// holds reports whether a previous job with the right recipe can be taken as it is.
func (p *pass) holds(n *node, j *job) bool {
	// Shards must all see the same tasks, whatever each has built before.
	if j.context != p.context || p.Shard.Count > 0 || p.anyLost(&j.Outcome) {
		return false
	}
	for _, input := range j.Inputs {
		if hash, err := p.hashInput(n, input.Input); err != nil || hash != input.Hash {
			return false
		}
	}
	return true
}

func (p *pass) anyLost(outcome *cache.Outcome) bool {
	return len(p.lost) > 0 && slices.ContainsFunc(outcome.Objects(), func(hash asset.Hash) bool { return p.lost[hash] })
}

// learn notes, for the plan, what a source refers to and embeds.
func (n *node) learn(outcome *cache.Outcome) {
	if n.probed = true; len(outcome.Refs)+len(outcome.Images) > 0 {
		links := n.linked()
		links.refs, links.images = outcome.Refs, outcome.Images
	}
}

// announce hands a probed source to the plan, if that is waiting for it.
func (t *task) announce(outcome *cache.Outcome) {
	if t.probed != nil {
		t.node.learn(outcome)
		t.probed()
	}
}

// schedule runs tasks, the largest first. Those with one key form a group, in
// which all but the first find their outcome in the cache unless their inputs differ.
func (p *pass) schedule(tasks []*task) {
	p.progress(len(tasks), 0, "")
	slices.SortStableFunc(tasks, func(a, b *task) int { return cmp.Compare(b.size, a.size) })
	var groups [][]*task
	places := make(map[store.Key]int, len(tasks))
	for _, t := range tasks {
		if i, grouped := places[t.key]; grouped {
			groups[i][0].hasTwins, t.hasTwins = true, true
			groups[i] = append(groups[i], t)
		} else {
			places[t.key], groups = len(groups), append(groups, []*task{t})
		}
	}
	p.Shard.mark(groups)
	p.fetch(groups)
	p.pool.For(len(groups), func(i int) {
		first, rest := groups[i][0], groups[i][1:]
		p.runTask(first)
		p.pool.For(len(rest), func(k int) { p.runTask(rest[k]) })
	})
}

func (p *pass) runTask(t *task) {
	if t.probed != nil {
		defer t.probed()
	}
	if _, err := p.openStore(); err != nil || p.stopped() != nil || t.foreign && t.probed == nil {
		return
	}
	if outcome, found := p.findLocally(t); found {
		t.Outcome, t.state = outcome, cached
		if _, fresh := p.fresh.Load(cache.ResultKey(t.key, t.Inputs)); fresh {
			t.state = cooked
		}
		t.announce(&outcome)
	} else {
		t.err = p.runImporter(t)
	}
	cookedPath := ""
	if t.state != pending {
		t.why = p.explain(t.job)
	}
	if t.state == cooked {
		cookedPath = t.path()
	}
	p.progress(0, 1, cookedPath)
}

func (p *pass) hasher(n *node) cache.HashInput {
	return func(input importer.Input) (asset.Hash, error) { return p.hashInput(n, input) }
}

// findLocally returns a task's outcome if the open store has it whole.
func (p *pass) findLocally(t *task) (cache.Outcome, bool) {
	outcome, found := cache.Find(p.store, t.key, p.hasher(t.node))
	missing := func(hash asset.Hash) bool {
		if p.lost[hash] {
			_, repaired := p.store.Object(hash)
			return !repaired
		}
		return !p.store.Has(hash)
	}
	return outcome, found && !slices.ContainsFunc(outcome.Objects(), missing)
}

func (p *pass) progress(added, done int, cookedPath string) {
	if p.Progress == nil || added+done == 0 {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.event.Total, p.event.Done, p.event.Cooked = p.event.Total+added, p.event.Done+done, cookedPath
	p.tell(p.event)
}

package cooker

import (
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/remote"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/cooker/problem"
)

// shared is one build's use of the shared cache.
type shared struct {
	*remote.Session
	// present says, for a result key, whether the server had it whole when asked.
	present sync.Map
}

// openShared returns nil if the build has no shared cache.
func (b *build) openShared() *shared {
	b.sharedOnce.Do(func() {
		if b.Remote == nil {
			return
		}
		if local, err := b.openStore(); err == nil {
			b.shared = &shared{Session: b.Remote.Start(b.ctx, local)}
		}
	})
	return b.shared
}

// closeShared warns of the server's trouble. That is no fault of the sources,
// so it comes after Strict has had its say.
func (b *build) closeShared() {
	if b.shared != nil {
		b.report.Warnings = append(b.report.Warnings, problem.From("", b.shared.Close())...)
	}
}

// Get notes what the server lacks, so that it is not asked again before an upload.
func (s *shared) Get(key store.Key) (store.Record, bool) {
	record, found := s.Session.Get(key)
	s.present.Store(key, found)
	return record, found
}

// fetch copies to the local cache whatever the server has for these tasks.
func (p *pass) fetch(groups [][]*task) {
	if len(groups) == 0 || p.openShared() == nil {
		return
	}
	defer p.Trace.Span("phase", "fetch")()
	var requests errgroup.Group
	requests.SetLimit(remote.Connections)
	for _, group := range groups {
		requests.Go(func() error {
			for _, t := range group {
				if _, found := p.findLocally(t); found || t.foreign {
					continue
				}
				if outcome, found := cache.Find(p.shared, t.key, p.hasher(t.node)); found {
					_ = cache.Save(p.store, t.key, &outcome) // The store reports its own failure.
				} else if had, _ := p.shared.present.Load(t.key); had != true {
					break // With no list of inputs, the group's others would ask the same.
				}
			}
			return nil
		})
	}
	_ = requests.Wait()
}

// upload gives the server each outcome of this build that it lacks.
func (p *pass) upload() error {
	if !p.RemoteWrite || p.openShared() == nil {
		return nil
	}
	// Outcomes of one source key go up in turn, as they share a list of inputs.
	bySource, listed := map[store.Key][]*job{}, map[store.Key]bool{}
	for n := range p.sources {
		for _, j := range n.jobs {
			if keys := j.keys(p.tool, p.Profile); j.state != pending && j.err == nil && !listed[keys[1]] {
				bySource[keys[0]], listed[keys[1]] = append(bySource[keys[0]], j), true
			}
		}
	}
	var requests errgroup.Group
	requests.SetLimit(remote.Connections)
	for source, jobs := range bySource {
		requests.Go(func() error {
			for _, j := range jobs {
				if !p.shared.holds(source, j) && p.hasObjects(j) {
					_ = cache.Save(p.shared, source, &j.Outcome) // The session reports its own failure.
				}
			}
			return nil
		})
	}
	return requests.Wait()
}

// hasObjects reports whether the local cache has the blobs of a job, which the
// memo may have answered for.
func (p *pass) hasObjects(j *job) bool {
	for _, hash := range j.Objects() {
		if !p.store.Has(hash) {
			_ = p.miss(hash)
			return false
		}
	}
	return true
}

// holds reports whether another checkout would find a job's outcome on the server.
func (s *shared) holds(source store.Key, j *job) bool {
	has := func(key store.Key) bool {
		if found, asked := s.present.Load(key); asked {
			return found == true
		}
		return s.Has(key)
	}
	return has(cache.ResultKey(source, j.Inputs)) && (len(j.Inputs) == 0 || has(source))
}

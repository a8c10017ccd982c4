// Package plan decides which jobs a build consists of, and which of those the
// last build has done already.
//
// It works in two steps. Sources gives a job to each source that is cooked
// whatever its uses. Once those have been probed, Variants asks the planner of
// each other kind how its assets are to be cooked.
package plan

import (
	"slices"
	"sync"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/importers"
	"github.com/galley/galley/cooker/internal/inputs"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/internal/variant"
	"github.com/galley/galley/formats/asset"
)

// Planner is what both steps know.
type Planner struct {
	Set    *source.Set
	Inputs *inputs.Reader
	// Previous has the last build's jobs for each source, by its Index.
	Previous [][]Job
	Scope    cache.Scope
	Origin   Origin
	// Trust reports whether a previous outcome may be taken without the cache.
	Trust func(*cache.Outcome) bool
	// Skips, if set, reports whether a source is left to another shard, and gets no job.
	Skips func(*source.Source) bool
	// Foreign has what is known of the uses by such sources.
	Foreign Probes
}

// Draft is the first step's result.
type Draft struct {
	// Tasks are the jobs that the last build does not answer.
	Tasks []*Task

	// jobs has a place for each source.
	jobs Jobs
	// toProbe says that a source's job is a task, which may be running.
	toProbe []bool
}

// Plan is every job of a build.
type Plan struct {
	// Tasks are those that the second step added to the draft's.
	Tasks []*Task

	planner *Planner
	// jobs has a place for each source.
	jobs []Jobs
	// atlases has those of each image that is only a sprite.
	atlases map[*source.Source][]*source.Source
	// These are made on first use, since few sources need them.
	byPartID   func() map[asset.ID]source.Target
	partsMutex sync.Mutex
	partNames  map[*source.Source]map[string]*cache.Blob
}

// Sources gives a job to each source whose kind has no planner.
func (p *Planner) Sources() *Draft {
	d := &Draft{jobs: make(Jobs, p.Set.Places), toProbe: make([]bool, p.Set.Places)}
	d.Tasks = source.Collect(p.Set, func(tasks []*Task, s *source.Source) []*Task {
		if !p.canCook(s) || s.Importer().Planner != nil {
			return tasks
		}
		j, task := p.Source(s)
		d.jobs[s.Index] = j
		if task != nil {
			d.toProbe[s.Index] = true
			tasks = append(tasks, task)
		}
		return tasks
	})
	return d
}

// Source returns the job of one such source, and its task if it is pending.
func (p *Planner) Source(s *source.Source) (*Job, *Task) {
	return p.jobAndTask(s, ownFile(s), variant.Planned{})
}

func (p *Planner) jobAndTask(s *source.Source, of subject, planned variant.Planned) (*Job, *Task) {
	j := p.job(s, of, planned)
	if j.State != Pending {
		return j, nil
	}
	return j, p.task(s, j, of.Size)
}

func (p *Planner) canCook(s *source.Source) bool {
	return s.File.Err == nil && !s.Held && (p.Skips == nil || !p.Skips(s))
}

// subject is what a job imports: a source's own file, or an image in it.
type subject struct {
	cache.Image
	with *importers.Entry
}

func ownFile(s *source.Source) subject {
	own := subject{with: s.Importer()}
	own.Hash, own.Size = s.File.Hash, s.File.Size
	if own.with.Text {
		own.Hash = s.File.TextHash
	}
	return own
}

// job returns the last build's job if that still holds, and otherwise a pending one.
func (p *Planner) job(s *source.Source, of subject, planned variant.Planned) *Job {
	recipe := cache.Recipe{
		Importer:  of.with.Name,
		Version:   of.with.Version,
		Variant:   planned.Variant,
		Tentative: planned.Tentative,
		Settings:  s.Settings(of.with.Kind).Text,
		Content:   of.Hash,
	}
	previous := p.Previous[s.Index]
	for i := range previous {
		j := &previous[i]
		if j.Part != of.Part || j.Recipe != recipe || !p.holds(s, j) {
			continue
		}
		if j.Reason != planned.Reason {
			// The same bytes serve, and the memo must learn the new reason.
			j = new(*j)
			j.Reason, j.State = planned.Reason, Cached
		}
		return j
	}
	j := &Job{Part: of.Part, Format: of.Format, Recipe: recipe, Reason: planned.Reason, Origin: p.Origin}
	j.Why = p.explain(s, j)
	return j
}

// holds reports whether a previous job with the right recipe can be taken as it is.
func (p *Planner) holds(s *source.Source, j *Job) bool {
	if j.Origin != p.Origin || !p.Trust(&j.Outcome) {
		return false
	}
	for _, input := range j.Inputs {
		if hash, err := p.Inputs.Hash(s, input.Input); err != nil || hash != input.Hash {
			return false
		}
	}
	return true
}

func (p *Planner) importer(s *source.Source, j *Job) *importers.Entry {
	if j.Part != "" {
		return p.Set.Importers.ForImage(j.Format)
	}
	if s.File.Kind == asset.Texture && j.Importer != s.Importer().Name {
		return p.Set.Importers.ForSprite()
	}
	return s.Importer()
}

func (p *Planner) task(s *source.Source, j *Job, size int64) *Task {
	with := p.importer(s, j)
	return &Task{Job: j, Source: s, With: with, Values: s.Settings(with.Kind).Values, SourceKey: j.Key(p.Scope), Size: size}
}

// Set returns the sources that were planned.
func (p *Plan) Set() *source.Set { return p.planner.Set }

// Jobs returns a source's jobs. It has none if it is unreadable, held or skipped.
func (p *Plan) Jobs(s *source.Source) Jobs { return p.jobs[s.Index] }

// Failed reports whether a source is unreadable, cannot override what it should,
// or has a job with an error.
func (p *Plan) Failed(s *source.Source) bool {
	return s.File.Err != nil || len(s.Mod.Failures) > 0 || slices.ContainsFunc(p.Jobs(s), func(j *Job) bool { return j.Err != nil })
}

// Previous returns a source's jobs as the last build left them.
func (p *Plan) Previous(s *source.Source) []Job { return p.planner.Previous[s.Index] }

// Importer returns the importer of one of a source's jobs.
func (p *Plan) Importer(s *source.Source, j *Job) *importers.Entry { return p.planner.importer(s, j) }

// Again returns a task that does a job once more, on a copy of it.
func (p *Plan) Again(s *source.Source, j *Job) *Task { return p.planner.task(s, new(*j), s.File.Size) }

// Latest returns the jobs that describe a source: its own once they are done,
// and until then those of the last build.
func (p *Plan) Latest(s *source.Source) Jobs {
	if jobs := p.Jobs(s); jobs.Done() {
		return jobs
	}
	previous := p.Previous(s)
	jobs := make(Jobs, len(previous))
	for i := range jobs {
		jobs[i] = &previous[i]
	}
	return jobs
}

package jobs

import (
	"bytes"
	"cmp"
	"fmt"
	"sync/atomic"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/budget"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/importers"
	"github.com/galley/galley/cooker/internal/inputs"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
)

const (
	// memoryPerByte is what an import is taken to need for each byte of its
	// source, until its probe says better.
	memoryPerByte = 8
	// LeftInSource is the size from which a copy in the cache costs more than
	// opening the source again.
	LeftInSource = 1 << 20
)

// StaysInSource reports whether a source is its own blob, so that it has nothing to
// cook. Text never does: its key also stands for a checkout with other line ends.
func StaysInSource(with *importers.Entry, size int64) bool {
	return with.Verbatim && !with.Text && size >= LeftInSource
}

func (t *task) staysInSource() bool { return t.Part == "" && StaysInSource(t.With, t.Size) }

// attempt is one run of a task's importer.
type attempt struct {
	*run
	task   *task
	inputs *inputs.Recorder
	// memory grows with each file that is read, until the probe has estimated the whole.
	memory    *budget.Claim
	estimated atomic.Bool
}

// attempt calls importer code. It turns a panic into that asset's error, and
// gives back the memory that the import claimed.
func (r *run) attempt(t *task, call func(*attempt) error) (read []cache.Input, err error) {
	a := &attempt{run: r, task: t, memory: r.Memory.Claim()}
	a.inputs = r.Inputs.Record(t.Source, a.reserve)
	defer a.memory.Release()
	defer func() {
		if value := recover(); value != nil {
			err = problem.Problem{
				Message: fmt.Sprintf("the %s importer crashed: %v", t.Importer, value),
				Fix:     "this is a fault in the importer; please report it with the file",
			}
		}
		// Whatever the importer made of it, the fault is the input's, or the build must start over.
		err = cmp.Or(a.inputs.Err(), err)
		read = a.inputs.List()
	}()
	return nil, call(a)
}

func (a *attempt) reserve(size int64) error {
	if a.estimated.Load() {
		return nil
	}
	return a.memory.Grow(a.ctx, size)
}

// runImporter probes and cooks a task, and puts its outcome in the cache.
func (r *run) runImporter(t *task) error {
	defer r.Trace.Span(t.Importer, t.Path())()
	read, err := r.attempt(t, (*attempt).probeAndCook)
	if err == nil || r.ctx.Err() != nil {
		return nil // A job that was stopped stays pending, and the run reports why.
	}
	t.Inputs = read // For the error to say where one has gone.
	return err
}

// probe reads the task's source and runs the first half of its importer.
func (a *attempt) probe() (importer.Job, error) {
	t := a.task
	if err := a.memory.Resize(a.ctx, memoryPerByte*t.Size); err != nil {
		return importer.Job{}, err
	}
	data, err := a.sourceBytes()
	if err != nil {
		return importer.Job{}, err
	}
	return t.With.Probe(a.ctx, &importer.Source{Data: data, Settings: t.Values, Variant: t.Variant, Tentative: t.Tentative, Pool: a.Pool, Inputs: a.inputs.Read, Gather: a.inputs.Gatherer()})
}

// sourceBytes returns the very bytes that the task's recipe names.
func (a *attempt) sourceBytes() ([]byte, error) {
	t := a.task
	if t.Part != "" {
		image, found := a.Caches.Object(t.Content)
		if !found {
			return nil, a.miss(t.Content)
		}
		return image, nil
	}
	file := t.Source.File
	data, err := t.Source.Folder.Read(file, a.Pool)
	if t.With.Text && file.TextHash != file.Hash {
		data = scan.WithLF(data)
	}
	return data, err
}

func (a *attempt) probeAndCook() error {
	t := a.task
	if t.staysInSource() {
		main := cache.Blob{Kind: t.With.Kind, Version: t.Version, Hash: t.Content, Size: t.Size}
		return a.finish(&cache.Outcome{Main: main, InSource: true})
	}
	probe, err := a.probe()
	if err != nil {
		return err
	}
	if t.With.Planner != nil && len(probe.Refs)+len(probe.Images) > 0 {
		// This probe comes after the plan, which can no longer take them in.
		return problem.Problem{
			Message: fmt.Sprintf("the %s importer gave a %s references or images, and that kind can have neither", t.Importer, t.With.Kind),
			Fix:     "give the importer a kind of its own, and return the picture in Job.Images",
		}
	}
	outcome := cache.Outcome{Refs: probe.Refs}
	for _, image := range probe.Images {
		outcome.Images = append(outcome.Images, a.keepImage(image))
	}
	a.announce(t, &outcome)
	if t.foreign {
		return nil
	}
	result, err := a.cook(probe)
	if err != nil {
		return err
	}
	outcome.Inputs = a.inputs.List()
	outcome.Patch = result.Patch
	outcome.Overruled = result.Overruled
	outcome.Warnings = result.Warnings
	outcome.Main = a.keep(importer.Part{Kind: t.With.Kind, Version: t.Version, Data: result.Data})
	for _, part := range result.Parts {
		outcome.Parts = append(outcome.Parts, cache.Part{Blob: a.keep(part), Slots: part.Slots})
	}
	if err := outcome.Check(); err != nil {
		return err
	}
	return a.finish(&outcome)
}

// cook runs the second half of the importer, with the memory that it has asked for.
func (a *attempt) cook(probe importer.Job) (importer.Result, error) {
	if probe.Memory > 0 {
		a.estimated.Store(true)
		if err := a.memory.Resize(a.ctx, probe.Memory); err != nil {
			return importer.Result{}, err
		}
	}
	result, err := probe.Cook(a.ctx)
	// An importer that was told to stop may have returned less than it should.
	return result, cmp.Or(err, a.inputs.Err(), a.ctx.Err())
}

func (a *attempt) keepImage(image importer.Image) cache.Image {
	format := importers.ImageFormat(image.Data)
	// The store holds on to what it is given, and a slice would hold the whole source with it.
	part := importer.Part{Name: image.Part, Kind: asset.Texture, Data: bytes.Clone(image.Data)}
	return cache.Image{Blob: a.keep(part), Format: format}
}

// keep puts a blob in the local cache. A failure to do so stops the run.
func (a *attempt) keep(part importer.Part) cache.Blob {
	var hash asset.Hash
	local, err := a.Caches.Local()
	if err == nil {
		hash, err = local.PutObject(part.Data)
	}
	if err != nil {
		a.stop(err)
	}
	return cache.Blob{Part: part.Name, Origin: part.Origin, Kind: part.Kind, Version: part.Version, Hash: hash, Size: int64(len(part.Data))}
}

func (a *attempt) finish(outcome *cache.Outcome) error {
	t := a.task
	if t.hasTwins {
		a.noteFresh(cache.ResultKey(t.SourceKey, outcome.Inputs))
	}
	local, err := a.Caches.Local()
	if err == nil {
		err = cache.Save(local, t.SourceKey, outcome)
	}
	if err != nil {
		a.stop(err)
		return err
	}
	t.Outcome, t.State = *outcome, plan.Cooked
	return nil
}

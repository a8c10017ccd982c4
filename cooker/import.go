package cooker

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
)

// memoryPerByte is what an import is taken to need for each byte of its source,
// until its probe says better.
const memoryPerByte = 8

// attempt runs importer code with a handle to read through. It turns a panic into
// that asset's error, and gives back the memory that the import claimed.
func (p *pass) attempt(t *task, run func(*recorder) error) (inputs *recorder, err error) {
	inputs = &recorder{pass: p, node: t.node, memory: p.memory.Claim()}
	defer inputs.memory.Release()
	defer func() {
		if value := recover(); value != nil {
			err = problem.Problem{
				Message: fmt.Sprintf("the %s importer crashed: %v", t.Importer, value),
				Fix:     "this is a fault in the importer; please report it with the file",
			}
		}
	}()
	return inputs, run(inputs)
}

// probe reads a task's source and runs the first half of its importer.
func (p *pass) probe(t *task, inputs *recorder) (importer.Job, error) {
	if err := inputs.memory.Resize(p.ctx, memoryPerByte*t.size); err != nil {
		return importer.Job{}, err
	}
	data, err := p.sourceBytes(t)
	if err != nil {
		return importer.Job{}, err
	}
	return t.importer.Probe(p.ctx, &importer.Source{Data: data, Settings: t.settings.values, Variant: t.Variant, Tentative: t.Tentative, Pool: p.pool, Inputs: inputs.read})
}

// runImporter probes and cooks a task, and puts its outcome in the cache.
func (p *pass) runImporter(t *task) error {
	defer p.Trace.Span(t.Importer, t.path())()
	inputs, err := p.attempt(t, func(inputs *recorder) error { return p.probeAndCook(t, inputs) })
	if err != nil {
		t.Inputs = inputs.list() // For the error to say where one has gone.
	}
	if errors.Is(err, scan.ErrChanged) || errors.Is(inputs.err, scan.ErrChanged) {
		p.overtaken.Store(true)
	} else if p.stopped() != nil {
		return nil // The job stays pending, and the pass reports why.
	}
	return err
}

func (p *pass) probeAndCook(t *task, inputs *recorder) error {
	if t.staysInSource() {
		main := cache.Blob{Kind: t.importer.spec.Kind, Version: t.Version, Hash: t.Content, Size: t.size}
		return p.finish(t, &cache.Outcome{Main: main, InSource: true})
	}
	probe, err := p.probe(t, inputs)
	if err != nil {
		return err
	}
	outcome := cache.Outcome{Refs: probe.Refs}
	for _, image := range probe.Images {
		// The store holds on to what it is given, and a slice would hold the whole source with it.
		outcome.Images = append(outcome.Images, p.keep(importer.Part{Name: image.Part, Kind: asset.Texture, Data: bytes.Clone(image.Data)}))
	}
	if t.announce(&outcome); t.foreign {
		return nil
	}
	if err := inputs.expect(probe.Memory); err != nil {
		return err
	}
	result, err := probe.Cook(p.ctx)
	// An importer that was told to stop may have returned less than it should.
	if err = cmp.Or(err, inputs.err, p.ctx.Err()); err != nil {
		return err
	}
	outcome.Inputs, outcome.Patch, outcome.Overruled, outcome.Warnings = inputs.list(), result.Patch, result.Overruled, result.Warnings
	outcome.Main = p.keep(importer.Part{Kind: t.importer.spec.Kind, Version: t.Version, Data: result.Data})
	for _, part := range result.Parts {
		outcome.Parts = append(outcome.Parts, p.keep(part))
	}
	if err := checkParts(&outcome); err != nil {
		return err
	}
	return p.finish(t, &outcome)
}

func (p *pass) finish(t *task, outcome *cache.Outcome) error {
	if t.hasTwins {
		p.fresh.Store(cache.ResultKey(t.key, outcome.Inputs), true)
	}
	if err := cache.Save(p.store, t.key, outcome); err != nil {
		return p.stop(err)
	}
	t.Outcome, t.state = *outcome, cooked
	return nil
}

// sourceBytes returns the very bytes that the task's recipe names.
func (p *pass) sourceBytes(t *task) ([]byte, error) {
	if t.part != "" {
		image, found := p.object(t.Content)
		if !found {
			return nil, p.miss(t.Content)
		}
		return image, nil
	}
	data, err := t.node.folder.Read(t.node.file, p.pool)
	if file := t.node.file; t.importer.spec.Text && file.TextHash != file.Hash {
		data = scan.WithLF(data)
	}
	return data, err
}

// checkParts refuses sub-assets whose names would share an id or a path.
func checkParts(outcome *cache.Outcome) error {
	seen := map[string]bool{"": true}
	for part := range outcome.SubAssets {
		if clean, err := asset.CleanPath(part.Part); err != nil || clean != part.Part || seen[asset.FoldPath(clean)] {
			return fmt.Errorf("the importer named a sub-asset %q, which is repeated or not a clean path", part.Part)
		}
		seen[asset.FoldPath(part.Part)] = true
	}
	return nil
}

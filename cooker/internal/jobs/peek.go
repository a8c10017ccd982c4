package jobs

import (
	"context"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/plan"
)

// These run an importer to answer a question, and keep nothing of what it makes.

// Probe returns what a task's source refers to, and the inputs that its probe reads.
func (r *Runner) Probe(ctx context.Context, t *plan.Task) (refs []importer.Ref, read []cache.Input, err error) {
	run := r.newRun(ctx)
	defer run.stop(nil)
	read, err = run.attempt(&task{Task: t}, func(a *attempt) error {
		probe, err := a.probe()
		refs = probe.Refs
		return err
	})
	return refs, read, err
}

// PartNames returns the names of the sub-assets that a task's source cooks to.
func (r *Runner) PartNames(ctx context.Context, t *plan.Task) (names []string, err error) {
	run := r.newRun(ctx)
	defer run.stop(nil)
	_, err = run.attempt(&task{Task: t}, func(a *attempt) error {
		probe, err := a.probe()
		if err != nil {
			return err
		}
		result, err := a.cook(probe)
		for _, part := range result.Parts {
			names = append(names, part.Name)
			if part.Origin != "" {
				names = append(names, part.Origin)
			}
		}
		for _, image := range probe.Images {
			names = append(names, image.Part)
		}
		return err
	})
	return names, err
}

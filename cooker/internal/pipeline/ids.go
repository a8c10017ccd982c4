package pipeline

import (
	"context"

	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
)

// IDs is the result of the identity phase.
type IDs struct {
	Catalog *identity.Catalog
	// Save makes the catalog durable.
	Save func() error
	// Doubts are errors that did not stop the phase. The sources that they concern are held.
	Doubts problem.List
	// Away reports whether a folder that has no sources now is expected back, so
	// that the memo keeps its jobs.
	Away func(folderPath string) bool
}

// Identifier is the identity phase.
type Identifier func(*scan.Tree, identity.Options) (IDs, error)

// Identify is the Identifier of a build, to which what is gone is deleted.
func Identify(tree *scan.Tree, options identity.Options) (IDs, error) {
	options.Rescans = true
	catalog, save, err := identity.Decide(tree, options)
	return IDs{Catalog: catalog, Save: save, Away: func(string) bool { return false }}, err
}

// saving is the writing of new ids. No outcome holds an id, so the jobs run meanwhile.
type saving struct {
	// ctx ends if the ids cannot be saved, since no job is then of use.
	ctx context.Context
	// wait returns once the ids are durable, or says why they are not.
	wait func() error
}

// startSaving takes over ids.Save, which holds a record of every file that was
// looked at, so that this is freed as soon as it has run.
func (s *Session) startSaving(ctx context.Context, ids *IDs) saving {
	ctx, stop := context.WithCancelCause(ctx)
	saved := make(chan error, 1)
	go func(save func() error) {
		err := save()
		if err != nil {
			stop(err)
		}
		saved <- err
	}(ids.Save)
	ids.Save = nil
	return saving{ctx, func() error {
		defer stop(nil)
		err := <-saved
		if err == nil {
			s.Report.Notices = append(s.Report.Notices, ids.Catalog.Notices...) // Only now are they true.
			s.Report.NewExtensions = append(s.Report.NewExtensions, ids.Catalog.NewExtensions...)
		}
		return err
	}}
}

package cooker

import (
	"context"
	"path/filepath"

	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/override"
	"github.com/galley/galley/cooker/internal/remote"
	"github.com/galley/galley/cooker/internal/trace"
)

// The types of identity's questions and repairs.
type (
	// Question asks what became of a file or folder.
	Question = identity.Question
	// Asker answers a Question with one of its candidates, or "" for a file that was deleted.
	Asker = identity.Asker
	// Change is one asset that Move or Remove moved or removed.
	Change = identity.Change
	// Removal says what Remove deletes.
	Removal = identity.Removal
	// Override is a source that replaces assets of a mod's base.
	Override = override.Source
	// Remote is the address of a shared cache, with its credentials.
	Remote = remote.Server
	// Timeline collects the spans of a build.
	Timeline = trace.Timeline
)

// The environment variables that hold a shared cache's credentials.
const (
	TokenVariable    = remote.TokenVariable
	UserVariable     = remote.UserVariable
	PasswordVariable = remote.PasswordVariable
)

// NewRemote checks a shared cache's address.
func NewRemote(address string, getenv func(string) string) (*Remote, error) {
	return remote.NewServer(address, getenv)
}

// NewTimeline starts a timeline.
func NewTimeline() *Timeline { return trace.New() }

// Move moves.
func Move(ctx context.Context, options Options, from, to string) ([]Change, error) {
	return repair(ctx, options, func(r *identity.Repair) ([]Change, error) { return r.Move(ctx, from, to) })
}

// Remove removes.
func Remove(ctx context.Context, options Options, removal Removal) ([]Change, error) {
	return repair(ctx, options, func(r *identity.Repair) ([]Change, error) { return r.Remove(ctx, removal) })
}

func repair(ctx context.Context, options Options, action func(*identity.Repair) ([]Change, error)) (changes []Change, err error) {
	dir, err := filepath.Abs(options.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	err = Maintain(ctx, options, func(w *Workspace) (err error) {
		changes, err = action(&identity.Repair{Options: w.Identity, Dir: dir, References: w.References, Parts: w.Parts})
		return err
	})
	return changes, err
}

// AddOverride adds.
func AddOverride(ctx context.Context, options Options, source Override) (written string, err error) {
	err = Maintain(ctx, options, func(w *Workspace) (err error) {
		written, err = override.Add(ctx, w.Identity.Project, w.Identity.Scan, source)
		return err
	})
	return written, err
}

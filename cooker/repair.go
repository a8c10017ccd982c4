package cooker

import (
	"context"
	"path/filepath"

	"github.com/galley/galley/cooker/internal/identity/repair"
	"github.com/galley/galley/cooker/internal/inspect"
	"github.com/galley/galley/cooker/internal/override"
	"github.com/galley/galley/cooker/internal/pipeline"
)

// Change is one asset that Move or Remove moved or removed.
type Change = repair.Change

// Move is `cook mv`: it moves a file or folder with its ids, or says where one
// went. A path may start in options.Dir, at the project's root or at assets/.
func Move(ctx context.Context, options Options, from, to string) ([]Change, error) {
	return runRepair(ctx, options, func(r *repair.Repair) ([]Change, error) { return r.Move(ctx, from, to) })
}

// Removal names what Remove deletes, and has the flags of `cook rm`.
type Removal = repair.Removal

// Remove is `cook rm`: it deletes assets, or takes note that they are gone, and
// leaves their tombstones. Paths are as for Move.
func Remove(ctx context.Context, options Options, removal Removal) ([]Change, error) {
	return runRepair(ctx, options, func(r *repair.Repair) ([]Change, error) { return r.Remove(ctx, removal) })
}

func runRepair(ctx context.Context, options Options, action func(*repair.Repair) ([]Change, error)) (changes []Change, err error) {
	dir, err := filepath.Abs(options.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	_, err = pipeline.Run(ctx, options.internal(), func(s *pipeline.Session) (err error) {
		sources := inspect.NewSources(ctx, s)
		changes, err = action(&repair.Repair{Options: s.IdentityOptions(), Dir: dir, References: sources.References, Parts: sources.Parts})
		return err
	})
	return changes, err
}

// Override is a new source of a mod, with the assets of its base that it replaces.
type Override = override.Source

// AddOverride writes a source into a mod, records in assets.toml what it replaces,
// and returns its path under assets/. It never replaces a file.
func AddOverride(ctx context.Context, options Options, source Override) (written string, err error) {
	_, err = pipeline.Run(ctx, options.internal(), func(s *pipeline.Session) (err error) {
		written, err = override.Add(ctx, s.Project, s.ScanOptions(), source)
		return err
	})
	return written, err
}

package cooker

import (
	"context"
	"path/filepath"

	"github.com/galley/galley/cooker/internal/identity/repair"
	"github.com/galley/galley/cooker/internal/inspect"
	"github.com/galley/galley/cooker/internal/override"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/vfs"
)

// Change is one asset that Move or Remove moved or removed.
type Change struct {
	Path string `json:"path"`
	// From is where it was, if it was moved.
	From string   `json:"from,omitempty"`
	ID   asset.ID `json:"uuid"`
}

// Move is `cook mv`: it moves a file or folder with its ids, or says where one
// went. A path may start in options.Dir, at the project's root or at assets/.
func Move(ctx context.Context, options Options, from, to string) ([]Change, error) {
	return runRepair(ctx, options, func(r *repair.Repair) ([]repair.Change, error) { return r.Move(ctx, from, to) })
}

// Removal says what to remove.
type Removal struct {
	// Names are paths of files and folders, or uuids.
	Names []string
	// Missing deletes no file, and only says that those which are gone were
	// deleted. Without Names, it says so of all that were not plainly moved.
	Missing bool
	// Force removes even what other assets refer to.
	Force bool
}

// Remove is `cook rm`: it deletes assets, or takes note that they are gone, and
// leaves their tombstones. Paths are as for Move.
func Remove(ctx context.Context, options Options, removal Removal) ([]Change, error) {
	return runRepair(ctx, options, func(r *repair.Repair) ([]repair.Change, error) { return r.Remove(ctx, repair.Removal(removal)) })
}

func runRepair(ctx context.Context, options Options, action func(*repair.Repair) ([]repair.Change, error)) ([]Change, error) {
	dir, err := filepath.Abs(options.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	changes := []Change{}
	_, err = pipeline.Run(ctx, options.internal(), func(s *pipeline.Session) error {
		sources := inspect.NewSources(ctx, s)
		made, err := action(&repair.Repair{Options: s.IdentityOptions(), Dir: dir, References: sources.References, Parts: sources.Parts})
		for _, change := range made {
			changes = append(changes, Change(change))
		}
		return err
	})
	return changes, err
}

// Override is a new source of a mod, with the assets of its base that it replaces.
type Override struct {
	// Path is relative to assets/.
	Path string
	// Data is the export of the first target.
	Data []byte
	// Targets are the base's assets that it replaces. There is at least one.
	Targets []vfs.Entry
}

// AddOverride writes a source into a mod, records in assets.toml what it replaces,
// and returns its path under assets/. It never replaces a file.
func AddOverride(ctx context.Context, options Options, source Override) (written string, err error) {
	_, err = pipeline.Run(ctx, options.internal(), func(s *pipeline.Session) (err error) {
		if err := s.OpenBase(); err != nil {
			return err
		}
		written, err = override.Add(ctx, s.Project, s.ScanOptions(), override.Source(source))
		return err
	})
	return written, err
}

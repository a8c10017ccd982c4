package buildtest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/identity/repair"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk/powercut"
	"github.com/galley/galley/vfs"
)

// idsOf returns the id of each source in a build folder.
func idsOf(dir string) (map[string]asset.ID, error) {
	stack, err := vfs.Open(filepath.Join(dir, "build", "desktop"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = stack.Close() }()
	ids := map[string]asset.ID{}
	for _, entry := range stack.Entries() {
		if err := entry.Verify(); err != nil {
			return nil, err
		}
		ids[strings.Clone(entry.Path())] = entry.ID()
	}
	return ids, nil
}

// The ids are saved while the jobs run, so only a whole build shows that they
// reach the disk before anything that holds them.
func TestAPowerCutNeverLeavesAPublishedIDUnsaved(t *testing.T) {
	t.Parallel()
	f, _, _ := changed(t)
	before, err := idsOf(f.options.Dir)
	f.must(err)
	recording := powercut.Record(t, f.options.Dir)
	f.options.Disk = recording.Disk()
	f.build()
	after, err := idsOf(f.options.Dir)
	f.must(err)
	recording.Check(func(cut powercut.Cut) error {
		published, err := idsOf(cut.Dir)
		switch {
		case err != nil:
			return err
		case maps.Equal(published, before) && !cut.Finished:
			return nil
		case !maps.Equal(published, after):
			return fmt.Errorf("the build has %v", published)
		}
		// A frozen build with no local state takes its ids from the sidecars alone.
		if err := os.RemoveAll(filepath.Join(cut.Dir, ".cook")); err != nil {
			return err
		}
		if _, err := pipeline.Build(t.Context(), pipeline.Options{Dir: cut.Dir, Importers: f.options.Importers, Frozen: true}); err != nil {
			return err
		}
		if again, err := idsOf(cut.Dir); err != nil || !maps.Equal(again, after) {
			return fmt.Errorf("the next build has %v: %w", again, err)
		}
		return nil
	})
}

func TestAFolderThatWasMovedStaysMovedAfterAPowerCut(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a/inner/x.txt": "x", "assets/b/y.txt": "y"})
	f.build()
	recording := powercut.Record(t, f.options.Dir)
	f.options.Disk = recording.Disk()
	_, err := pipeline.Run(t.Context(), f.options, func(s *pipeline.Session) error {
		_, err := (&repair.Repair{Options: s.IdentityOptions(), Dir: s.Project.Root}).Move(t.Context(), "a/inner", "b/inner")
		return err
	})
	f.must(err)
	recording.Check(func(cut powercut.Cut) error {
		if !cut.Finished {
			return nil
		}
		_, err := os.Stat(filepath.Join(cut.Dir, "assets/b/inner/x.txt"))
		return err
	})
}

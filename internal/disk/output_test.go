package disk_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/disk/powercut"
	"github.com/galley/galley/internal/scratch"
)

func TestAnOutputInNewFoldersSurvivesAKillAndAPowerCut(t *testing.T) {
	const name = "dist/linux/game.pak"
	for syncs, killed := 0, true; killed; syncs++ {
		dir := scratch.Dir(t)
		write := func(d disk.Disk) error { return d.Output(filepath.Join(dir, name), disk.Bytes([]byte("whole"))) }
		recording := powercut.Record(t, dir)
		killed = recording.Kill(syncs, func(d disk.Disk) { _ = write(d) })
		if err := write(recording.Disk()); err != nil {
			t.Fatal(err)
		}
		recording.Check(func(cut powercut.Cut) error {
			data, err := os.ReadFile(filepath.Join(cut.Dir, name))
			if string(data) == "whole" || err != nil && !cut.Finished {
				return nil
			}
			return fmt.Errorf("killed after %d syncs, the file holds %q, or is missing", syncs, data)
		})
	}
}

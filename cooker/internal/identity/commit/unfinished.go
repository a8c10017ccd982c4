package commit

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
)

// unfinishedName is a file of local state that exists while Save writes.
//
// A cooker that is killed between replacing a sidecar and syncing its folder
// leaves one that reads as saved and is not. The next would publish its ids, or
// take a moved id out of its old folder, and a power cut could then lose them.
// So a cooker that finds this file syncs the folders first. The file itself needs
// no sync: after a power cut, all that can be read is on the disk.
const unfinishedName = "unfinished"

// Save is Apply for writes that mint or move ids. It also makes durable whatever
// an earlier Save that was cut short has left in the tree.
func Save(d disk.Disk, p *project.Project, tree *scan.Tree, writes []Write) error {
	unfinished := p.StatePath(unfinishedName)
	_, err := os.Stat(unfinished)
	switch {
	case err == nil:
		err = Concurrently(len(tree.Folders), func(i int) error { return syncFolder(d, tree.Folders[i]) })
	case slices.ContainsFunc(writes, func(write Write) bool { return write != Write{} }):
		err = d.WriteFile(unfinished, disk.Volatile, nil)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	if err := Apply(d, writes...); err != nil {
		return err
	}
	return d.Remove(unfinished)
}

// syncFolder passes over a folder that cannot be read, or is gone.
func syncFolder(d disk.Disk, folder *scan.Folder) error {
	err := d.SyncFolder(folder.Dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

package repair

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// rename has the two asset paths of a file or folder that is moved on disk.
type rename struct{ from, to string }

// moveFiles first settles what is there, so that a move that is cut short is a
// plain one that any build follows.
func (a *attempt) moveFiles(from, to string) ([]Change, error) {
	if err := cmp.Or(a.blocked(from), a.blocked(to), a.checkDestination(from, to)); err != nil {
		return nil, err
	}
	inputs, err := a.inputRenames(from, to)
	if err != nil {
		return nil, err
	}
	if err := a.decideAndSave(match.Decisions{MintUnder: from}); err != nil {
		return nil, err
	}
	// The source goes first, since it can find an input that is left behind.
	for _, one := range append([]rename{{from, to}}, inputs...) {
		if err := a.rename(one); err != nil {
			return nil, err
		}
	}
	return a.moveIDs(match.Move{From: match.Subject{Path: from}, To: to})
}

func (a *attempt) rename(one rename) error {
	a.touched = append(a.touched, one.from, one.to)
	destination := a.newDiskPath(one.to)
	if err := a.Scan.Disk.MkdirAll(filepath.Dir(destination)); err != nil {
		return err
	}
	origin := a.existingDiskPath(one.from)
	if err := a.Scan.Disk.Rename(origin, destination); err != nil {
		return err
	}
	if err := a.Scan.Disk.SyncFolder(filepath.Dir(destination)); err != nil {
		return err
	}
	return a.Scan.Disk.SyncFolder(filepath.Dir(origin))
}

// checkDestination refuses a move that would overwrite anything, or lose an asset.
func (a *attempt) checkDestination(from, to string) error {
	exists := refusal(to, "already exists", "choose another name, or remove it first with cook rm")
	moved, _ := a.draft.Plan.FileAt(from)
	there, _ := a.draft.Plan.FileAt(to)
	// A move may change only letter case, and then finds its own file there.
	respelled := asset.SamePath(from, to)
	switch {
	case from == to || a.onDisk(to) && (!respelled || there != moved):
		return exists
	case assetpath.Within(from, to) && !respelled:
		return refusal(to, "is inside what would be moved", "")
	case slices.ContainsFunc(strings.Split(to, "/"), project.Hidden) || asset.SamePath(path.Base(to), project.SidecarName):
		return refusal(to, "is a name that builds pass over", "choose another")
	case moved.Source && a.draft.Survey.KindOf(to) == 0:
		return refusal(to, "is a kind of file that does not ship, so the asset would be lost", "keep the extension, or add the name to include in cook.toml")
	case a.draft.Plan.HasMissing(to):
		return refusal(to, "is missing, and still has its id", "run `cook build` first")
	case a.wouldOverwrite(from, to):
		return exists
	}
	return a.checkInView(to)
}

// checkInView refuses a path that lies where the scan did not look, as behind a
// link that leaves the project. No build would find what is moved there.
func (a *attempt) checkInView(to string) error {
	nearest := path.Dir(to)
	for !a.onDisk(nearest) {
		nearest = path.Dir(nearest)
	}
	if folder := a.tree.Folder(nearest); folder != nil && folder.Err == nil {
		return nil
	}
	return refusal(nearest, "is not a folder that builds can read, so what is moved there would be lost", "choose another")
}

// wouldOverwrite asks the disk itself, which also has what a scan leaves out.
func (a *attempt) wouldOverwrite(from, to string) bool {
	there, err := os.Lstat(a.newDiskPath(to))
	if err != nil {
		return false
	}
	here, err := os.Lstat(a.existingDiskPath(from))
	return err != nil || !os.SameFile(here, there)
}

package repair

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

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

// Remove deletes assets, or takes note that they are gone, and leaves their
// tombstones; those of a folder go to its parent. In a folder it deletes sources
// and their inputs, and leaves other files, such as a .blend.
func (r *Repair) Remove(ctx context.Context, removal Removal) ([]Change, error) {
	a, err := r.start(ctx, removal.Names...)
	if err != nil {
		return nil, err
	}
	decisions, err := a.deletions(removal)
	if err != nil {
		return nil, err
	}
	if !removal.Missing && !removal.Force {
		if err := a.checkUnused(decisions.Deletions); err != nil {
			return nil, err
		}
	}
	if !removal.Missing {
		if err := a.deleteFiles(decisions); err != nil {
			return nil, err
		}
	}
	if err := a.decideAndSave(decisions); err != nil {
		return nil, err
	}
	for _, folder := range slices.Backward(a.tree.Folders) {
		if decisions.Removes(folder.Path) {
			_ = r.Scan.Disk.Remove(folder.Dir) // It stays if anything is left in it.
		}
	}
	return a.report(func(change match.Change) bool { return change.Kind == match.Buried }), nil
}

// deletions returns what a removal decides.
func (a *attempt) deletions(removal Removal) (match.Decisions, error) {
	decisions := match.Decisions{AllMissingDeleted: removal.Missing && len(removal.Names) == 0}
	for _, name := range removal.Names {
		subject, err := a.subject(name, removal.Missing)
		if err != nil {
			return match.Decisions{}, err
		}
		decisions.Deletions = append(decisions.Deletions, subject)
		if !removal.Missing && a.tree.Folder(subject.Path) != nil {
			decisions.RemovedFolders = append(decisions.RemovedFolders, subject.Path)
		}
	}
	return decisions, nil
}

// subject finds what a typed name means. The uuid of an asset that has a file
// means that file.
func (a *attempt) subject(name string, missing bool) (match.Subject, error) {
	readings := a.readings(name)
	reading := slices.IndexFunc(readings, a.known)
	if reading < 0 {
		id, _ := asset.ParseID(name) // It is zero for a name that is no uuid.
		if id.IsZero() {
			return match.Subject{}, a.unknown(name, "")
		}
		holder, _ := a.draft.Plan.HolderOf(id)
		if holder.File == "" {
			return match.Subject{ID: id}, nil
		}
		readings = []string{holder.File}
		reading = 0
	}
	if missing {
		reading = slices.IndexFunc(readings, a.draft.Plan.HasLost)
		if reading < 0 {
			return match.Subject{}, problem.Problem{Message: name + " is not missing", Fix: "to delete it, leave out --missing"}
		}
	} else if readings[reading] == "." {
		return match.Subject{}, errors.New("name a file or folder inside the assets folder")
	}
	return match.Subject{Path: readings[reading]}, a.blocked(readings[reading])
}

// checkUnused refuses to remove what a source that stays refers to, or reads.
func (a *attempt) checkUnused(subjects []match.Subject) error {
	references, err := a.references()
	if err != nil {
		return err
	}
	removed := a.removedIDs(subjects)
	var problems problem.List
	for _, reference := range references {
		used := removed[reference.ID]
		// A path that no file has, and that led to an id elsewhere, is a former one.
		byFormerPath := reference.File == "" && !reference.ID.IsZero()
		if target := cmp.Or(reference.File, reference.Path); used == "" && !byFormerPath && covers(subjects, target) {
			used = target
		}
		if used != "" && !covers(subjects, reference.From) {
			problems = append(problems, problem.Problem{Path: project.Display(used), Message: "is used by " + project.Display(reference.From)})
		}
	}
	if len(problems) == 0 {
		return nil
	}
	problems.Sort()
	problems = slices.Compact(problems)
	problems[len(problems)-1].Fix = "remove what refers to it first, or add --force"
	return problems
}

// removedIDs returns the path for each id and alias of the entries that subjects name.
func (a *attempt) removedIDs(subjects []match.Subject) map[asset.ID]string {
	paths := map[asset.ID]string{}
	for known := range a.draft.Plan.Assets() {
		if known.Tombstone {
			continue
		}
		ids := known.IDs()
		namedByID := slices.ContainsFunc(subjects, func(subject match.Subject) bool { return slices.Contains(ids, subject.ID) })
		if namedByID || covers(subjects, known.Path) {
			for _, id := range ids {
				paths[id] = known.Path
			}
		}
	}
	return paths
}

// covers reports whether a path is, or lies in, that of one of the subjects.
func covers(subjects []match.Subject, assetPath string) bool {
	return assetPath != "" && slices.ContainsFunc(subjects, func(subject match.Subject) bool { return assetpath.Within(subject.Path, assetPath) })
}

// deleteFiles first settles what is there, so that tombstones get the latest hashes.
func (a *attempt) deleteFiles(decisions match.Decisions) error {
	if err := a.decide(match.Decisions{Deletions: decisions.Deletions}); err != nil {
		return err
	}
	for _, subject := range decisions.Deletions {
		a.touched = append(a.touched, subject.Path)
	}
	names := a.filesToDelete(decisions)
	if len(names) == 0 {
		return nil
	}
	if err := a.save(); err != nil {
		return err
	}
	for _, name := range names {
		if err := a.Scan.Disk.Remove(name); err != nil {
			return err
		}
	}
	return nil
}

// filesToDelete returns the places on disk of the files that are named, and of
// the sources and inputs in the folders that are.
func (a *attempt) filesToDelete(decisions match.Decisions) []string {
	var names []string
	for _, subject := range decisions.Deletions {
		if a.scanned(subject.Path) != nil {
			names = append(names, a.existingDiskPath(subject.Path))
		}
	}
	for _, folder := range a.tree.Folders {
		if !decisions.Removes(folder.Path) {
			continue
		}
		for i := range folder.Files {
			if file := &folder.Files[i]; file.Class == scan.Source || file.Class == scan.Input {
				names = append(names, folder.DiskPathOf(file))
			}
		}
	}
	return names
}

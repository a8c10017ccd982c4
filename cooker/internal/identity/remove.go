package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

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
	d := decisions{allMissing: removal.Missing && len(removal.Names) == 0}
	for _, name := range removal.Names {
		named, err := a.subject(name, removal.Missing)
		if err != nil {
			return nil, err
		}
		if d.deletions = append(d.deletions, named); !removal.Missing && a.tree.Folder(named.path) != nil {
			d.retired = append(d.retired, named.path)
		}
	}
	if !removal.Missing && !removal.Force {
		if err := a.checkUnused(d.deletions); err != nil {
			return nil, err
		}
	}
	if !removal.Missing {
		if err := a.deleteFiles(d); err != nil {
			return nil, err
		}
	}
	if err := a.try(d); err != nil {
		return nil, err
	}
	if err := a.save(); err != nil {
		return nil, err
	}
	for _, folder := range slices.Backward(a.tree.Folders) {
		if d.retires(folder.Path) {
			_ = r.Scan.Disk.Remove(folder.Dir) // It stays if anything is left in it.
		}
	}
	return a.report(buried, func(change) bool { return true }), nil
}

// subject finds what a typed name means.
func (a *attempt) subject(name string, missing bool) (subject, error) {
	readings := a.repair.readings(name)
	i := slices.IndexFunc(readings, a.known)
	if id, err := asset.ParseID(name); err == nil && !id.IsZero() && i < 0 {
		holder := a.holder(id)
		if holder == nil || holder.file == nil {
			return subject{id: id}, nil
		}
		readings, i = []string{holder.file.path()}, 0
	}
	if i < 0 {
		return subject{}, a.unknown(name, readings, "")
	}
	if missing {
		if i = slices.IndexFunc(readings, a.lacksFiles); i < 0 {
			return subject{}, problem.Problem{Message: fmt.Sprintf("%s is not missing", name), Fix: "to delete it, leave out --missing"}
		}
	} else if readings[i] == "." {
		return subject{}, errors.New("name a file or folder inside the assets folder")
	}
	return subject{path: readings[i]}, a.blocked(readings[i])
}

// lacksFiles reports whether anything that had an id at or under a path is gone from there.
func (a *attempt) lacksFiles(assetPath string) bool {
	return slices.ContainsFunc(a.traced(assetPath), func(r *record) bool {
		return (r.file == nil || !within(assetPath, r.file.path())) && a.fileAt(r.former) == nil
	})
}

func (a *attempt) checkUnused(subjects []subject) error {
	references, err := a.references()
	if err != nil {
		return err
	}
	doomed := func(assetPath string) bool {
		return assetPath != "" && slices.ContainsFunc(subjects, func(s subject) bool { return within(s.path, assetPath) })
	}
	paths := map[asset.ID]string{}
	for _, record := range a.records {
		if named := slices.ContainsFunc(subjects, func(s subject) bool { return slices.Contains(record.IDs(), s.id) }); !record.dead && (named || doomed(record.path())) {
			for _, id := range record.IDs() {
				paths[id] = record.path()
			}
		}
	}
	var problems problem.List
	for _, reference := range references {
		used := paths[reference.ID]
		if named := cmp.Or(reference.File, reference.Path); used == "" && doomed(named) && (reference.ID.IsZero() || reference.File != "") {
			used = named
		}
		if used != "" && !doomed(reference.From) {
			problems = append(problems, problem.Problem{Path: project.Display(used), Message: "is used by " + project.Display(reference.From)})
		}
	}
	if problems.Sort(); len(problems) == 0 {
		return nil
	}
	problems = slices.Compact(problems)
	problems[len(problems)-1].Fix = "remove what refers to it first, or add --force"
	return problems
}

// deleteFiles first settles what is there, so that tombstones get the latest hashes.
func (a *attempt) deleteFiles(d decisions) error {
	err := a.try(decisions{deletions: d.deletions})
	if err != nil {
		return err
	}
	var names []string
	for _, named := range d.deletions {
		a.touched = append(a.touched, named.path)
		if folder, place := a.tree.Find(named.path); folder != nil {
			names = append(names, folder.DiskPathOf(&folder.Files[place]))
		}
	}
	for _, folder := range a.tree.Folders {
		for i := range folder.Files {
			if file := &folder.Files[i]; d.retires(folder.Path) && (file.Class == scan.Source || file.Class == scan.Input) {
				names = append(names, folder.DiskPathOf(file))
			}
		}
	}
	if len(names) > 0 {
		err = a.save()
	}
	for _, name := range names {
		if err == nil {
			err = a.Scan.Disk.Remove(name)
		}
	}
	return err
}

package repair

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// Move gives a file or folder a new path, with its ids. If it is there already,
// only the ids move, even out of tombstones, and an id that the file has got
// meanwhile becomes an alias. The old name may be a uuid. Two names of sub-assets,
// as in "hero.glb#clip/Walk", make the old one an alias of the new.
func (r *Repair) Move(ctx context.Context, oldName, newName string) ([]Change, error) {
	for _, to := range r.destinations(newName) {
		r.Scan.Arrivals = append(r.Scan.Arrivals, to, inside(to, filepath.ToSlash(oldName)))
	}
	a, err := r.start(ctx, oldName, newName)
	if err != nil {
		return nil, err
	}
	origins := r.readings(oldName)
	reading := slices.IndexFunc(origins, a.known)
	if id, err := asset.ParseID(oldName); err == nil && reading < 0 {
		return a.moveByID(id, newName)
	}
	destinations := r.destinations(newName)
	if move, found := a.madeByHand(origins, destinations); found {
		return a.moveIDs(move)
	}
	if reading < 0 {
		return a.moveUnknown(oldName, newName)
	}
	from, to := origins[reading], destinations[reading]
	switch {
	case to == "":
		return nil, outside(newName)
	case !a.onDisk(from):
		return nil, refusal(from, fmt.Sprintf("is missing, and %s does not exist either", project.Display(to)), "")
	case strings.HasSuffix(filepath.ToSlash(newName), "/"):
		return a.moveFiles(from, inside(to, from))
	}
	return a.moveFiles(from, a.toOrInside(from, to))
}

// destinations returns the path that a new name means beside each reading of the
// old. It starts at the same place, unless it would then lie outside assets/. One
// that starts with "assets/" starts at the project's root rather than at assets/.
func (r *Repair) destinations(newName string) []string {
	readings := r.readings(newName)
	likeliest := cmp.Or(readings[fromProjectRoot], readings[fromAssets], readings[fromWorkingFolder])
	return []string{
		fromWorkingFolder: cmp.Or(readings[fromWorkingFolder], likeliest),
		fromProjectRoot:   likeliest,
		fromAssets:        likeliest,
	}
}

// madeByHand finds the reading in which the files have been moved already.
func (a *attempt) madeByHand(origins, destinations []string) (match.Move, bool) {
	for i, from := range origins {
		to := destinations[i]
		if !a.hasLeft(from) || !a.onDisk(to) {
			continue
		}
		// An earlier reading that is on disk wins, except over the lines that a
		// question prints, which start at assets/ wherever they are typed.
		asked := slices.ContainsFunc(a.draft.Plan.Questions(), func(question match.Question) bool {
			return question.Path == from && slices.Contains(question.Candidates, to)
		})
		if asked || !slices.ContainsFunc(origins[:i], a.onDisk) {
			return match.Move{From: match.Subject{Path: from}, To: a.arrival(from, to), Revive: true}, true
		}
	}
	return match.Move{}, false
}

// hasLeft reports whether a path had sources and has none now.
func (a *attempt) hasLeft(assetPath string) bool {
	if assetPath == "" || a.scanned(assetPath) != nil || !a.draft.Plan.Knows(assetPath) {
		return false
	}
	folder := a.tree.Folder(assetPath)
	return folder == nil || a.draft.Survey.SourcesUnder(folder.Path) == 0
}

// inside returns the path that a file or folder has once it is moved into a folder.
func inside(folder, from string) string { return assetpath.Join(folder, path.Base(from)) }

// toOrInside returns where a move will put something: into a folder that exists.
func (a *attempt) toOrInside(from, to string) string {
	if folder := a.tree.Folder(to); folder != nil && folder != a.tree.Folder(from) {
		return inside(to, from)
	}
	return to
}

// arrival returns where something is that was moved to, or into, a path. A folder
// whose sidecar was written for the old path is itself what was moved.
func (a *attempt) arrival(from, to string) string {
	listing := a.draft.Plan.ListingAt(to)
	if listing == nil || asset.SamePath(listing.WrittenFor(), from) {
		return to
	}
	if within := inside(to, from); a.onDisk(within) && !asset.SamePath(within, from) {
		return within
	}
	return to
}

func (a *attempt) moveByID(id asset.ID, newName string) ([]Change, error) {
	destinations := a.readings(newName)
	to := cmp.Or(destinations...)
	if i := slices.IndexFunc(destinations, a.onDisk); i >= 0 {
		to = destinations[i]
	}
	holder, found := a.draft.Plan.HolderOf(id)
	switch {
	case !found:
		return nil, fmt.Errorf("no asset has, or had, the uuid %s", id)
	case to == "":
		return nil, outside(newName)
	case holder.Unmoved:
		return a.moveFiles(holder.File, a.toOrInside(holder.File, to))
	}
	return a.moveIDs(match.Move{From: match.Subject{ID: id}, To: a.arrival(holder.Path, to), Revive: true})
}

// moveUnknown serves a sub-asset, and a move that a build has followed already.
func (a *attempt) moveUnknown(oldName, newName string) ([]Change, error) {
	for _, from := range a.readings(oldName) {
		if source, part, found := a.cutPart(from); found {
			return a.renamePart(source, part, newName)
		}
		for known := range a.draft.Plan.Assets() {
			if known.HasFile && slices.Contains(known.Was, from) && slices.Contains(a.readings(newName), known.Path) {
				return []Change{}, nil
			}
		}
	}
	return nil, a.unknown(oldName, "if a build has seen the move, the id has followed already")
}

// moveIDs has the ids follow files that are at their new place.
func (a *attempt) moveIDs(move match.Move) ([]Change, error) {
	if err := a.decide(match.Decisions{Moves: []match.Move{move}}); err != nil {
		return nil, err
	}
	changes := a.report(func(change match.Change) bool {
		named := !move.From.ID.IsZero() || assetpath.Within(move.From.Path, change.From)
		return change.Kind == match.Moved && named && assetpath.Within(move.To, change.Path)
	})
	if len(changes) == 0 && move.Revive {
		if err := a.blocked(move.To); err != nil {
			return nil, err
		}
		return nil, refusal(move.To, "has no file that can take an id from "+move.From.String(), "")
	}
	if err := a.save(); err != nil {
		return nil, err
	}
	return changes, a.dropUnusedPaths()
}

// dropUnusedPaths spares the next build from changing what was just written.
func (a *attempt) dropUnusedPaths() error {
	if a.References == nil || len(a.tree.Problems) > 0 {
		return nil
	}
	catalog := a.draft.Catalog()
	references, err := a.References(a.tree, catalog)
	if err != nil {
		return err
	}
	// Either end of a reference that names no live file may need its former path.
	referring := map[string]bool{}
	referred := map[asset.ID]bool{}
	for _, reference := range references {
		if reference.Path != "" && !a.onDisk(reference.Path) {
			referring[reference.From] = true
			referred[reference.ID] = true
		}
	}
	usage := identity.Usage{Complete: true}
	for change := range a.draft.Plan.Changes() {
		if referring[change.Path] || referred[change.ID] {
			usage.Was = append(usage.Was, identity.Former{ID: change.ID, Path: change.From})
		}
	}
	return catalog.Record(usage)
}

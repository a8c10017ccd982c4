package identity

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// Move gives a file or folder a new path, with its ids. If it is there already,
// only the ids move, even out of tombstones, and an id that the file has got
// meanwhile becomes an alias. Old may be a uuid. Two names of sub-assets, as in
// "hero.glb#clip/Walk", make the old one an alias of the new.
func (r *Repair) Move(ctx context.Context, old, name string) ([]Change, error) {
	a, err := r.start(ctx, old, name)
	if err != nil {
		return nil, err
	}
	if id, err := asset.ParseID(old); err == nil && !slices.ContainsFunc(r.readings(old), a.known) {
		return a.moveID(id, name)
	}
	froms, tos := r.readings(old), r.readings(name)
	for i := range tos {
		if tos[i] == "" || i == len(tos)-1 {
			tos[i] = cmp.Or(tos[1], tos[2], tos[0])
		}
	}
	for i, from := range froms {
		// The lines that a question prints start at assets/, wherever they are typed.
		asked := slices.ContainsFunc(a.questions, func(q Question) bool { return q.Path == from && slices.Contains(q.Candidates, tos[i]) })
		if a.hasLeft(from) && a.onDisk(tos[i]) && (asked || !slices.ContainsFunc(froms[:i], a.onDisk)) {
			return a.follow(decidedMove{from: subject{path: from}, to: a.arrival(from, tos[i]), revive: true})
		}
	}
	i := slices.IndexFunc(froms, a.known)
	switch {
	case i < 0:
		return a.moveUnknown(old, name)
	case tos[i] == "":
		return nil, outside(name)
	case !a.onDisk(froms[i]):
		return nil, problem.Problem{Path: project.Display(froms[i]), Message: fmt.Sprintf("is missing, and %s does not exist either", project.Display(tos[i]))}
	}
	return a.moveFiles(froms[i], tos[i], strings.HasSuffix(filepath.ToSlash(name), "/"))
}

// hasLeft reports whether a path had sources and has none now.
func (a *attempt) hasLeft(assetPath string) bool {
	if folder, _ := a.tree.Find(assetPath); assetPath == "" || folder != nil {
		return false
	}
	folder := a.tree.Folder(assetPath)
	return len(a.traced(assetPath)) > 0 && (folder == nil || a.sources(folder.Path) == 0)
}

// arrival returns where something is that was moved to, or into, a path.
func (a *attempt) arrival(from, to string) string {
	f, inside := a.byPath[asset.FoldPath(to)], join(to, path.Base(from))
	if f != nil && !samePath(f.claimed(), from) && a.onDisk(inside) && !samePath(inside, from) {
		return inside
	}
	return to
}

func (a *attempt) moveID(id asset.ID, name string) ([]Change, error) {
	holder, tos := a.holder(id), a.repair.readings(name)
	to := cmp.Or(tos...)
	if i := slices.IndexFunc(tos, a.onDisk); i >= 0 {
		to = tos[i]
	}
	switch {
	case holder == nil:
		return nil, fmt.Errorf("no asset has, or had, the uuid %s", id)
	case to == "":
		return nil, outside(name)
	case holder.file != nil && holder.read != nil && !holder.wasDead && holder.origin.find(holder.read.Name) == holder.file:
		return a.moveFiles(holder.file.path(), to, false)
	}
	return a.follow(decidedMove{from: subject{id: id}, to: a.arrival(holder.path(), to), revive: true})
}

// moveUnknown serves a sub-asset, and a move that a build has followed already.
func (a *attempt) moveUnknown(old, name string) ([]Change, error) {
	for _, from := range a.repair.readings(old) {
		for i := range len(from) {
			if f := a.fileAt(from[:i]); strings.HasPrefix(from[i:], asset.PartSeparator) && f != nil {
				return a.renamePart(f, from[i+1:], name)
			}
		}
		for _, record := range a.records {
			if record.file != nil && slices.Contains(record.Was, from) && slices.Contains(a.repair.readings(name), record.path()) {
				return []Change{}, nil
			}
		}
	}
	return nil, a.unknown(old, a.repair.readings(old), "if a build has seen the move, the id has followed already")
}

// moveFiles first settles what is there, so that a move that is cut short is a
// plain one that any build follows.
func (a *attempt) moveFiles(from, to string, into bool) ([]Change, error) {
	if folder := a.tree.Folder(to); into || folder != nil && folder != a.tree.Folder(from) {
		to = join(to, path.Base(from))
	}
	if err := cmp.Or(a.blocked(from), a.blocked(to), a.checkDestination(from, to)); err != nil {
		return nil, err
	}
	if there, err := os.Lstat(a.diskPath(to, false)); err == nil {
		if here, err := os.Lstat(a.diskPath(from, true)); err != nil || !os.SameFile(here, there) {
			return nil, exists(to)
		}
	}
	inputs, err := a.inputMoves(from, to)
	if err != nil {
		return nil, err
	}
	if err := a.try(decisions{mint: from}); err != nil {
		return nil, err
	}
	if err := a.save(); err != nil {
		return nil, err
	}
	// The source goes first, since it can find an input that is left behind.
	for _, move := range append([]rename{{from, to}}, inputs...) {
		if err := a.rename(move); err != nil {
			return nil, err
		}
	}
	return a.follow(decidedMove{from: subject{path: from}, to: to})
}

// rename has two asset paths.
type rename struct{ from, to string }

func (a *attempt) rename(move rename) error {
	a.touched = append(a.touched, move.from, move.to)
	destination := a.diskPath(move.to, false)
	if err := a.Scan.Disk.MkdirAll(filepath.Dir(destination)); err != nil {
		return err
	}
	return a.Scan.Disk.Rename(a.diskPath(move.from, true), destination)
}

func exists(assetPath string) error {
	return problem.Problem{Path: project.Display(assetPath), Message: "already exists", Fix: "choose another name, or remove it first with cook rm"}
}

func (a *attempt) checkDestination(from, to string) error {
	refuse := func(message, fix string) error {
		return problem.Problem{Path: project.Display(to), Message: message, Fix: fix}
	}
	f, there := a.fileAt(from), a.fileAt(to)
	switch {
	case from == to || a.onDisk(to) && (!samePath(from, to) || there != f):
		return exists(to)
	case within(from, to) && !samePath(from, to):
		return refuse("is inside what would be moved", "")
	case slices.ContainsFunc(strings.Split(to, "/"), project.Hidden) || samePath(path.Base(to), project.SidecarName):
		return refuse("is a name that builds pass over", "choose another")
	case f != nil && f.source && a.plan.kindOf(to) == 0:
		return refuse("is not a kind of file that is cooked, so the asset would be lost", "keep the extension")
	case slices.ContainsFunc(a.traced(to), (*record).missing):
		return refuse("is missing, and still has its id", "run `cook build` first")
	}
	return nil
}

// diskPath spells a path as the disk spells the folders of it that exist, and
// if asked its last element too.
func (a *attempt) diskPath(assetPath string, whole bool) string {
	if folder, place := a.tree.Find(assetPath); folder != nil && whole {
		return folder.DiskPathOf(&folder.Files[place])
	}
	if folder := a.tree.Folder(assetPath); folder != nil && (whole || assetPath == ".") {
		return folder.Dir
	}
	return filepath.Join(a.diskPath(path.Dir(assetPath), true), path.Base(assetPath))
}

// follow moves the ids of files that are at their new place.
func (a *attempt) follow(move decidedMove) ([]Change, error) {
	if err := a.try(decisions{moves: []decidedMove{move}}); err != nil {
		return nil, err
	}
	changes := a.report(moved, func(c change) bool {
		return within(move.to, c.path) && (within(move.from.path, c.from) || !move.from.id.IsZero())
	})
	if len(changes) == 0 && move.revive {
		return nil, cmp.Or(a.blocked(move.to), error(problem.Problem{Path: project.Display(move.to), Message: "has no file that can take an id from " + move.from.String()}))
	}
	if err := a.save(); err != nil {
		return nil, err
	}
	return changes, a.dropUnusedPaths()
}

// dropUnusedPaths spares the next build from changing what was just written.
func (a *attempt) dropUnusedPaths() error {
	if a.repair.References == nil || len(a.tree.Problems) > 0 {
		return nil
	}
	c := a.catalog()
	references, err := a.repair.References(a.tree, c)
	if err != nil {
		return err
	}
	// Either end of a reference that names no live file may need its former path.
	referring, referred := map[string]bool{}, map[asset.ID]bool{}
	for _, reference := range references {
		if reference.Path != "" && !a.onDisk(reference.Path) {
			referring[reference.From], referred[reference.ID] = true, true
		}
	}
	usage := Usage{Complete: true}
	for _, change := range a.changes {
		if referring[change.path] || referred[change.record.ID] {
			usage.Was = append(usage.Was, Former{change.record.ID, change.from})
		}
	}
	return c.Record(usage)
}

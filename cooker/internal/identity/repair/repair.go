// Package repair is cook mv and cook rm.
//
// A repair first drafts what a build would decide, to find what the typed names
// mean. If it is to move or delete files, it saves the ids as they are, touches
// the files, and saves again. One that is cut short therefore leaves a plain move
// or deletion, which the next build follows.
package repair

import (
	"context"
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// Repair moves and removes assets as a person asks. It leaves other open
// questions as they are, so that they can be answered one at a time. The caller
// holds the project's lock.
type Repair struct {
	identity.Options
	// Dir is the absolute folder that paths were typed in. A path may also start
	// at the project's root or at assets/.
	Dir string
	// References, if set, lists what the sources of a tree refer to.
	References func(*scan.Tree, *identity.Catalog) ([]Reference, error)
	// Parts, if set, names the sub-assets of the source at a path.
	Parts func(*scan.Tree, *identity.Catalog, string) (Parts, error)
}

// Reference says that one source refers to another, or reads it.
type Reference struct {
	// From is the path of the source that refers.
	From string
	// Path is the asset path that it names, if it names one, without any part.
	Path string
	// File is the path of the file that it reaches, if any. After a move it is not Path.
	File string
	// ID is the source that it resolves to, and otherwise the id that it names, if any.
	ID asset.ID
}

// Change is one asset that a repair moved or removed.
type Change struct {
	Path string   `json:"path"`
	From string   `json:"from,omitempty"`
	ID   asset.ID `json:"uuid"`
}

// attempt is one repair, with its latest draft, which may not have been saved.
type attempt struct {
	*Repair
	ctx   context.Context
	tree  *scan.Tree
	draft *identity.Draft
	// named is all that the typed names may mean.
	named []match.Subject
	// touched has the paths that the repair has changed since its last scan.
	touched []string
}

// start scans the project, and drafts as if nothing were asked.
func (r *Repair) start(ctx context.Context, names ...string) (*attempt, error) {
	tree, err := scan.Scan(ctx, r.Project, r.Scan)
	if err != nil {
		return nil, err
	}
	a := &attempt{Repair: r, ctx: ctx, tree: tree}
	for _, name := range names {
		id, _ := asset.ParseID(name) // It is zero for a name that is no uuid.
		for _, reading := range r.readings(name) {
			a.named = append(a.named, match.Subject{Path: reading, ID: id})
		}
	}
	return a, a.decide(match.Decisions{})
}

// decide replaces the draft with one under some decisions, for the files as they now are.
func (a *attempt) decide(decisions match.Decisions) (err error) {
	if err := a.rescan(); err != nil {
		return err
	}
	request := identity.Request{Named: a.named, Decisions: decisions}
	if a.draft != nil {
		request.Earlier = a.draft.Survey
	}
	a.draft, err = identity.DraftRepair(a.tree, a.Options, request)
	return err
}

// rescan lists again only the folders that the repair has touched.
func (a *attempt) rescan() (err error) {
	if len(a.touched) == 0 {
		return nil
	}
	changed := func(folderPath string) bool {
		return slices.ContainsFunc(a.touched, func(touched string) bool { return assetpath.Overlap(touched, folderPath) })
	}
	a.tree, err = scan.Rescan(a.ctx, a.Project, a.Scan, a.tree, changed)
	a.touched = nil
	return err
}

// save writes the draft.
func (a *attempt) save() error {
	folders, err := a.draft.Save()
	for _, folder := range folders {
		a.touched = append(a.touched, assetpath.Join(folder, project.SidecarName))
	}
	return err
}

func (a *attempt) decideAndSave(decisions match.Decisions) error {
	if err := a.decide(decisions); err != nil {
		return err
	}
	return a.save()
}

// references lists what the sources refer to under a draft that is not saved.
func (a *attempt) references() ([]Reference, error) {
	if a.References == nil {
		return nil, nil
	}
	return a.References(a.tree, a.draft.Preview())
}

// report lists the draft's changes that keep accepts. It never returns nil, which
// JSON would print as null.
func (a *attempt) report(keep func(match.Change) bool) []Change {
	changes := []Change{}
	for change := range a.draft.Plan.Changes() {
		if keep(change) {
			changes = append(changes, Change{Path: change.Path, From: change.From, ID: change.ID})
		}
	}
	return changes
}

// blocked returns what keeps a path from being touched, or nil: a question, or files
// that are not checked out, and that would stay behind without their entries.
func (a *attempt) blocked(assetPath string) error {
	for _, gap := range a.tree.Gaps {
		if assetpath.Overlap(gap.Path, assetPath) {
			return gap.Problem()
		}
	}
	return a.draft.Plan.Blocking(assetPath).Err()
}

package identity

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/suggest"
)

// Repair moves and removes assets as a person asks. It leaves other open
// questions as they are, so that they can be answered one at a time. The caller
// holds the project's lock.
type Repair struct {
	Options
	// Dir is the absolute folder that paths were typed in. A path may also start
	// at the project's root or at assets/.
	Dir string
	// References, if set, lists what the sources of a tree refer to.
	References func(*scan.Tree, *Catalog) ([]Reference, error)
	// Parts, if set, names the sub-assets of the source at a path.
	Parts func(*scan.Tree, *Catalog, string) (Parts, error)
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

// attempt is one repair, with its latest plan, which may not have been written.
type attempt struct {
	repair *Repair
	*survey
	*plan
	ctx context.Context
	// named is all that the typed names may mean. Folders that have nothing to
	// do with them, and in which nothing has happened, stay unread.
	named []subject
	// touched has the paths that the repair has changed since its last scan.
	touched []string
}

// start scans the project, and plans as if nothing were asked.
func (r *Repair) start(ctx context.Context, names ...string) (*attempt, error) {
	a := &attempt{repair: r, ctx: ctx, named: []subject{}}
	for _, name := range names {
		id, _ := asset.ParseID(name)
		for _, reading := range r.readings(name) {
			a.named = append(a.named, subject{reading, id})
		}
	}
	tree, err := scan.Scan(ctx, r.Project, r.Scan)
	if err != nil {
		return nil, err
	}
	a.survey = &survey{tree: tree}
	return a, a.try(decisions{})
}

// try replaces the plan with one under some decisions, for the files as they now are.
func (a *attempt) try(d decisions) (err error) {
	tree, options := a.tree, a.repair.Options
	if len(a.touched) > 0 {
		changed := func(folderPath string) bool {
			return slices.ContainsFunc(a.touched, func(touched string) bool { return overlap(touched, folderPath) })
		}
		if tree, err = scan.Rescan(a.ctx, options.Project, options.Scan, tree, changed); err != nil {
			return err
		}
	}
	options.Frozen, options.KeepMissing = false, true
	a.survey, a.touched = newSurvey(tree, options, a.listings), nil
	w, err := a.survey.world(a.named)
	if err != nil {
		return err
	}
	if tree.Folders[0].Err != nil {
		return tree.Problems
	}
	defer a.head.close()
	w.decisions = d
	w.partial = true
	a.plan = reconcile(w)
	return a.problems.Err()
}

// save writes the plan.
func (a *attempt) save() error {
	outcomes := a.outcomes(a.plan)
	for _, o := range outcomes {
		if o.changed {
			a.touched = append(a.touched, join(o.path, project.SidecarName))
		}
	}
	save, err := a.prepare(a.plan, outcomes)
	if err != nil {
		return err
	}
	return save()
}

// catalog returns the attempt as a Catalog. Sources that have no id yet get one
// for this Catalog alone, so that their references count.
func (a *attempt) catalog() *Catalog {
	c := newCatalog(a.survey)
	for _, f := range c.Folders {
		for i := range f.IDs {
			if file := &f.scanned.Files[i]; f.IDs[i].IsZero() && file.Class == scan.Source && file.Err == nil {
				f.IDs[i] = asset.NewID()
			}
		}
	}
	c.noteVacated(a.plan)
	return c
}

// preview is catalog for an attempt that is not committed.
func (a *attempt) preview() *Catalog {
	a.remember(a.plan, a.outcomes(a.plan))
	return a.catalog()
}

func (a *attempt) references() ([]Reference, error) {
	if a.repair.References == nil {
		return nil, nil
	}
	return a.repair.References(a.tree, a.preview())
}

// report lists the changes of one kind to what a person named.
func (a *attempt) report(kind changeKind, named func(change) bool) []Change {
	changes := []Change{}
	for _, c := range a.changes {
		if c.kind == kind && named(c) {
			changes = append(changes, Change{Path: c.path, From: c.from, ID: c.record.ID})
		}
	}
	return changes
}

// readings returns the asset paths that a typed path may mean: from the working
// folder, from the project's root, and from assets/. Each may be "".
func (r *Repair) readings(typed string) []string {
	assets := r.Project.AssetsDir()
	typed = filepath.FromSlash(strings.ReplaceAll(typed, `\`, "/"))
	var readings []string
	for _, base := range []string{r.Dir, r.Project.Root, assets} {
		name := filepath.Join(base, typed)
		if filepath.IsAbs(typed) {
			name = withRealRoot(filepath.Clean(typed), r.Project.Root)
		}
		relative, err := filepath.Rel(assets, name)
		clean := ""
		if err == nil && filepath.IsLocal(relative) && typed != "" {
			clean, _ = asset.CleanPath(filepath.ToSlash(relative))
		}
		readings = append(readings, clean)
	}
	return readings
}

// withRealRoot respells a path that reaches the project through a link.
func withRealRoot(name, root string) string {
	for outer := name; outer != filepath.Dir(outer); outer = filepath.Dir(outer) {
		if target, err := filepath.EvalSymlinks(outer); err == nil && target == root {
			return root + name[len(outer):]
		}
	}
	return name
}

// onDisk reports whether a file or folder is at a path.
func (a *attempt) onDisk(assetPath string) bool {
	folder, _ := a.tree.Find(assetPath)
	return assetPath != "" && (folder != nil || a.tree.Folder(assetPath) != nil)
}

// traced returns the records that are, or were when the attempt began, at or under a path.
func (a *attempt) traced(assetPath string) []*record {
	return a.recordsThat(func(r *record) bool {
		_, named := subject{path: assetPath}.names(r)
		return named || !r.ID.IsZero() && r.origin != nil && r.read.Name != "" && within(assetPath, join(r.origin.path, r.read.Name))
	})
}

func (a *attempt) known(assetPath string) bool {
	return a.onDisk(assetPath) || len(a.traced(assetPath)) > 0
}

func (a *attempt) holder(id asset.ID) *record {
	i := slices.IndexFunc(a.records, func(r *record) bool { return (r.home != nil || r.ghost != nil) && slices.Contains(r.IDs(), id) })
	if i < 0 {
		return nil
	}
	return a.records[i]
}

// unknown is the error for a path that names nothing.
func (a *attempt) unknown(typed string, readings []string, fix string) error {
	i := slices.IndexFunc(readings, func(reading string) bool { return reading != "" })
	if i < 0 {
		return outside(typed)
	}
	var paths []string
	for _, r := range a.records {
		paths = append(paths, r.path())
	}
	for i, folder := range a.tree.Folders {
		for place := range folder.Files {
			if file := &folder.Files[place]; a.listings[i] == nil && file.Class == scan.Source {
				paths = append(paths, folder.PathOf(file))
			}
		}
	}
	return problem.Problem{Path: project.Display(readings[i]), Message: "no asset is or was there" + suggest.Hint(readings[i], paths), Fix: fix}
}

func outside(typed string) error {
	return fmt.Errorf("%q is not inside the project's assets folder", typed)
}

// blocked returns the questions that keep a path from being touched.
func (a *attempt) blocked(assetPath string) error {
	var problems problem.List
	for _, question := range a.questions {
		if slices.ContainsFunc(question.held(), func(folder string) bool { return overlap(folder, assetPath) }) {
			problems = append(problems, question.problem())
		}
	}
	return problems.Err()
}

package identity

import (
	"github.com/galley/galley/cooker/internal/identity/commit"
	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/cooker/internal/identity/schema"
	"github.com/galley/galley/cooker/internal/identity/survey"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
)

// Draft is a decision about a tree that has not been written yet. Decide makes
// one. A repair makes several: to see what a person's words mean, and then one
// before and one after it touches the files.
type Draft struct {
	Survey *survey.Survey
	// Plan is nil where a build had nothing to decide.
	Plan *match.Plan

	options Options
	schemas *schema.Set
}

// Request is what a repair wants a draft of.
type Request struct {
	// Named is all that the person's words may mean. Folders that have nothing
	// to do with them, and in which nothing has happened, stay unread.
	Named     []match.Subject
	Decisions match.Decisions
	// Earlier, if set, is the repair's last survey, which spares some parsing.
	Earlier *survey.Survey
}

// DraftRepair decides as a person has asked. It leaves other questions open, and
// buries and mints no more than was asked for. Its errors are as those of Settle.
func DraftRepair(tree *scan.Tree, options Options, request Request) (*Draft, error) {
	options.Frozen = false
	options.KeepMissing = true
	d := newDraft(tree, options, request.Earlier)
	defer d.Survey.CloseGit()
	evidence, err := d.Survey.ForRepair(request.Named)
	if err != nil {
		return nil, err
	}
	// The root's sidecar takes the tombstones that have no other place.
	if tree.Folders[0].Err != nil {
		return nil, tree.Problems
	}
	request.Decisions.Repairing = true
	d.Plan = match.Decide(evidence, request.Decisions)
	return d, d.Plan.Problems().Err()
}

func newDraft(tree *scan.Tree, options Options, earlier *survey.Survey) *Draft {
	d := &Draft{options: options, schemas: schema.New(options.Schemas)}
	d.Survey = survey.Take(tree, survey.Options{
		Project:       options.Project,
		Scan:          options.Scan,
		Schemas:       d.schemas,
		FirstSettings: options.FirstSettings,
		KeepMissing:   options.KeepMissing,
		Earlier:       earlier,
	})
	return d
}

// Save makes the plan durable, and returns the folders whose sidecars it changed.
func (d *Draft) Save() (folders []string, err error) {
	outcomes := d.Plan.Outcomes()
	for _, outcome := range outcomes {
		if outcome.Changed {
			folders = append(folders, outcome.Listing.Path)
		}
	}
	save, err := d.prepare(outcomes)
	if err != nil {
		return nil, err
	}
	return folders, save()
}

// prepare makes the text of each sidecar that changes, and takes the plan into
// the survey. It returns the function that writes the sidecars, and then local
// state, which must never tell of a sidecar that is not on disk.
func (d *Draft) prepare(outcomes []*match.Outcome) (save func() error, err error) {
	isWritten := func(i int) bool { return outcomes[i].Changed && !d.options.Frozen }
	writes := make([]commit.Write, len(outcomes))
	failures := make([]error, len(outcomes))
	d.options.Scan.Pool.For(len(outcomes), func(i int) {
		if isWritten(i) {
			writes[i], failures[i] = commit.Prepare(d.edit(outcomes[i]))
		}
	})
	if err := commit.Join(failures); err != nil {
		return nil, err
	}
	d.Survey.Remember(d.Plan, outcomes, func(i int) *memory.Sidecar {
		if !isWritten(i) {
			return nil
		}
		return &writes[i].After
	})

	// The function outlives the plan, which is large, and so must not refer to d.
	state := d.Survey.State
	tree := d.Survey.Tree
	options := d.options
	disk := options.Scan.Disk
	imagined := d.options.Preview && d.Plan.HasChanges()
	return func() error {
		sweep(tree, &options)
		if err := commit.Save(disk, options.Project, tree, writes); err != nil {
			return err
		}
		if imagined {
			return nil
		}
		return state.Save(disk)
	}, nil
}

func (d *Draft) edit(outcome *match.Outcome) commit.Edit {
	return commit.Edit{
		Folder:  d.Survey.Tree.Folders[outcome.Listing.Index],
		Before:  outcome.Listing.Text.Digest,
		Final:   outcome.Sidecar(),
		Gains:   outcome.Gains,
		Interim: outcome.Interim(),
	}
}

// saveState is the save of a build that had nothing to decide.
func (d *Draft) saveState() error {
	sweep(d.Survey.Tree, &d.options)
	return d.Survey.State.Save(d.options.Scan.Disk)
}

// Catalog returns the catalog of a draft that is saved. Sources that have no id
// yet get one for this catalog alone, so that their references count.
func (d *Draft) Catalog() *Catalog {
	catalog := d.newCatalog()
	for _, f := range catalog.Folders {
		for i := range f.IDs {
			if file := &f.surveyed.Scanned.Files[i]; f.IDs[i].IsZero() && file.Class == scan.Source && file.Err == nil {
				f.IDs[i] = asset.NewID()
			}
		}
	}
	return catalog
}

// Preview is Catalog for a draft that is not saved. Record must not be called on it.
func (d *Draft) Preview() *Catalog {
	d.Survey.Imagine(d.Plan.Outcomes())
	return d.Catalog()
}

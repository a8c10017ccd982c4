// Package identity keeps each source's id with it, through file managers, git
// branches and merges. docs/identity.md has its rules, and the words for them.
//
// Its invariants: an id is minted once and belongs to one file; where the
// evidence has two readings, it asks and writes nothing; and an id is durable in
// some assets.toml at every moment after it was first used.
//
// This package is the build's step, Settle, and the Catalog that the build then
// reads. It runs the packages below it in turn:
//
//	survey  compares the tree with local state, reads the sidecars that differ, and asks git
//	match   decides which file has which id, and touches no disk
//	commit  writes the sidecars, destinations first
//
// Package memory is local state, schema says which settings a sidecar may hold,
// and assetpath compares paths. Package repair, which is cook mv and cook rm,
// takes the same steps through a Draft.
package identity

import (
	"slices"

	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/internal/identity/survey"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// Options say how to settle a tree.
type Options struct {
	Project *project.Project
	// Scan is what the tree was scanned with.
	Scan    scan.Options
	Schemas map[asset.Kind]settings.Schema
	// FirstSettings are by the kind of a source that gets a new entry.
	FirstSettings map[asset.Kind]survey.FirstSettings
	// Frozen writes nothing under assets/, and fails if an id would be minted,
	// moved or buried.
	Frozen bool
	// Preview, with Frozen, lists what it would fail for in Catalog.Pending, and
	// keeps nothing of it.
	Preview bool
	// KeepMissing never writes a tombstone.
	KeepMissing bool
	// Rescans says that the caller answers a scan.WantedError.
	Rescans bool
	// Ask, if set, puts questions to a person.
	Ask Asker
}

// Question asks what became of a file or folder.
type Question = match.Question

// Asker returns one of a question's candidates, or "" for a file that was
// deleted. If it fails, the question is left open.
type Asker func(Question) (string, error)

// Settle gives every source of a tree its id, and makes that durable. The caller
// holds the project's lock.
//
// The error is a problem.List, and after a question or a broken sidecar nothing
// has been written. It wraps scan.ErrChanged instead if a sidecar changed since
// the scan.
func Settle(tree *scan.Tree, options Options) (*Catalog, error) {
	catalog, save, err := Decide(tree, options)
	if err != nil {
		return nil, err
	}
	return catalog, save()
}

// Decide is Settle for a caller with work to do while the disk is busy. It writes
// nothing. No id may leave the process, nor Record be called, until save has succeeded.
func Decide(tree *scan.Tree, options Options) (catalog *Catalog, save func() error, err error) {
	d := newDraft(tree, options, nil)
	defer d.Survey.CloseGit()
	evidence, err := d.Survey.ForBuild()
	if err != nil {
		return nil, nil, err
	}
	if evidence == nil {
		return d.newCatalog(), d.saveState, nil
	}
	if options.Rescans {
		if moved := d.Survey.MovedOutOfSight(); moved != nil {
			return nil, nil, scan.WantedError(moved)
		}
	}
	if err := d.decideAndAsk(evidence); err != nil {
		return nil, nil, err
	}
	save, err = d.prepare(d.Plan.Outcomes())
	if err != nil {
		return nil, nil, err
	}
	catalog = d.newCatalog()
	catalog.Notices = notices(d.Plan, catalog)
	catalog.NewExtensions = newExtensions(d.Plan, tree)
	if options.Preview {
		catalog.Pending = refusals(d.Plan)
	}
	return catalog, save, nil
}

// decideAndAsk makes a plan, and another after each answer, since one answer may
// settle other questions or raise new ones.
func (d *Draft) decideAndAsk(evidence *match.Evidence) error {
	var decisions match.Decisions
	asked := map[string]bool{}
	for {
		d.Plan = match.Decide(evidence, decisions)
		problems := slices.Concat(d.Plan.Problems(), d.Plan.WrongSettings(d.schemas))
		questions := d.Plan.Questions()
		mayAsk := d.options.Ask != nil && !d.options.Frozen && len(problems) == 0
		if !mayAsk || len(questions) == 0 || asked[questions[0].Path] {
			return d.refuse(problems)
		}
		asked[questions[0].Path] = true
		choice, err := d.options.Ask(questions[0])
		if err != nil {
			return d.refuse(problems)
		}
		decisions.Answer(questions[0], choice)
	}
}

// refuse returns some problems with all else that keeps the plan from being
// written, or nil if there is nothing.
func (d *Draft) refuse(problems problem.List) error {
	problems = append(problems, d.Plan.Unanswered()...)
	if d.options.Frozen && !d.options.Preview {
		problems = append(problems, refusals(d.Plan)...)
	}
	problems.Sort()
	return problems.Err()
}

// Hold returns what is beyond doubt in a tree that Settle has refused, and
// writes nothing. A source can be cooked if local state and its folder's present
// assets.toml give it the same id, and its settings are sound. The others are
// held. That includes every new file, which may be one that is in doubt.
func Hold(tree *scan.Tree, options Options) *Catalog {
	options.Frozen = true
	d := newDraft(tree, options, nil)
	d.Survey.Hold()
	return d.newCatalog()
}

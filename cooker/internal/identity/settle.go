// Package identity keeps each source's id with it, through file managers, git
// branches and merges.
//
// Its invariants: an id is minted once and belongs to one file; where the
// evidence has two readings, it asks and writes nothing; and an id is durable in
// some assets.toml at every moment after it was first used.
//
// Settle is the build's step. A survey finds the folders that differ from local
// state, reconcile decides about them without touching the disk, and the result
// is written destinations first. Hold serves a watch that Settle has refused, and
// Repair the commands mv and rm.
package identity

import (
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
	// Frozen writes nothing under assets/, and fails if an id would be minted,
	// moved or buried.
	Frozen bool
	// Preview, with Frozen, lists what it would fail for in Catalog.Pending, and
	// keeps nothing of it.
	Preview bool
	// KeepMissing never writes a tombstone.
	KeepMissing bool
	// Ask, if set, puts questions to a person.
	Ask Asker
}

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
	s := newSurvey(tree, options, nil)
	w, err := s.world(nil)
	if err != nil {
		return nil, nil, err
	}
	if w == nil {
		return newCatalog(s), func() error { return s.state.Save(s.Scan.Disk) }, nil
	}
	p, err := s.decide(w)
	if err == nil {
		save, err = s.prepare(p, s.outcomes(p))
	}
	if err != nil {
		return nil, nil, err
	}
	catalog = newCatalog(s)
	catalog.Notices = catalog.notices(p)
	catalog.noteVacated(p)
	if s.Preview {
		catalog.Pending = refusals(p.changes)
	}
	return catalog, save, nil
}

// decide reconciles until no question is left.
func (s *survey) decide(w *world) (*plan, error) {
	defer s.head.close()
	for {
		p := reconcile(w)
		problems := append(p.problems, s.schemas.check(p)...)
		if len(problems) == 0 && len(p.questions) > 0 && s.answer(w, p.questions[0]) {
			continue
		}
		for _, question := range p.questions {
			problems = append(problems, question.problem())
		}
		if s.Frozen && !s.Preview {
			problems = append(problems, refusals(p.changes)...)
		}
		problems.Sort()
		return p, problems.Err()
	}
}

// answer reports whether a person has decided a question.
func (s *survey) answer(w *world, question Question) bool {
	if s.Ask == nil || s.Frozen || w.asked[question.Path] {
		return false
	}
	w.asked[question.Path] = true
	choice, err := s.Ask(question)
	switch {
	case err != nil:
		return false
	case choice == "":
		w.deletions = append(w.deletions, subject{id: question.id})
	default:
		w.moves = append(w.moves, decidedMove{from: subject{path: question.Path, id: question.id}, to: choice, revive: question.Replaced})
	}
	return true
}

func refusals(changes []change) problem.List {
	var problems problem.List
	for _, c := range changes {
		message := [...]string{
			minted:   "is new, and has no id yet",
			moved:    "was moved from " + project.Display(c.from) + ", and its id has not followed",
			recalled: "has no entry in assets.toml",
			restored: "is back, and still has a tombstone",
			buried:   "was deleted, and has no tombstone yet",
		}[c.kind]
		problems = append(problems, problem.Problem{
			Path: project.Display(c.path), Message: message + "; a frozen build writes nothing under assets/",
			Fix: "run `cook build` locally, and commit " + sidecarPath(c.record.home.path),
		})
	}
	return problems
}

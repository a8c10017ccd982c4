package identity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/project"
)

// This file has the steps that carry out a person's decisions.

// names reports whether s is the record or a folder of it, and returns the rest of its path.
func (s subject) names(r *record) (rest string, found bool) {
	if !s.id.IsZero() {
		return "", slices.Contains(r.IDs(), s.id)
	}
	if r.ID.IsZero() || r.Name == "" {
		return "", false
	}
	if rest, found = below(s.path, r.path()); found || r.dead {
		return rest, found
	}
	return below(s.path, r.former)
}

// obeyMoves prefers, for one new path, an entry to local state, and that to a tombstone.
func (p *plan) obeyMoves() {
	for _, move := range p.moves {
		taken := map[*file]bool{}
		for _, r := range p.records {
			if _, named := move.from.names(r); named && r.file != nil {
				taken[r.file] = true
			}
		}
		p.obeyMove(move, (*record).missing, taken)
		if move.revive {
			p.obeyMove(move, (*record).remembered, taken)
			p.obeyMove(move, (*record).buried, taken)
		}
	}
}

func (p *plan) obeyMove(move decidedMove, eligible func(*record) bool, taken map[*file]bool) {
	var targets []*file
	claimants := map[*file][]*record{}
	for _, r := range p.recordsThat(eligible) {
		rest, named := move.from.names(r)
		if f := p.fileAt(join(move.to, rest)); named && f != nil && !taken[f] && !f.folder.held {
			if claimants[f] = append(claimants[f], r); len(claimants[f]) == 1 {
				targets = append(targets, f)
			}
		}
	}
	for _, f := range targets {
		if taken[f] = true; len(claimants[f]) > 1 {
			p.problems = append(p.problems, severalClaimants(claimants[f], f))
			continue
		}
		r := claimants[f][0]
		if r.Name == "" {
			r.former = f.path()
		} else if r.dead {
			r.former = r.path()
		}
		p.give(r, f, moved)
	}
}

func severalClaimants(claimants []*record, f *file) problem.Problem {
	lines := []string{"name the one that you mean by its uuid:"}
	for _, r := range claimants {
		lines = append(lines, "  "+moveCommand(r.ID.String(), f.path()))
	}
	return problem.Problem{Path: project.Display(claimants[0].path()), Message: fmt.Sprintf("%d assets have had this path", len(claimants)), Fix: strings.Join(lines, "\n")}
}

func (p *plan) obeyDeletions() {
	for _, deleted := range p.deletions {
		for _, r := range p.records {
			if _, named := deleted.names(r); named && (r.missing() || r.ghost != nil && p.fileAt(r.former) == nil) {
				p.bury(r)
			} else if r.ID.IsZero() && r.file == nil && r.home != nil && within(deleted.path, r.path()) {
				r.home = nil
			}
		}
		// An id that has shipped, and that the project has lost all trace of.
		if !deleted.id.IsZero() && p.holders[deleted.id] == nil {
			r := &record{home: p.byPath["."]}
			r.ID = deleted.id
			p.records, p.holders[r.ID] = append(p.records, r), r
			p.bury(r)
		}
	}
}

// retire empties the sidecars of a deleted folder into its parent's.
func (p *plan) retire() {
	for _, r := range p.recordsThat(func(r *record) bool { return r.home != nil && p.retires(r.home.path) }) {
		if r.ID.IsZero() {
			r.home = nil
			continue
		}
		if !r.dead {
			p.bury(r)
		}
		p.hoist(r, r.home.path)
	}
}

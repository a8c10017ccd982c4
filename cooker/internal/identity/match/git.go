package match

import (
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// This file has the steps that rest on what git knows of a new file.

// InGit is what git knows of a file to which its sidecar gives no id.
type InGit struct {
	// Tracked is false for a file whose Entry is in a stash.
	Tracked bool
	// Entry is the one that a commit has for its path, or nil.
	Entry *sidecar.Entry
	// SameVersion says that this commit has the very version of the file that git tracks.
	SameVersion bool
}

// idInGit returns the id that git has for f, or zero.
func (f *file) idInGit() asset.ID {
	if f.Git == nil || f.Git.Entry == nil {
		return asset.ID{}
	}
	return f.Git.Entry.ID
}

// noteRestoredSidecars makes a change of each id that a sidecar from git gives a file.
func (p *Plan) noteRestoredSidecars() {
	for _, r := range p.recordsThat(func(r *record) bool { return r.ownsID() && r.file != nil && r.home.Restored }) {
		p.changes = append(p.changes, change{kind: FromGit, path: r.file.path(), record: r})
	}
}

// recallFromGit gives files the ids that git has for them, and no sidecar holds.
func (p *Plan) recallFromGit() {
	for _, f := range p.newFiles(func(f *file) bool { return !f.idInGit().IsZero() && !f.isCopy() }) {
		switch r := p.holders[f.idInGit()]; {
		case r == nil:
			r = &record{Entry: *f.Git.Entry, former: f.path()}
			r.Aliases = slices.DeleteFunc(slices.Clone(r.Aliases), p.hasHolder)
			p.addHolder(r)
			p.give(r, f, FromGit)
		case r.isOnlyRemembered():
			p.give(r, f, Recalled)
		}
	}
}

// restoreKept serves a file that git has put where a deleted one was. Either one branch
// deleted it, another edited it and the merge kept it, or it is a new file. A commit that
// has this version under the deleted id decides. A squash or a rebase may leave none.
func (p *Plan) restoreKept() {
	files := p.newFiles(func(f *file) bool {
		return f.Git != nil && f.Git.Tracked && f.readable() && !f.inQuestion && !f.isCopy()
	})
	if len(files) == 0 {
		return
	}
	tombstones := map[*file][]*record{}
	for _, r := range p.recordsThat(func(r *record) bool { return r.wasTombstone && r.isBuried() }) {
		f := p.fileAt(r.path())
		tombstones[f] = append(tombstones[f], r)
	}
	for _, f := range files {
		if len(tombstones[f]) > 0 {
			p.restoreOrAsk(f, tombstones[f])
		}
	}
}

func (p *Plan) restoreOrAsk(f *file, tombstones []*record) {
	anyTombstone := func(test func(*record) bool) bool { return slices.ContainsFunc(tombstones, test) }
	versions := p.evidence.Project.HashesInGit(f.path(), f.Git.SameVersion)
	isNews := func(version sidecar.Hash) bool {
		return version == 0 || !anyTombstone(func(r *record) bool { return r.Hash == version || slices.Contains(r.Earlier, version) })
	}
	isGivenUp := func(r *record) bool { return slices.Contains(p.decisions.Deletions, Subject{ID: r.ID}) }
	original := p.holders[f.idInGit()]
	switch {
	case !slices.ContainsFunc(versions, isNews):
		// Git has only the file that was deleted, so a person has made this one.
	case anyTombstone(isGivenUp):
		f.startsAnew = true
	case f.Git.SameVersion && slices.Contains(tombstones, original) && !slices.Contains(versions, 0):
		p.restore(original, f)
	default:
		f.inQuestion = true
		question := Question{Path: f.path(), Kept: true, Candidates: []string{f.path()}, id: tombstones[0].ID}
		for _, r := range tombstones[1:] {
			question.otherIDs = append(question.otherIDs, r.ID)
		}
		p.questions = append(p.questions, question)
	}
}

// leaveToStash keeps the ids that a stash has out of their sidecar, since git does not
// pop a stash over a file that has changed. One that must be written anyway gets them.
func (p *Plan) leaveToStash() {
	stashed := p.recordsThat(func(r *record) bool {
		return r.origin == nil && r.file != nil && r.ID == r.file.idInGit() && !r.file.Git.Tracked
	})
	if len(stashed) == 0 || p.decisions.Repairing {
		return
	}
	for _, r := range stashed {
		r.inStash = true
	}
	for _, outcome := range p.Outcomes() {
		for _, r := range outcome.records {
			r.inStash = r.inStash && !outcome.Changed
		}
	}
	for i := range p.changes {
		if p.changes[i].record.inStash {
			p.changes[i].kind = Stashed
		}
	}
}

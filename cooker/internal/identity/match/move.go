package match

import (
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// followMoves finds the files that were moved or renamed: by the bytes that the
// last build saw, and then by those that the sidecar has, which may be older.
func (p *Plan) followMoves() {
	p.followBytes(p.latestHashOf, (*identical).renamedAndCopied)

	// An older hash proves nothing where a source that is not new has it too,
	// since the new file may be a copy of that.
	sidecarHash := func(r *record) sidecar.Hash { return r.Hash }
	p.followBytes(sidecarHash, func(group *identical) bool {
		return p.evidence.Project.SourcesWith(group.found[0].Hash) > len(group.found) || group.renamedAndCopied()
	})
}

// followBytes pairs by one hash of each missing entry. What is ambiguous, or
// cannot be told apart, is left for askAboutMissing.
func (p *Plan) followBytes(hashOf func(*record) sidecar.Hash, ambiguous func(*identical) bool) {
	missing := p.recordsThat(func(r *record) bool { return r.isMissing() && r.identical == nil })
	if len(missing) == 0 {
		return
	}
	groups := groupByBytes(missing, hashOf, p.newFiles((*file).mayBeMoved))
	p.pairMoves(slices.DeleteFunc(slices.Clone(groups), ambiguous))
	for _, group := range groups {
		if len(group.missing) == 0 || len(group.found) == 0 {
			continue
		}
		for _, r := range group.missing {
			r.identical = group.found
		}
		for _, f := range group.found {
			f.inQuestion = !p.decisions.AllMissingDeleted
		}
	}
}

// renamedAndCopied reports whether there is a copy among the files, and one of
// them lies where a record does. An equal name elsewhere then proves nothing.
func (g *identical) renamedAndCopied() bool {
	if len(g.found) <= len(g.missing) {
		return false
	}
	homes := map[*folder]bool{}
	for _, r := range g.missing {
		homes[r.home] = true
	}
	return slices.ContainsFunc(g.found, func(f *file) bool { return homes[f.folder] })
}

// pairMoves pairs what kept its name, and then what was renamed. It leaves a
// record whose bytes went one way and whose name another.
func (p *Plan) pairMoves(groups []*identical) {
	move := func(r *record, f *file) { p.give(r, f, Moved) }
	for _, group := range groups {
		if asset.SamePath(group.missing[0].Name, group.found[0].Name) {
			group.pairLast(move)
		}
	}
	p.pairByPlace(groups, move)

	newNames := map[string]bool{}
	for _, f := range p.newFiles(func(f *file) bool { return !f.isCopy() }) {
		newNames[asset.FoldPath(f.Name)] = true
	}
	nameWentElsewhere := func(r *record) bool { return newNames[asset.FoldPath(r.Name)] }
	for _, group := range groups {
		if len(group.missing) == len(group.found) && !slices.ContainsFunc(group.missing, nameWentElsewhere) {
			group.pairByFolder(move)
			group.pairLast(move)
		}
	}
}

package identity

import (
	"path"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// This file has the steps that take ids from local state. Another branch may
// hold those ids, so they go only to files that are present and have no entry,
// and nothing is ever written about the rest.

// raiseGhosts makes a record for each remembered id that no sidecar holds.
func (p *plan) raiseGhosts() {
	held := func(id asset.ID) bool { return p.holders[id] != nil }
	for _, m := range p.memories {
		for i := range m.entries {
			entry := m.entries[i].Entry
			if entry.ID.IsZero() || held(entry.ID) || p.remembered[entry.ID].memory != m {
				continue
			}
			entry.Aliases = slices.DeleteFunc(slices.Clone(entry.Aliases), held)
			r := &record{Entry: entry, former: join(m.path, entry.Name), ghost: m}
			p.records, p.holders[r.ID] = append(p.records, r), r
		}
	}
}

// askAboutReplaced asks about a folder that has lost its sidecar, and whose
// files have remembered names but none the remembered bytes. They may have been
// edited, or be new on a branch that never had the folder.
func (p *plan) askAboutReplaced() {
	for _, f := range p.folders {
		altered := p.allAltered(f)
		isAltered := func(s subject) bool {
			return slices.ContainsFunc(altered, func(r *record) bool { return r.ID == s.id })
		}
		switch {
		case len(altered) == 0:
		case slices.ContainsFunc(p.moves, func(move decidedMove) bool { return isAltered(move.from) }):
		case slices.ContainsFunc(p.deletions, isAltered):
			f.startsAnew = true
		default:
			name := p.fileAt(altered[0].former).path()
			f.held, p.questions = true, append(p.questions, Question{Path: name, Replaced: true, Candidates: []string{name}, id: altered[0].ID})
		}
	}
}

// allAltered returns the ghosts of a lost sidecar whose paths have other bytes,
// or nil if any has the same.
func (p *plan) allAltered(f *folder) (altered []*record) {
	if !f.lostSidecar() {
		return nil
	}
	for i := range f.memory.entries {
		known := &f.memory.entries[i]
		r, there := p.holders[known.ID], f.find(known.Name)
		switch {
		case r == nil || !there.fresh() || there.hash == 0:
		case there.hash == known.latest:
			return nil
		case r.ghost == f.memory:
			altered = append(altered, r)
		}
	}
	return altered
}

// recallUnchanged serves files that have the path and the bytes that a build saw.
func (p *plan) recallUnchanged() {
	p.recall(func(f *file, known *remembered) bool { return f.hash != 0 && f.hash == known.latest })
}

// recallEdited serves the other files of a folder that has lost its sidecar.
// Beside a sidecar that lacks it, an altered file may be another branch's own.
func (p *plan) recallEdited() {
	p.recall(func(f *file, _ *remembered) bool { return f.folder.lostSidecar() && !f.doubtful })
	for _, f := range p.folders {
		if f.lostSidecar() && f.hasRecalled() {
			p.recallRest(f, f.memory)
		}
	}
}

func (f *folder) hasRecalled() bool {
	return slices.ContainsFunc(f.files, func(f file) bool { return f.record != nil && f.record.origin == nil })
}

// lostSidecar reports whether the sidecar that the last build saw is gone, emptied or replaced.
func (f *folder) lostSidecar() bool {
	return f.memory != nil && !f.memory.stale && !f.startsAnew && (f.sidecar == nil || f.displaced() || len(f.sidecar.Assets)+len(f.sidecar.Tombstones) == 0)
}

func (p *plan) recall(accept func(*file, *remembered) bool) {
	for _, folder := range p.folders {
		if folder.memory == nil || !slices.ContainsFunc(folder.files, func(f file) bool { return f.record == nil || f.fresh() }) {
			continue
		}
		for i := range folder.memory.entries {
			known := &folder.memory.entries[i]
			f, r := folder.find(known.Name), p.holders[known.ID]
			if r == nil || f == nil || !accept(f, known) {
				continue
			}
			// Another branch deleted the file, this one edited it, and the merge kept it.
			if r.buried() && f.fresh() && f.hash == known.latest && !folder.memory.stale && samePath(r.path(), f.path()) {
				r.former = r.path()
				p.give(r, f, restored)
			}
			if r.ghost == nil && !r.missing() {
				continue
			}
			// An ignored file's entry is part of the sidecar that is restored.
			if f.fresh() || f.record == nil && !f.source && !folder.ignored && r.ghost != nil {
				p.give(r, f, recalled)
			}
		}
	}
}

// recallRest restores the defaults, comments and tombstones of a lost sidecar.
func (p *plan) recallRest(f *folder, m *memory) {
	if f.defaults == nil {
		f.defaults = m.defaults
	}
	f.lostText = m.commented
	for _, entry := range m.tombstones {
		if !slices.ContainsFunc(entry.IDs(), func(id asset.ID) bool { return p.holders[id] != nil }) {
			r := &record{Entry: entry, home: f, dead: true, wasDead: true}
			p.records, p.holders[r.ID] = append(p.records, r), r
		}
	}
}

// followGhosts serves files that were moved while their sidecar was lost. Bytes
// alone are not enough here: the name or the folder must have stayed too.
func (p *plan) followGhosts() {
	lost := p.recordsThat(func(r *record) bool {
		if r.ghost == nil || r.ghost.stale || p.fileAt(r.former) != nil {
			return false
		}
		f := p.byPath[asset.FoldPath(path.Dir(r.former))]
		return f == nil || f.lostSidecar()
	})
	if len(lost) == 0 {
		return
	}
	rememberedPaths := map[string]bool{}
	for _, r := range p.recordsThat(func(r *record) bool { return r.ghost != nil && !r.ghost.stale }) {
		rememberedPaths[asset.FoldPath(r.former)] = true
	}
	unknown := func(f *file) bool { return !f.isCopy() && !f.doubtful && !rememberedPaths[asset.FoldPath(f.path())] }
	groups := byHash(lost, func(r *record) sidecar.Hash { return p.latest(r.ID, r.Hash) }, p.freshFiles(unknown))
	pair := func(r *record, f *file) { p.give(r, f, recalled) }
	for _, t := range groups {
		if len(t.lost) == 1 {
			t.pairByTail(1, pair)
		}
	}
	p.pairByPlace(groups, pair)
	for _, t := range groups {
		t.pairByFolder(pair)
	}
	expected := p.withSiblings()
	for _, r := range lost {
		if place := expected(r.former); r.ghost != nil && place != "" {
			if f := p.fileAt(place); f.fresh() && unknown(f) {
				pair(r, f)
			}
		}
	}
}

package identity

import (
	"cmp"
	"path"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// reconcile decides which file has which id. It reads and writes nothing, and
// apart from the ids that it mints, its result depends on the world alone.
//
// The steps go from the strongest evidence to the weakest: a path, a person's
// word, equal bytes, and then likeness, which is only ever a question.
func reconcile(w *world) *plan {
	p := newPlan(w)
	if p.settleSharedIDs(); len(p.problems) > 0 {
		return p
	}
	p.raiseGhosts()
	p.askAboutReplaced()
	p.obeyMoves()
	p.obeyDeletions()
	p.returnToClaimedPaths()
	p.partNamesakes()
	p.recallUnchanged()
	p.followRenamesInCopies()
	p.followHashes()
	p.restoreDeleted()
	p.followGhosts()
	p.askAboutTheRest()
	p.recallEdited()
	p.carryDefaults()
	p.mint()
	p.buryMissing()
	p.retire()
	p.notePaths()
	return p
}

// returnToClaimedPaths serves a sidecar that left its folder while the files
// stayed, as when a folder is copied and the original's sidecar is lost.
func (p *plan) returnToClaimedPaths() {
	for _, r := range p.records {
		if !r.counts() || r.dead || r.home != r.origin || !r.home.displaced() {
			continue
		}
		original := p.fileAt(r.former)
		if !original.fresh() || original.isCopy() {
			continue
		}
		if r.file != nil {
			sameBytes := original.hash != 0 && slices.Contains([]sidecar.Hash{r.file.hash, r.Hash, p.latest(r.ID, 0)}, original.hash)
			if !sameBytes && !r.home.ignored {
				continue
			}
			left := *r
			left.disown()
			r.file.record, p.records = &left, append(p.records, &left)
		}
		p.give(r, original, recalled)
	}
}

// restoreDeleted gives a file that is back, with the same bytes, its old id.
func (p *plan) restoreDeleted() {
	for _, earlier := range []bool{false, true} {
		back := map[*file]*record{}
		for _, r := range p.recordsThat(func(r *record) bool { return r.wasDead && r.buried() }) {
			f := p.fileAt(r.path())
			if f == nil || f.hash == 0 || f.hash != r.Hash && (!earlier || !slices.Contains(r.Earlier, f.hash)) {
				continue
			}
			if first := back[f]; first != nil {
				p.absorb(first, r)
			} else if f.fresh() && !f.doubtful {
				back[f], r.former = r, r.path()
				p.give(r, f, restored)
			}
		}
	}
}

func (p *plan) mint() {
	for _, f := range p.freshFiles(func(f *file) bool { return f.hash != 0 && !f.doubtful }) {
		if p.partial && !f.isCopy() && !within(p.decisions.mint, f.path()) {
			continue
		}
		if f.record == nil {
			f.record = &record{home: f.folder, file: f}
			p.records = append(p.records, f.record)
		}
		r := f.record
		r.Name, r.ID, r.Hash, r.former = f.name, asset.NewID(), f.hash, f.path()
		p.changes = append(p.changes, change{kind: minted, path: r.former, record: r})
	}
}

func (p *plan) buryMissing() {
	// A file that cannot be read may be the one that is missing.
	blind := len(p.freshFiles(func(f *file) bool { return f.hash == 0 })) > 0
	for _, r := range p.records {
		switch {
		// Of a kind that only a studio's own cooker reads, this one cannot follow a move.
		case r.missing() && !r.home.ignored && (p.allMissing || !p.keepMissing && !blind && !r.doubtful && p.kindOf(r.path()) != 0):
			p.bury(r)
		case r.file == nil && !r.copyOf.IsZero() && (!p.keepMissing || len(r.Settings) == 0):
			// Otherwise the settings wait for a file that is still being copied.
			r.home = nil
		}
	}
}

// bury turns a record into a tombstone, in the nearest folder that is still there.
func (p *plan) bury(r *record) {
	place := r.path()
	if r.home == nil {
		p.hoist(r, path.Dir(place))
	}
	if latest := p.latest(r.ID, r.Hash); latest != r.Hash {
		if r.Hash != 0 {
			r.Earlier = append(slices.Clone(r.Earlier), r.Hash)
		}
		r.Hash = latest
	}
	if hash := p.checkedOut(path.Dir(r.former), r.ID); hash != 0 && hash != r.Hash && !slices.Contains(r.Earlier, hash) {
		r.Earlier = append(slices.Clone(r.Earlier), hash)
	}
	r.dead, r.ghost, r.Ancestor = true, nil, nil
	p.changes = append(p.changes, change{kind: buried, path: place, record: r})
}

// hoist moves a record to the nearest folder that stays, at or above a path.
func (p *plan) hoist(r *record, above string) {
	for p.byPath[asset.FoldPath(above)] == nil || p.retires(above) {
		above = path.Dir(above)
	}
	if r.Name != "" {
		r.Name, _ = below(above, r.path())
	}
	p.rehome(r, p.byPath[asset.FoldPath(above)])
}

// notePaths brings each entry's name up to date, and notes where it was. The
// link step drops the former paths that nothing uses.
func (p *plan) notePaths() {
	vacated := map[string]*record{}
	for _, r := range p.records {
		if !r.counts() || r.dead || r.home.ignored {
			continue
		}
		if r.file != nil && r.file.source && r.file.hash != 0 {
			if r.read != nil && r.home == r.origin && r.Name == r.read.Name && !r.wasDead && r.former != r.file.path() {
				r.Hash = r.file.hash
				p.changes = append(p.changes, change{kind: moved, path: r.file.path(), from: r.former, record: r})
			}
			r.Name, r.Hash, r.Ancestor, r.Earlier = r.file.name, cmp.Or(r.Hash, r.file.hash), nil, nil
		}
		if now := r.path(); !samePath(r.former, now) {
			r.Was = append(withoutPaths(r.Was, r.former, now), r.former)
			vacated[asset.FoldPath(r.former)] = r
		}
	}
	for _, r := range p.records {
		for _, former := range r.Was {
			if last := vacated[asset.FoldPath(former)]; last != nil && last != r && !r.dead {
				r.Was = withoutPaths(r.Was, former)
			}
		}
	}
}

func withoutPaths(list []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(listed string) bool {
		return slices.ContainsFunc(unwanted, func(other string) bool { return samePath(listed, other) })
	})
}

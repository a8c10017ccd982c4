package identity

import (
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// twins are records that lack a file and files that lack an id, all with the same bytes.
type twins struct {
	lost  []*record
	found []*file
}

// byHash sorts records and files into twins, and leaves out those that have none.
func byHash(lost []*record, hash func(*record) sidecar.Hash, found []*file) []*twins {
	var groups []*twins
	index := map[sidecar.Hash]*twins{}
	for _, r := range lost {
		if h := hash(r); h != 0 {
			if index[h] == nil {
				index[h] = &twins{}
				groups = append(groups, index[h])
			}
			index[h].lost = append(index[h].lost, r)
		}
	}
	for _, f := range found {
		if group := index[f.hash]; group != nil {
			group.found = append(group.found, f)
		}
	}
	return slices.DeleteFunc(groups, func(group *twins) bool { return len(group.found) == 0 })
}

// pairBy pairs each record and file that alone have some key, other than "".
func (t *twins) pairBy(lostKey, foundKey func(assetPath string) string, pair func(*record, *file)) {
	if len(t.lost) == 0 || len(t.found) == 0 {
		return
	}
	lost, found := map[string][]*record{}, map[string][]*file{}
	for _, r := range t.lost {
		key := lostKey(r.former)
		lost[key] = append(lost[key], r)
	}
	for _, f := range t.found {
		key := foundKey(f.path())
		found[key] = append(found[key], f)
	}
	alone := func(key string) bool { return key != "" && len(lost[key]) == 1 && len(found[key]) == 1 }
	t.found = slices.DeleteFunc(t.found, func(f *file) bool { return alone(foundKey(f.path())) })
	t.lost = slices.DeleteFunc(t.lost, func(r *record) bool {
		key := lostKey(r.former)
		if alone(key) {
			pair(r, found[key][0])
		}
		return alone(key)
	})
}

// pairByTail pairs by the last elements of the paths, from the most that any has down to least.
func (t *twins) pairByTail(least int, pair func(*record, *file)) {
	most := 0
	for _, r := range t.lost {
		most = max(most, 1+strings.Count(r.former, "/"))
	}
	for elements := most; elements >= least; elements-- {
		key := func(assetPath string) string { return tail(assetPath, elements) }
		t.pairBy(key, key, pair)
	}
}

// pairByFolder pairs files that were renamed where they are.
func (t *twins) pairByFolder(pair func(*record, *file)) {
	key := func(assetPath string) string { return asset.FoldPath(path.Dir(assetPath)) }
	t.pairBy(key, key, pair)
}

// pairLast pairs the one record and the one file that are left.
func (t *twins) pairLast(pair func(*record, *file)) {
	if len(t.lost) == 1 && len(t.found) == 1 {
		pair(t.lost[0], t.found[0])
		t.lost, t.found = nil, nil
	}
}

// renamedAndCopied reports whether there is a copy among the files, and one of
// them lies where a record does. An equal name elsewhere then proves nothing.
func (t *twins) renamedAndCopied() bool {
	if len(t.found) <= len(t.lost) {
		return false
	}
	homes := map[*folder]bool{}
	for _, r := range t.lost {
		homes[r.home] = true
	}
	return slices.ContainsFunc(t.found, func(f *file) bool { return homes[f.folder] })
}

// withSiblings returns a function that says where a file would be if it went
// the way of all that have left its folder so far, or "".
func (p *plan) withSiblings() func(former string) string {
	went := map[string]string{}
	for _, c := range p.changes {
		if c.from == "" || path.Dir(c.from) == path.Dir(c.path) {
			continue
		}
		from, to := path.Dir(c.from), path.Dir(c.path)
		if before, seen := went[from]; seen && before != to {
			to = ""
		}
		went[from] = to
	}
	return func(former string) string {
		if to := went[path.Dir(former)]; to != "" {
			return asset.FoldPath(join(to, path.Base(former)))
		}
		return ""
	}
}

// pairByPlace tells byte-identical files apart by name and relative path.
func (p *plan) pairByPlace(groups []*twins, pair func(*record, *file)) {
	for _, t := range groups {
		t.pairByTail(2, pair)
	}
	expected := p.withSiblings()
	for _, t := range groups {
		t.pairBy(expected, asset.FoldPath, pair)
		t.pairByTail(1, pair)
	}
}

// followHashes finds the files that were moved or renamed.
func (p *plan) followHashes() {
	p.follow(func(r *record) sidecar.Hash { return p.latest(r.ID, r.Hash) }, false)
	p.follow(func(r *record) sidecar.Hash { return r.Hash }, true)
}

// follow pairs by one hash of each record. A hash that is outdated proves
// nothing where another source has it too: the new file may be a copy of that.
func (p *plan) follow(hash func(*record) sidecar.Hash, outdated bool) {
	lost := p.recordsThat(func(r *record) bool { return r.missing() && r.rivals == nil })
	if len(lost) == 0 {
		return
	}
	groups := byHash(lost, hash, p.freshFiles(func(f *file) bool { return !f.isCopy() && !f.doubtful }))
	decidable := slices.DeleteFunc(slices.Clone(groups), func(t *twins) bool {
		return outdated && p.count(t.found[0].hash) > len(t.found) || t.renamedAndCopied()
	})
	p.pairMoves(decidable)
	for _, t := range groups {
		for _, r := range t.lost {
			if len(t.found) > 0 {
				r.rivals = t.found
			}
		}
		for _, f := range t.found {
			f.doubtful = len(t.lost) > 0 && !p.allMissing
		}
	}
}

// pairMoves pairs what kept its name, and then what was renamed. It leaves a
// record whose bytes went one way and whose name another.
func (p *plan) pairMoves(groups []*twins) {
	pair := func(r *record, f *file) { p.give(r, f, moved) }
	for _, t := range groups {
		if samePath(t.lost[0].Name, t.found[0].name) {
			t.pairLast(pair)
		}
	}
	p.pairByPlace(groups, pair)
	names := map[string]bool{}
	for _, f := range p.freshFiles(func(f *file) bool { return !f.isCopy() }) {
		names[asset.FoldPath(f.name)] = true
	}
	for _, t := range groups {
		if len(t.lost) == len(t.found) && !slices.ContainsFunc(t.lost, func(r *record) bool { return names[asset.FoldPath(r.Name)] }) {
			t.pairByFolder(pair)
			t.pairLast(pair)
		}
	}
}

// followRenamesInCopies keeps the settings of a file that was renamed in a
// copied folder, and so keeps it from being taken for a move.
func (p *plan) followRenamesInCopies() {
	lost := p.recordsThat(func(r *record) bool { return r.home != nil && r.file == nil && !r.copyOf.IsZero() && r.home.isCopy })
	if len(lost) == 0 {
		return
	}
	for _, r := range lost {
		r.former = r.path()
	}
	latest := func(r *record) sidecar.Hash { return p.latest(r.copyOf, r.Hash) }
	for _, t := range byHash(lost, latest, p.freshFiles(func(f *file) bool { return f.record == nil })) {
		t.pairByFolder(func(r *record, f *file) { r.file, f.record = f, r })
	}
}

package match

import (
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// identical are records that lack a file and new files, all with the same bytes.
// Its methods hand pairs to a function, and take them out of the group.
type identical struct {
	missing []*record
	found   []*file
}

// pairFunc takes a record and the file that it has become.
type pairFunc func(*record, *file)

// groupByBytes leaves out the records and files that nothing is identical to.
func groupByBytes(missing []*record, hashOf func(*record) sidecar.Hash, found []*file) []*identical {
	var groups []*identical
	byHash := map[sidecar.Hash]*identical{}
	for _, r := range missing {
		hash := hashOf(r)
		if hash == 0 {
			continue
		}
		if byHash[hash] == nil {
			byHash[hash] = &identical{}
			groups = append(groups, byHash[hash])
		}
		byHash[hash].missing = append(byHash[hash].missing, r)
	}
	for _, f := range found {
		if group := byHash[f.Hash]; group != nil {
			group.found = append(group.found, f)
		}
	}
	return slices.DeleteFunc(groups, func(group *identical) bool { return len(group.found) == 0 })
}

// pairBy pairs each record and file that alone have some key, other than "".
func (g *identical) pairBy(formerKey, foundKey func(assetPath string) string, pair pairFunc) {
	if len(g.missing) == 0 || len(g.found) == 0 {
		return
	}
	missing := map[string]int{}
	for _, r := range g.missing {
		missing[formerKey(r.former)]++
	}
	found := map[string][]*file{}
	for _, f := range g.found {
		key := foundKey(f.path())
		found[key] = append(found[key], f)
	}
	decides := func(key string) bool { return key != "" && missing[key] == 1 && len(found[key]) == 1 }
	g.found = slices.DeleteFunc(g.found, func(f *file) bool { return decides(foundKey(f.path())) })
	unpaired := g.missing[:0]
	for _, r := range g.missing {
		if key := formerKey(r.former); decides(key) {
			pair(r, found[key][0])
		} else {
			unpaired = append(unpaired, r)
		}
	}
	g.missing = unpaired
}

// pairByTail pairs by the last elements of the paths, from the most that any has down to least.
func (g *identical) pairByTail(least int, pair pairFunc) {
	most := 0
	for _, r := range g.missing {
		most = max(most, 1+strings.Count(r.former, "/"))
	}
	for elements := most; elements >= least; elements-- {
		key := func(assetPath string) string { return assetpath.Tail(assetPath, elements) }
		g.pairBy(key, key, pair)
	}
}

// pairByFolder pairs files that were renamed where they are.
func (g *identical) pairByFolder(pair pairFunc) {
	key := func(assetPath string) string { return asset.FoldPath(path.Dir(assetPath)) }
	g.pairBy(key, key, pair)
}

// pairLast pairs the one record and the one file that are left.
func (g *identical) pairLast(pair pairFunc) {
	if len(g.missing) == 1 && len(g.found) == 1 {
		pair(g.missing[0], g.found[0])
		*g = identical{}
	}
}

// pairByPlace tells identical files apart by name and relative path: first by
// name and folder, then by where the rest of the folder went, then by name alone.
func (p *Plan) pairByPlace(groups []*identical, pair pairFunc) {
	for _, group := range groups {
		group.pairByTail(2, pair)
	}
	went := p.destinations()
	for _, group := range groups {
		group.pairBy(went.expectedPath, asset.FoldPath, pair)
		group.pairByTail(1, pair)
	}
}

// destinations has, for each folder that files have left, the folder to which
// they all went, or "" if they went to several.
type destinations map[string]string

// destinations sums up the changes so far.
func (p *Plan) destinations() destinations {
	went := destinations{}
	for _, c := range p.changes {
		if c.from == "" {
			continue
		}
		from, to := path.Dir(c.from), path.Dir(c.path)
		if from == to {
			continue
		}
		if before, seen := went[from]; seen && before != to {
			to = ""
		}
		went[from] = to
	}
	return went
}

// expectedPath returns the folded path that a file has if it went the way of the
// rest of its folder, or "".
func (d destinations) expectedPath(former string) string {
	if to := d[path.Dir(former)]; to != "" {
		return asset.FoldPath(assetpath.Join(to, path.Base(former)))
	}
	return ""
}

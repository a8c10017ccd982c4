package identity

import (
	"path"

	"github.com/galley/galley/formats/asset"
)

// carryDefaults serves a folder whose files moved without its sidecar. The new
// folder gets the old one's defaults if they can apply to nothing else there.
func (p *plan) carryDefaults() {
	type way struct{ from, to string }
	var ways []way
	moves := map[way]int{}
	for _, c := range p.changes {
		if c.from == "" {
			continue
		}
		for w := (way{path.Dir(c.from), path.Dir(c.path)}); w.from != w.to; w = (way{path.Dir(w.from), path.Dir(w.to)}) {
			if moves[w]++; moves[w] == 1 {
				ways = append(ways, w)
			}
			if path.Base(w.from) != path.Base(w.to) {
				break
			}
		}
	}
	if len(moves) == 0 {
		return
	}
	fresh := map[string]int{}
	for _, f := range p.freshFiles(func(*file) bool { return true }) {
		addUpward(fresh, f.folder.path, 1)
	}
	memories := map[string]*memory{}
	for _, m := range p.memories {
		memories[m.path] = m
	}
	for _, w := range ways {
		from, to := p.byPath[asset.FoldPath(w.from)], p.byPath[asset.FoldPath(w.to)]
		if to == nil || to.sidecar != nil || to.held || p.sources(w.from) > 0 || p.sources(w.to) != moves[w]+fresh[w.to] {
			continue
		}
		if m := memories[w.from]; from != nil && from.sidecar != nil {
			to.defaults = from.sidecar.Defaults
		} else if m != nil && !m.stale {
			p.recallRest(to, m)
		}
		to.gains = to.gains || len(to.defaults) > 0
	}
}

// addUpward adds to the count of a folder and of each above it.
func addUpward(counts map[string]int, folderPath string, count int) {
	for counts[folderPath] += count; folderPath != "."; counts[folderPath] += count {
		folderPath = path.Dir(folderPath)
	}
}

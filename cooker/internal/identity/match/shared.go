package match

import (
	"slices"

	"github.com/galley/galley/formats/asset"
)

// resolveSharedIDs leaves each id and alias with one record. Ids are shared
// after a folder is copied, after a merge, and after a move that was cut short.
func (p *Plan) resolveSharedIDs() {
	for _, group := range p.groupsThatShareIDs() {
		for _, r := range group {
			r.ignoredCopy = r.origin.Ignored && r.origin.Displaced()
		}
		group = slices.DeleteFunc(group, func(r *record) bool { return r.ignoredCopy })
		originals := p.separateCopies(group)
		if len(originals) > 1 {
			p.mergeRecords(originals)
		}
	}
	for _, r := range p.records {
		for _, id := range r.IDs() {
			if r.home != nil && (p.holders[id] == nil || !r.home.Ignored) {
				p.holders[id] = r
			}
		}
	}
}

// groupsThatShareIDs returns each set of records that are linked by an id or an
// alias, directly or through one another.
func (p *Plan) groupsThatShareIDs() [][]*record {
	linked := p.linksByID()
	var groups [][]*record
	grouped := map[*record]bool{}
	for _, r := range p.records {
		if linked[r] == nil || grouped[r] {
			continue
		}
		var group []*record
		for queue := []*record{r}; len(queue) > 0; queue = queue[1:] {
			if next := queue[0]; !grouped[next] {
				grouped[next] = true
				group = append(group, next)
				queue = append(queue, linked[next]...)
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// linksByID links, both ways, the first record that has an id with each other that has it.
func (p *Plan) linksByID() map[*record][]*record {
	first := make(map[asset.ID]*record, len(p.records))
	linked := map[*record][]*record{}
	for _, r := range p.records {
		for _, id := range r.IDs() {
			if other := first[id]; other == nil {
				first[id] = r
			} else if other != r {
				linked[r] = append(linked[r], other)
				linked[other] = append(linked[other], r)
			}
		}
	}
	return linked
}

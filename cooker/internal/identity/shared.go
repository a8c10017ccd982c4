package identity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// settleSharedIDs leaves each id and alias with one record. Ids are shared
// after a folder is copied, after a merge, and after a move that was cut short.
func (p *plan) settleSharedIDs() {
	for _, group := range p.sharers() {
		// An ignored copy is left alone until it is no longer ignored.
		for _, r := range group {
			r.inert = r.origin.ignored && r.origin.displaced()
		}
		group = slices.DeleteFunc(group, func(r *record) bool { return r.inert })
		if group = p.disownCopies(group); len(group) > 1 {
			p.unite(group)
		}
	}
	for _, r := range p.records {
		for _, id := range r.IDs() {
			if r.home != nil && (p.holders[id] == nil || !r.home.ignored) {
				p.holders[id] = r
			}
		}
	}
}

// sharers returns each set of records that are linked by an id or an alias.
func (p *plan) sharers() [][]*record {
	first := make(map[asset.ID]*record, len(p.records))
	linked := map[*record][]*record{}
	for _, r := range p.records {
		for _, id := range r.IDs() {
			if other := first[id]; other == nil {
				first[id] = r
			} else if other != r {
				linked[r], linked[other] = append(linked[r], other), append(linked[other], r)
			}
		}
	}
	var groups [][]*record
	seen := map[*record]bool{}
	for _, r := range p.recordsThat(func(r *record) bool { return linked[r] != nil }) {
		var group []*record
		for queue := []*record{r}; len(queue) > 0; queue = queue[1:] {
			if next := queue[0]; !seen[next] {
				seen[next], group, queue = true, append(group, next), append(queue, linked[next]...)
			}
		}
		if group != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

// disownCopies takes the ids from those of a group that are in a copied folder,
// and returns the others.
func (p *plan) disownCopies(group []*record) []*record {
	originals := slices.DeleteFunc(slices.Clone(group), func(r *record) bool { return r.origin.displaced() })
	if len(originals) == 0 && len(group) > 0 {
		heir := p.heir(group)
		if heir == nil {
			return nil
		}
		originals = slices.DeleteFunc(slices.Clone(group), func(r *record) bool { return r.origin != heir })
	}
	stillThere := slices.ContainsFunc(originals, func(r *record) bool { return r.file != nil })
	for _, r := range group {
		if !slices.Contains(originals, r) {
			r.origin.isCopy = r.origin.isCopy || stillThere && r.file != nil
			r.disown()
		}
	}
	return originals
}

// disown leaves a copy of an entry with its settings alone.
func (r *record) disown() {
	r.copyOf, r.ID, r.Details = r.ID, asset.ID{}, sidecar.Details{Settings: r.Settings}
	if r.dead {
		r.home = nil
	}
}

// heir picks, among copies of a sidecar whose own folder is gone, the one that
// the folder was moved to. Where nothing decides, it asks and returns nil.
func (p *plan) heir(group []*record) *folder {
	var best []*folder
	bestRank := -1
	for _, r := range group {
		if rank := p.rank(r.origin); rank > bestRank {
			best, bestRank = []*folder{r.origin}, rank
		} else if rank == bestRank && !slices.Contains(best, r.origin) {
			best = append(best, r.origin)
		}
	}
	if len(best) == 1 {
		return best[0]
	}
	question := Question{Path: best[0].claimed(), Folder: true}
	for _, f := range best {
		question.Candidates = append(question.Candidates, f.path)
	}
	for _, r := range group {
		r.origin.held = true
	}
	if !slices.ContainsFunc(p.questions, func(asked Question) bool { return within(asked.Path, question.Path) }) {
		p.questions = append(p.questions, question)
	}
	return nil
}

// rank weighs a person's word, then having any of the files, then how much of
// its old path a displaced folder has kept.
func (p *plan) rank(f *folder) int {
	const hasFiles, decided = 1 << 20, 1 << 21
	for _, move := range p.moves {
		if rest, found := below(move.from.path, f.claimed()); found && samePath(join(move.to, rest), f.path) {
			return decided
		}
	}
	rank := 0
	for tail(f.path, rank+1) != "" && tail(f.path, rank+1) == tail(f.claimed(), rank+1) {
		rank++
	}
	if slices.ContainsFunc(f.files, func(f file) bool { return f.record != nil }) {
		rank += hasFiles
	}
	return rank
}

// unite makes one record of several that are the same asset.
func (p *plan) unite(group []*record) {
	standing := func(r *record) int {
		switch {
		case r.dead:
			return 4
		case r.file == nil && r.cameFrom(group):
			return 2
		case r.file == nil:
			return 3
		case r.origin.ignored:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(group, func(a, b *record) int { return standing(a) - standing(b) })
	claimants := slices.DeleteFunc(slices.Clone(group), func(r *record) bool { return standing(r) > 0 })
	if len(claimants) > 1 {
		p.chooseClaimant(claimants)
	}
	group = slices.DeleteFunc(group, func(r *record) bool { return !r.copyOf.IsZero() })
	for _, r := range group[1:] {
		if r.dead && standing(group[0]) == 0 && !group[0].resembles(r) {
			p.problems = append(p.problems, group[0].problem("uuid",
				fmt.Sprintf("%q has a uuid of the deleted %q, whose tombstone is at %s", group[0].Name, r.Name, r.place("")),
				"if it is that asset, delete the tombstone; if not, remove the uuid, and it gets one of its own"))
		} else if r.file == nil {
			merged := p.mergeSettings(group[0], r)
			p.absorb(group[0], r)
			group[0].Settings = merged
		}
	}
}

// resembles reports whether anything but its id says that r is a tombstone's
// asset, as when one branch moved a file and another deleted it.
func (r *record) resembles(dead *record) bool {
	hashes := append([]sidecar.Hash{dead.Hash}, dead.Earlier...)
	return dead.Name == "" || tail(r.Name, 1) == tail(dead.Name, 1) || r.cameFrom([]*record{dead}) ||
		slices.Contains(hashes, r.Hash) || slices.Contains(hashes, r.file.hash)
}

// cameFrom reports whether r was moved from the path of one of the others.
func (r *record) cameFrom(others []*record) bool {
	return slices.ContainsFunc(others, func(other *record) bool { return other != r && slices.Contains(r.Was, other.former) })
}

// chooseClaimant deals with one id on several files. That is a person's slip,
// unless a move was cut short and another file has taken the old path since.
func (p *plan) chooseClaimant(claimants []*record) {
	if len(claimants) == 2 && claimants[0].cameFrom(claimants) != claimants[1].cameFrom(claimants) && claimants[0].origin != claimants[1].origin {
		stale := claimants[0]
		if stale.cameFrom(claimants) {
			stale = claimants[1]
		}
		stale.disown()
		return
	}
	first := claimants[0]
	for _, r := range claimants[1:] {
		shared := r.IDs()[max(0, slices.IndexFunc(r.IDs(), func(id asset.ID) bool { return slices.Contains(first.IDs(), id) }))]
		p.problems = append(p.problems, r.problem("uuid", fmt.Sprintf("%q has the uuid %s, as does %q at %s", r.Name, shared, first.Name, first.place("uuid")),
			"remove the uuid from the entry that is the copy, and it gets one of its own"))
	}
}

// partNamesakes serves two branches that put different files at one path. The
// merge made one entry of them, and a person then kept both files.
func (p *plan) partNamesakes() {
	for _, r := range p.recordsThat(func(r *record) bool {
		return r.counts() && r.file != nil && r.file.hash != 0 && len(r.Earlier) == 1 && len(r.Aliases) == 1
	}) {
		ids, hashes := r.IDs(), []sidecar.Hash{r.Hash, r.Earlier[0]}
		for leaves, stays := range []int{1, 0} {
			found := p.freshFiles(func(f *file) bool { return f.hash == hashes[leaves] && f.hash != r.file.hash })
			if len(found) != 1 {
				continue
			}
			parted := &record{origin: r.origin, read: r.read, former: r.former}
			parted.ID, parted.Settings = ids[leaves], r.Settings
			r.ID, r.Hash, r.Aliases = ids[stays], hashes[stays], nil
			p.records, p.holders[parted.ID] = append(p.records, parted), parted
			p.give(parted, found[0], moved)
			parted.former = parted.path() // The old path is still the other file's.
			break
		}
	}
}

// mergeSettings serves settings that one branch changed while another moved the file.
func (p *plan) mergeSettings(kept, stale *record) settings.Values {
	if stale.dead {
		return kept.Settings
	}
	merged, clashes := sidecar.MergeSettings(stale.Ancestor, kept.Settings, stale.Settings)
	for _, clash := range clashes {
		name := clash.Ours.Name
		p.problems = append(p.problems, stale.problem(name,
			fmt.Sprintf("%q is now %s, whose entry at %s has another value for %q", stale.Name, project.Display(kept.path()), kept.place(name), name),
			"give both entries the value that you want"))
	}
	return merged
}

// absorb drops a record that has no file, and keeps its names with another.
func (p *plan) absorb(kept, dropped *record) {
	gift := dropped.Entry
	if dropped.dead && !kept.dead {
		gift.Details = sidecar.Details{Aliases: gift.Aliases, Parts: gift.Parts}
	} else if !dropped.dead && !samePath(dropped.former, kept.path()) {
		gift.Was = append(withoutPaths(gift.Was, kept.path()), dropped.former)
	}
	if slices.Contains(gift.Aliases, kept.ID) || kept.ID.IsZero() {
		kept.ID = gift.ID
	}
	if kept.Absorb(&gift); kept.dead && gift.Hash != kept.Hash && gift.Hash != 0 && !slices.Contains(kept.Earlier, gift.Hash) {
		kept.Earlier = append(slices.Clone(kept.Earlier), gift.Hash)
	}
	p.rehome(dropped, kept.home)
	dropped.home = nil
}

func sidecarPath(folder string) string { return project.Display(join(folder, project.SidecarName)) }

// problem points at one key of a record that was read from a sidecar.
func (r *record) problem(key, message, fix string) problem.Problem {
	if r.origin == nil {
		return problem.Problem{Path: project.Display(r.path()), Message: message, Fix: fix}
	}
	return problem.Problem{Path: sidecarPath(r.origin.path), Line: r.read.Line(key), Message: message, Fix: fix}
}

func (r *record) place(key string) string {
	return strings.TrimSuffix(r.problem(key, "", "").Error(), ": ")
}

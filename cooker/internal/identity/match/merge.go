package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// claim is how good a record's claim is to an id that it shares. The best is the least.
type claim int

const (
	hasFile claim = iota
	hasIgnoredFile
	movedFromAnother // It is missing, but one of the others is where it was before.
	lacksFile
	isTombstone
)

func (r *record) claimAmong(group []*record) claim {
	switch {
	case r.tombstone:
		return isTombstone
	case r.file == nil && r.movedFrom(group...):
		return movedFromAnother
	case r.file == nil:
		return lacksFile
	case r.origin.Ignored:
		return hasIgnoredFile
	}
	return hasFile
}

// movedFrom reports whether r was moved from the path of one of the others.
func (r *record) movedFrom(others ...*record) bool {
	return slices.ContainsFunc(others, func(other *record) bool { return other != r && slices.Contains(r.Was, other.former) })
}

// mergeRecords makes one record of several that are the same asset. It keeps the
// one with the best claim, which is how a build sees which file a person kept.
func (p *Plan) mergeRecords(group []*record) {
	slices.SortStableFunc(group, func(a, b *record) int { return cmp.Compare(a.claimAmong(group), b.claimAmong(group)) })
	withFiles := those(group, func(r *record) bool { return r.claimAmong(group) == hasFile })
	if len(withFiles) > 1 {
		p.resolveRepeatedID(withFiles)
	}
	group = slices.DeleteFunc(group, (*record).isCopy)
	kept := group[0]
	for _, r := range group[1:] {
		if r.tombstone && kept.claimAmong(group) == hasFile && !kept.resembles(r) {
			p.problems = append(p.problems, kept.problem("uuid",
				fmt.Sprintf("%q has a uuid of the deleted %q, whose tombstone is at %s", kept.Name, r.Name, r.place("")),
				"if it is that asset, delete the tombstone; if not, remove the uuid, and it gets one of its own"))
		} else if r.file == nil {
			merged := p.mergeSettings(kept, r)
			kept.absorb(r)
			kept.Settings = merged
		}
	}
}

// resembles reports whether anything but its id says that r is a tombstone's
// asset, as when one branch moved a file and another deleted it.
func (r *record) resembles(tombstone *record) bool {
	hashes := append([]sidecar.Hash{tombstone.Hash}, tombstone.Earlier...)
	sameName := tombstone.Name == "" || assetpath.Tail(r.Name, 1) == assetpath.Tail(tombstone.Name, 1)
	sameBytes := slices.Contains(hashes, r.Hash) || slices.Contains(hashes, r.file.Hash)
	return sameName || sameBytes || r.movedFrom(tombstone)
}

// resolveRepeatedID deals with one id on several files. That is a person's slip,
// unless a move was cut short and another file has taken the old path since.
func (p *Plan) resolveRepeatedID(records []*record) {
	first, second := records[0], records[1]
	if len(records) == 2 && first.origin != second.origin && first.movedFrom(second) != second.movedFrom(first) {
		if first.movedFrom(second) {
			second.markAsCopy()
		} else {
			first.markAsCopy()
		}
		return
	}
	for _, r := range records[1:] {
		ids := r.IDs()
		// Two records of a group may be linked only through a third.
		shared := max(0, slices.IndexFunc(ids, func(id asset.ID) bool { return slices.Contains(first.IDs(), id) }))
		p.problems = append(p.problems, r.problem("uuid",
			fmt.Sprintf("%q has the uuid %s, as does %q at %s", r.Name, ids[shared], first.Name, first.place("uuid")),
			"remove the uuid from the entry that is the copy, and it gets one of its own"))
	}
}

// mergeSettings serves settings that one branch changed while another moved the file.
func (p *Plan) mergeSettings(kept, dropped *record) settings.Values {
	if dropped.tombstone {
		return kept.Settings
	}
	merged, clashes := sidecar.MergeSettings(dropped.Ancestor, kept.Settings, dropped.Settings)
	for _, clash := range clashes {
		name := clash.Ours.Name
		p.problems = append(p.problems, dropped.problem(name,
			fmt.Sprintf("%q is now %s, whose entry at %s has another value for %q", dropped.Name, project.Display(kept.path()), kept.place(name), name),
			"give both entries the value that you want"))
	}
	return merged
}

// absorb drops a record that has no file, and keeps its ids as aliases of r.
func (r *record) absorb(dropped *record) {
	entry := dropped.Entry
	if dropped.tombstone && !r.tombstone {
		entry.Details = sidecar.Details{Aliases: entry.Aliases, Parts: entry.Parts}
	} else if !dropped.tombstone && !asset.SamePath(dropped.former, r.path()) {
		entry.Was = append(withoutPaths(entry.Was, r.path()), dropped.former)
	}
	// An id that a merge has made an alias stays one.
	if slices.Contains(entry.Aliases, r.ID) || r.ID.IsZero() {
		r.ID = entry.ID
	}
	r.Absorb(&entry)
	if r.tombstone {
		r.addEarlier(entry.Hash)
	}
	// Its ids go to r's sidecar, which must therefore be written first.
	dropped.moveTo(r.home)
	dropped.drop()
}

// splitAliases serves two branches that put different files at one path. The
// merge made one entry of them, with one's id and hash as its alias and its
// earlier hash. A person then kept both files, one under another name.
func (p *Plan) splitAliases() {
	merged := p.recordsThat(func(r *record) bool {
		return r.ownsID() && r.file != nil && r.file.readable() && len(r.Earlier) == 1 && len(r.Aliases) == 1
	})
	for _, r := range merged {
		own := version{r.ID, r.Hash}
		alias := version{r.Aliases[0], r.Earlier[0]}
		if renamed := p.onlyNewFile(own.hash, r.file); renamed != nil {
			p.split(r, alias, own.id, renamed)
		} else if renamed := p.onlyNewFile(alias.hash, r.file); renamed != nil {
			p.split(r, own, alias.id, renamed)
		}
	}
}

// version is what one branch had at a path.
type version struct {
	id   asset.ID
	hash sidecar.Hash
}

// onlyNewFile returns the one new file with a hash, unless the file that stayed has it too.
func (p *Plan) onlyNewFile(hash sidecar.Hash, stayed *file) *file {
	found := p.newFiles(func(f *file) bool { return f.Hash == hash && f.Hash != stayed.Hash })
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// split leaves r with one version, and gives the other's id to the renamed file.
func (p *Plan) split(r *record, stays version, leaves asset.ID, renamed *file) {
	r.ID = stays.id
	r.Hash = stays.hash
	r.Aliases = nil
	other := &record{origin: r.origin, read: r.read, former: r.former}
	other.ID = leaves
	other.Settings = r.Settings
	p.addHolder(other)
	p.give(other, renamed, Moved)
	other.former = other.path() // The old path is still r's, and must not lead here.
}

package match

import (
	"cmp"
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// matchByPath makes a record of each entry and tombstone, and gives each entry
// the file of its name.
func (p *Plan) matchByPath() {
	for _, f := range p.folders {
		if f.Sidecar == nil {
			continue
		}
		records := f.readRecords()
		for i := range records {
			p.records = append(p.records, &records[i])
		}
		// An exact name wins over one in another letter case.
		entries := records[:len(f.Sidecar.Assets)]
		f.matchNames(entries, func(entry, file string) bool { return entry == file })
		f.matchNames(entries, asset.SamePath)
	}
}

// readRecords returns the entries by name and then the tombstones by id, so that
// no decision depends on the order in which a person or a merge left them.
func (f *folder) readRecords() []record {
	entries := entriesAndTombstones(f.Sidecar)
	living := len(f.Sidecar.Assets)
	slices.SortFunc(entries[:living], func(a, b *sidecar.Entry) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(entries[living:], func(a, b *sidecar.Entry) int { return a.ID.Compare(b.ID) })
	records := make([]record, len(entries))
	for i, entry := range entries {
		records[i] = record{
			Entry:        *entry,
			read:         entry,
			origin:       f,
			former:       assetpath.Join(f.WrittenFor(), entry.Name),
			home:         f,
			tombstone:    i >= living,
			wasTombstone: i >= living,
		}
	}
	return records
}

func entriesAndTombstones(file *sidecar.File) []*sidecar.Entry {
	all := make([]*sidecar.Entry, 0, len(file.Assets)+len(file.Tombstones))
	for i := range file.Assets {
		all = append(all, &file.Assets[i])
	}
	for i := range file.Tombstones {
		all = append(all, &file.Tombstones[i])
	}
	return all
}

func (f *folder) matchNames(entries []record, same func(entry, file string) bool) {
	for i := range entries {
		r := &entries[i]
		if r.file != nil {
			continue
		}
		if found := f.find(r.Name); found != nil && found.record == nil && same(r.Name, found.Name) {
			r.attach(found)
		}
	}
}

// noteFormerPaths brings each entry's name up to date, and notes where it was.
// The link step drops the former paths that nothing uses.
func (p *Plan) noteFormerPaths() {
	lastToLeave := map[string]*record{}
	for _, r := range p.records {
		if !r.ownsID() || r.tombstone || r.home.Ignored {
			continue
		}
		if r.file != nil && r.file.Source && r.file.readable() {
			p.refresh(r)
		}
		if now := r.path(); !asset.SamePath(r.former, now) {
			r.Was = append(withoutPaths(r.Was, r.former, now), r.former)
			lastToLeave[asset.FoldPath(r.former)] = r
		}
	}
	// A former path leads to one asset only: the last that had it.
	for _, r := range p.records {
		for _, former := range r.Was {
			if last := lastToLeave[asset.FoldPath(former)]; last != nil && last != r && !r.tombstone {
				r.Was = withoutPaths(r.Was, former)
			}
		}
	}
}

// refresh gives an entry the exact name of its file, and clears what a merge
// left in it. An entry that no step has touched, and whose file is not at its
// former path, moved with its sidecar or was renamed by letter case.
func (p *Plan) refresh(r *record) {
	untouched := r.read != nil && r.home == r.origin && r.Name == r.read.Name && !r.wasTombstone
	if untouched && r.former != r.file.path() {
		r.Hash = r.file.Hash
		p.changes = append(p.changes, change{kind: Moved, path: r.file.path(), from: r.former, record: r})
	}
	r.Name = r.file.Name
	r.Hash = cmp.Or(r.Hash, r.file.Hash)
	r.Ancestor = nil
	r.Earlier = nil
}

func withoutPaths(list []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(listed string) bool {
		return slices.ContainsFunc(unwanted, func(other string) bool { return asset.SamePath(listed, other) })
	})
}

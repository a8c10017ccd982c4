package identity

import (
	"cmp"
	"path"
	"slices"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// plan is the state that the steps of reconcile work on, and their result.
type plan struct {
	*world
	folders []*folder
	byPath  map[string]*folder // by folded path
	records []*record
	// remembered is what local state holds for each id.
	remembered map[asset.ID]recollection
	// holders has the record that holds each id and alias.
	holders map[asset.ID]*record

	changes   []change
	questions []Question
	problems  problem.List
}

type folder struct {
	*listing
	files  []file
	memory *memory
	// defaults are those that its sidecar will have.
	defaults settings.Values
	// lostText is what local state has of the comments of a sidecar that is gone.
	lostText string
	// startsAnew says that its files are not those that local state remembers there.
	startsAnew bool
	// isCopy says that it repeats a file that another folder still has.
	isCopy bool
	// held leaves it untouched until a question about it is answered.
	held bool
	// gains says that it takes ids over from other sidecars, and leaving has
	// the records that it hands to others. The order of writes follows from them.
	gains   bool
	leaving []*record
}

type file struct {
	*listed
	folder *folder
	record *record
	// doubtful says that a question names it.
	doubtful bool
}

// record is an entry or a tombstone on its way to where it belongs.
type record struct {
	sidecar.Entry
	// read is the entry as its sidecar has it, and origin that sidecar's folder.
	// Both are nil for what is new, or known only to local state.
	read    *sidecar.Entry
	origin  *folder
	wasDead bool
	// former is the path at which the id was last known.
	former string

	// home is the folder whose sidecar will hold it, or nil for none.
	home *folder
	file *file
	dead bool
	// ghost is set if only local state knows the id.
	ghost *memory
	// inert says that it repeats another record, in an ignored folder.
	inert bool
	// copyOf is the id that it had before it proved to be a copy.
	copyOf asset.ID
	// rivals are the files with its bytes, between which nothing decides.
	rivals   []*file
	doubtful bool
}

type recollection struct {
	*remembered
	memory *memory
}

// outweighs prefers the folder that had the source to one that is gone or ignored.
func (r recollection) outweighs(other recollection) bool {
	return other.memory == nil || !r.memory.stale && (other.memory.stale || r.presence == source)
}

// change is something that a frozen build refuses to do.
type change struct {
	kind       changeKind
	path, from string
	record     *record
}

type changeKind uint8

const (
	minted changeKind = iota
	moved
	recalled
	restored
	buried
)

func newPlan(w *world) *plan {
	count := 0
	for _, m := range w.memories {
		count += len(m.entries)
	}
	p := &plan{world: w, byPath: map[string]*folder{}, remembered: make(map[asset.ID]recollection, count), holders: make(map[asset.ID]*record, count)}
	for _, l := range w.folders {
		f := &folder{listing: l, files: make([]file, len(l.files))}
		for i := range l.files {
			f.files[i] = file{listed: &l.files[i], folder: f}
		}
		if l.sidecar != nil {
			f.defaults = l.sidecar.Defaults
			p.bind(f)
		}
		p.folders, p.byPath[asset.FoldPath(l.path)] = append(p.folders, f), f
	}
	for _, m := range w.memories {
		if f := p.byPath[asset.FoldPath(m.path)]; f != nil && (f.memory == nil || m.path == f.path) {
			f.memory = m
		}
		for i := range m.entries {
			if known := (recollection{&m.entries[i], m}); !known.ID.IsZero() && known.outweighs(p.remembered[known.ID]) {
				p.remembered[known.ID] = known
			}
		}
	}
	return p
}

// bind makes a folder's records, and gives each entry the file of its name.
func (p *plan) bind(f *folder) {
	entries := slices.Concat(pointers(f.sidecar.Assets), pointers(f.sidecar.Tombstones))
	live := len(f.sidecar.Assets)
	slices.SortFunc(entries[:live], func(a, b *sidecar.Entry) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(entries[live:], func(a, b *sidecar.Entry) int { return a.ID.Compare(b.ID) })
	records := make([]record, len(entries))
	for i, entry := range entries {
		records[i] = record{Entry: *entry, read: entry, origin: f, home: f, dead: i >= live, wasDead: i >= live, former: join(f.claimed(), entry.Name)}
		p.records = append(p.records, &records[i])
	}
	// An exact name wins over one in another letter case.
	for _, exactly := range []bool{true, false} {
		for i := range records[:live] {
			if r := &records[i]; r.file == nil {
				if found := f.find(r.Name); found != nil && found.record == nil && (found.name == r.Name || !exactly) {
					r.file, found.record = found, r
				}
			}
		}
	}
}

func pointers[T any](values []T) []*T {
	all := make([]*T, len(values))
	for i := range values {
		all[i] = &values[i]
	}
	return all
}

// find returns the file of a name by the path rule, or nil.
func (f *folder) find(name string) *file {
	folded := asset.FoldPath(name)
	i, _ := slices.BinarySearchFunc(f.files, folded, func(f file, folded string) int { return cmp.Compare(asset.FoldPath(f.name), folded) })
	var found *file
	for ; i < len(f.files) && samePath(f.files[i].name, name); i++ {
		if found == nil || f.files[i].name == name {
			found = &f.files[i]
		}
	}
	return found
}

func (p *plan) fileAt(assetPath string) *file {
	if f := p.byPath[asset.FoldPath(path.Dir(assetPath))]; f != nil {
		return f.find(path.Base(assetPath))
	}
	return nil
}

func (f *file) path() string { return join(f.folder.path, f.name) }

// fresh reports whether f is a source that still needs an id.
func (f *file) fresh() bool {
	return f != nil && f.source && !f.folder.held && (f.record == nil || f.record.ID.IsZero())
}

// isCopy reports whether f came with an entry that belongs to another file.
func (f *file) isCopy() bool { return f.record != nil && !f.record.copyOf.IsZero() }

// path returns where the record's sidecar, or else local state, puts it.
func (r *record) path() string {
	if r.home == nil {
		return r.former
	}
	return join(r.home.path, r.Name)
}

// counts reports whether r is in a sidecar, with an id that is its own to give.
func (r *record) counts() bool { return r.home != nil && !r.home.held && !r.inert && !r.ID.IsZero() }

// missing reports whether r is an entry with an id and no file.
func (r *record) missing() bool { return r.counts() && !r.dead && r.file == nil }

func (r *record) buried() bool { return r.counts() && r.dead }

// remembered reports whether only local state knows r.
func (r *record) remembered() bool { return r.ghost != nil }

func (p *plan) freshFiles(keep func(*file) bool) []*file {
	var files []*file
	for _, f := range p.folders {
		for i := range f.files {
			if file := &f.files[i]; file.fresh() && keep(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

func (p *plan) recordsThat(keep func(*record) bool) []*record {
	var records []*record
	for _, r := range p.records {
		if keep(r) {
			records = append(records, r)
		}
	}
	return records
}

// latest returns the hash that the last build saw for an id, or else the committed one.
func (p *plan) latest(id asset.ID, committed sidecar.Hash) sidecar.Hash {
	if known := p.remembered[id]; known.memory != nil {
		return cmp.Or(known.latest, committed)
	}
	return committed
}

// give makes f the file of r. What f's own entry said is kept.
func (p *plan) give(r *record, f *file, kind changeKind) {
	if own := f.record; own != nil && own.ID.IsZero() {
		entry := own.Entry
		entry.ID = r.ID
		entry.Absorb(&r.Entry)
		r.Entry, own.home = entry, nil
	} else if own != nil {
		chosen := r.Settings.With(own.Settings...)
		r.Absorb(&own.Entry)
		r.Settings, own.home = chosen, nil
	}
	p.rehome(r, f.folder)
	r.Name, r.Hash, r.Earlier = f.name, cmp.Or(f.hash, r.Hash), nil
	r.file, f.record, r.dead, r.ghost = f, r, false, nil
	p.changes = append(p.changes, change{kind: kind, path: f.path(), from: r.former, record: r})
}

func (p *plan) rehome(r *record, to *folder) {
	if r.home = to; r.origin != nil && r.origin != to {
		to.gains, r.origin.leaving = true, append(r.origin.leaving, r)
	}
}

package match

import (
	"cmp"
	"path"
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// Plan says what becomes of each id. While it is made, it is the state that the
// steps of Decide work on.
type Plan struct {
	evidence  *Evidence
	decisions Decisions

	folders []*folder
	byPath  map[string]*folder // by folded path
	records []*record
	// holders has the record that holds each id and alias.
	holders map[asset.ID]*record
	// lastSeen is what local state has for each id.
	lastSeen map[asset.ID]sighting

	changes   []change
	questions []Question
	problems  problem.List
}

// folder is a listing, with what is decided about it.
type folder struct {
	*Listing
	files []file
	// memory is what local state has for its path, or nil.
	memory *memory.Folder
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

// file is a listed file, with what is decided about it.
type file struct {
	*File
	folder *folder
	record *record
	// inQuestion says that it may be what became of a missing file.
	inQuestion bool
	// startsAnew says that it is not the deleted file that had its path, by a person's word.
	startsAnew bool
}

// sighting is an id's entry in local state, and the folder that has it. Both are
// nil for an id that no build has seen.
type sighting struct {
	entry  *memory.Entry
	folder *memory.Folder
}

// outweighs prefers the folder that had the source to one that is gone or ignored.
func (s sighting) outweighs(other sighting) bool {
	return other.folder == nil || !s.folder.Gone && (other.folder.Gone || s.entry.Presence == memory.Source)
}

func newPlan(evidence *Evidence, decisions Decisions) *Plan {
	remembered := 0
	for _, m := range evidence.Memories {
		remembered += len(m.Entries)
	}
	p := &Plan{
		evidence:  evidence,
		decisions: decisions,
		byPath:    map[string]*folder{},
		holders:   make(map[asset.ID]*record, remembered),
		lastSeen:  make(map[asset.ID]sighting, remembered),
	}
	for _, listing := range evidence.Listings {
		p.addFolder(listing)
	}
	for _, m := range evidence.Memories {
		p.addMemory(m)
	}
	return p
}

func (p *Plan) addFolder(listing *Listing) {
	f := &folder{Listing: listing, files: make([]file, len(listing.Files))}
	for i := range listing.Files {
		f.files[i] = file{File: &listing.Files[i], folder: f}
	}
	if listing.Sidecar != nil {
		f.defaults = listing.Sidecar.Defaults
	}
	p.folders = append(p.folders, f)
	p.byPath[asset.FoldPath(listing.Path)] = f
}

func (p *Plan) addMemory(m *memory.Folder) {
	// An exact path wins over one in another letter case.
	if f := p.folderAt(m.Path); f != nil && (f.memory == nil || m.Path == f.Path) {
		f.memory = m
	}
	for i := range m.Entries {
		seen := sighting{&m.Entries[i], m}
		if id := seen.entry.ID; !id.IsZero() && seen.outweighs(p.lastSeen[id]) {
			p.lastSeen[id] = seen
		}
	}
}

// folderAt returns the folder at a path by the path rule, or nil.
func (p *Plan) folderAt(folderPath string) *folder { return p.byPath[asset.FoldPath(folderPath)] }

// fileAt returns the file at a path by the path rule, or nil.
func (p *Plan) fileAt(assetPath string) *file {
	if f := p.folderAt(path.Dir(assetPath)); f != nil {
		return f.find(path.Base(assetPath))
	}
	return nil
}

// find returns the file of a name by the path rule, or nil. The exact name wins.
func (f *folder) find(name string) *file {
	i, _ := slices.BinarySearchFunc(f.files, asset.FoldPath(name), func(f file, folded string) int {
		return cmp.Compare(asset.FoldPath(f.Name), folded)
	})
	var found *file
	for ; i < len(f.files) && asset.SamePath(f.files[i].Name, name); i++ {
		if found == nil || f.files[i].Name == name {
			found = &f.files[i]
		}
	}
	return found
}

func (f *file) path() string { return assetpath.Join(f.folder.Path, f.Name) }

// isNew reports whether f, which may be nil, is a source that still needs an id.
func (f *file) isNew() bool {
	return f != nil && f.Source && !f.folder.held && (f.record == nil || f.record.ID.IsZero())
}

// isCopy reports whether f came with an entry that belongs to another file.
func (f *file) isCopy() bool { return f.record != nil && f.record.isCopy() }

// mayBeMoved reports whether a new file is free to be matched by its bytes.
func (f *file) mayBeMoved() bool { return !f.isCopy() && !f.inQuestion }

// newFiles returns those of the new files that keep accepts.
func (p *Plan) newFiles(keep func(*file) bool) []*file {
	var files []*file
	for _, folder := range p.folders {
		for i := range folder.files {
			if f := &folder.files[i]; f.isNew() && keep(f) {
				files = append(files, f)
			}
		}
	}
	return files
}

func (p *Plan) recordsThat(keep func(*record) bool) []*record { return those(p.records, keep) }

// those returns the records of a group that keep accepts, in a new slice.
func those(group []*record, keep func(*record) bool) []*record {
	var kept []*record
	for _, r := range group {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

// latestHash returns the hash that the last build saw for an id, or else fallback.
func (p *Plan) latestHash(id asset.ID, fallback sidecar.Hash) sidecar.Hash {
	if seen := p.lastSeen[id]; seen.entry != nil {
		return cmp.Or(seen.entry.Latest, fallback)
	}
	return fallback
}

// latestHashOf returns the hash that the last build saw for a record, or else its sidecar's.
func (p *Plan) latestHashOf(r *record) sidecar.Hash { return p.latestHash(r.ID, r.Hash) }

// lastSeenAsItIs reports whether the last build saw this very entry, and so knew
// the bytes of its file. A new file with other bytes is then no plain move.
func (p *Plan) lastSeenAsItIs(r *record) bool {
	seen := p.lastSeen[r.ID]
	return seen.entry != nil && !seen.folder.Gone && seen.entry.Latest != 0 && seen.entry.Hash == r.Hash
}

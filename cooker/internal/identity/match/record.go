package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// record is an entry or a tombstone on its way to where it belongs. Its Entry is
// what will be written.
type record struct {
	sidecar.Entry

	// read is the entry as its sidecar has it, and origin that sidecar's folder.
	// Both are nil for what is minted, or known only to local state.
	read   *sidecar.Entry
	origin *folder
	// former is the path at which the id was last known.
	former string

	// home is the folder whose sidecar will hold it, or nil for none.
	home *folder
	file *file
	// rememberedIn is set for as long as only local state knows the id.
	rememberedIn *memory.Folder
	// copyOf is the id that it had before it proved to be a copy.
	copyOf asset.ID
	// identical are the new files with its bytes, between which nothing decides.
	identical []*file

	tombstone, wasTombstone bool
	// ignoredCopy says that it repeats another record, in an ignored folder. It
	// is left alone until the folder is no longer ignored.
	ignoredCopy bool
	// inQuestion says that a question asks what became of its file.
	inQuestion bool
	// inStash says that a stash holds it, and so its sidecar need not.
	inStash bool
}

// path returns where the record's sidecar, or else local state, puts it.
func (r *record) path() string {
	if r.home == nil {
		return r.former
	}
	return assetpath.Join(r.home.Path, r.Name)
}

// ownsID reports whether r is in a sidecar, with an id that is its own to give.
func (r *record) ownsID() bool {
	return r.home != nil && !r.home.held && !r.ignoredCopy && !r.ID.IsZero()
}

// isMissing reports whether r is an entry with an id and no file.
func (r *record) isMissing() bool { return r.ownsID() && !r.tombstone && r.file == nil }

func (r *record) isBuried() bool { return r.ownsID() && r.tombstone }

func (r *record) isOnlyRemembered() bool { return r.rememberedIn != nil }

func (r *record) isCopy() bool { return !r.copyOf.IsZero() }

// drop leaves r out of every sidecar.
func (r *record) drop() { r.home = nil }

// attach makes f the file of r, and changes nothing that is written.
func (r *record) attach(f *file) {
	r.file = f
	f.record = r
}

// moveTo gives r a home, and notes what the two sidecars gain and lose by that.
func (r *record) moveTo(home *folder) {
	r.home = home
	if r.origin != nil && r.origin != home {
		home.gains = true
		r.origin.leaving = append(r.origin.leaving, r)
	}
}

// addEarlier notes the hash of another version of a deleted file.
func (r *record) addEarlier(hash sidecar.Hash) {
	if hash != 0 && hash != r.Hash && !slices.Contains(r.Earlier, hash) {
		r.Earlier = append(slices.Clone(r.Earlier), hash)
	}
}

// addHolder adds a record for an id that none of the others holds.
func (p *Plan) addHolder(r *record) {
	p.records = append(p.records, r)
	p.holders[r.ID] = r
}

// give makes f the file of r, and r a living entry beside it.
func (p *Plan) give(r *record, f *file, kind ChangeKind) {
	if f.record != nil {
		r.takeOver(f.record)
	}
	r.moveTo(f.folder)
	r.attach(f)
	r.Name = f.Name
	r.Hash = cmp.Or(f.Hash, r.Hash)
	r.Earlier = nil
	r.tombstone = false
	r.rememberedIn = nil
	p.changes = append(p.changes, change{kind: kind, path: f.path(), from: r.former, record: r})
}

// takeOver drops the entry that r's new file has, and keeps what it says. Its
// settings win, and an id that it has got meanwhile becomes an alias.
func (r *record) takeOver(own *record) {
	if own.ID.IsZero() {
		// A person may have written it, so its text and comments are the ones to keep.
		entry := own.Entry
		entry.ID = r.ID
		entry.Absorb(&r.Entry)
		r.Entry = entry
	} else {
		chosen := r.Settings.With(own.Settings...)
		r.Absorb(&own.Entry)
		r.Settings = chosen
	}
	own.drop()
}

// problem points at one key of a record that was read from a sidecar.
func (r *record) problem(key, message, fix string) problem.Problem {
	if r.origin == nil {
		return problem.Problem{Path: project.Display(r.path()), Message: message, Fix: fix}
	}
	return problem.Problem{Path: assetpath.DisplaySidecar(r.origin.Path), Line: r.read.Line(key), Message: message, Fix: fix}
}

// place returns the file and line of one key, for a message about another record.
func (r *record) place(key string) string {
	at := r.problem(key, "", "")
	if at.Line == 0 {
		return at.Path
	}
	return fmt.Sprintf("%s:%d", at.Path, at.Line)
}

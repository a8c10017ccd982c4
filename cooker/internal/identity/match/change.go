package match

import (
	"iter"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// Change is one thing that a plan does to an id. A frozen build refuses them all.
type Change struct {
	Kind ChangeKind
	ID   asset.ID
	// Path is where the asset is, or for a tombstone was. From is where its id
	// was last known, and is empty for what is minted or buried.
	Path, From string
	// Folder is the one whose sidecar has the result.
	Folder string
	Hash   sidecar.Hash
	// Copy says that the file came with the entry of another, in a copied folder.
	Copy bool
}

// ChangeKind says what a Change does.
type ChangeKind uint8

// The kinds of change, in the order in which notices tell of them.
const (
	Minted   ChangeKind = iota
	Moved               // The id follows its file to another path.
	Recalled            // It returns to a file whose sidecar has lost it.
	FromGit             // The same, from a commit.
	Stashed             // The same, but only a stash will go on holding it.
	Restored            // It comes out of its tombstone.
	Buried
	// ChangeKinds is their number.
	ChangeKinds
)

// change is a Change whose record a later step may still alter.
type change struct {
	kind       ChangeKind
	path, from string
	record     *record
}

// Changes yields what the plan does, in the order in which it was decided.
func (p *Plan) Changes() iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, c := range p.changes {
			r := c.record
			one := Change{Kind: c.kind, ID: r.ID, Path: c.path, From: c.from, Hash: r.Hash, Copy: r.isCopy()}
			if r.home != nil {
				one.Folder = r.home.Path
			}
			if !yield(one) {
				return
			}
		}
	}
}

// HasChanges reports whether Changes yields anything.
func (p *Plan) HasChanges() bool { return len(p.changes) > 0 }

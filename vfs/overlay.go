package vfs

import (
	"sync"
	"sync/atomic"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// overlay is the merged, unchanging view of some layers. The largest pack or
// build is the floor, whose own index is probed in place. Every asset that another
// layer supplies or touches has a binding, which takes precedence.
type overlay struct {
	floor *layer
	// direct and directPaths are the floor's index if it is in one piece and knows
	// ids or paths by the hashes that seed gives, and otherwise emptyPart.
	direct, directPaths *part
	seed                uint64
	quickIDs            quickTable[idSlot]
	quickPaths          quickTable[pathSlot]
	// unpinned is set in an empty overlay that passes look-ups on to a stack.
	unpinned *Stack

	byID   map[asset.ID]*binding
	byPath map[string]*binding // by folded path; nil marks a path that was vacated
	// folderSet has the folded folders that bound paths have lain in.
	folderSet map[string]bool

	refusals []Refusal

	layers  []*layer
	holders atomic.Int64

	entries  func() []Entry
	children func() map[asset.ID][]Entry
	folders  func() map[string]*folder
}

// binding is what the layers together make of one asset.
type binding struct {
	id, parent asset.ID
	path       string
	// winner has no part once the asset is removed or has become an alias.
	winner  Entry
	alias   asset.ID
	patched *patchedAsset
	lenders map[asset.Hash]Entry
	// history is empty while the winner is the only record.
	history []Entry
	// answers are the slots of its own id and path in the quick tables.
	answers [2]*answer
}

func (b *binding) live() bool { return b != nil && b.winner.part != nil }

func (b *binding) entry() Entry {
	entry := b.winner
	entry.binding = b
	return entry
}

// nothing is the overlay of no layers.
var nothing = newOverlay(nil)

func newOverlay(layers []*layer) *overlay {
	o := &overlay{layers: layers, direct: emptyPart, directPaths: emptyPart}
	o.entries = sync.OnceValue(o.listEntries)
	o.children = sync.OnceValue(o.listChildren)
	o.folders = sync.OnceValue(o.listFolders)
	o.holders.Store(1)
	for _, l := range layers {
		l.holders.Add(1)
	}
	return o
}

func (o *overlay) release() {
	if o.holders.Add(-1) == 0 {
		for _, l := range o.layers {
			l.release()
		}
	}
}

// maxAliasHops ends a cycle of aliases.
const maxAliasHops = 64

// locate follows aliases. It returns a record of the floor, or else a binding,
// which need not be live.
func (o *overlay) locate(id asset.ID) (Entry, *binding) {
	for range maxAliasHops {
		if b := o.byID[id]; b != nil {
			if b.alias.IsZero() {
				return Entry{}, b
			}
			id = b.alias
			continue
		}
		record, found := o.floor.findID(id)
		if found && record.Record() == pack.Asset {
			return record, nil
		}
		if !found || record.Record() != pack.Alias {
			break
		}
		id = record.detail().Target
	}
	return Entry{}, nil
}

// follow is locate for a binding, which may be nil.
func (o *overlay) follow(b *binding) (Entry, *binding) {
	if b != nil && !b.alias.IsZero() {
		return o.locate(b.alias)
	}
	return Entry{}, b
}

// locatePath is locate for a clean path.
func (o *overlay) locatePath(name string) (Entry, *binding) {
	if b, bound := o.byPath[asset.FoldPath(name)]; bound {
		return o.follow(b)
	}
	entry, _ := onlyAsset(o.floor.findPath(name))
	return entry, nil
}

func located(entry Entry, b *binding) (Entry, bool) {
	if b.live() {
		return b.entry(), true
	}
	return entry, entry.part != nil
}

func (b *binding) records() []Entry {
	if len(b.history) == 0 && b.live() {
		return []Entry{b.winner}
	}
	return b.history
}

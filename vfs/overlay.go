package vfs

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/suggest"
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
	patched *patchedTable
	lenders map[asset.Hash]Entry
	// history is empty while the winner is the only record.
	history []Entry
	// answers are the slots of its own id and path in the quick tables.
	answers [2]*answer
}

type patchedTable struct {
	patches []Entry
	merged  func() (*content, error)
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

func (o *overlay) findRef(ref asset.Ref) (Entry, bool) {
	entry, found := o.find(&ref.ID)
	if !found || ref.Variant == (asset.Variant{}) {
		return entry, found
	}
	first := entry.index()
	nearest, least := first, otherRole
	for i := range entry.part.index.Variants(first) {
		if distance := variantDistance(entry.part.index.Entries[first+i].Variant, ref.Variant); distance < least {
			nearest, least = first+i, distance
		}
	}
	if nearest != first {
		entry = entry.sibling(nearest)
	}
	return entry, true
}

const otherRole = 1 << 16

// variantDistance weighs the alpha cut-off, which changes the silhouette,
// above the wrap, which changes only the edges of mips.
func variantDistance(have, want asset.Variant) int {
	if have.Role != want.Role {
		return otherRole
	}
	distance := 2 * int(max(have.Cutoff, want.Cutoff)-min(have.Cutoff, want.Cutoff))
	if have.Wrap != want.Wrap {
		distance++
	}
	return distance
}

// locateTyped is locate for a path or a uuid.
func (o *overlay) locateTyped(pathOrID string) (entry Entry, b *binding) {
	if clean, err := asset.CleanPath(pathOrID); err == nil {
		entry, b = o.locatePath(clean)
	}
	if id, err := asset.ParseID(pathOrID); err == nil && entry.part == nil && b == nil {
		return o.locate(id)
	}
	return entry, b
}

type notFoundError string

func (e notFoundError) Error() string { return string(e) }

func (notFoundError) Unwrap() error { return fs.ErrNotExist }

func (o *overlay) resolve(pathOrID string) (Entry, error) {
	entry, b := o.locateTyped(pathOrID)
	if entry, found := located(entry, b); found {
		return entry, nil
	}
	if b != nil && len(b.history) > 0 {
		return Entry{}, notFoundError(fmt.Sprintf("asset %q is removed by %s", pathOrID, b.history[len(b.history)-1].Layer().Name))
	}
	if _, err := asset.ParseID(pathOrID); err == nil {
		return Entry{}, notFoundError("no asset has the uuid " + pathOrID)
	}
	return Entry{}, notFoundError(fmt.Sprintf("no asset is named %q%s", pathOrID, suggest.Hint(pathOrID, o.namesLike(pathOrID))))
}

// namesLike returns the paths with the same last element, or else all.
func (o *overlay) namesLike(typed string) []string {
	base := func(name string) string { return name[strings.LastIndexAny(name, `/\`)+1:] }
	var all, alike []string
	for _, entry := range o.entries() {
		name := entry.path()
		if all = append(all, name); strings.EqualFold(base(name), base(typed)) {
			alike = append(alike, name)
		}
	}
	if len(alike) > 0 {
		return alike
	}
	return all
}

func (o *overlay) history(pathOrID string) []Entry {
	switch entry, b := o.locateTyped(pathOrID); {
	case entry.part != nil:
		return []Entry{entry}
	case b != nil:
		return slices.Clone(b.records())
	}
	return nil
}

func (b *binding) records() []Entry {
	if len(b.history) == 0 && b.live() {
		return []Entry{b.winner}
	}
	return b.history
}

// each yields every asset once, in no order.
func (o *overlay) each(yield func(Entry) bool) {
	for id, b := range o.byID {
		if b.live() && b.id == id && !yield(b.entry()) {
			return
		}
	}
	for record := range o.floor.primaries {
		if record.Record() == pack.Asset && o.byID[record.ID()] == nil && !yield(record) {
			return
		}
	}
}

func (o *overlay) listEntries() []Entry {
	type named struct {
		path  string
		entry Entry
	}
	var list []named
	for entry := range o.each {
		list = append(list, named{entry.path(), entry})
	}
	slices.SortFunc(list, func(a, b named) int { return cmp.Compare(a.path, b.path) })
	entries := make([]Entry, len(list))
	for i := range list {
		entries[i] = list[i].entry
	}
	return entries
}

func (o *overlay) listChildren() map[asset.ID][]Entry {
	children := map[asset.ID][]Entry{}
	for entry := range o.each {
		if parent := entry.Parent(); !parent.IsZero() {
			if owner, found := o.find(&parent); found {
				children[owner.ID()] = append(children[owner.ID()], entry)
			}
		}
	}
	return children
}

func (o *overlay) parts(parent asset.ID) []Entry {
	owner, found := o.find(&parent)
	if !found {
		return nil
	}
	return slices.SortedFunc(slices.Values(o.children()[owner.ID()]), func(a, b Entry) int { return cmp.Compare(a.path(), b.path()) })
}

package vfs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
)

// Entry is one variant of an asset, as a look-up found it. It is a small
// value, and lives as long as the views of its Stack or Snapshot.
type Entry struct {
	// The compiler keeps a struct of four words and four fields in registers,
	// which a look-up's speed depends on.
	part *part
	// binding is nil where the record stands as its own index has it.
	binding *binding
	// first is where the bytes start, if the look-up knew them to be ready.
	first *byte
	position
}

type position struct {
	number int32  // in the part's entries
	size   uint32 // of the bytes at first, and zero without them
}

func (p position) index() int { return int(p.number) }

// sibling returns another variant of the same asset.
func (e Entry) sibling(i int) Entry {
	other := e.part.entry(i)
	other.binding = e.binding
	return other
}

func (e Entry) record() *pack.Entry { return &e.part.index.Entries[e.number] }

func (e Entry) detail() *pack.Detail { return &e.part.index.Details[e.number] }

// ID returns the asset's uuid.
func (e Entry) ID() asset.ID {
	if e.binding != nil {
		return e.binding.id
	}
	return e.record().ID
}

// Path returns the asset's current path.
func (e Entry) Path() string { return strings.Clone(e.path()) }

// path may be a view of mapped bytes.
func (e Entry) path() string {
	if e.binding != nil {
		return e.binding.path
	}
	return e.part.layer.prefix + e.part.index.Path(e.index())
}

// Parent returns the uuid of the asset that a sub-asset belongs to, or zero.
func (e Entry) Parent() asset.ID {
	if e.binding != nil {
		return e.binding.parent
	}
	return e.detail().Parent
}

// Kind says what the asset is. A plain file has the kind of what it replaces, or
// else is read for it, and is raw unless its bytes are a valid cooked blob.
func (e Entry) Kind() asset.Kind {
	if e.part.layer.files != nil && !e.replacesRaw() {
		if loaded, err := e.content(true); err == nil {
			return loaded.kind
		}
	}
	return e.record().Kind
}

// Variant returns the recipe of a texture.
func (e Entry) Variant() asset.Variant { return e.record().Variant }

// Record is pack.Asset for whatever a look-up finds. Snapshot.Records and
// Snapshot.History return the other sorts too.
func (e Entry) Record() pack.Record { return e.record().Record }

// IsOverride reports whether a mod's record was made to replace an asset of its base.
func (e Entry) IsOverride() bool { return e.part.index.Item(e.index()).Override }

// IsBorrowed reports whether a patch's record takes its bytes from its base.
func (e Entry) IsBorrowed() bool { return e.record().Codec == pack.Borrowed }

// Layer returns the mount that supplies the entry. It must not be changed.
func (e Entry) Layer() *Layer { return &e.part.layer.Layer }

// Variants returns all of an asset's variants, the primary one first.
func (e Entry) Variants() []Entry {
	entries, first := e.part.index.Entries, e.index()
	for first > 0 && entries[first-1].ID == entries[first].ID {
		first--
	}
	variants := make([]Entry, e.part.index.Variants(first))
	for i := range variants {
		variants[i] = e.sibling(first + i)
	}
	return variants
}

// Refs returns the blob's reference slots, as a view. A plain file has those
// of the asset that it replaces.
func (e Entry) Refs() []asset.Ref {
	if e.isMerged() {
		if merged, err := e.content(true); err == nil {
			return merged.refs
		}
		return nil
	}
	return e.unmergedRefs()
}

func (e Entry) unmergedRefs() []asset.Ref {
	if e.binding != nil && e.part.layer.files != nil {
		for _, below := range slices.Backward(e.binding.history) {
			if below.part.layer.files == nil && below.Record() == pack.Asset {
				return below.Refs()
			}
		}
	}
	return e.part.index.Refs(e.index())
}

// Item returns a copy of all that is known about the entry. It reads the
// bytes only of a plain file or a patched table or level, which no index describes.
func (e Entry) Item() (pack.Item, error) {
	item := e.part.index.Item(e.index())
	item.ID, item.Path, item.Parent = e.ID(), e.Path(), e.Parent()
	item.Refs = slices.Clone(e.Refs())
	item.Settings = strings.Clone(item.Settings)
	if e.isMerged() || e.part.layer.files != nil {
		loaded, err := e.content(e.isMerged())
		if err != nil {
			return pack.Item{}, err
		}
		item.Kind, item.Version, item.Hash = loaded.kind, loaded.version, loaded.hash
		item.Size, item.Offset = uint64(len(loaded.data)), 0
		if !e.isMerged() && e.replacesRaw() {
			item.Kind, item.Version = asset.Raw, 0
		}
	}
	return item, nil
}

// Bytes returns the cooked bytes, which must not be changed. Those of a
// trusted pack or build are a view of the mapped file. Any others are read and
// checked on first use, and kept while they are mounted.
func (e Entry) Bytes() (data []byte, err error) {
	// As written, this is just small enough to be inlined.
	data = blob.From(e.first, e.size)
	if data == nil {
		data, err = e.keep()
	}
	return
}

// keep is a call with no argument, which is all that Bytes can afford.
//
//go:noinline
func (e Entry) keep() ([]byte, error) { return e.bytes(true) }

// Fetch is Bytes for one pass over many assets. It reads a copy and does not keep
// it, so the pass leaves neither the heap nor a mapping holding all that it read.
func (e Entry) Fetch() ([]byte, error) {
	loaded, err := e.content(false)
	if err != nil {
		return nil, err
	}
	return loaded.data, nil
}

func (e Entry) bytes(keep bool) ([]byte, error) {
	data, inPlace := e.part.view(e.index())
	if !inPlace || e.isMerged() {
		loaded, err := e.content(keep)
		if err != nil {
			return nil, err
		}
		data = loaded.data
	}
	if keep && e.binding != nil && e.number == e.binding.winner.number {
		e.binding.remember(data)
	}
	return data, nil
}

// Verify checks the bytes as if they were a stranger's: against their hash,
// and against every rule of their format. Like Fetch, it keeps nothing.
func (e Entry) Verify() error {
	_, err := e.VerifiedBytes()
	return err
}

// VerifiedBytes is Fetch with the checks of Verify, for a tool that people point
// at packs that they did not make.
func (e Entry) VerifiedBytes() ([]byte, error) {
	loaded, err := e.content(false)
	if err != nil {
		return nil, err
	}
	switch l := e.part.layer; {
	case !l.checked() && asset.Sum(loaded.data) != loaded.hash:
		err = errWrongHash
	case l.Trusted:
		err = validate(e.Record(), loaded.kind, loaded.data)
	}
	if err != nil {
		return nil, e.blame(err)
	}
	return loaded.data, nil
}

func (e Entry) content(keep bool) (*content, error) {
	if e.isMerged() {
		return e.binding.patched.merged()
	}
	return e.unmerged(keep)
}

func (e Entry) unmerged(keep bool) (*content, error) {
	place := e.part.place(e.index())
	if kept := place.Load(); kept != nil {
		return kept, nil
	}
	loaded, err := e.part.load(e.index(), e.lender(), keep)
	if err != nil {
		return nil, e.blame(err)
	}
	// What borrows its bytes must not outlive its lender, which may be reloaded alone.
	if keep && e.IsBorrowed() {
		loaded.data = blob.Clone(loaded.data)
	}
	if keep && !place.CompareAndSwap(nil, loaded) {
		return place.Load(), nil
	}
	return loaded, nil
}

// lender returns the record whose bytes a patch's entry borrows, if any.
func (e Entry) lender() Entry {
	if e.binding == nil || !e.IsBorrowed() {
		return Entry{}
	}
	return e.binding.lenders[e.detail().Hash]
}

// blame names the mount and the asset in an error.
func (e Entry) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %s: %w", e.part.layer.Name, e.path(), err)
}

// Package pack is the one index format that builds, packs, patches and mods
// share, and the files that hold it.
package pack

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/zeebo/blake3"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// Record says what an index entry does to the stack that mounts it.
type Record uint8

// The records.
const (
	Asset      Record = iota // supplies a blob
	Alias                    // makes ID resolve to Target
	Removal                  // hides ID in the layers below
	TablePatch               // changes cells of the table below
	LevelPatch               // changes entities and terrain of the level below
)

// RoleReason says what settled a texture's role.
type RoleReason uint8

// The reasons.
const (
	NoReason   RoleReason = iota
	BySetting             // the asset's role setting
	ByMaterial            // how a material uses the image
	ByBase                // the variant that a mod's base has
	ByName                // a file-name suffix
	ByDefault             // nothing spoke for another role than colour
	ByPixels              // the pixels, which plainly have another role than the name suggests
)

// Codec says how an entry's bytes are kept.
type Codec uint8

// The codecs.
const (
	Stored   Codec = iota // as they are, for use in place
	Zstd                  // as one zstd frame
	Borrowed              // in a patch: as the base keeps them for the asset Target
)

// Item describes one entry of an index. A texture has one Item
// for each variant, under one ID and Path, with the primary variant first.
type Item struct {
	Record  Record
	ID      asset.ID
	Path    string   // clean, in the source's own letter case; empty for an alias
	Parent  asset.ID // of a sub-asset
	Target  asset.ID // of an alias, or the lender of borrowed bytes
	Kind    asset.Kind
	Version uint16 // of the blob's layout
	Variant asset.Variant
	Reason  RoleReason
	// Override marks a mod's item that is meant to replace one of its base.
	Override bool
	Refs     []asset.Ref // the blob's reference slots, in order
	Hash     asset.Hash  // of the cooked bytes, before any compression
	Size     uint64      // likewise
	// Settings are those that it was cooked with, as TOML, for a mod's source to
	// inherit. They are no part of its content, so Digest and Same ignore them.
	Settings string

	// Segment and Offset place the blob in a build folder: Segment counts in
	// the index's own list of segment files. A pack places its blobs itself.
	Segment uint32
	Offset  uint64
	// Codec and Packed, the size under Zstd, are chosen by Write.
	Codec  Codec
	Packed uint64
}

// HasBlob reports whether an entry of this kind has bytes.
func (r Record) HasBlob() bool { return r == Asset || r.IsPatch() }

// IsPatch reports whether an entry of this kind changes a part of the asset below.
func (r Record) IsPatch() bool { return r == TablePatch || r == LevelPatch }

// Digest identifies what items say and hold, whatever their order and
// wherever their blobs lie.
func Digest(items []Item) asset.Hash {
	hasher := blake3.New()
	buffered := bufio.NewWriterSize(hasher, 64<<10)
	for _, i := range indexOrder(items) {
		_, _ = buffered.Write(items[i].appendMeaning(buffered.AvailableBuffer())) // A hasher takes every write.
	}
	_ = buffered.Flush()
	return asset.Hash(hasher.Sum(nil))
}

// Same reports whether two items differ at most in where their blobs lie.
func (item *Item) Same(other *Item) bool {
	var a, b [256]byte
	return bytes.Equal(item.appendMeaning(a[:0]), other.appendMeaning(b[:0]))
}

// appendMeaning appends the bytes that Digest hashes. Patches that have
// shipped depend on them.
func (item *Item) appendMeaning(out []byte) []byte {
	out = append(out, byte(item.Record))
	out = append(out, item.ID[:]...)
	if item.Record == Alias {
		return append(out, item.Target[:]...)
	}
	out = append(out, item.Parent[:]...)
	out = append(out, item.Hash[:]...)
	out = append(out, byte(item.Variant.Role), byte(item.Variant.Wrap), item.Variant.Cutoff, byte(item.Reason))
	if item.Variant.Flags != 0 {
		out = append(out, byte(item.Variant.Flags))
	}
	for _, number := range [...]uint64{uint64(item.Kind), uint64(item.Version), item.Size, uint64(len(item.Path)), uint64(len(item.Refs))} {
		out = binary.LittleEndian.AppendUint64(out, number)
	}
	out = append(out, item.Path...)
	return append(out, blob.Bytes(item.Refs)...)
}

// indexOrder sorts the positions of items by id. The first item of each id
// stays first, and the other variants follow it by recipe.
func indexOrder(items []Item) []int {
	type key struct {
		leading  uint64
		position int
	}
	keys := make([]key, len(items))
	for i := range items {
		keys[i] = key{binary.BigEndian.Uint64(items[i].ID[:]), i}
	}
	slices.SortFunc(keys, func(a, b key) int {
		if a.leading != b.leading {
			return cmp.Compare(a.leading, b.leading)
		}
		return cmp.Or(items[a.position].ID.Compare(items[b.position].ID), a.position-b.position)
	})
	order := make([]int, len(items))
	for i, key := range keys {
		order[i] = key.position
	}
	for first, end := 0, 0; first < len(order); first = end {
		for end < len(order) && items[order[end]].ID == items[order[first]].ID {
			end++
		}
		slices.SortStableFunc(order[first+1:end], func(i, j int) int {
			a, b := items[i].Variant, items[j].Variant
			return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Wrap, b.Wrap), cmp.Compare(a.Cutoff, b.Cutoff), cmp.Compare(a.Flags, b.Flags))
		})
	}
	return order
}

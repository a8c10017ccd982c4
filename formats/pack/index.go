package pack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// Layout is that of an index. Ten sections, or fourteen, put the entries and the
// slots at multiples of 64 bytes, so that none of them straddles two cache lines.
var Layout = blob.Layout{Kind: 'i' | 'n'<<8 | 'd'<<16 | 'e'<<24 | 'x'<<32, Version: 1, Sections: 14, Optional: 4}

const (
	entriesSection = iota
	slotsSection
	detailsSection
	pilotsSection
	refsSection
	textSection
	summarySection
	segmentsSection
	dependenciesSection
	foldersSection
	settingEntriesSection
	settingChoicesSection
	settingsSection
	settingsTextSection
)

// Entry is the part of an Item that a look-up needs, as it lies in an index.
// Entries are sorted by ID, and a texture's primary variant comes first.
type Entry struct {
	ID      asset.ID
	Offset  uint64
	Size    uint64
	Kind    asset.Kind
	Path    blob.Text
	Variant asset.Variant
	Segment uint32
	Version uint16
	Record  Record
	Codec   Codec
	Reason  RoleReason
	Flags   uint8
	_       [2]byte
}

const overrideFlag = 1

// Detail is the rest of an Item.
type Detail struct {
	Hash               asset.Hash
	Parent, Target     asset.ID
	Packed             uint64
	FirstRef, RefCount uint32
}

type summary struct {
	Base, Digest               asset.Hash
	Profile, ModID, ModVersion blob.Text
	// These count the dependencies section's texts, in this order.
	Requires, After, Conflicts uint32
	// The table of paths has the first of the slots and of the pilots.
	PathSlots, PathPilots uint32
	_                     uint32
	Seed                  uint64
}

// Index is a view of an encoded index. Its methods are safe on any bytes that
// OpenIndex accepts; Validate says whether their answers are consistent.
type Index struct {
	Entries []Entry
	Details []Detail // one for each entry

	tables
	refs         []asset.Ref
	text         []byte
	summary      *summary
	segments     []asset.Hash
	dependencies []blob.Text
	folders
	settings settingsTable
}

// OpenIndex views data as an index, with no work for each entry.
func OpenIndex(data []byte) (Index, error) {
	view, err := Layout.Open(data)
	if err != nil {
		return Index{}, err
	}
	index := Index{
		Entries:      blob.Section[Entry](&view, entriesSection),
		Details:      blob.Section[Detail](&view, detailsSection),
		refs:         blob.Section[asset.Ref](&view, refsSection),
		text:         blob.Section[byte](&view, textSection),
		summary:      blob.Record[summary](&view, summarySection),
		segments:     blob.Section[asset.Hash](&view, segmentsSection),
		dependencies: blob.Section[blob.Text](&view, dependenciesSection),
		folders:      blob.Section[uint64](&view, foldersSection),
		settings: settingsTable{
			entries: blob.Section[uint32](&view, settingEntriesSection),
			choices: blob.Section[uint32](&view, settingChoicesSection),
			texts:   blob.Section[blob.Text](&view, settingsSection),
			text:    blob.Section[byte](&view, settingsTextSection),
		},
	}
	places, pilots := blob.Section[Place](&view, slotsSection), blob.Section[uint16](&view, pilotsSection)
	if err := view.Err(); err != nil {
		return Index{}, err
	}
	about := index.summary
	dependencies := uint64(about.Requires) + uint64(about.After) + uint64(about.Conflicts)
	pathPlaces := placesPerPath * uint64(about.PathSlots)
	if len(index.Details) != len(index.Entries) || len(index.Entries) > maxEntries ||
		pathPlaces == 0 || pathPlaces+placesPerID > uint64(len(places)) ||
		about.PathPilots == 0 || uint64(about.PathPilots) >= uint64(len(pilots)) ||
		dependencies != uint64(len(index.dependencies)) || dependencies > maxDependencies {
		return Index{}, fmt.Errorf("%w: the index's tables do not fit together", blob.ErrMalformed)
	}
	index.tables = tables{
		pathPilots: pilots[:about.PathPilots], pathSlots: blob.Cast[PathSlot](blob.Bytes(places[:pathPlaces])),
		idPilots: pilots[about.PathPilots:], idSlots: blob.Cast[IDSlot](blob.Bytes(places[pathPlaces:])),
	}
	return index, nil
}

// Header returns a copy of what the index says about itself.
func (x *Index) Header() Header {
	text := func(place blob.Text) string {
		place.Size = min(place.Size, MaxPath)
		return strings.Clone(place.In(x.text))
	}
	header := Header{Profile: text(x.summary.Profile), Base: x.summary.Base, Digest: x.summary.Digest, Segments: slices.Clone(x.segments)}
	if x.summary.ModID.Size == 0 {
		return header
	}
	rest := x.dependencies
	take := func(count uint32) (list []string) {
		for _, place := range rest[:count] {
			list = append(list, text(place))
		}
		rest = rest[count:]
		return list
	}
	header.Manifest = &Manifest{
		ID: text(x.summary.ModID), Version: text(x.summary.ModVersion),
		Requires: take(x.summary.Requires), After: take(x.summary.After), Conflicts: take(x.summary.Conflicts),
	}
	return header
}

// Variants returns how many entries, from i on, have entry i's id.
func (x *Index) Variants(i int) int {
	end := i + 1
	for end < len(x.Entries) && x.Entries[end].ID == x.Entries[i].ID {
		end++
	}
	return end - i
}

// Path returns entry i's path, as a view of the index.
func (x *Index) Path(i int) string { return x.Entries[i].Path.In(x.text) }

// Refs returns entry i's reference slots, as a view of the index.
func (x *Index) Refs(i int) []asset.Ref {
	detail := &x.Details[i]
	end := uint64(detail.FirstRef) + uint64(detail.RefCount)
	if detail.RefCount == 0 || end > uint64(len(x.refs)) {
		return nil
	}
	return x.refs[detail.FirstRef:end:end]
}

// Item returns all of entry i. Its Path, Refs and Settings are views of the index.
func (x *Index) Item(i int) Item {
	entry, detail := &x.Entries[i], &x.Details[i]
	return Item{
		Record: entry.Record, ID: entry.ID, Path: x.Path(i), Parent: detail.Parent, Target: detail.Target,
		Kind: entry.Kind, Version: entry.Version, Variant: entry.Variant, Reason: entry.Reason,
		Override: entry.Flags&overrideFlag != 0, Refs: x.Refs(i), Settings: x.settings.of(i),
		Hash: detail.Hash, Size: entry.Size, Segment: entry.Segment, Offset: entry.Offset, Codec: entry.Codec, Packed: detail.Packed,
	}
}

// Items returns every entry, as Item does.
func (x *Index) Items() []Item {
	items := make([]Item, len(x.Entries))
	for i := range items {
		items[i] = x.Item(i)
	}
	return items
}

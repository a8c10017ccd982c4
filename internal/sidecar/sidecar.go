// Package sidecar reads, edits and merges assets.toml, the file that holds the
// ids and settings of one folder's sources.
//
// People write in these files too, so a File remembers the text that it came
// from, and Bytes changes only what differs from it. An Entry carries its own
// text, comments included, into whichever File it is put.
package sidecar

import (
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
)

// Version is the newest version of the format.
const Version = 1

// MaxSize is the largest assets.toml, in bytes.
const MaxSize = 64 << 20

// File is one assets.toml. The zero File is a new, empty one.
type File struct {
	// Folder is where the file belongs, relative to assets/, whose own is ".".
	// It is empty if the file does not say.
	Folder string
	// Defaults have dotted names, such as "texture.quality".
	Defaults   settings.Values
	Assets     []Entry
	Tombstones []Entry

	document *document
}

// Entry is an asset, or the tombstone of one.
type Entry struct {
	// Name is the file's name, in NFC. A tombstone's may be a path into a
	// subfolder that is gone, or empty.
	Name string
	// ID is zero in an entry that a person wrote and no build has seen.
	ID   asset.ID
	Hash Hash
	// Earlier are the hashes of other versions of a deleted file. In an entry it
	// is that of the alias, where two branches put different files at one path.
	Earlier []Hash
	// Ancestor has the settings that a merge started from, where one branch
	// changed them while the other moved the file to another folder.
	Ancestor settings.Values
	Details

	written *written
}

// Details are the parts of an entry that most entries lack. None of the lists
// is changed in place.
type Details struct {
	Settings settings.Values
	// Aliases are other ids that resolve to the asset.
	Aliases []asset.ID
	// Parts follow renamed sub-assets. They are sorted by old name.
	Parts []PartAlias
	// Was holds former paths, relative to assets/, the newest last.
	Was []string
	// Overrides are the ids that the asset replaces in a mod's base.
	Overrides []asset.ID
}

// PartAlias says that the sub-asset once named Old, such as "clip/Walk", is now named New.
type PartAlias struct {
	Old, New string
}

// Hash is the start of a source's content hash. Zero means unknown.
type Hash uint64

// Short returns the part of a hash that a sidecar keeps.
func Short(hash asset.Hash) Hash { return Hash(binary.BigEndian.Uint64(hash[:])) }

func (h Hash) String() string {
	return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, uint64(h)))
}

// IsZero reports whether there are no details.
func (d *Details) IsZero() bool {
	return len(d.Settings)+len(d.Aliases)+len(d.Parts)+len(d.Was)+len(d.Overrides) == 0
}

// Equal reports whether two entries say the same, however they are written.
func (e *Entry) Equal(other *Entry) bool {
	return e.Name == other.Name && e.ID == other.ID && e.Hash == other.Hash && slices.Equal(e.Earlier, other.Earlier) &&
		slices.Equal(e.Ancestor, other.Ancestor) &&
		slices.Equal(e.Settings, other.Settings) && slices.Equal(e.Aliases, other.Aliases) && slices.Equal(e.Parts, other.Parts) &&
		slices.Equal(e.Was, other.Was) && slices.Equal(e.Overrides, other.Overrides)
}

// IDs returns the entry's id, if it has one, and its aliases.
func (e *Entry) IDs() []asset.ID {
	if e.ID.IsZero() {
		return e.Aliases
	}
	return append([]asset.ID{e.ID}, e.Aliases...)
}

// Absorb makes every name of other a name of e: its ids, parts and former paths.
// It also takes other's overrides, and the settings that e lacks.
func (e *Entry) Absorb(other *Entry) {
	e.Aliases = slices.DeleteFunc(union(e.Aliases, other.IDs()), func(id asset.ID) bool { return id == e.ID })
	slices.SortFunc(e.Aliases, asset.ID.Compare)
	e.Was, e.Overrides = union(other.Was, e.Was), union(e.Overrides, other.Overrides)
	e.Settings = other.Settings.With(e.Settings...)
	for _, part := range other.Parts {
		if !slices.ContainsFunc(e.Parts, func(own PartAlias) bool { return own.Old == part.Old }) {
			e.RenamePart(part.Old, part.New)
		}
	}
}

// RenamePart makes the old name of a sub-asset, and each before it, lead to the new one.
func (d *Details) RenamePart(old, name string) {
	parts := []PartAlias{{old, name}}
	for _, part := range d.Parts {
		if part.New == old {
			part.New = name
		}
		if part.Old != old && part.Old != name {
			parts = append(parts, part)
		}
	}
	slices.SortFunc(parts, compareParts)
	d.Parts = parts
}

// union returns a new list of a, and then of what only b has.
func union[T comparable](a, b []T) []T {
	all := slices.Clone(a)
	for _, element := range b {
		if !slices.Contains(all, element) {
			all = append(all, element)
		}
	}
	return all
}

// TakeText has the entry written as another was, with that one's comments.
func (e *Entry) TakeText(other *Entry) { e.written = other.written }

// Line returns the line on which one of the entry's keys was read, or else the
// entry itself, or 0.
func (e *Entry) Line(key string) int { return e.written.line(key) }

// DefaultLine returns the line on which a default was read, or 0.
func (f *File) DefaultLine(name string) int {
	if f.document == nil {
		return 0
	}
	return f.document.defaults.line(name)
}

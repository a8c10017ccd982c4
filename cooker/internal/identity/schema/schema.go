// Package schema says which settings an assets.toml may hold.
//
// An entry names a setting of its own kind bare, as "lods", or dotted, as
// "model.lods". Defaults apply to files of every kind, and so are always dotted.
package schema

import (
	"maps"
	"slices"

	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
)

// Set has the settings of every kind that a cooker knows.
type Set struct {
	bare map[asset.Kind]settings.Schema
	// entries adds dotted names to a kind's bare ones: its own, and for what may
	// embed images, a texture's.
	entries  map[asset.Kind]settings.Schema
	defaults settings.Schema
}

// withoutImages lists the kinds that are known to embed no image.
var withoutImages = []asset.Kind{asset.Texture, asset.Raw, asset.Table, asset.Level, asset.Shader}

// MayEmbedImages reports whether a texture's settings may apply to a source of another kind.
func MayEmbedImages(kind asset.Kind) bool { return !slices.Contains(withoutImages, kind) }

// Exported is the setting by which an entry of a mod says whether its file was
// rebuilt from the base's cooked bytes. No importer sees it.
const Exported = "exported"

// Adds is the setting in which a mod's level records the ids of the entities that
// its patch adds. No importer sees it.
const Adds = "adds"

// New takes the bare settings of each kind.
func New(bare map[asset.Kind]settings.Schema) *Set {
	s := &Set{bare: bare, entries: map[asset.Kind]settings.Schema{}}
	for _, kind := range slices.Sorted(maps.Keys(bare)) {
		dotted := bare[kind].Under(kind.String())
		s.defaults = append(s.defaults, dotted...)
		s.entries[kind] = slices.Concat(bare[kind], dotted)
		if kind == asset.Model || kind == asset.Texture {
			s.entries[kind] = append(s.entries[kind], settings.Field{Name: Exported, Type: settings.Bool})
		}
		if kind == asset.Level {
			s.entries[kind] = append(s.entries[kind], settings.Field{Name: Adds, Type: settings.String})
		}
		if MayEmbedImages(kind) {
			s.entries[kind] = append(s.entries[kind], bare[asset.Texture].Under(asset.Texture.String())...)
		}
	}
	return s
}

// Entry returns what the entry of a source of some kind may hold.
func (s *Set) Entry(kind asset.Kind) settings.Schema { return s.entries[kind] }

// Defaults returns what a folder's defaults may hold.
func (s *Set) Defaults() settings.Schema { return s.defaults }

// Allows reports whether a schema knows all of some settings, and takes their values.
func Allows(schema settings.Schema, values settings.Values) bool {
	return !slices.ContainsFunc(values, func(value settings.Value) bool { return schema.Check(value) != nil })
}

// Qualify gives an entry's bare settings their kind. They come last, and so win.
func (s *Set) Qualify(kind asset.Kind, values settings.Values) []settings.Value {
	var dotted, own []settings.Value
	for _, value := range values {
		if _, isBare := s.bare[kind].Field(value.Name); isBare {
			value.Name = kind.String() + "." + value.Name
			own = append(own, value)
		} else {
			dotted = append(dotted, value)
		}
	}
	return append(dotted, own...)
}

// DefaultFix says how to correct a default whose name lacks its kind, or returns "".
func (s *Set) DefaultFix(name string) string {
	for _, kind := range slices.Sorted(maps.Keys(s.bare)) {
		if _, known := s.bare[kind].Field(name); known {
			return "a default starts with the kind that it is for: " + kind.String() + "." + name
		}
	}
	return ""
}

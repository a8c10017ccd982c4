package source

import (
	"strconv"
	"strings"

	"github.com/galley/galley/cooker/internal/identity/schema"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/tomldoc"
	"github.com/galley/galley/internal/tomlsettings"
)

// Settings are those that one import runs with.
type Settings struct {
	settings.Values
	// Text has a "name = value" on each line, for cache keys and for `cook why`.
	Text string
	// Shipped is what the index keeps of them: all but the importer's defaults.
	Shipped string
}

// Settings layers, from weakest to strongest: the importer's defaults, those of
// the asset that a mod replaces, the folders' defaults, the asset's own settings and
// the profile's. Kind is the source's own, or that of its embedded images.
func (s *Source) Settings(kind asset.Kind) *Settings {
	f := s.Folder
	if s.Inherited != nil && len(s.Inherited.Values) > 0 {
		return f.set.layerSettings(s.Inherited.With(s.written()...), kind)
	}
	if shared := f.defaults[kind]; shared != nil && len(s.Details.Settings) == 0 {
		return shared
	}
	return f.set.layerSettings(s.written(), kind)
}

// written returns what assets.toml sets for the source.
func (s *Source) written() settings.Values {
	return s.Folder.set.Catalog.Folders[s.Folder.Index].Settings(s.Index - s.Folder.First)
}

func (set *Set) layerSettings(written settings.Values, kind asset.Kind) *Settings {
	fields := set.Importers.Schemas[kind]
	chosen := written.With(set.Profile...)
	values := fields.Defaults().With(chosen.Under(kind.String())...)
	var text strings.Builder
	for _, value := range values {
		name, written := value.Name, value.Text
		if strings.ContainsAny(name, "\n=\"") {
			name = strconv.Quote(name)
		}
		switch field, _ := fields.Field(value.Name); field.Type {
		case settings.String:
			written = strconv.Quote(written)
		case settings.Number:
			written = strconv.FormatFloat(values.Number(value.Name), 'g', -1, 64)
		}
		text.WriteString(name + " = " + written + "\n")
	}
	return &Settings{Values: values, Text: text.String(), Shipped: shipped(chosen, kind)}
}

// shipped writes, as TOML, the settings that an override of a kind inherits. A model
// has those of images even if it embeds none, since its override may. A table has
// none: its blob has the types of its columns, and a patch takes them from there.
func shipped(values settings.Values, kind asset.Kind) string {
	var kinds []asset.Kind
	if kind != asset.Table {
		kinds = append(kinds, kind)
	}
	if schema.MayEmbedImages(kind) {
		kinds = append(kinds, asset.Texture)
	}
	var text strings.Builder
	for _, of := range kinds {
		for _, value := range values.Under(of.String()) {
			text.WriteString(of.String() + "." + tomldoc.Key(value.Name) + " = " + tomlsettings.Literal(value) + "\n")
		}
	}
	return text.String()
}

package source

import (
	"strconv"
	"strings"

	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
)

// Settings are those that one import runs with.
type Settings struct {
	settings.Values
	// Text has a "name = value" on each line, for cache keys and for `cook why`.
	Text string
}

// Settings layers, from weakest to strongest: the importer's defaults, the
// folders' defaults, the asset's own settings and the profile's. Kind is the
// source's own, or that of its embedded images.
func (s *Source) Settings(kind asset.Kind) *Settings {
	f := s.Folder
	if shared := f.defaults[kind]; shared != nil && len(s.Details.Settings) == 0 {
		return shared
	}
	return f.set.layerSettings(s.written(), kind)
}

// written returns what the sidecars set for a source, each named with its kind.
func (s *Source) written() settings.Values {
	f := s.Folder
	return f.set.Catalog.Folders[f.Index].Settings(s.Index - f.First)
}

func (set *Set) layerSettings(written settings.Values, kind asset.Kind) *Settings {
	schema, table := set.Importers.Schemas[kind], kind.String()
	values := schema.Defaults().With(written.Under(table)...).With(set.Profile.Under(table)...)
	var text strings.Builder
	for _, value := range values {
		name, written := value.Name, value.Text
		if strings.ContainsAny(name, "\n=\"") {
			name = strconv.Quote(name)
		}
		switch field, _ := schema.Field(value.Name); field.Type {
		case settings.String:
			written = strconv.Quote(written)
		case settings.Number:
			written = strconv.FormatFloat(values.Number(value.Name), 'g', -1, 64)
		}
		text.WriteString(name + " = " + written + "\n")
	}
	return &Settings{Values: values, Text: text.String()}
}

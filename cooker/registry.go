package cooker

import (
	"maps"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
)

// registered is an importer with its Spec.
type registered struct {
	importer.Importer
	spec importer.Spec
}

// registry is the importers of one build, numbered as the scan numbers them.
type registry struct {
	importers []registered
	types     map[string]scan.Type
	raw       scan.Type
	// texture cooks embedded images.
	texture *registered
	schemas map[asset.Kind]settings.Schema
}

func newRegistry(extra []importer.Importer) *registry {
	r := &registry{types: map[string]scan.Type{}, schemas: map[asset.Kind]settings.Schema{}}
	for _, one := range slices.Concat(builtIn(), extra) {
		r.importers = append(r.importers, registered{one, one.Spec()})
	}
	for i := range r.importers {
		spec := &r.importers[i].spec
		source := scan.Type{Kind: spec.Kind, Class: scan.Source, Importer: uint16(i), MaxSize: spec.MaxSize}
		for _, extension := range spec.InputExtensions {
			if _, taken := r.types[extension]; !taken {
				r.types[strings.ToLower(extension)] = scan.Type{Class: scan.Input, MaxSize: spec.MaxInputSize}
			}
		}
		for _, extension := range spec.Extensions {
			r.types[strings.ToLower(extension)] = source
		}
		if spec.Kind == asset.Raw && r.raw.Class != scan.Source {
			r.raw = source
		}
		for _, field := range spec.Settings {
			if _, known := r.schemas[spec.Kind].Field(field.Name); !known {
				r.schemas[spec.Kind] = append(r.schemas[spec.Kind], field)
			}
		}
		r.schemas[spec.Kind] = slices.Clip(r.schemas[spec.Kind])
	}
	r.texture = &r.importers[r.types[".png"].Importer]
	return r
}

// qualifiedSchema has every setting under its kind, as in "texture.max_size".
func (r *registry) qualifiedSchema() settings.Schema {
	var schema settings.Schema
	for _, kind := range slices.Sorted(maps.Keys(r.schemas)) {
		schema = append(schema, r.schemas[kind].Under(kind.String())...)
	}
	return schema
}

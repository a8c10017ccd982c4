package gltf

import (
	"fmt"

	json "github.com/goccy/go-json"

	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// decodeMaterialExtensions reads each material's extensions both ways: into
// the fields for those that change the material itself, and by name.
func (d *document) decodeMaterialExtensions() error {
	for i := range d.Materials {
		m := &d.Materials[i]
		err := decodeIfGiven(m.RawExtensions, &m.Extensions)
		if err == nil {
			err = decodeIfGiven(m.RawExtensions, &m.NamedExtensions)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", modelbuild.Place("material", m.Name, i), jsonProblem(err, m.RawExtensions, false))
		}
	}
	return nil
}

func decodeIfGiven[T any](text json.RawMessage, into *T) error {
	if len(text) == 0 {
		return nil
	}
	return json.Unmarshal(text, into)
}

// isPropertyExtension reports whether the table of properties covers an extension.
func isPropertyExtension(name string) bool {
	for p := range model.Property(model.PropertyCount) {
		if p.Spec().Extension == name {
			return true
		}
	}
	return false
}

// readProperties keeps what differs from glTF's defaults, and the first
// property of each extension regardless, which records that it was there.
func (r *textureReader) readProperties(m *modelbuild.Material, source *material, place string) error {
	var extension string
	var fields map[string]json.RawMessage
	for p := range model.Property(model.PropertyCount) {
		first := p.Spec().Extension != extension
		if first {
			extension, fields = p.Spec().Extension, nil
			if err := decodeIfGiven(source.NamedExtensions[extension], &fields); err != nil {
				return fmt.Errorf("%s is not an object", extension)
			}
		}
		if fields == nil {
			continue
		}
		value, err := r.readProperty(p, fields, place)
		if err != nil {
			return fmt.Errorf("%s: %w", extension, err)
		}
		if first || value != p.Default() {
			m.Properties = append(m.Properties, value)
		}
	}
	return nil
}

func (r *textureReader) readProperty(p model.Property, fields map[string]json.RawMessage, place string) (model.MaterialProperty, error) {
	value, spec := p.Default(), p.Spec()
	var use *textureUse
	if spec.Texture != "" && decodeIfGiven(fields[spec.Texture], &use) != nil {
		return value, fmt.Errorf("%q does not name a texture", spec.Texture)
	}
	switch {
	case spec.Factor == "":
		value.Factor[0] = or(or(use, textureUse{}).Scale, 1)
	case spec.Lanes == 1:
		if decodeIfGiven(fields[spec.Factor], &value.Factor[0]) != nil {
			return value, fmt.Errorf("%q is not a number", spec.Factor)
		}
	default:
		var color []float32
		if decodeIfGiven(fields[spec.Factor], &color) != nil {
			return value, fmt.Errorf("%q is not a list of numbers", spec.Factor)
		}
		copy(value.Factor[:], color)
	}
	// Exporters spell an endless distance as zero, or as more than a float holds.
	if !vec.Finite(value.Factor[:]...) || p == model.AttenuationDistance && value.Factor[0] <= 0 {
		value.Factor = spec.Default
	}
	found, err := r.resolve(use, place)
	if err != nil || found.image == nil {
		return value, err
	}
	ref, err := r.refTo(found.image)
	if err != nil {
		return value, found.blame(err)
	}
	value.Map = found.Map
	r.slots.BindProperty(&value, ref)
	return value, nil
}

package glb

import (
	"github.com/qmuntal/gltf"
)

// propertyTexture is a texture of a material's extension. Only a normal map has a scale.
type propertyTexture struct {
	*gltf.TextureInfo
	Scale *float32 `json:"scale,omitempty"`
}

// addProperties gives the materials their KHR_materials extensions.
func (t *textures) addProperties() {
	for _, p := range t.model.Properties {
		spec, material := p.Property.Spec(), t.doc.Materials[p.Material]
		if spec.Extension == "" {
			continue
		}
		fields, known := material.Extensions[spec.Extension].(gltf.Extensions)
		if !known {
			fields = gltf.Extensions{}
			extend(t.writer, &material.Extensions, spec.Extension, fields)
		}
		texture := propertyTexture{TextureInfo: t.info(p.Map)}
		switch {
		case p.Factor == spec.Default:
		case spec.Factor == "":
			texture.Scale = &p.Factor[0]
		case spec.Lanes == 1:
			fields[spec.Factor] = p.Factor[0]
		default:
			fields[spec.Factor] = p.Factor
		}
		if texture.TextureInfo != nil && spec.Texture != "" {
			fields[spec.Texture] = texture
		}
	}
}

const variantsExtension = "KHR_materials_variants"

type mapping struct {
	Material uint32   `json:"material"`
	Variants []uint32 `json:"variants"`
}

// addVariants names the material variants, and gives the primitives, which are
// in the model's order, their materials in each.
func (w *writer) addVariants() {
	type variant struct {
		Name string `json:"name"`
	}
	var variants []variant
	for _, name := range w.model.Variants {
		variants = append(variants, variant{w.model.Name(name)})
	}
	if variants == nil {
		return
	}
	extend(w, &w.doc.Extensions, variantsExtension, map[string][]variant{"variants": variants})
	mappings := map[uint32][]mapping{}
	for _, swap := range w.model.Swaps {
		mappings[swap.Primitive] = append(mappings[swap.Primitive], mapping{swap.Material, []uint32{swap.Variant}})
	}
	number := uint32(0)
	for _, mesh := range w.doc.Meshes {
		for _, primitive := range mesh.Primitives {
			if mapped := mappings[number]; mapped != nil {
				extend(w, &primitive.Extensions, variantsExtension, map[string][]mapping{"mappings": mapped})
			}
			number++
		}
	}
}

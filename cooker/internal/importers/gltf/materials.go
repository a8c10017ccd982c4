package gltf

import (
	"fmt"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// readMaterials reads those that the scenes use, so that a texture which only
// another needs is neither required nor shipped.
func (f *file) readMaterials() error {
	if err := f.selectMaterials(); err != nil {
		return err
	}
	f.raw.Materials = make([]modelbuild.Material, len(f.materials.used))
	textures := newTextureReader(f)
	for i, index := range f.materials.used {
		source := &f.doc.Materials[index]
		place := modelbuild.Place("material", source.Name, index)
		if err := textures.readMaterial(&f.raw.Materials[i], source, place); err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
	}
	return nil
}

// selectMaterials takes the primitives' own materials, and then their variants'.
func (f *file) selectMaterials() error {
	for _, variant := range f.doc.Extensions.Variants.Variants {
		f.raw.Variants = append(f.raw.Variants, variant.Name)
	}
	selectOwn := func(p *primitive) error {
		_, err := use(&f.materials, f.doc.Materials, p.Material, "material")
		return err
	}
	for _, selectFor := range []func(*primitive) error{selectOwn, f.selectSwaps} {
		for _, index := range f.meshes.used {
			source := &f.doc.Meshes[index]
			for i := range source.Primitives {
				if err := selectFor(&source.Primitives[i]); err != nil {
					return fmt.Errorf("%s: %w", modelbuild.Place("mesh", source.Name, index), err)
				}
			}
		}
	}
	return nil
}

func (r *textureReader) readMaterial(m *modelbuild.Material, source *material, place string) error {
	*m = modelbuild.NewMaterial(source.Name)
	m.Extras = source.Extras
	m.BaseColor = factor[vec.Vec4](source.PBR.BaseColorFactor)
	m.Metallic, m.Roughness = or(source.PBR.MetallicFactor, 1), or(source.PBR.RoughnessFactor, 1)
	m.Emissive, m.EmissiveStrength = source.EmissiveFactor, or(source.Extensions.Emissive.Strength, 1)
	m.NormalScale = or(or(source.NormalTexture, textureUse{}).Scale, 1)
	m.OcclusionStrength = or(or(source.OcclusionTexture, textureUse{}).Strength, 1)
	switch source.AlphaMode {
	case "", "OPAQUE":
	case "MASK":
		m.AlphaMode, m.AlphaCutoff = model.Mask, or(source.AlphaCutoff, m.AlphaCutoff)
	case "BLEND":
		m.AlphaMode = model.Blend
	default:
		r.warn(codes.UnknownValue, "an unknown alpha mode becomes OPAQUE", place)
	}
	if source.DoubleSided {
		m.Flags |= model.DoubleSided
	}
	if source.Extensions.Unlit != nil {
		m.Flags |= model.Unlit
	}
	if err := r.readMaps(m, source, place); err != nil {
		return err
	}
	return r.readProperties(m, source, place)
}

func (r *textureReader) readMaps(m *modelbuild.Material, source *material, place string) error {
	uses := [model.MapCount]*textureUse{
		model.BaseColorMap:         source.PBR.BaseColorTexture,
		model.MetallicRoughnessMap: source.PBR.MetallicRoughnessTexture,
		model.NormalMap:            source.NormalTexture,
		model.OcclusionMap:         source.OcclusionTexture,
		model.EmissiveMap:          source.EmissiveTexture,
	}
	if source.Extensions.SpecularGlossiness != nil && source.Extensions.Unlit == nil {
		r.warn(codes.SpecularGlossiness, "a specular-glossiness material is approximated as metallic-roughness", place)
		if err := r.convertSpecular(m, source, place); err != nil {
			return err
		}
		uses[model.BaseColorMap], uses[model.MetallicRoughnessMap] = nil, nil
	}
	for which, use := range uses {
		found, err := r.resolve(use, place)
		if err == nil {
			err = r.bind(m, which, found)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

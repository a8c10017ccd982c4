package glb

import (
	"fmt"
	"slices"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/ext/texturetransform"
	"github.com/qmuntal/gltf/ext/unlit"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

var alphaModes = [...]gltf.AlphaMode{model.Opaque: gltf.AlphaOpaque, model.Mask: gltf.AlphaMask, model.Blend: gltf.AlphaBlend}

func (w *writer) addMaterials(texture func(slot int) (Image, error)) error {
	t := textures{writer: w, numbers: map[sampling]int{}}
	if texture != nil {
		if err := t.addImages(texture); err != nil {
			return err
		}
	}
	for i := range w.model.Materials {
		material := t.material(&w.model.Materials[i])
		material.Extras = w.extras(model.OfMaterial, i)
		w.doc.Materials = append(w.doc.Materials, material)
	}
	t.addProperties()
	return nil
}

// textures adds each image, and each way of sampling one, once.
type textures struct {
	*writer
	// images has the image for each reference slot.
	images  []int
	numbers map[sampling]int
}

// universalType is the media type of an image that only KHR_texture_basisu may name.
const universalType = "image/ktx2"

type sampling struct {
	image        int
	wrapU, wrapV model.Wrap
	filter       model.Filter
}

func (t *textures) addImages(texture func(slot int) (Image, error)) error {
	added := map[asset.Hash]int{}
	for slot := range int(t.model.Slots) {
		image, err := texture(slot)
		if err != nil {
			return fmt.Errorf("texture %d: %w", slot, err)
		}
		file, mimeType := image.PNG, "image/png"
		if image.Universal != nil {
			file, mimeType = image.Universal, universalType
		}
		hash := asset.Sum(file)
		if _, known := added[hash]; !known {
			added[hash] = len(t.doc.Images)
			t.doc.Images = append(t.doc.Images, &gltf.Image{Name: image.Name, MimeType: mimeType, BufferView: new(t.view(file, gltf.TargetNone))})
		}
		t.images = append(t.images, added[hash])
	}
	return nil
}

func (t *textures) material(cooked *model.Material) *gltf.Material {
	material := &gltf.Material{
		Name: t.model.Name(cooked.Name),
		PBRMetallicRoughness: &gltf.PBRMetallicRoughness{
			BaseColorFactor:          (*[4]float64)(decimals(cooked.BaseColor[:])),
			BaseColorTexture:         t.info(cooked.Maps[model.BaseColorMap]),
			MetallicFactor:           new(decimal(cooked.Metallic)),
			RoughnessFactor:          new(decimal(cooked.Roughness)),
			MetallicRoughnessTexture: t.info(cooked.Maps[model.MetallicRoughnessMap]),
		},
		EmissiveFactor:  [3]float64(decimals(cooked.Emissive[:])),
		EmissiveTexture: t.info(cooked.Maps[model.EmissiveMap]),
		AlphaMode:       alphaModes[cooked.AlphaMode],
		DoubleSided:     cooked.Flags&model.DoubleSided != 0,
	}
	if info := t.info(cooked.Maps[model.NormalMap]); info != nil {
		material.NormalTexture = &gltf.NormalTexture{Index: &info.Index, TexCoord: info.TexCoord, Extensions: info.Extensions, Scale: new(decimal(cooked.NormalScale))}
	}
	if info := t.info(cooked.Maps[model.OcclusionMap]); info != nil {
		material.OcclusionTexture = &gltf.OcclusionTexture{Index: &info.Index, TexCoord: info.TexCoord, Extensions: info.Extensions, Strength: new(decimal(cooked.OcclusionStrength))}
	}
	if cooked.AlphaMode == model.Mask {
		material.AlphaCutoff = new(decimal(cooked.AlphaCutoff))
	}
	if cooked.Flags&model.Unlit != 0 {
		extend(t.writer, &material.Extensions, unlit.ExtensionName, unlit.Unlit{})
	}
	if cooked.EmissiveStrength != 1 {
		extend(t.writer, &material.Extensions, "KHR_materials_emissive_strength", map[string]float32{"emissiveStrength": cooked.EmissiveStrength})
	}
	return material
}

// transform stands in for the library's type, which leaves out a scale of zero.
type transform struct {
	Offset   vec.Vec2 `json:"offset"`
	Rotation float32  `json:"rotation"`
	Scale    vec.Vec2 `json:"scale"`
}

// texture takes the sampler that is added next.
func (t *textures) texture(image int) *gltf.Texture {
	const extension = "KHR_texture_basisu"
	texture := &gltf.Texture{Sampler: new(len(t.doc.Samplers))}
	if t.doc.Images[image].MimeType != universalType {
		texture.Source = &image
		return texture
	}
	extend(t.writer, &texture.Extensions, extension, map[string]int{"source": image})
	if !slices.Contains(t.doc.ExtensionsRequired, extension) {
		t.doc.ExtensionsRequired = append(t.doc.ExtensionsRequired, extension)
	}
	return texture
}

func (t *textures) info(bound model.Map) *gltf.TextureInfo {
	if bound.Slot == model.None || t.images == nil {
		return nil
	}
	key := sampling{t.images[bound.Slot], bound.WrapU, bound.WrapV, bound.Filter}
	if _, known := t.numbers[key]; !known {
		t.numbers[key] = len(t.doc.Textures)
		t.doc.Textures = append(t.doc.Textures, t.texture(key.image))
		t.doc.Samplers = append(t.doc.Samplers, key.sampler())
	}
	info := &gltf.TextureInfo{Index: t.numbers[key], TexCoord: int(bound.UVSet)}
	if moved := (transform{bound.Offset, bound.Rotation, bound.Scale}); moved != (transform{Scale: vec.Vec2{1, 1}}) {
		extend(t.writer, &info.Extensions, texturetransform.ExtensionName, moved)
	}
	return info
}

var (
	wraps     = [...]gltf.WrappingMode{model.Repeat: gltf.WrapRepeat, model.Clamp: gltf.WrapClampToEdge, model.Mirror: gltf.WrapMirroredRepeat}
	minifying = map[model.Filter]gltf.MinFilter{
		0:                                      gltf.MinLinearMipMapLinear,
		model.NearestMinify:                    gltf.MinNearestMipMapLinear,
		model.NearestMip:                       gltf.MinLinearMipMapNearest,
		model.NearestMinify | model.NearestMip: gltf.MinNearestMipMapNearest,
		model.NoMips:                           gltf.MinLinear,
		model.NearestMinify | model.NoMips:     gltf.MinNearest,
	}
)

func (s sampling) sampler() *gltf.Sampler {
	sampler := &gltf.Sampler{WrapS: wraps[s.wrapU], WrapT: wraps[s.wrapV], MagFilter: gltf.MagLinear, MinFilter: minifying[s.filter&^model.NearestMagnify]}
	if s.filter&model.NearestMagnify != 0 {
		sampler.MagFilter = gltf.MagNearest
	}
	return sampler
}

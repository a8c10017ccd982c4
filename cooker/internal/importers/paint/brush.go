package paint

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/paint/internal/picture"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// Brush gives one material its maps. Its factors are set first.
type Brush struct {
	*Painter
	material *modelbuild.Material
	index    int
}

// Brush returns one for the material that has an index in Materials.
func (p *Painter) Brush(material *modelbuild.Material, index int) Brush {
	return Brush{p, material, index}
}

// Bind takes a texture as it is for a map, such as model.OcclusionMap.
func (b Brush) Bind(which int, t Texture) { b.bind(which, t, b.refTo(t.Image)) }

func (b Brush) bind(which int, t Texture, ref importer.Ref) {
	b.material.Maps[which] = t.Sampling
	b.Slots.Bind(b.material, which, ref)
}

// Color takes a colour map and an opacity map, either of which may be absent. It
// reports a mask that cannot be read, or lies otherwise than the colours.
//
// MeshLab and Maya show a shape in a colour map's alpha with no mask to say so.
// Blender and Max state their masks, so in their files it is for some shader.
func (b Brush) Color(color, mask Texture, statesMasks bool) (maskDropped bool, _ error) {
	colored, masked := color.Exists(), mask.Exists()
	if colored {
		// Exporters write a placeholder beside a map: Maya's is black.
		b.material.BaseColor = vec.Vec4{1, 1, 1, b.material.BaseColor[3]}
	}
	switch {
	case masked && mask.Image == color.Image && (mask.Channel == Unstated || mask.Channel == Alpha):
		b.setCoverage(b.lookAt(color))
	case masked && (!colored || mask.Sampling == color.Sampling) && b.canRead(mask) && (!colored || b.canRead(color)):
		return false, b.bindMasked(color, mask)
	case masked:
		maskDropped = true
		b.findCutout(color)
	case !statesMasks:
		b.findCutout(color)
	}
	if colored {
		b.Bind(model.BaseColorMap, color)
	}
	return maskDropped, nil
}

// findCutout looks for a shape in the alpha of a colour map.
func (b Brush) findCutout(color Texture) {
	// A JPEG is the texture of most scans, and need not be read at all.
	if extension := strings.ToLower(path.Ext(color.Path)); extension == ".jpg" || extension == ".jpeg" {
		return
	}
	if file := b.open(color); file == nil || file.Opaque {
		return
	}
	if look, known := b.lookAt(color); look.Cutout {
		b.setCoverage(look, known)
	}
}

// setCoverage picks the cheapest alpha mode that shows a colour map's alpha.
func (b Brush) setCoverage(look picture.Look, known bool) {
	switch {
	case known && !look.HasAlpha || b.material.AlphaMode == model.Blend:
	case look.Cutout && !look.Translucent:
		b.material.AlphaMode = model.Mask
	default:
		b.material.AlphaMode = model.Blend
	}
}

// bindMasked puts an opacity map of its own into the colour map's alpha.
func (b Brush) bindMasked(color, mask Texture) error {
	r := recipe{{color.Image, picture.Red}, {color.Image, picture.Green}, {color.Image, picture.Blue}, mask.layer()}
	if look, _ := b.lookAt(mask); look.HasAlpha && mask.Channel == Unstated {
		r[3].channel = picture.Alpha
	}
	baked, err := b.bake(model.BaseColorMap, r, mask)
	if err != nil {
		return err
	}
	look, err := picture.LookAt(baked.Data)
	b.setCoverage(look, true)
	b.bind(model.BaseColorMap, mask, importer.Ref{Part: baked.Part})
	return err
}

// Normals takes a normal map as it is.
func (b Brush) Normals(t Texture) {
	b.material.NormalScale = t.Strength
	b.Bind(model.NormalMap, t)
}

// Bump takes what should be heights, and makes a normal map of them. Most
// exporters also put normals there, which are taken as they are.
func (b Brush) Bump(t Texture) error {
	if look, known := b.lookAt(t); !known || look.Normals {
		b.Normals(t)
		return nil
	}
	baked, err := b.bake(model.NormalMap, recipe{t.layer()}, t)
	if err == nil {
		b.material.NormalScale = t.Strength
		b.bind(model.NormalMap, t, importer.Ref{Part: baked.Part})
	}
	return err
}

// Finish packs maps of roughness and metalness into one, as glTF has them. It
// reports which it used: they must be readable, and lie in the same way.
func (b Brush) Finish(roughness, metalness Texture) (used [2]bool, _ error) {
	var r recipe
	var first Texture
	for i, part := range []struct {
		Texture
		into   picture.Channel
		factor *float32
	}{{roughness, picture.Green, &b.material.Roughness}, {metalness, picture.Blue, &b.material.Metallic}} {
		if !b.canRead(part.Texture) || first.Exists() && part.Sampling != first.Sampling {
			continue
		}
		used[i], first = true, part.Texture
		r[part.into], *part.factor = part.layer(), 1
	}
	if !first.Exists() {
		return used, nil
	}
	// One image under both names is packed already.
	if r[picture.Green] == r[picture.Blue] {
		b.Bind(model.MetallicRoughnessMap, first)
		return used, nil
	}
	baked, err := b.bake(model.MetallicRoughnessMap, r, first)
	if err == nil {
		b.bind(model.MetallicRoughnessMap, first, importer.Ref{Part: baked.Part})
	}
	return used, err
}

// Emission takes an emissive map, beside which black is a placeholder.
func (b Brush) Emission(t Texture) {
	if b.material.Emissive == (vec.Vec3{}) {
		b.material.Emissive = vec.Vec3{1, 1, 1}
	}
	b.Bind(model.EmissiveMap, t)
}

// Specular keeps the colour of highlights as a property, and reports whether its
// image is there. Many a model comes without it, and looks well enough.
func (b Brush) Specular(t Texture) bool {
	if b.material.Flags&model.Unlit != 0 || !b.canRead(t) {
		return false
	}
	color := model.SpecularColor.Default()
	color.Map = t.Sampling
	b.Slots.BindProperty(&color, b.refTo(t.Image))
	b.material.Properties = append(b.material.Properties, color)
	slices.SortFunc(b.material.Properties, func(x, y model.MaterialProperty) int { return cmp.Compare(x.Property, y.Property) })
	return true
}

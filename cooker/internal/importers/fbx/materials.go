package fbx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/polygons"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/cooker/internal/importers/paint"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// role is what a texture does for a material.
type role int

const (
	unusable role = iota
	colors
	opacity
	normals
	bumps
	roughness
	gloss
	metalness
	occlusion
	emission
	highlights
	// ignored is for what every material of some kind has, and no artist chose.
	ignored
)

// roles are by the plainName of the property that a texture is connected to.
var roles = map[string]role{
	"diffusecolor": colors, "basecolor": colors, "basecolormap": colors, "texcolormap": colors,
	"transparentcolor": opacity, "transparencyfactor": opacity, "opacity": opacity, "opacitymap": opacity,
	"cutoutmap": opacity, "alphamap": opacity, "geometryopacitymap": opacity,
	"normalmap": normals, "normmap": normals, "texnormalmap": normals,
	"bump": bumps, "bumpmap": bumps, "normalcamera": bumps,
	"roughnessmap": roughness, "specularroughness": roughness, "specularroughnessmap": roughness, "texroughnessmap": roughness,
	"shininessexponent": gloss, "glossinessmap": roughness,
	"metalness": metalness, "metalnessmap": metalness, "basemetalnessmap": metalness, "texmetallicmap": metalness,
	"aomap": occlusion, "ambientocclusionmap": occlusion, "texaomap": occlusion,
	"emissivecolor": emission, "emissioncolor": emission, "emitcolormap": emission, "emissionmap": emission,
	"emissioncolormap": emission, "texemissivemap": emission,
	"specularcolor": highlights, "specularmap": highlights, "specularcolormap": highlights,
	"texglobaldiffusecube": ignored, "texglobalspecularcube": ignored, "texbrdflut": ignored,
}

// blenderRoles has the Phong properties under which Blender keeps its own maps.
var blenderRoles = map[string]role{"shininessexponent": roughness, "reflectionfactor": metalness}

// materialKey tells apart the uses of a material by meshes whose UV sets differ in order.
type materialKey struct {
	object *scene.Object
	uvSets string
}

// materialUse is a material, which is nil for a node that has none, and the UV sets of a mesh.
type materialUse struct {
	object *scene.Object
	uvSets []string
}

// readMaterials makes those of the nodes that draw a mesh.
func (f *file) readMaterials() error {
	var uses []materialUse
	numbers := map[materialKey]int32{}
	for _, n := range f.nodes {
		if n.geometry == nil {
			continue
		}
		objects := slices.Collect(n.Object.Linked("Material", ""))
		if len(objects) == 0 {
			objects = []*scene.Object{nil}
		}
		uvSets := polygons.UVSets(n.geometry)
		for _, o := range objects {
			key := materialKey{o, uvSetsRead(o, uvSets)}
			if _, known := numbers[key]; !known {
				numbers[key] = int32(len(uses))
				uses = append(uses, materialUse{o, uvSets})
			}
			n.materials = append(n.materials, numbers[key])
		}
	}
	images := newImageFinder(f)
	for _, use := range uses {
		// With no material, a mesh is plain white, and not glTF's metal.
		m := modelbuild.NewMaterial("")
		m.Metallic = 0
		if use.object != nil {
			m.Name, m.Extras = use.object.Label(), extrasOf(use.object)
		}
		f.raw.Materials = append(f.raw.Materials, m)
		f.painter.Materials = append(f.painter.Materials, m.Name)
	}
	for i, use := range uses {
		if use.object == nil {
			continue
		}
		r := materialReader{file: f, materialUse: use, images: images, material: &f.raw.Materials[i], physical: physicalOf(use.object)}
		if err := r.read(f.painter.Brush(r.material, i)); err != nil {
			return fmt.Errorf("%s: %w", r.place(), err)
		}
	}
	return nil
}

// uvSetsRead spells out which of a material's textures read any set but the first.
func uvSetsRead(material *scene.Object, uvSets []string) (spelled string) {
	if material == nil || len(uvSets) < 2 {
		return ""
	}
	for i, link := range material.Sources {
		if texture := fileTexture(link.Object); texture != nil && uvSetOf(texture, uvSets) > 0 {
			spelled += fmt.Sprintln(i, uvSetOf(texture, uvSets))
		}
	}
	return spelled
}

type materialReader struct {
	*file
	materialUse
	images   *imageFinder
	material *modelbuild.Material
	physical physical
	textures [ignored]paint.Texture
	// named has the roles that the file gives a texture, whether or not its image is found.
	named [ignored]bool
}

func (r *materialReader) place() string { return fmt.Sprintf("material %.80q", r.material.Name) }

func (r *materialReader) drop(cause string) {
	r.warnings.Add(codes.DroppedMaterialValue, cause, r.place())
}

func (r *materialReader) read(brush paint.Brush) error {
	m := r.material
	if r.physical != nil {
		r.physical.setFactors(m)
	} else {
		r.setPhongFactors(m, r.object)
	}
	if err := r.findTextures(); err != nil {
		return err
	}
	// Nobody paints a surface that cannot be seen, and a map of opacity stands in place of the number.
	if r.named[opacity] || r.named[colors] && m.BaseColor[3] == 0 {
		m.BaseColor[3] = 1
	}
	if m.BaseColor[3] < 1 {
		m.AlphaMode = model.Blend
	}
	// Maya's placeholder beside a map is black, which would hide the model while its image is missing.
	if r.named[colors] && vec.Vec3(m.BaseColor[:3]) == (vec.Vec3{}) {
		m.BaseColor = vec.Vec4{1, 1, 1, m.BaseColor[3]}
	}
	r.setEmission()
	return r.bindTextures(brush)
}

func (r *materialReader) roleOf(property []byte) role {
	name := plainName(property)
	if own, has := blenderRoles[name]; has && r.scene.Blender {
		return own
	}
	// Max connects each map a second time, as mapM0 and so on.
	if r.physical.switchedOff(name) || strings.HasPrefix(name, "mapm") {
		return ignored
	}
	if roles[name] == roughness && r.physical.isGloss() {
		return gloss
	}
	return roles[name]
}

func (r *materialReader) findTextures() error {
	var others []scene.Link
	for _, link := range r.object.Sources {
		texture, which := fileTexture(link.Object), r.roleOf(link.To)
		switch {
		case texture == nil || which == ignored:
			continue
		case which == unusable || r.textures[which].Exists():
			others = append(others, scene.Link{Object: texture, To: link.To})
			continue
		case link.Is("LayeredTexture") && len(link.Sources) > 1:
			r.drop("of a layered texture, only the first layer is kept")
		}
		image, err := r.images.find(texture)
		if err != nil {
			return err
		}
		r.named[which] = true
		r.textures[which] = paint.Texture{Image: image, Sampling: samplingOf(texture, r.uvSets), Strength: r.bumpStrength()}
	}
	for _, link := range others {
		// Exporters connect one image to several properties.
		image, known := r.images.found[fileNameOf(link.Object)]
		if !known || !slices.ContainsFunc(r.textures[:], func(t paint.Texture) bool { return t.Image == image }) {
			r.drop(fmt.Sprintf("textures on %.60q are dropped; glTF can carry more kinds", link.To))
		}
	}
	return nil
}

func (r *materialReader) bumpStrength() float32 {
	if r.scene.Blender {
		return nonNegative(r.object.Number("BumpFactor", 1))
	}
	return 1
}

func (r *materialReader) bindTextures(brush paint.Brush) error {
	t := &r.textures
	dropped, err := brush.Color(t[colors], t[opacity], r.scene.Blender || r.scene.Max)
	if err != nil {
		return err
	}
	if dropped {
		r.drop("a map of opacity that cannot be read, or lies otherwise than the colour map, is dropped")
	}
	if t[normals].Exists() {
		brush.Normals(t[normals])
	} else if t[bumps].Exists() {
		if err := brush.Bump(t[bumps]); err != nil {
			return err
		}
	}
	if !t[roughness].Exists() {
		t[roughness] = t[gloss]
		t[roughness].Channel = paint.Darkness
	}
	used, err := brush.Finish(t[roughness], t[metalness])
	if used != [2]bool{t[roughness].Exists(), t[metalness].Exists()} {
		r.drop("a map of roughness or metalness that cannot be read, or lies otherwise than the other, is dropped")
	}
	if t[occlusion].Exists() {
		brush.Bind(model.OcclusionMap, t[occlusion])
	}
	if t[emission].Exists() {
		brush.Emission(t[emission])
	}
	brush.Specular(t[highlights])
	return err
}

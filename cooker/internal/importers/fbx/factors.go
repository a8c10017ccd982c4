package fbx

import (
	"bytes"
	"strings"

	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/cooker/internal/importers/paint"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// Every FBX material is Lambert or Phong. Maya and Max add the properties of their
// physical materials under a prefix, as in "3dsMax|main|base_color_map".

// plainName returns a property's name in the one spelling that all of those share:
// the part after the prefix, in lower case with no underscores.
func plainName(name []byte) string {
	return strings.ReplaceAll(strings.ToLower(string(name[bytes.LastIndexByte(name, '|')+1:])), "_", "")
}

// physical has the prefixed properties of a material, by plainName.
type physical map[string]scene.Property

// physicalOf returns nil for a material that is only Lambert or Phong.
func physicalOf(o *scene.Object) (p physical) {
	for property := range o.Properties() {
		if bytes.IndexByte(property.Name(), '|') >= 0 && property.Value().IsNumber() {
			if p == nil {
				p = physical{}
			}
			p[plainName(property.Name())] = property
		}
	}
	if p["basecolor"] == nil {
		return nil
	}
	return p
}

// color returns the first of those properties that there is.
func (p physical) color(otherwise float32, names ...string) vec.Vec3 {
	for _, name := range names {
		if p[name] != nil {
			return colorOf(p[name].Triple())
		}
	}
	return vec.Vec3{otherwise, otherwise, otherwise}
}

func (p physical) number(otherwise float32, names ...string) float32 {
	return mean(p.color(otherwise, names...))
}

func mean(color vec.Vec3) float32 {
	if color[0] == color[1] && color[1] == color[2] {
		return color[0]
	}
	return (color[0] + color[1] + color[2]) / 3
}

// isGloss reports whether its roughness is stated the other way round.
func (p physical) isGloss() bool {
	return p.number(0, "roughnessinv") == 1 || p.number(0, "useglossiness") == 1
}

// switchedOff reports whether a map, by its plainName, has a switch that is off.
func (p physical) switchedOff(name string) bool {
	return p.number(1, name+"on", "use"+strings.TrimPrefix(name, "tex")) == 0
}

func (p physical) setFactors(m *modelbuild.Material) {
	setColor(m, p.color(1, "basecolor").Scale(p.number(1, "base", "baseweight")), p.number(1, "opacity", "geometryopacity"))
	m.Metallic = paint.Clamp(p.number(0, "metalness", "metallic", "basemetalness"))
	m.Roughness = paint.Clamp(p.number(0.5, "roughness", "specularroughness", "glossiness"))
	if p.isGloss() {
		m.Roughness = 1 - m.Roughness
	}
	if p.number(0, "doublesided") != 0 {
		m.Flags |= model.DoubleSided
	}
	if p.number(0, "unlit") != 0 {
		m.Flags |= model.Unlit
	}
	if passes := paint.Clamp(p.number(0, "transmission", "transparency", "transmissionweight")); passes > 0 && p.number(1, "enabletransmission") != 0 {
		transmission := model.Transmission.Default()
		transmission.Factor = vec.Vec3{passes}
		m.Properties = append(m.Properties, transmission)
	}
}

// setPhongFactors approximates a Lambert or Phong material.
func (f *file) setPhongFactors(m *modelbuild.Material, o *scene.Object) {
	product := func(color, factor string, otherwise float64) vec.Vec3 {
		return colorOf(o.Triple(color, otherwise)).Scale(nonNegative(o.Number(factor, 1)))
	}
	// Programs disagree on what the transparent colour and its factor mean, and most also write what they come to.
	opacity := 1 - mean(colorOf(o.Triple("TransparentColor", 0)).Scale(nonNegative(o.Number("TransparencyFactor", 0))))
	if stated := o.Own("Opacity"); stated != nil {
		opacity = float32(stated.Value().Float())
	} else if f.scene.Blender {
		opacity = 1 - nonNegative(o.Number("TransparencyFactor", 0))
	}
	setColor(m, product("DiffuseColor", "DiffuseFactor", 0.8), opacity)

	exponent := nonNegative(o.Number("ShininessExponent", o.Number("Shininess", 20)))
	switch {
	case f.scene.Blender:
		// This undoes how Blender writes its own material as a Phong one.
		m.Roughness = paint.Clamp(1 - vec.Sqrt(exponent)/10)
		m.Metallic = paint.Clamp(float32(o.Number("ReflectionFactor", 0)))
	case !strings.EqualFold(o.Child("ShadingModel").Values().Text(), "lambert") && mean(product("SpecularColor", "SpecularFactor", 0)) > 0:
		// Walter et al., "Microfacet Models for Refraction through Rough Surfaces" (2007), matches the two highlights.
		m.Roughness = vec.Sqrt(vec.Sqrt(2 / (exponent + 2)))
	}
}

func setColor(m *modelbuild.Material, color vec.Vec3, opacity float32) {
	m.BaseColor = vec.Vec4{paint.Clamp(color[0]), paint.Clamp(color[1]), paint.Clamp(color[2]), paint.Clamp(opacity)}
}

// setEmission takes the colour from a map if there is one. The colour beside a map
// is a placeholder, and must not glow while the image is missing.
func (r *materialReader) setEmission() {
	color, strength := colorOf(r.object.Triple("EmissiveColor", 0)), nonNegative(r.object.Number("EmissiveFactor", 1))
	if r.physical != nil {
		color = r.physical.color(0, "emissioncolor", "emitcolor", "emissive")
		strength = r.physical.number(1, "emission", "emissionweight", "emissiveintensity")
	}
	if strength == 0 {
		r.textures[emission] = paint.Texture{}
	}
	if r.textures[emission].Exists() {
		color = vec.Vec3{1, 1, 1}
	} else if r.named[emission] {
		return
	}
	color = color.Scale(strength)
	if m := r.material; vec.Finite(color[:]...) {
		m.EmissiveStrength = max(color[0], color[1], color[2], 1)
		m.Emissive = color.Scale(1 / m.EmissiveStrength)
	}
}

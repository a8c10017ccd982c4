// Package specgloss converts specular-glossiness materials to
// metallic-roughness, by their factors or texel by texel.
package specgloss

import "github.com/galley/galley/formats/vec"

// dielectric is the reflectance of all that is not metal in metallic-roughness.
const dielectric = 0.04

// Surface is a point of a specular-glossiness material, in linear light.
type Surface struct {
	// Diffuse has opacity in its last lane.
	Diffuse    vec.Vec4
	Specular   vec.Vec3
	Glossiness float32
}

// Roughness is the same whatever the colours are.
func (s *Surface) Roughness() float32 { return saturate(1 - s.Glossiness) }

// Shines reports whether it reflects more than a dielectric, and so needs metal.
func (s *Surface) Shines() bool { return luminance(s.Specular) > dielectric+1e-6 }

// Convert finds the base colour and metalness that reflect the same diffuse and
// specular light. With d = dielectric, these are
//
//	diffuse × (1 - specular) = base × (1 - d) × (1 - metallic)
//	specular = d × (1 - metallic) + base × metallic
//
// and removing base leaves a quadratic in metallic.
func (s *Surface) Convert() (base vec.Vec4, metallic float32) {
	color := vec.Vec3(s.Diffuse[:3]).Scale((1 - max(s.Specular[0], s.Specular[1], s.Specular[2])) / (1 - dielectric))
	if s.Shines() {
		shine := luminance(s.Specular)
		b, c := luminance(color)+shine-2*dielectric, dielectric-shine
		metallic = saturate((vec.Sqrt(vec.MulAdd(b, b, float32(-4*dielectric*c))) - b) / (2 * dielectric))
		color = color.Add(s.Specular).Sub(vec.Vec3{1, 1, 1}.Scale(dielectric * (1 - metallic)))
	}
	return vec.Vec4{saturate(color[0]), saturate(color[1]), saturate(color[2]), saturate(s.Diffuse[3])}, metallic
}

func luminance(color vec.Vec3) float32 { return color.Dot(vec.Vec3{0.2126, 0.7152, 0.0722}) }

// saturate clamps to the range from 0 to 1, and turns NaN into 0.
func saturate(x float32) float32 {
	switch {
	case x >= 1:
		return 1
	case x > 0:
		return x
	}
	return 0
}

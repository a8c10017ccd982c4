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
func (s *Surface) Shines() bool { return s.shine() > dielectric+1e-6 }

// Convert sets the base colour and returns the metalness that reflect the same
// diffuse and specular light. With d = dielectric, these are
//
//	diffuse × (1 - specular) = base × (1 - d) × (1 - metallic)
//	specular = d × (1 - metallic) + base × metallic
//
// and removing base leaves a quadratic in metallic.
func (s *Surface) Convert(base *vec.Vec4) (metallic float32) {
	// Channels are kept apart, since Go holds no array in registers.
	kept := (1 - max(s.Specular[0], s.Specular[1], s.Specular[2])) / (1 - dielectric)
	red, green, blue := float32(s.Diffuse[0]*kept), float32(s.Diffuse[1]*kept), float32(s.Diffuse[2]*kept)
	if s.Shines() {
		shine := s.shine()
		b, c := luminance(red, green, blue)+shine-2*dielectric, dielectric-shine
		metallic = saturate((vec.Sqrt(vec.MulAdd(b, b, float32(-4*dielectric*c))) - b) / (2 * dielectric))
		sheen := float32(dielectric * (1 - metallic))
		red, green, blue = red+s.Specular[0]-sheen, green+s.Specular[1]-sheen, blue+s.Specular[2]-sheen
	}
	base[0], base[1], base[2], base[3] = saturate(red), saturate(green), saturate(blue), saturate(s.Diffuse[3])
	return metallic
}

func (s *Surface) shine() float32 { return luminance(s.Specular[0], s.Specular[1], s.Specular[2]) }

func luminance(red, green, blue float32) float32 {
	return float32(0.2126*red) + float32(0.7152*green) + float32(0.0722*blue)
}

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

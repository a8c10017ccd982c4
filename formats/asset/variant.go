package asset

import (
	"fmt"
	"slices"
)

// Role says what a texture's channels mean.
type Role uint8

// The roles. Assets other than textures have NoRole.
const (
	NoRole     Role = iota
	RoleColor       // sRGB colour, with linear alpha
	RoleNormal      // a tangent-space normal
	RoleData        // linear values in up to four channels
	RoleMask        // one linear channel
)

var roleNames = []string{"", "color", "normal", "data", "mask"}

// RoleNamed returns the role with that name in assets.toml, or NoRole.
func RoleNamed(name string) Role { return Role(max(slices.Index(roleNames, name), 0)) }

func (r Role) String() string {
	if int(r) < len(roleNames) {
		return roleNames[r]
	}
	return fmt.Sprintf("role %d", uint8(r))
}

// Wrap says along which axes a texture repeats. Zero clamps both.
type Wrap uint8

// The axes.
const (
	RepeatU Wrap = 1 << iota
	RepeatV
)

// Flags say what else is known of how an image is used.
type Flags uint8

// The flags.
const (
	// InMaterial says that a material uses the image. The cooker sets it for
	// every reference that states a use.
	InMaterial Flags = 1 << iota
	// Nearest says that texels are shown as squares, with no filtering.
	Nearest
	// NoCoverage says that a colour image's alpha hides nothing, as under an
	// opaque material or in an emissive map.
	NoCoverage
	// LookUp marks a look-up table or a distance field.
	LookUp
	// DirectX says that the source's name gives a normal map that convention.
	// The cooked texture has glTF's.
	DirectX
	// InAtlas marks a page of an atlas. On a reference to another file, it says
	// that the pages hold that image, which then needs no texture of its own.
	InAtlas
)

var flagNames = [...]string{"in a material", "sampled with NEAREST", "alpha is not coverage", "looked up", "green flipped for its name", "a page of an atlas"}

// Names describes each flag that is set.
func (f Flags) Names() (names []string) {
	for bit, name := range flagNames {
		if f&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Variant is the recipe for one way to cook an image. In a look-up, the zero
// Variant asks for the primary one.
type Variant struct {
	Role Role
	Wrap Wrap
	// Cutoff is the lowest alpha that passes a masked material's test, or 0
	// where no test applies. Mips keep the share of texels that pass.
	Cutoff uint8
	Flags  Flags
}

// Ref is a filled reference slot: what a blob's slot number points to.
type Ref struct {
	ID      ID
	Variant Variant
}

// String describes a variant, as in "color, repeating, cut off at 128".
func (v Variant) String() string {
	text := v.Role.String() + [...]string{", clamped", ", repeating in u", ", repeating in v", ", repeating"}[v.Wrap&(RepeatU|RepeatV)]
	if v.Cutoff > 0 {
		text += fmt.Sprintf(", cut off at %d", v.Cutoff)
	}
	for _, name := range v.Flags.Names() {
		text += ", " + name
	}
	return text
}

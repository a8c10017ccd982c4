package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// Property is one thing that a KHR_materials extension says of a material.
type Property uint32

// The properties. A later release may add more, which a reader passes over.
const (
	Clearcoat Property = iota
	ClearcoatRoughness
	ClearcoatNormal // its factor is the map's scale
	SheenColor
	SheenRoughness
	Specular
	SpecularColor
	IOR
	Transmission
	Thickness           // in the mesh's own units
	AttenuationDistance // in metres
	AttenuationColor
	Dispersion
	Iridescence
	IridescenceIOR
	IridescenceThinnest // in nanometres
	IridescenceThickest // its map runs from the thinnest to this
	Anisotropy          // its map has a direction in red and green, and a strength in blue
	AnisotropyRotation  // in radians
	DiffuseTransmission
	DiffuseTransmissionColor
)

// PropertyCount is how many properties this release knows.
const PropertyCount = len(propertySpecs)

// MaterialProperty is one material's value for a property. Its map, if it has
// one, multiplies the factor.
type MaterialProperty struct {
	Material uint32
	Property Property
	// Factor is a linear colour, or a number followed by zeros.
	Factor vec.Vec3
	Map    Map
}

// PropertySpec is what glTF specifies of a property.
type PropertySpec struct {
	// Extension names the object that holds it, and Factor and Texture are its
	// keys there. A normal map has no Factor, since the scale lies in its Texture.
	Extension, Factor, Texture string
	// Lanes is 3 for a colour, and otherwise 1.
	Lanes   int
	Default vec.Vec3
	// Role is how its map is cooked, and Channels are those that are read, such as "g".
	Role     asset.Role
	Channels string
}

var propertySpecs = [...]PropertySpec{
	Clearcoat:                number("clearcoat", "clearcoatFactor", 0).mapped("clearcoatTexture", asset.RoleData, "r"),
	ClearcoatRoughness:       number("clearcoat", "clearcoatRoughnessFactor", 0).mapped("clearcoatRoughnessTexture", asset.RoleData, "g"),
	ClearcoatNormal:          number("clearcoat", "", 1).mapped("clearcoatNormalTexture", asset.RoleNormal, "rgb"),
	SheenColor:               color("sheen", "sheenColorFactor", 0).mapped("sheenColorTexture", asset.RoleColor, "rgb"),
	SheenRoughness:           number("sheen", "sheenRoughnessFactor", 0).mapped("sheenRoughnessTexture", asset.RoleData, "a"),
	Specular:                 number("specular", "specularFactor", 1).mapped("specularTexture", asset.RoleData, "a"),
	SpecularColor:            color("specular", "specularColorFactor", 1).mapped("specularColorTexture", asset.RoleColor, "rgb"),
	IOR:                      number("ior", "ior", 1.5),
	Transmission:             number("transmission", "transmissionFactor", 0).mapped("transmissionTexture", asset.RoleData, "r"),
	Thickness:                number("volume", "thicknessFactor", 0).mapped("thicknessTexture", asset.RoleData, "g"),
	AttenuationDistance:      number("volume", "attenuationDistance", float32(math.Inf(1))),
	AttenuationColor:         color("volume", "attenuationColor", 1),
	Dispersion:               number("dispersion", "dispersion", 0),
	Iridescence:              number("iridescence", "iridescenceFactor", 0).mapped("iridescenceTexture", asset.RoleData, "r"),
	IridescenceIOR:           number("iridescence", "iridescenceIor", 1.3),
	IridescenceThinnest:      number("iridescence", "iridescenceThicknessMinimum", 100),
	IridescenceThickest:      number("iridescence", "iridescenceThicknessMaximum", 400).mapped("iridescenceThicknessTexture", asset.RoleData, "g"),
	Anisotropy:               number("anisotropy", "anisotropyStrength", 0).mapped("anisotropyTexture", asset.RoleData, "rgb"),
	AnisotropyRotation:       number("anisotropy", "anisotropyRotation", 0),
	DiffuseTransmission:      number("diffuse_transmission", "diffuseTransmissionFactor", 0).mapped("diffuseTransmissionTexture", asset.RoleData, "a"),
	DiffuseTransmissionColor: color("diffuse_transmission", "diffuseTransmissionColorFactor", 1).mapped("diffuseTransmissionColorTexture", asset.RoleColor, "rgb"),
}

func number(extension, key string, otherwise float32) PropertySpec {
	return PropertySpec{Extension: "KHR_materials_" + extension, Factor: key, Lanes: 1, Default: vec.Vec3{otherwise}}
}

func color(extension, key string, grey float32) PropertySpec {
	spec := number(extension, key, grey)
	spec.Lanes, spec.Default = 3, vec.Vec3{grey, grey, grey}
	return spec
}

func (s PropertySpec) mapped(key string, role asset.Role, channels string) PropertySpec {
	s.Texture, s.Role, s.Channels = key, role, channels
	return s
}

// Spec describes p. It is zero for a property of a later release.
func (p Property) Spec() PropertySpec {
	if p >= Property(PropertyCount) {
		return PropertySpec{}
	}
	return propertySpecs[p]
}

// Default returns the value of p in a material that does not set it.
func (p Property) Default() MaterialProperty {
	return MaterialProperty{Property: p, Factor: p.Spec().Default, Map: noMap}
}

func compareProperties(a, b MaterialProperty) int {
	return cmp.Or(cmp.Compare(a.Material, b.Material), cmp.Compare(a.Property, b.Property))
}

// Property returns a material's value for p, or else glTF's default.
func (m *Model) Property(material int, p Property) MaterialProperty {
	value := p.Default()
	value.Material = uint32(material)
	if i, found := slices.BinarySearchFunc(m.Properties, value, compareProperties); found {
		return m.Properties[i]
	}
	return value
}

// Swap gives a primitive another material in one material variant.
type Swap struct {
	Primitive, Variant, Material uint32
}

func compareSwaps(a, b Swap) int {
	return cmp.Or(cmp.Compare(a.Primitive, b.Primitive), cmp.Compare(a.Variant, b.Variant))
}

// FindVariant returns the first material variant with that name, or None.
func (m *Model) FindVariant(name string) int {
	return slices.IndexFunc(m.Variants, func(text blob.Text) bool { return m.Name(text) == name })
}

// MaterialIn returns the material of a primitive in a variant, which may be None.
func (m *Model) MaterialIn(variant, primitive int) uint32 {
	if i, found := slices.BinarySearchFunc(m.Swaps, Swap{Primitive: uint32(primitive), Variant: uint32(variant)}, compareSwaps); found {
		return m.Swaps[i].Material
	}
	return m.Primitives[primitive].Material
}

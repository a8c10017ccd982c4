package model

import (
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// Material is glTF's metallic-roughness material. Colours are linear.
type Material struct {
	Name              blob.Text
	BaseColor         vec.Vec4
	Emissive          vec.Vec3
	EmissiveStrength  float32
	Metallic          float32
	Roughness         float32
	NormalScale       float32
	OcclusionStrength float32
	AlphaCutoff       float32
	AlphaMode         AlphaMode
	Flags             MaterialFlags
	_                 uint16
	Maps              [MapCount]Map
}

// AlphaMode says what a material's alpha does.
type AlphaMode uint8

// The modes.
const (
	Opaque AlphaMode = iota
	Mask             // drawn where alpha is at least AlphaCutoff
	Blend
)

// MaterialFlags are a material's switches.
type MaterialFlags uint8

// The flags.
const (
	DoubleSided MaterialFlags = 1 << iota
	Unlit
)

// The places in Material.Maps.
const (
	BaseColorMap         = iota
	MetallicRoughnessMap // roughness in green, metalness in blue
	NormalMap
	OcclusionMap // in red
	EmissiveMap
	MapCount
)

// Map says how a material samples one texture.
type Map struct {
	// Slot is a reference slot, which the index resolves to a texture, or None.
	Slot int32
	// Coordinates are scaled, then rotated by Rotation radians, then offset,
	// as in KHR_texture_transform.
	Offset, Scale vec.Vec2
	Rotation      float32
	UVSet         uint8
	WrapU, WrapV  Wrap
	Filter        Filter
}

var noMap = Map{Slot: None, Scale: vec.Vec2{1, 1}}

// Wrap says what lies past a texture's edge.
type Wrap uint8

// The ways to wrap.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Filter lists a sampler's departures from trilinear filtering.
type Filter uint8

// The departures.
const (
	NearestMagnify Filter = 1 << iota
	NearestMinify
	NearestMip
	NoMips
)

// DefaultMaterial returns glTF's default material, which has no maps.
func DefaultMaterial() Material {
	material := Material{
		BaseColor:         vec.Vec4{1, 1, 1, 1},
		EmissiveStrength:  1,
		Metallic:          1,
		Roughness:         1,
		NormalScale:       1,
		OcclusionStrength: 1,
		AlphaCutoff:       0.5,
	}
	for i := range material.Maps {
		material.Maps[i] = noMap
	}
	return material
}

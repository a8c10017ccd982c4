package modelbuild

import (
	"math"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
)

// MaxBakedTexels bounds the maps that an importer makes for one model, which many
// materials over one large image could otherwise multiply.
const MaxBakedTexels = 1 << 30

// Slots numbers the textures that a model's materials refer to. Its zero value
// is empty.
type Slots struct {
	// Refs is for importer.Job.
	Refs    []importer.Ref
	numbers map[importer.Ref]int32
}

// Occlusion is data and not a mask, so that an image that it shares with
// metalness and roughness is cooked once.
var roles = [model.MapCount]asset.Role{
	model.BaseColorMap:         asset.RoleColor,
	model.MetallicRoughnessMap: asset.RoleData,
	model.NormalMap:            asset.RoleNormal,
	model.OcclusionMap:         asset.RoleData,
	model.EmissiveMap:          asset.RoleColor,
}

// Bind points one of a material's maps, such as model.NormalMap, at the
// texture that ref names. The texture's variant follows from the material, so
// set the map's sampler and the material's alpha first.
func (s *Slots) Bind(material *Material, which int, ref importer.Ref) {
	use := asset.Variant{Role: roles[which]}
	if use.Role == asset.RoleColor && (which != model.BaseColorMap || material.AlphaMode == model.Opaque) {
		use.Flags |= asset.NoCoverage
	}
	if which == model.BaseColorMap && material.AlphaMode == model.Mask && material.AlphaCutoff > 0 && material.BaseColor[3] > 0 {
		use.Cutoff = uint8(min(math.Ceil(float64(material.AlphaCutoff/material.BaseColor[3]*math.MaxUint8)), math.MaxUint8))
	}
	s.bind(&material.Maps[which], use, ref)
}

// BindProperty is Bind for the map of a property.
func (s *Slots) BindProperty(property *model.MaterialProperty, ref importer.Ref) {
	use := asset.Variant{Role: property.Property.Spec().Role}
	// The alpha beside a sheen or specular colour is another property's.
	if use.Role == asset.RoleColor {
		use.Flags |= asset.NoCoverage
	}
	s.bind(&property.Map, use, ref)
}

func (s *Slots) bind(bound *model.Map, use asset.Variant, ref importer.Ref) {
	ref.Kind, ref.Use = asset.Texture, use
	// Beside an edge, a mirrored texture is filtered as a clamped one is.
	if bound.WrapU == model.Repeat {
		ref.Use.Wrap |= asset.RepeatU
	}
	if bound.WrapV == model.Repeat {
		ref.Use.Wrap |= asset.RepeatV
	}
	// Exporters write NEAREST_MIPMAP_LINEAR for any texture, since it is OpenGL's default.
	const nearestMinify = model.NearestMinify | model.NoMips
	if bound.Filter&model.NearestMagnify != 0 || bound.Filter&nearestMinify == nearestMinify {
		ref.Use.Flags |= asset.Nearest
	}

	unplaced := ref
	unplaced.Line, unplaced.Column = 0, 0
	number, known := s.numbers[unplaced]
	if !known {
		if s.numbers == nil {
			s.numbers = map[importer.Ref]int32{}
		}
		number = int32(len(s.Refs))
		s.numbers[unplaced] = number
		s.Refs = append(s.Refs, ref)
	}
	bound.Slot = number
}

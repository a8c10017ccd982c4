package obj

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/texture/decode"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/obj/internal/picture"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// mapper gives one material its maps. It takes each texture that it uses from
// the properties, so that those left over are known.
type mapper struct {
	*file
	*properties
	habits *habits
	// material is number index among the file's.
	material *modelbuild.Material
	index    int
}

func (m *mapper) bindAll() error {
	for _, bind := range []func() error{m.bindColor, m.bindRelief, m.bindFinish} {
		if err := bind(); err != nil {
			return err
		}
	}
	if emissive, found := m.take("map_ke"); found {
		if m.material.Emissive == (vec.Vec3{}) {
			m.material.Emissive = vec.Vec3{1, 1, 1}
		}
		m.bind(model.EmissiveMap, emissive, importer.Ref{Path: emissive.path})
	}
	m.bindSpecular()
	for _, keyword := range slices.Sorted(maps.Keys(m.textures)) {
		m.warnings.Add(codes.DroppedMaterialValue, fmt.Sprintf("%.40s textures are dropped; glTF can carry more kinds", keyword), m.place())
	}
	return nil
}

func (m *mapper) place() string { return fmt.Sprintf("material %.80q", m.material.Name) }

func (m *mapper) bind(which int, t texture, ref importer.Ref) {
	m.material.Maps[which] = t.sampling
	m.slots.Bind(m.material, which, ref)
}

func (m *mapper) bindColor() error {
	color, colored := m.take("map_kd")
	if colored && m.habits.zbrush {
		// ZBrush names a texture whether or not it has one to export.
		_, err := m.source.Read(color.path)
		if errors.Is(err, fs.ErrNotExist) {
			color, colored = texture{}, false
		}
	}
	if colored {
		// Exporters write a placeholder beside a map: Maya's is black.
		m.material.BaseColor = vec.Vec4{1, 1, 1, m.material.BaseColor[3]}
		m.takeSame(color, "map_ka")
	}
	mask, masked := m.take("map_d")
	switch {
	case masked && mask.path == color.path && (mask.channel == "" || mask.channel == "m"):
		m.setCoverage(m.lookAt(color))
	case masked && (!colored || mask.sampling == color.sampling) && m.canRead(mask) && (!colored || m.canRead(color)):
		return m.bindMasked(color, mask)
	case masked:
		m.warnings.Add(codes.DroppedMaterialValue, "a map_d that cannot be read, or lies otherwise than its map_Kd, is dropped", m.place())
		if look, known := m.lookAt(color); look.Cutout {
			m.setCoverage(look, known)
		}
	case colored:
		m.findCutout(color)
	}
	if colored {
		m.bind(model.BaseColorMap, color, importer.Ref{Path: color.path})
	}
	return nil
}

// findCutout looks for a shape in the alpha of a colour map, which MeshLab and
// Maya show with no statement to say so. Blender and Max would have written map_d,
// so in their files such a shape is a mask for some shader.
func (m *mapper) findCutout(color texture) {
	// A JPEG is the texture of most scans, and need not be read at all.
	extension := strings.ToLower(path.Ext(color.path))
	if m.habits.blender || m.habits.max || extension == ".jpg" || extension == ".jpeg" {
		return
	}
	if file := m.openImage(color); file == nil || file.Opaque {
		return
	}
	if look, known := m.lookAt(color); look.Cutout {
		m.setCoverage(look, known)
	}
}

// setCoverage picks the cheapest alpha mode that shows a colour map's alpha.
func (m *mapper) setCoverage(look picture.Look, known bool) {
	switch {
	case known && !look.HasAlpha || m.material.AlphaMode == model.Blend:
	case look.Cutout && !look.Translucent:
		m.material.AlphaMode = model.Mask
	default:
		m.material.AlphaMode = model.Blend
	}
}

// bindMasked puts an opacity map of its own into the colour map's alpha.
func (m *mapper) bindMasked(color, mask texture) error {
	r := recipe{{color.path, picture.Red}, {color.path, picture.Green}, {color.path, picture.Blue}, mask.layer()}
	if look, _ := m.lookAt(mask); look.HasAlpha && mask.channel == "" {
		r[3].channel = picture.Alpha
	}
	baked, err := m.bake(model.BaseColorMap, r, mask)
	if err != nil {
		return err
	}
	look, err := picture.LookAt(baked.Data)
	m.setCoverage(look, true)
	m.bind(model.BaseColorMap, mask, importer.Ref{Part: baked.Part})
	return err
}

// bindRelief takes a normal map as it is, and makes one of a height map. MTL
// has "bump" for heights, but most exporters write either kind there, and some
// write normals as a displacement.
func (m *mapper) bindRelief() error {
	relief, found := m.take("norm", "map_kn")
	if found {
		m.takeSame(relief, "map_bump", "bump")
	} else if relief, found = m.take("map_bump", "bump"); found {
		if look, known := m.lookAt(relief); known && !look.Normals {
			return m.bindHeights(relief)
		}
	} else {
		relief, found = m.takeDisplacedNormals()
	}
	if found {
		m.material.NormalScale = relief.strength
		m.bind(model.NormalMap, relief, importer.Ref{Path: relief.path})
	}
	return nil
}

func (m *mapper) takeDisplacedNormals() (texture, bool) {
	for _, keyword := range []string{"map_disp", "disp"} {
		if t, has := m.textures[keyword]; has {
			if look, _ := m.lookAt(t); look.Normals {
				return m.take(keyword)
			}
		}
	}
	return texture{}, false
}

func (m *mapper) bindHeights(heights texture) error {
	baked, err := m.bake(model.NormalMap, recipe{heights.layer()}, heights)
	if err == nil {
		m.material.NormalScale = heights.strength
		m.bind(model.NormalMap, heights, importer.Ref{Part: baked.Part})
	}
	return err
}

// bindFinish packs maps of roughness and metalness into one, as glTF has them.
func (m *mapper) bindFinish() error {
	roughness, metalness := "map_pr", "map_pm"
	_, hasRoughness := m.textures[roughness]
	_, hasMetalness := m.textures[metalness]
	if m.habits.blender && !hasRoughness && !hasMetalness {
		// Blender keeps them under these names unless it is asked for PBR.
		roughness, metalness = "map_ns", "map_refl"
	}
	var r recipe
	var first texture
	for _, part := range []struct {
		keyword string
		channel picture.Channel
		factor  *float32
	}{{roughness, picture.Green, &m.material.Roughness}, {metalness, picture.Blue, &m.material.Metallic}} {
		t, has := m.textures[part.keyword]
		if !has || !m.canRead(t) || first.path != "" && t.sampling != first.sampling {
			continue
		}
		m.take(part.keyword)
		first = t
		r[part.channel], *part.factor = t.layer(), 1
	}
	if first.path == "" {
		return nil
	}
	// One image under both names is packed already.
	if r[picture.Green] == r[picture.Blue] {
		m.bind(model.MetallicRoughnessMap, first, importer.Ref{Path: first.path})
		return nil
	}
	baked, err := m.bake(model.MetallicRoughnessMap, r, first)
	if err == nil {
		m.bind(model.MetallicRoughnessMap, first, importer.Ref{Part: baked.Part})
	}
	return err
}

// bindSpecular keeps the colour of highlights as a property, if its image is
// there. Many a model comes without it, and looks well enough.
func (m *mapper) bindSpecular() {
	t, has := m.textures["map_ks"]
	if !has || m.material.Flags&model.Unlit != 0 || !m.canRead(t) {
		return
	}
	m.take("map_ks")
	color := model.SpecularColor.Default()
	color.Map = t.sampling
	m.slots.BindProperty(&color, importer.Ref{Path: t.path})
	m.material.Properties = append(m.material.Properties, color)
	slices.SortFunc(m.material.Properties, func(a, b model.MaterialProperty) int { return cmp.Compare(a.Property, b.Property) })
}

// lookAt reports false for an image that is missing or damaged. That is for the
// reference to it to say, which may yet find it in a mod's base.
func (f *file) lookAt(t texture) (picture.Look, bool) {
	if t.path == "" {
		return picture.Look{}, false
	}
	data, err := f.source.Read(t.path)
	if err != nil {
		return picture.Look{}, false
	}
	look, err := picture.LookAt(data)
	return look, err == nil
}

// openImage reads no more than a header, and returns nil where lookAt is false.
func (f *file) openImage(t texture) *decode.File {
	data, err := f.source.Read(t.path)
	if err != nil {
		return nil
	}
	file, _ := decode.Open(data)
	return file
}

func (f *file) canRead(t texture) bool { return f.openImage(t) != nil }

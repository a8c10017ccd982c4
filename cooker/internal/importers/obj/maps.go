package obj

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/paint"
)

// mapper gives one material its maps. It takes each texture that it uses from
// the properties, so that those left over are known.
type mapper struct {
	*file
	*properties
	habits   *habits
	material *modelbuild.Material
	brush    paint.Brush
}

func (m *mapper) bindAll() error {
	for _, bind := range []func() error{m.bindColor, m.bindRelief, m.bindFinish} {
		if err := bind(); err != nil {
			return err
		}
	}
	if emissive, found := m.take("map_ke"); found {
		m.brush.Emission(emissive.painted())
	}
	if m.brush.Specular(m.textures["map_ks"].painted()) {
		m.take("map_ks")
	}
	for _, keyword := range slices.Sorted(maps.Keys(m.textures)) {
		m.warnings.Add(codes.DroppedMaterialValue, fmt.Sprintf("%.40s textures are dropped; glTF can carry more kinds", keyword), m.place())
	}
	return nil
}

func (m *mapper) place() string { return fmt.Sprintf("material %.80q", m.material.Name) }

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
		m.takeSame(color, "map_ka")
	}
	mask, _ := m.take("map_d")
	dropped, err := m.brush.Color(color.painted(), mask.painted(), m.habits.blender || m.habits.max)
	if dropped {
		m.warnings.Add(codes.DroppedMaterialValue, "a map_d that cannot be read, or lies otherwise than its map_Kd, is dropped", m.place())
	}
	return err
}

// bindRelief takes a normal map, or else a bump map. Some exporters write normals
// as a displacement.
func (m *mapper) bindRelief() error {
	if normals, found := m.take("norm", "map_kn"); found {
		m.takeSame(normals, "map_bump", "bump")
		m.brush.Normals(normals.painted())
		return nil
	}
	if bump, found := m.take("map_bump", "bump"); found {
		return m.brush.Bump(bump.painted())
	}
	for _, keyword := range []string{"map_disp", "disp"} {
		if t := m.textures[keyword].painted(); m.brush.LooksLikeNormals(t) {
			m.take(keyword)
			m.brush.Normals(t)
			break
		}
	}
	return nil
}

func (m *mapper) bindFinish() error {
	keywords := [2]string{"map_pr", "map_pm"}
	_, hasRoughness := m.textures[keywords[0]]
	_, hasMetalness := m.textures[keywords[1]]
	if m.habits.blender && !hasRoughness && !hasMetalness {
		// Blender keeps them under these names unless it is asked for PBR.
		keywords = [2]string{"map_ns", "map_refl"}
	}
	used, err := m.brush.Finish(m.textures[keywords[0]].painted(), m.textures[keywords[1]].painted())
	for i, keyword := range keywords {
		if used[i] {
			m.take(keyword)
		}
	}
	return err
}

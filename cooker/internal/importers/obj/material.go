package obj

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// properties are a definition's statements by keyword.
type properties struct {
	numbers  map[string][]float32
	textures map[string]texture
}

// interpret turns MTL's Phong material into a metallic-roughness one.
func (f *file) interpret(name string, d *definition) (modelbuild.Material, error) {
	m := modelbuild.NewMaterial(name)
	p := properties{map[string][]float32{}, map[string]texture{}}
	for _, s := range d.statements {
		if err := f.addProperty(&p, s, d.library); err != nil {
			return m, fmt.Errorf("line %d: %w", s.line, err)
		}
	}
	p.setFactors(&m.Material)
	f.bindTextures(&m, &p)
	return m, nil
}

func (f *file) addProperty(p *properties, s statement, library string) error {
	switch s.keyword {
	case "kd", "ke", "ns", "d", "tr", "pr", "pm", "illum":
		argument, _, _ := strings.Cut(strings.TrimPrefix(s.argument, "-halo"), "#")
		words := strings.Fields(argument)
		if len(words) == 0 || words[0] == "spectral" || words[0] == "xyz" {
			f.warnings.Add(codes.DroppedMaterialValue, "a material value that is empty, spectral or XYZ is ignored", fmt.Sprintf("%s:%d", library, s.line))
			return nil
		}
		numbers := make([]float32, len(words))
		for i, word := range words {
			var err error
			if numbers[i], err = parseFinite(word); err != nil {
				return err
			}
		}
		p.numbers[s.keyword] = numbers
	case "ka", "ks", "ni", "tf", "kt", "km", "pcr", "sharpness", "map_aat":
		// Nearly every material has these, and metallic-roughness has no use for them.
	case "ps", "pc", "aniso", "anisor":
		if strings.Trim(s.argument, "0. ") != "" {
			f.warnings.Add(codes.DroppedMaterialValue, "sheen, clear coat and anisotropy are dropped", "")
		}
	default:
		if !strings.HasPrefix(s.keyword, "map_") && !slices.Contains([]string{"norm", "bump", "disp", "decal", "refl"}, s.keyword) {
			f.warnings.Add(codes.UnknownStatement, "unknown statements are ignored", fmt.Sprintf("%.40q", s.keyword))
			return nil
		}
		t, err := parseTexture(s.argument)
		if err != nil || t.path == "" {
			return err
		}
		if t.path, err = f.relativePath(t.path); err != nil {
			return err
		}
		t.path = path.Join(path.Dir(library), t.path)
		p.textures[s.keyword] = t
	}
	return nil
}

func (p *properties) number(keyword string, otherwise float32) float32 {
	if numbers := p.numbers[keyword]; len(numbers) > 0 {
		return numbers[0]
	}
	return otherwise
}

// color reads three numbers, or one for a grey.
func (p *properties) color(keyword string, otherwise float32) vec.Vec3 {
	if numbers := p.numbers[keyword]; len(numbers) >= 3 {
		return vec.Vec3(numbers).Max(vec.Vec3{})
	}
	grey := max(p.number(keyword, otherwise), 0)
	return vec.Vec3{grey, grey, grey}
}

func (p *properties) setFactors(m *model.Material) {
	diffuse := p.color("kd", 1)
	m.BaseColor = vec.Vec4{clamp(diffuse[0]), clamp(diffuse[1]), clamp(diffuse[2]), clamp(p.number("d", 1-p.number("tr", 0)))}
	if m.BaseColor[3] < 1 {
		m.AlphaMode = model.Blend
	}
	emissive := p.color("ke", 0)
	m.EmissiveStrength = max(emissive[0], emissive[1], emissive[2], 1)
	m.Emissive = emissive.Scale(1 / m.EmissiveStrength)
	m.Metallic = clamp(p.number("pm", 0))
	// This undoes what Blender does to write a roughness as a Phong exponent.
	m.Roughness = clamp(p.number("pr", 1-vec.Sqrt(clamp(p.number("ns", 0)/1000))))
	if p.number("illum", 1) == 0 {
		m.Flags |= model.Unlit
	}
}

func (f *file) bindTextures(m *modelbuild.Material, p *properties) {
	bind := func(which int, t texture) {
		m.Maps[which] = t.sampling
		f.slots.Bind(m, which, importer.Ref{Path: t.path})
	}
	if diffuse, found := p.take("map_kd"); found {
		// Exporters write a placeholder beside a map: Maya's is black.
		m.BaseColor = vec.Vec4{1, 1, 1, m.BaseColor[3]}
		if p.textures["map_d"].path == diffuse.path {
			m.AlphaMode = model.Blend
			p.take("map_d")
		}
		if p.textures["map_ka"].path == diffuse.path {
			p.take("map_ka")
		}
		bind(model.BaseColorMap, diffuse)
	}
	if normals, found := p.take("norm", "map_kn", "map_bump", "bump"); found {
		m.NormalScale = normals.strength
		bind(model.NormalMap, normals)
	}
	if emissive, found := p.take("map_ke"); found {
		if m.Emissive == (vec.Vec3{}) {
			m.Emissive = vec.Vec3{1, 1, 1}
		}
		bind(model.EmissiveMap, emissive)
	}
	for _, keyword := range slices.Sorted(maps.Keys(p.textures)) {
		f.warnings.Add(codes.DroppedMaterialValue, fmt.Sprintf("%.40s textures are dropped; glTF can carry more kinds", keyword), fmt.Sprintf("material %.80q", m.Name))
	}
}

// take returns the texture of the first keyword that has one, and removes it
// wherever those keywords name it.
func (p *properties) take(keywords ...string) (first texture, found bool) {
	for _, keyword := range keywords {
		if t, has := p.textures[keyword]; has && (!found || t.path == first.path) {
			if !found {
				first, found = t, true
			}
			delete(p.textures, keyword)
		}
	}
	return first, found
}

package obj

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/paint"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// properties are a definition's statements by keyword.
type properties struct {
	numbers  map[string][]float32
	textures map[string]texture
}

func newProperties() *properties { return &properties{map[string][]float32{}, map[string]texture{}} }

// interpret turns MTL's Phong material into a metallic-roughness one, which is
// the next of the file's.
func (f *file) interpret(name string, d *definition) (modelbuild.Material, error) {
	m, p := modelbuild.NewMaterial(name), newProperties()
	for _, s := range d.statements {
		if err := f.addProperty(p, s, d.library); err != nil {
			return m, fmt.Errorf("line %d: %w", s.line, err)
		}
	}
	p.setFactors(&m.Material, d.habits)
	p.setLayers(&m)
	return m, (&mapper{f, p, d.habits, &m, f.painter.Brush(&m, len(f.materials))}).bindAll()
}

// parseNumbers returns none for a value that is empty, spectral or XYZ.
func parseNumbers(argument string) ([]float32, error) {
	argument, _, _ = strings.Cut(strings.TrimPrefix(argument, "-halo"), "#")
	words := strings.Fields(argument)
	if len(words) == 0 || words[0] == "spectral" || words[0] == "xyz" {
		return nil, nil
	}
	numbers := make([]float32, len(words))
	for i, word := range words {
		var err error
		if numbers[i], err = parseFinite(word); err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

func (f *file) addProperty(p *properties, s statement, library string) error {
	switch s.keyword {
	case "kd", "ke", "ns", "d", "tr", "pr", "pm", "illum":
		numbers, err := parseNumbers(s.argument)
		if err != nil {
			return err
		}
		if numbers == nil {
			f.warnings.Add(codes.DroppedMaterialValue, "a material value that is empty, spectral or XYZ is ignored", fmt.Sprintf("%s:%d", library, s.line))
			return nil
		}
		p.numbers[s.keyword] = numbers
	case "ka", "tf", "ni", "ps", "pc", "pcr", "aniso", "anisor":
		// These seldom matter, and old programs write "-1.#IND" for one that is unset.
		p.numbers[s.keyword], _ = parseNumbers(s.argument)
	case "ks", "kt", "km", "sharpness", "map_aat":
		// Nearly every material has these, and metallic-roughness has no use for them.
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

func (p *properties) has(keyword string) bool { return len(p.numbers[keyword]) > 0 }

// isPhysical reports whether the material was exported with PBR statements.
func (p *properties) isPhysical() bool { return p.has("pr") || p.has("pc") }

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

func (p *properties) setFactors(m *model.Material, h *habits) {
	diffuse := p.color("kd", 1)
	m.BaseColor = vec.Vec4{paint.Clamp(diffuse[0]), paint.Clamp(diffuse[1]), paint.Clamp(diffuse[2]), p.opacity(h)}
	if m.BaseColor[3] < 1 {
		m.AlphaMode = model.Blend
	}
	emissive := p.color("ke", 0)
	m.EmissiveStrength = max(emissive[0], emissive[1], emissive[2], 1)
	m.Emissive = emissive.Scale(1 / m.EmissiveStrength)
	m.Metallic = paint.Clamp(p.number("pm", p.impliedMetalness(h)))
	// This undoes what Blender does to write a roughness as a Phong exponent.
	m.Roughness = paint.Clamp(p.number("pr", 1-vec.Sqrt(paint.Clamp(p.number("ns", 0)/1000))))
	if p.number("illum", 1) == 0 {
		m.Flags |= model.Unlit
	}
}

// impliedMetalness undoes how Blender writes a metal with no "Pm": as an ambient
// colour, under one of the two kinds of illumination that reflect.
func (p *properties) impliedMetalness(h *habits) float32 {
	if illumination := p.number("illum", 0); h.blender && (illumination == 3 || illumination == 6) {
		return p.number("ka", 0)
	}
	return 0
}

// setLayers reads the PBR statements that glTF has as extensions. Blender
// writes most of them for every material, as zero.
func (p *properties) setLayers(m *modelbuild.Material) {
	set := func(property model.Property, factor vec.Vec3) {
		value := property.Default()
		value.Factor = factor
		m.Properties = append(m.Properties, value)
	}
	if coat := paint.Clamp(p.number("pc", 0)); coat > 0 {
		set(model.Clearcoat, vec.Vec3{coat})
		set(model.ClearcoatRoughness, vec.Vec3{paint.Clamp(p.number("pcr", 0))})
	}
	if sheen := p.color("ps", 0).Min(vec.Vec3{1, 1, 1}); sheen != (vec.Vec3{}) {
		set(model.SheenColor, sheen)
		set(model.SheenRoughness, vec.Vec3{m.Roughness})
	}
	// Beside these statements, a filter is how much light passes through. Elsewhere
	// it is the opacity again, and an index of refraction means nothing.
	if passes := paint.Clamp(p.number("tf", 0)); passes > 0 && p.isPhysical() && !p.has("tr") {
		set(model.IOR, vec.Vec3{max(p.number("ni", 1.5), 1)})
		set(model.Transmission, vec.Vec3{passes})
	}
	if strength := paint.Clamp(p.number("aniso", 0)); strength > 0 {
		set(model.Anisotropy, vec.Vec3{strength})
		set(model.AnisotropyRotation, vec.Vec3{paint.Clamp(p.number("anisor", 0)) * (2 * math.Pi)})
	}
}

// take returns the texture of the first keyword that has one, and removes it
// wherever those keywords name it.
func (p *properties) take(keywords ...string) (texture, bool) {
	for _, keyword := range keywords {
		if t, has := p.textures[keyword]; has {
			p.takeSame(t, keywords...)
			return t, true
		}
	}
	return texture{}, false
}

// takeSame removes a texture wherever those keywords name it.
func (p *properties) takeSame(t texture, keywords ...string) {
	for _, keyword := range keywords {
		if p.textures[keyword].path == t.path {
			delete(p.textures, keyword)
		}
	}
}

package fbx_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// halves returns a PNG whose left and right differ.
func halves(left, right color.NRGBA) string {
	const side = 8
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		picture.SetNRGBA(i%side, i/side, []color.NRGBA{left, right}[i%side*2/side])
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture)
	return file.String()
}

var (
	cutout = halves(color.NRGBA{G: 255, A: 255}, color.NRGBA{})
	greys  = halves(color.NRGBA{255, 255, 255, 255}, color.NRGBA{A: 255})
)

// painted is a triangle with a material, whose id is 2.
func painted(list ...string) *document {
	sets := element("UV", "first", "AllSame", "Direct", array("UV", "0,0")) + element("UV", "second", "ByVertice", "Direct", array("UV", "0,0,1,0,0,1"))
	return newDocument().add(1, "Model Door", "0").triangle(1, sets).add(2, "Material Oak", "1", properties(list...))
}

func TestFactors(t *testing.T) {
	blender := painted("DiffuseColor 1,0,0", "Shininess 25", "ReflectionFactor 1", "TransparencyFactor 0.25")
	blender.header = `Creator: "Blender (stable FBX IO)"`
	for want, d := range map[string]*document{
		"[1.00 1.00 1.00 1.00] [0.00 0.00 0.00] 0.00 1.00 0": door(),
		"[0.50 0.25 0.00 1.00] [0.00 1.00 0.00] 0.00 0.50 0": painted("DiffuseColor 1,0.5,0", "DiffuseFactor 0.5", "TransparencyFactor 1", "SpecularColor 1,1,1", "ShininessExponent 30", "EmissiveColor 0,1,0"),
		"[0.80 0.80 0.80 0.60] [0.00 0.00 0.00] 0.00 1.00 2": painted("TransparentColor 1,1,1", "TransparencyFactor 0.4"),
		"[1.00 0.00 0.00 0.75] [0.00 0.00 0.00] 1.00 0.50 2": blender,
		"[0.00 0.00 1.00 1.00] [0.00 0.00 0.00] 0.30 0.10 0": painted("3dsMax|main|base_color 0,0,1,1", "3dsMax|main|metalness 0.3", "3dsMax|main|roughness 0.9", "3dsMax|main|roughness_inv 1"),
	} {
		m := d.cook(t).Materials[0]
		if got := fmt.Sprintf("%.2f %.2f %.2f %.2f %d", m.BaseColor, m.Emissive, m.Metallic, m.Roughness, m.AlphaMode); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPolygonsTakeTheirNodesMaterials(t *testing.T) {
	c := roof(element("Material", "", "ByPolygon", "IndexToDirect", array("Materials", "1,0"))).add(3, "Material Wall", "1").add(4, "Material Front", "1").
		add(5, "Model Copy", "0").connect(2, "5").add(6, "Material Rust", "5").connect(4, "5").cook(t)
	var got []string
	for i := range c.Primitives {
		vertices := c.Vertices(&c.Primitives[i])
		got = append(got, fmt.Sprint(c.Name(c.Materials[c.Primitives[i].Material].Name), " ", vertices.Normal(0)[2] > 0.5))
	}
	if fmt.Sprint(got) != "[Wall false Front true Rust false Front true]" || c.Primitives[0].Geometry() != c.Primitives[2].Geometry() {
		t.Error(got)
	}
}

func TestEmbeddedTextures(t *testing.T) {
	const colors, opacity = `2, "DiffuseColor"`, `2, "TransparentColor"`
	for want, d := range map[string]*document{
		"1 [texture/leaf]":                  painted().texture(3, colors, `C:\art\leaf.png`, cutout),
		"1 [texture/shared]":                painted().texture(3, colors, "shared.png", "").texture(5, opacity, "shared.png", cutout),
		"1 [texture/Oak_baseColor]":         painted().texture(3, colors, "a.png", greys).texture(5, opacity, "b.png", greys),
		"0 [texture/Oak_normal]":            painted().texture(3, `2, "Bump"`, "a.png", greys),
		"0 [texture/Oak_metallicRoughness]": painted().texture(3, `2, "ShininessExponent"`, "a.png", greys),
	} {
		c := d.cook(t)
		var parts []string
		for _, made := range c.Images {
			parts = append(parts, made.Part)
		}
		if got := fmt.Sprint(c.Materials[0].AlphaMode, parts); got != want || c.Refs[0].Part != parts[0] || len(c.Warnings) > 0 {
			t.Errorf("got %s, want %s; %v", got, want, c.Warnings)
		}
	}
}

func TestTexturePlacement(t *testing.T) {
	c := painted().texture(3, `2, "DiffuseColor"`, "a.png", greys, properties(`UVSet "second"`, "WrapModeV 1", "Translation 0.5,0.25,0", "Scaling 2,4,1")).cook(t)
	want := model.Map{UVSet: 1, WrapV: model.Clamp, Offset: vec.Vec2{0.5, -3.25}, Scale: vec.Vec2{2, 4}}
	if got := c.Materials[0].Maps[model.BaseColorMap]; got != want {
		t.Errorf("got %+v", got)
	}
}

func TestLinkedTexturesAreFoundByName(t *testing.T) {
	const absolute = `D:\art\Oak\bark.png`
	for _, test := range []struct{ written, files, want string }{
		{`maps\bark.png`, "kit/models/bark.png kit/models/maps/bark.png", "maps/bark.png"},
		{absolute, "kit/models/Bark.PNG kit/Oak/bark.png", "Bark.PNG"},
		{absolute, "kit/textures/bark.png other/Oak/bark.png", "../textures/bark.png"},
		{absolute, "kit/Ash/bark.png kit/textures/oak/bark.png", "../textures/oak/bark.png"},
		{`..\..\..\..\..\bark.png`, "other/bark.png", "../../other/bark.png"},
		{"/home/bark.iff", "kit/models/bark.iff kit/models/bark.png.meta kit/bark.png", "../bark.png"},
		{"bark [old].png", "kit/models/bark -old-.png kit/bark [old].png", "../bark [old].png"},
		{absolute, "kit/models/bark.txt kit/models/bark.old.png", ""},
	} {
		files := fstest.MapFS{"kit/models/a.fbx": {Data: []byte(painted().texture(3, `2, "DiffuseColor"`, test.written, "").String())}}
		for _, name := range regexp.MustCompile(`(kit|other)/.*?\.\w+(\.\w+)?`).FindAllString(test.files, -1) {
			files[name] = &fstest.MapFile{Data: []byte(greys)}
		}
		c, got := mustCook(t, files, "kit/models/a.fbx"), ""
		if len(c.Refs) > 0 {
			got = c.Refs[0].Path
		}
		if missing := len(c.Warnings) == 1 && c.Warnings[0].Code == codes.MissingTexture; got != test.want || missing != (got == "") {
			t.Errorf("%s among %s: got %q, want %q; %v", test.written, test.files, got, test.want, c.Warnings)
		}
	}
}

package obj_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/importers/obj"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

const painted = "mtllib m.mtl\n" + square + "vt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"

func TestOpacityAsEachProgramMeansIt(t *testing.T) {
	for name, c := range map[string]struct {
		library string
		want    float32
	}{
		"old MeshLab":                 {"Tr 1.000000", 1},
		"old MeshLab's glass":         {"Tr 0.25\nnewmtl b\nTr 1", 0.25},
		"MeshLab":                     {"Tr 0.000000", 1},
		"MeshLab's glass":             {"Tr 0.25\nnewmtl b\nTr 0", 0.75},
		"MeshLab's clear face":        {"Tr 1\nnewmtl b\nTr 0", 0},
		"Max":                         {"d 0.25\nTr 0.75\nTf 0.25 0.25 0.25\nillum 2", 0.25},
		"Max's invisible":             {"d 0\nTr 1\nTf 0 0 0", 0},
		"Maya":                        {"illum 4\nTf 1.00 1.00 1.00", 1},
		"Maya's glass":                {"illum 4\nTf 0.25 0.25 0.25", 0.25},
		"a filter that is not Maya's": {"illum 2\nTf 0.25 0.25 0.25", 1},
		"Blender 2.7":                 {"d 0.000000\nillum 9\nnewmtl b\nd 1\nmap_d mask.png", 1},
		"Blender's collider":          {"d 0.000000\nnewmtl b\nd 1", 0},
		"painted, so meant to show":   {"d 0\nmap_Kd wall.jpg\nnewmtl b\nd 1", 1},
		"d and Tr both one":           {"d 1\nTr 1", 1},
	} {
		m := read(t, painted, "m.mtl", "newmtl a\n"+c.library).Materials[0]
		if m.BaseColor[3] != c.want || (m.AlphaMode == model.Opaque) != (c.want == 1) {
			t.Errorf("%s: alpha %v in mode %d, want %v", name, m.BaseColor[3], m.AlphaMode, c.want)
		}
	}
}

func drawn(side int, texel func(x, y int) color.NRGBA) string {
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		picture.SetNRGBA(i%side, i/side, texel(i%side, i/side))
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture)
	return file.String()
}

func grey(level int) color.NRGBA { return color.NRGBA{uint8(level), uint8(level), uint8(level), 255} }

// edge is clear on the left and solid on the right, with one texel between.
func edge(x int) int { return min(max(128*(x-15), 0), 255) }

var pictures = []string{
	"solid.png", drawn(32, func(_, _ int) color.NRGBA { return color.NRGBA{200, 100, 50, 255} }),
	"leaf.png", drawn(32, func(x, _ int) color.NRGBA { return color.NRGBA{0, 200, 0, uint8(edge(x))} }),
	"gloss.png", drawn(32, func(x, y int) color.NRGBA { return color.NRGBA{90, 90, 90, uint8(4*x + 4*y + 4)} }),
	"mask.png", drawn(16, func(x, _ int) color.NRGBA { return grey(255 * (x / 8)) }),
	"ramp.png", drawn(32, func(x, y int) color.NRGBA { return grey(6*x + 2*y) }),
	"normals.png", drawn(32, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(112 + x), 128, 250, 255} }),
}

// mapped cooks one material beside the pictures.
func mapped(t *testing.T, library string) (importer.Job, model.Model) {
	t.Helper()
	job, result := cook(t, source(painted, append([]string{"m.mtl", library}, pictures...)...))
	cooked, err := model.Open(result.Data)
	if err != nil || cooked.Validate() != nil || result.Warnings != nil {
		t.Fatal(library, err, result.Warnings)
	}
	return job, cooked
}

func bakedTexel(t *testing.T, job importer.Job, x, y int) color.NRGBA {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(job.Images[0].Data))
	if err != nil || job.Refs[0].Part != job.Images[0].Part {
		t.Fatal(err, job.Refs)
	}
	return color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
}

func TestAlphaModeFollowsThePixels(t *testing.T) {
	for statements, want := range map[string]model.AlphaMode{
		"map_Kd solid.png":                  model.Opaque,
		"map_Kd solid.png\nmap_d solid.png": model.Opaque,
		"map_Kd leaf.png":                   model.Mask,
		"map_Kd leaf.png\nmap_d leaf.png":   model.Mask,
		"map_Kd leaf.png\nd 0.5":            model.Blend,
		"map_Kd leaf.png\nd 1":              model.Mask,
		"map_Kd gloss.png":                  model.Opaque,
		"map_Kd gloss.png\nmap_d gloss.png": model.Blend,
		"map_Kd solid.png\nmap_d mask.png":  model.Mask,
		"map_Kd solid.png\nmap_d leaf.png":  model.Mask,
		"map_d ramp.png":                    model.Blend,
	} {
		if _, cooked := mapped(t, "newmtl a\n"+statements); cooked.Materials[0].AlphaMode != want {
			t.Errorf("%q: mode %d, want %d", statements, cooked.Materials[0].AlphaMode, want)
		}
	}
	if _, cooked := mapped(t, "# Blender MTL File\nnewmtl a\nmap_Kd leaf.png"); cooked.Materials[0].AlphaMode != model.Opaque {
		t.Error("Blender writes map_d for alpha that it uses")
	}
	job, _ := mapped(t, "newmtl a\nmap_Kd solid.png\nmap_d mask.png")
	if left, right := bakedTexel(t, job, 14, 0), bakedTexel(t, job, 17, 31); left != (color.NRGBA{200, 100, 50, 0}) || right != (color.NRGBA{200, 100, 50, 255}) {
		t.Errorf("the masked map has %v and %v", left, right)
	}
}

func TestBumpIsHeightsOrNormalsByItsPixels(t *testing.T) {
	for _, statement := range []string{"bump", "map_Bump", "map_Disp", "norm"} {
		if job, _ := mapped(t, "newmtl a\n"+statement+" normals.png"); job.Refs[0].Path != "normals.png" || job.Images != nil {
			t.Errorf("%s: %+v", statement, job.Refs)
		}
	}
	// The ramp rises to the right by 6/255 of two texels, and down the picture by a
	// third of that. So its normal leans left and up: (-0.047, 0.016, 0.999).
	job, cooked := mapped(t, "newmtl a\nbump ramp.png -bm 0.5")
	if got := bakedTexel(t, job, 9, 9); got != (color.NRGBA{122, 129, 255, 255}) || cooked.Materials[0].NormalScale != 0.5 || job.Refs[0].Part != "texture/a_normal" {
		t.Errorf("got %v in %+v", got, job.Refs)
	}
}

func TestPhysicalStatements(t *testing.T) {
	for _, library := range []string{"newmtl a\nmap_Pr ramp.png\nmap_Pm mask.png", "# Blender 4.2 MTL File\nnewmtl a\nmap_Ns ramp.png\nmap_refl mask.png"} {
		job, cooked := mapped(t, library)
		if got, m := bakedTexel(t, job, 20, 1), cooked.Materials[0]; got.G != 122 || got.B != 255 || m.Metallic != 1 || m.Roughness != 1 {
			t.Errorf("%q: %v in %+v", library, got, m)
		}
	}
	_, cooked := mapped(t, "newmtl a\nPr 0.5\nPs 0\nPc 0.5\nPcr 0.25\naniso 0\nTf 0.75 0.75 0.75\nNi 1.25\nd 1")
	if len(cooked.Properties) != 4 || cooked.Property(0, model.ClearcoatRoughness).Factor[0] != 0.25 || cooked.Property(0, model.Transmission).Factor[0] != 0.75 {
		t.Errorf("got %+v", cooked.Properties)
	}
	job, cooked := mapped(t, "# Blender MTL File\nnewmtl a\nKa 0.5 0.5 0.5\nillum 3\nmap_Ks ramp.png\nmap_Kd solid.png")
	if cooked.Materials[0].Metallic != 0.5 || job.Refs[cooked.Property(0, model.SpecularColor).Map.Slot].Path != "ramp.png" {
		t.Errorf("got %+v and %+v", cooked.Materials, job.Refs)
	}
}

func TestVertexColorsInEachDialect(t *testing.T) {
	const face = "f 1 2 3\n"
	want := []vec.Vec4{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}}
	for name, text := range map[string]string{
		"floats":              "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\n" + face,
		"bytes, alpha of one": "v 0 0 0 255 0 0 1\nv 1 0 0 0 255 0 1\nv 0 1 0 0 0 255 1\n" + face,
		"fractions of bytes":  "v 0 0 0 255.0 0.001 0\nv 1 0 0 0 255 0\nv 0 1 0 0 0 255\n" + face,
		"ZBrush":              "mtllib z.mtl\nusemtl defaultMat\nv 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ffff00000000ff00\n#MRGB ff0000ff\n" + face + "\x00",
		"ZBrush, second tool": "v 9 9 9\nv 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ffff0000ff00ff00ff0000ff\nf 2 3 4\n",
	} {
		p := read(t, text, "z.mtl", "# File created by ZBrush\nnewmtl defaultMat\nmap_Kd never.bmp").Meshes[0].Primitives[0]
		for corner, index := range p.Indices {
			if got := p.Colors[0][index]; vec.Vec3(got[:3]).Sub(vec.Vec3(want[corner][:3])).Length() > 1e-5 || got[3] != 1 {
				t.Errorf("%s: corner %d is %v", name, corner, got)
			}
		}
	}
	if _, err := obj.Read(t.Context(), source(square+"#MRGB ff00\n")); err == nil || !strings.Contains(err.Error(), "line 5") {
		t.Errorf("a short colour: %v", err)
	}
}

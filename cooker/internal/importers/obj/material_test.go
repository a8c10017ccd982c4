package obj_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/importers/obj"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

const library = `newmtl Old oak
Kd 0 0 0
Ns 250
map_Kd -s 2 0.5 -o 0.25 0.125 0 -clamp on ..\Old  textures\1 oak.png
map_d ..\Old  textures\1 oak.png
map_Bump "bark n.png" -bm 0.5
newmtl Material #25
KD 0.5 # grey
Tr 0.25
Ke 4 2 0
Pm 1
newmtl Unused
Kd wrong
map_Kd unused.png
`

func TestMaterials(t *testing.T) {
	const text = "mtllib none.mtl lib\\my woods.MTL\n" + square + "vt 0 0\nusemtl Old oak\nf 1/1 2/1 3/1\nusemtl Material #25\nf 1 3 4\n"
	files := []string{"lib/my woods.MTL", library, "none.mtl", ""}
	materials := read(t, text, files...).Materials
	oak, grey := materials[0], materials[1]
	wantMap := model.Map{Offset: vec.Vec2{0.25, 0.375}, Scale: vec.Vec2{2, 0.5}, WrapU: model.Clamp, WrapV: model.Clamp}
	if oak.BaseColor != (vec.Vec4{1, 1, 1, 1}) || oak.Metallic != 0 || oak.Roughness != 0.5 || oak.AlphaMode != model.Blend || oak.NormalScale != 0.5 || oak.Maps[model.BaseColorMap] != wantMap {
		t.Errorf("got %+v", oak)
	}
	if grey.Name != "Material #25" || grey.BaseColor != (vec.Vec4{0.5, 0.5, 0.5, 0.75}) || grey.Emissive != (vec.Vec3{1, 0.5, 0}) || grey.EmissiveStrength != 4 || grey.Metallic != 1 {
		t.Errorf("got %+v", grey)
	}
	job, result := cook(t, source(text, files...))
	var paths []string
	for _, ref := range job.Refs {
		paths = append(paths, ref.Path)
	}
	if want := []string{"Old  textures/1 oak.png", "lib/bark n.png"}; !slices.Equal(paths, want) || len(result.Warnings) > 0 {
		t.Errorf("got %q and %v, want %q", paths, result.Warnings, want)
	}
}

func TestLibraryProblems(t *testing.T) {
	const text = "mtllib m.mtl\n" + square + "vt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"
	job, result := cook(t, source(text, "m.mtl", "newmtl a\nmap_Kd C:\\Users\\art\\oak.png\nmap_Ks shine.png"))
	if warnings := result.Warnings.Error(); job.Refs[0].Path != "oak.png" || !strings.Contains(warnings, "absolute path") || !strings.Contains(warnings, "map_ks textures are dropped") {
		t.Errorf("got %v and %v", job.Refs, warnings)
	}
	_, err := obj.Read(t.Context(), source(text, "m.mtl", "newmtl a\n\nKd 0,5 0,5 0,5"))
	if want := `material library "m.mtl": line 3: "0,5" is not a number`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestNamesMatchInAnyNormalForm(t *testing.T) {
	raw := read(t, "mtllib m.mtl\n"+square+"usemtl cafe\u0301\nf 1 2 3", "m.mtl", "newmtl caf\u00e9\nd 0.5")
	if m := raw.Materials[0]; m.Name != "caf\u00e9" || m.BaseColor[3] != 0.5 {
		t.Errorf("got %+v", m)
	}
}

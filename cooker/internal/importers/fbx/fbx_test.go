package fbx_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/fbx"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

func door(list ...string) *document {
	return newDocument().add(1, "Model Door Mesh", "0", properties(list...)).triangle(1)
}

func wantPoints(t *testing.T, about string, got []vec.Vec3, want ...vec.Vec3) {
	t.Helper()
	if apart(got, want) > 0.001 {
		t.Errorf("%s: got %v, want %v", about, got, want)
	}
}

func TestFormsOfOneFile(t *testing.T) {
	clean := door().String()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := mustCook(t, fileOf(clean), "a.fbx")
	wantPoints(t, "text", want.points(want.atRest()), vec.Vec3{}, vec.Vec3{1, 0, 0}, vec.Vec3{0, 1, 0})
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + clean,
		"UTF-16":          wide,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"wrapped arrays":  strings.ReplaceAll(clean, "0,1,0,", "0.0,1e0\n,-0.000,\n\t"),
		"7.4":             string(binaryTriangle(7400, binary.LittleEndian)),
		"7.5":             string(binaryTriangle(7500, binary.LittleEndian)),
		"big-endian":      string(binaryTriangle(7500, binary.BigEndian)),
	} {
		if got := mustCook(t, fileOf(text), "a.fbx"); !bytes.Equal(got.Data, want.Data) {
			t.Errorf("%s cooks to other bytes", name)
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	clean, whole := door().String(), string(binaryTriangle(7400, binary.LittleEndian))
	claiming := func(count string) string { return strings.Replace(whole, "d\x09\x00\x00\x00", "d"+count, 1) }
	checksum := []byte(whole)
	checksum[strings.Index(whole, "PolygonVertexIndex")-14]++
	deep := newDocument()
	for id := 1; id <= 1025; id++ {
		deep.add(id, "Model Link", fmt.Sprint(id-1))
	}
	for want, text := range map[string]string{
		"empty file":                    "",
		"FBX 6.1, and Galley reads":     string(binaryTriangle(6100, binary.LittleEndian)),
		"the file is FBX 6.1":           "; FBX 6.1.0 project file\nVertices: 1 2 {{",
		"the file is not FBX":           "<html>",
		"saved as text":                 strings.ReplaceAll(whole, "\x00", " "),
		"not as long as it says":        claiming("\x00\x00\x00\x7f"),
		"cannot be decompressed":        claiming("\x0c\x00\x00\x00"),
		"checksum":                      string(checksum),
		"expected a number":             strings.Replace(clean, "0,1,-3", "0,one,-3", 1),
		"uses point 7, and there are 3": strings.Replace(clean, "0,1,-3", "0,7,-3", 1),
		"not a finite number":           strings.Replace(clean, "a: 0,0", "a: -1.#IND,0", 1),
		"form a cycle":                  door().add(2, "Model A", "3").add(3, "Model B", "2").String(),
		"more than 1024 deep":           deep.String(),
		"more than 64 deep":             strings.Repeat("A: {", 70),
		"three different axes":          newDocument("UpAxis 0").String(),
		"its unit is 0":                 newDocument("UnitScaleFactor 0").String(),
		"times and values differ":       door().take(2, "Go").keys(4, 3, `1, "Lcl Rotation"`, "X", "1").String(),
		"the limit is an hour":          strings.ReplaceAll(door().take(2, "Go").keys(4, 3, `1, "Lcl Rotation"`, "X", "0,1").String(), "46186158000", "461861580000000"),
	} {
		if _, err := tryCook(fbx.Importer{}, fileOf(text), "a.fbx"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryPrefixIsRefused(t *testing.T) {
	for _, whole := range []string{strings.TrimSpace(door().String()), string(binaryTriangle(7500, binary.LittleEndian))} {
		for size := range len(whole) {
			if _, err := tryCook(fbx.Importer{}, fileOf(whole[:size]), "a.fbx"); err == nil {
				t.Errorf("%d of %d bytes cook", size, len(whole))
			}
		}
	}
}

func TestTransforms(t *testing.T) {
	const active = "RotationActive 1"
	child := func(mode string) *document {
		return newDocument().add(1, "Model Top", "0", properties("Lcl_Scaling 2,1,1")).
			add(2, "Model Below", "1", properties("InheritType "+mode, "Lcl_Translation 1,0,0", "Lcl_Rotation 0,0,90")).triangle(2)
	}
	space := func(settings ...string) *document {
		return newDocument(settings...).add(1, "Model Door", "0").triangle(1)
	}
	for name, test := range map[string]struct {
		*document
		want []vec.Vec3
	}{
		"x, then z":        {door("Lcl_Rotation 90,0,90"), []vec.Vec3{{}, {0, 1, 0}, {0, 0, 1}}},
		"z, then x":        {door(active, "RotationOrder 5", "Lcl_Rotation 90,0,90"), []vec.Vec3{{}, {0, 0, 1}, {-1, 0, 0}}},
		"pre and post":     {door(active, "PreRotation 0,0,90", "PostRotation 90,0,0"), []vec.Vec3{{}, {0, 1, 0}, {0, 0, -1}}},
		"pre, not active":  {door("PreRotation 0,0,90"), []vec.Vec3{{}, {1, 0, 0}, {0, 1, 0}}},
		"rotation pivot":   {door("RotationPivot 1,0,0", "Lcl_Rotation 0,0,180"), []vec.Vec3{{2, 0, 0}, {1, 0, 0}, {2, -1, 0}}},
		"scaling pivot":    {door("ScalingPivot 1,0,0", "Lcl_Scaling 3,1,1", "ScalingOffset 0,0,1"), []vec.Vec3{{-2, 0, 1}, {1, 0, 1}, {-2, 1, 1}}},
		"geometric":        {door("GeometricTranslation 0,0,5").add(2, "Model Knob", "1").triangle(2), []vec.Vec3{{}, {1, 0, 0}, {0, 1, 0}, {0, 0, 5}, {1, 0, 5}, {0, 1, 5}}},
		"along own axes":   {child("0"), []vec.Vec3{{2, 0, 0}, {2, 2, 0}, {1, 0, 0}}},
		"usual":            {child("1"), []vec.Vec3{{2, 0, 0}, {2, 1, 0}, {0, 0, 0}}},
		"compensated":      {child("2"), []vec.Vec3{{2, 0, 0}, {2, 1, 0}, {1, 0, 0}}},
		"inches with z up": {space("UnitScaleFactor 2.54", "UpAxis 2", "FrontAxis 1", "FrontAxisSign -1"), []vec.Vec3{{}, {0.0254, 0, 0}, {0, 0, -0.0254}}},
		"left-handed":      {space("CoordAxisSign -1"), []vec.Vec3{{}, {-1, 0, 0}, {0, 1, 0}}},
	} {
		c := test.cook(t)
		wantPoints(t, name, c.points(c.atRest()), test.want...)
	}
}

func TestBlendersHundredIsAUnit(t *testing.T) {
	c := newDocument("UnitScaleFactor 1").add(1, "Model Door", "0", properties("Lcl_Scaling 100,100,100", "Lcl_Translation 0,0,200")).triangle(1).cook(t)
	if c.Rest[0].Scale != (vec.Vec3{1, 1, 1}) {
		t.Errorf("the root's scale is %v", c.Rest[0].Scale)
	}
	wantPoints(t, "points", c.points(c.atRest()), vec.Vec3{0, 0, 2}, vec.Vec3{1, 0, 2}, vec.Vec3{0, 1, 2})
}

func TestFarPlacesKeepTheirDigits(t *testing.T) {
	farPoints := strings.Replace(door().String(), "0,0,0,1,0,0,0,1,0", "5000000.1,0,0,5000001.1,0,0,5000000.1,1,0", 1)
	for _, text := range []string{farPoints, door("Lcl_Translation 5000000.1,0,0").String()} {
		c := mustCook(t, fileOf(text), "a.fbx")
		x := float64(c.Meshes[0].Bounds.Min[0])
		for _, rest := range c.Rest {
			x += float64(rest.Translation[0])
		}
		if math.Abs(x-5000000.1) > 0.00025 {
			t.Errorf("the first corner is at %.4f", x)
		}
	}
}

// roof is two squares that meet at a right angle.
func roof(layers ...string) *document {
	return newDocument().add(1, "Model Roof", "0").add(2, "Geometry Roof Mesh", "1", append(layers,
		array("Vertices", "0,0,0,1,0,0,1,1,0,0,1,0,1,0,-1,1,1,-1"), array("PolygonVertexIndex", "0,1,2,-4,1,4,5,-3"), array("Edges", "0,1,2,3,4,5,6"))...)
}

// valuesAt returns an attribute of each vertex at a position.
func valuesAt(c *cooked, at vec.Vec3, semantic model.Semantic, set int) (values []string) {
	for i := range c.Primitives {
		p := &c.Primitives[i]
		vertices := c.Vertices(p)
		column, _ := c.Column(p.Vertices, semantic, set)
		for v := range int(p.VertexCount) {
			if vertices.Position(v) != at {
				continue
			}
			value := column.At(v)
			if semantic == model.Normal {
				normal := vertices.Normal(v)
				copy(value[:], normal[:])
			}
			values = append(values, strings.ReplaceAll(fmt.Sprintf("%.1f", value[:2]), "-0.0", "0.0"))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func TestMappings(t *testing.T) {
	uvs := func(mapping, reference, indices string) string {
		return element("UV", "", mapping, reference, array("UV", "0,1,0.1,1,0.2,1,0.3,1,0.4,1,0.5,1,0.6,1,0.7,0"), array("UVIndex", indices))
	}
	smoothing := func(mapping, marks string) string {
		return element("Smoothing", "", mapping, "Direct", array("Smoothing", marks))
	}
	const hard, soft = "[[0.0 0.0] [1.0 0.0]]", "[[0.7 0.0]]"
	for _, test := range []struct {
		layers   string
		semantic model.Semantic
		set      int
		want     string
	}{
		{uvs("ByPolygonVertex", "Direct", "0"), model.UV, 0, "[[0.2 0.0] [0.7 1.0]]"},
		{uvs("ByPolygonVertex", "IndexToDirect", "0,0,5,0,0,0,0,-1"), model.UV, 0, "[[0.0 1.0] [0.5 0.0]]"},
		{uvs("ByVertice", "Direct", "0"), model.UV, 0, "[[0.2 0.0]]"},
		{uvs("ByVertice", "IndexToDirect", "0,0,6,0,0,0"), model.UV, 0, "[[0.6 0.0]]"},
		{uvs("ByPolygon", "IndexToDirect", "3,4"), model.UV, 0, "[[0.3 0.0] [0.4 0.0]]"},
		{uvs("ByEdge", "Direct", "0"), model.UV, 0, "[[0.1 0.0] [0.2 0.0]]"},
		{uvs("ByVertice", "Direct", "0") + uvs("AllSame", "IndexToDirect", "7"), model.UV, 1, "[[0.7 1.0]]"},
		{element("UV", "", "ByVertice", "Direct") + uvs("AllSame", "IndexToDirect", "7"), model.UV, 1, "[[0.7 1.0]]"},
		{element("Color", "", "AllSame", "Direct", array("Colors", "0.5,1,0,1")), model.Color, 0, "[[0.2 1.0]]"},
		{element("Normal", "", "ByPolygon", "Direct", array("Normals", "0,1,0,0.6,0.8,0")), model.Normal, 0, "[[0.0 1.0] [0.6 0.8]]"},
		{"", model.Normal, 0, hard},
		{smoothing("ByPolygon", "3,6"), model.Normal, 0, soft},
		{smoothing("ByPolygon", "1,2"), model.Normal, 0, hard},
		{smoothing("ByEdge", "0,1,0,0,0,0,0"), model.Normal, 0, soft},
		{smoothing("ByEdge", "1,0,1,1,1,1,1"), model.Normal, 0, hard},
	} {
		c := roof(test.layers).cook(t)
		if got := fmt.Sprint(valuesAt(&c, vec.Vec3{1, 1, 0}, test.semantic, test.set)); got != test.want || len(c.Warnings) > 0 {
			t.Errorf("%s: got %s, want %s; %v", test.layers, got, test.want, c.Warnings)
		}
	}
}

func TestHiddenNodes(t *testing.T) {
	d := newDocument().add(1, "Model Tree LodGroup", "0").add(2, "Model Near", "1").add(3, "Model Far", "1").
		add(4, "Model UCX_Tree", "0").add(5, "Model Off", "0", properties("Visibility 0")).add(6, "Model Below", "5")
	for id := 2; id <= 6; id++ {
		d.triangle(id)
	}
	c := d.cook(t)
	if drawn, _ := c.Drawn(0); drawn != 1 || c.Nodes[c.FindNode("Near")].Mesh == model.None || len(c.Hidden) != 4 {
		t.Errorf("%d triangles are drawn, and %d nodes hidden", drawn, len(c.Hidden))
	}
}

func TestUserPropertiesAreExtras(t *testing.T) {
	c := newDocument().add(1, "Model Door", "0", `Properties70: {
		P: "Visibility", "Visibility", "", "A",1
		P: "currentUVSet", "KString", "", "U", "map1"
		P: "locked", "Bool", "", "A+U",1
		P: "weight", "Number", "", "A+U",0.4,0,1
		P: "wood", "Enum", "", "A+U",1, "Ash~Oak"
		P: "size", "Vector", "", "A+U",1,2,3
		P: "sign", "KString", "", "U", "say &quot;friend&quot;; enter"
	}`).cook(t)
	e := c.Extras(model.OfNode, 0)
	got := fmt.Sprintln(e.Get("locked").Bool(), e.Get("weight").Number(), e.Get("wood").Text(), e.Get("size").At(2).Number(), e.Get("sign").Text(), len(c.Values))
	if want := "true 0.4 Oak 3 say \"friend\"; enter 9\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestLightsAndCameras(t *testing.T) {
	c := newDocument().add(1, "Model Lamp Light", "0").add(3, "Model Eye Camera", "0").add(5, "Model Follower Camera", "0", properties("Lcl_Translation 0,0,-4")).
		add(2, "NodeAttribute Lamp Light", "1", properties("LightType 2", "Intensity 250", "OuterAngle 90", "InnerAngle 45", "Color 1,0.5,0")).
		add(4, "NodeAttribute Eye Camera", "3", properties("ApertureMode 3", "FilmHeight 1", "FilmWidth 2", "FocalLength 12.7", "NearPlane 0.5")).
		add(6, "NodeAttribute Follower Camera", "5", properties("ApertureMode 1", "FilmHeight 1", "FilmWidth 2", "FieldOfView 90")).
		connect(1, `5, "LookAtProperty"`).cook(t)
	world, light := c.world(c.atRest()), c.Lights[0]
	lamp := slices.IndexFunc(c.Nodes, func(n model.Node) bool { return n.Light == 0 })
	for node, want := range map[uint32]vec.Vec3{uint32(lamp): {0, -1, 0}, c.Cameras[0].Node: {1, 0, 0}, c.Cameras[1].Node: {0, 0, 1}} {
		if got := world[node].Column(2).Scale(-1); got.Sub(want).Length() > 1e-5 {
			t.Errorf("node %d faces %v, want %v", node, got, want)
		}
	}
	got := fmt.Sprintf("%v %v %v %.3f %.3f, %.3f %v %v, %.3f", light.Type == model.Spot, light.Color, light.Intensity, light.InnerCone, light.OuterCone,
		c.Cameras[0].FieldOfView, c.Cameras[0].Aspect, c.Cameras[0].Near, c.Cameras[1].FieldOfView)
	if got != "true [1 0.5 0] 2.5 0.393 0.785, 1.571 2 0.5, 0.927" {
		t.Error(got)
	}
}

func FuzzCook(f *testing.F) {
	f.Add(binaryTriangle(7400, binary.LittleEndian))
	f.Add(binaryTriangle(7500, binary.BigEndian))
	for _, d := range []*document{
		roof(element("Smoothing", "", "ByEdge", "Direct", array("Smoothing", "1,0")), element("UV", "", "ByPolygon", "IndexToDirect", array("UV", "0,1"), array("UVIndex", "0,0"))),
		arm().take(20, "Wave").keys(22, 21, `3, "Lcl Rotation"`, "Z", "0,90", attributes(0x3000408, 1, 2)),
		face().take(20, "Smile").keys(22, 21, `3, "DeformPercent"`, "DeformPercent", "0,100", attributes(0x6108, 0, 0)),
		painted().texture(3, `2, "DiffuseColor"`, "a.png", cutout).add(9, "NodeAttribute Eye Camera", "1"),
	} {
		f.Add([]byte(d.String()))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		source, _ := importertest.Source(fbx.Importer{}, fileOf(string(data)), "a.fbx")
		_, result, err := importertest.Cook(t.Context(), fbx.Importer{}, source)
		if err != nil {
			return
		}
		m, err := model.Open(result.Data)
		if err == nil {
			err = m.Validate()
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

package modelbuild_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/clipbuild"
	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

func ExampleBuild() {
	var raw modelbuild.Model
	raw.AddMesh("Ramp", modelbuild.Primitive{Material: model.None, Mesh: mesh.Mesh{
		Positions: []vec.Vec3{{0, 0, 0}, {2, 0, 0}, {0, 1, -3}},
		Indices:   []uint32{0, 1, 2},
	}})
	var warnings modelbuild.Warnings
	built, err := modelbuild.Build(context.Background(), &raw, modelbuild.NewOptions(nil, nil), &warnings)
	if err != nil {
		panic(err)
	}
	ramp, _ := model.Open(built.Data)
	fmt.Println(ramp.Bounds, ramp.PositionError)
	// Output: {[0 0 -3] [2 1 0]} 0
}

var defaults = modelbuild.NewOptions(nil, nil)

// cloud is points in a cube, with one at each end of its diagonal. Points keep
// their order when cooked.
func cloud(side float32, count int) *modelbuild.Model {
	random := rand.New(rand.NewPCG(1, 2))
	points := []vec.Vec3{{}, {side, side, side}}
	for range count - 2 {
		points = append(points, vec.Vec3{random.Float32(), random.Float32(), random.Float32()}.Scale(side))
	}
	raw := &modelbuild.Model{}
	raw.AddMesh("Cloud", modelbuild.Primitive{Material: model.None, Mesh: mesh.Mesh{Topology: mesh.Points, Positions: points, Indices: mesh.Sequence(count)}})
	return raw
}

func geometry(raw *modelbuild.Model) *modelbuild.Primitive { return &raw.Meshes[0].Primitives[0] }

func build(t *testing.T, raw *modelbuild.Model, options modelbuild.Options) *model.Model {
	t.Helper()
	built, err := modelbuild.Build(t.Context(), raw, options, new(modelbuild.Warnings))
	if err != nil {
		t.Fatal(err)
	}
	cooked, err := model.Open(built.Data)
	if err == nil {
		err = cooked.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	return &cooked
}

func column(m *model.Model, semantic model.Semantic) model.Column {
	found, _ := m.Column(m.Primitives[0].Vertices, semantic, 0)
	return found
}

func TestPositionsMeetTheBudget(t *testing.T) {
	const shared = 0x1p-12
	for _, test := range []struct {
		side, nodeScale, maxError float32
		format                    model.Format
		step                      float32
	}{
		{0.001, 1, 0.00025, model.Uint16, 0x1p-25},
		{0.49, 1, 0.00025, model.Uint16, 0x1p-17},
		{0.5, 1, 0.00025, model.Uint16, shared},
		{15.99, 1, 0.00025, model.Uint16, shared},
		{16, 1, 0.00025, model.Float32, shared},
		{100, 1, 0.00025, model.Float32, shared},
		{100, 1, 0.01, model.Uint16, 0x1p-9},
		{100, 0.01, 0.00025, model.Uint16, 0x1p-9},
		{1.5, 1, 0.00005, model.Uint16, 0x1p-15},
		{1.5, -4, 0.00025, model.Uint16, 0x1p-15},
		{1.5, 0.1, 0.00025, model.Uint16, shared},
		{1.5, 100, 0.00025, model.Float32, 0},
	} {
		raw, options := cloud(test.side, 500), defaults
		raw.Nodes[0].Rest.Scale, options.MaxError = vec.Vec3{test.nodeScale, test.nodeScale, test.nodeScale}, test.maxError
		cooked := build(t, raw, options)
		positions, stretch := column(cooked, model.Position), max(test.nodeScale, -test.nodeScale)
		var worst float32
		for i, want := range geometry(raw).Positions {
			got := positions.Vec3(i)
			worst = max(worst, got.Sub(want).Length()*stretch)
			if test.step != 0 && math.Mod(float64(got[0]), float64(test.step)) != 0 {
				t.Fatalf("%v: %v is off the grid", test, got)
			}
		}
		if positions.Format != test.format || test.format == model.Uint16 && positions.Scale[0] != test.step {
			t.Errorf("%v: format %d with a step of %g", test, positions.Format, positions.Scale[0])
		}
		if worst > min(test.maxError, test.side*stretch/2048) || math.Abs(float64(worst-cooked.PositionError)) > 1e-9 {
			t.Errorf("%v: moved by %g, and reported %g", test, worst, cooked.PositionError)
		}
	}
}

func TestInstancesCountTowardErrorAndBounds(t *testing.T) {
	raw := cloud(1, 100)
	large := vec.Transform{Translation: vec.Vec3{-5}, Rotation: vec.Quat{3: 1}, Scale: vec.Vec3{1, 3, 1}}
	raw.Nodes[0].Instances = []vec.Transform{vec.Identity(), large}
	cooked := build(t, raw, defaults)
	if want := (model.Box{Min: vec.Vec3{-5}, Max: vec.Vec3{1, 3, 1}}); cooked.Bounds != want || column(cooked, model.Position).Scale[0] >= 0x1p-12 {
		t.Errorf("bounds %v, step %g", cooked.Bounds, column(cooked, model.Position).Scale[0])
	}
}

func TestScaleChangesLengthsAlone(t *testing.T) {
	raw, options := skinned(100, 1), defaults
	raw.Nodes[1].Rest.Translation, raw.Skins[0].InverseBinds[1][12] = vec.Vec3{50}, -50
	raw.Lights, options.Scale = []modelbuild.Light{{Light: model.Light{Range: 400}}}, 0.01
	cooked := build(t, raw, options)
	if cooked.Rest[1] != (vec.Transform{Translation: vec.Vec3{0.5}, Rotation: vec.Quat{3: 1}, Scale: vec.Vec3{1, 1, 1}}) ||
		cooked.InverseBinds[1][12] != -0.5 || cooked.Lights[0].Range != 4 || math.Abs(float64(cooked.Bounds.Extent()-1)) > 1e-6 {
		t.Errorf("%v, %v, %v, %v", cooked.Rest[1], cooked.InverseBinds[1], cooked.Lights, cooked.Bounds)
	}
	if raw.Nodes[1].Rest.Translation[0] != 50 || raw.Skins[0].InverseBinds[1][12] != -50 || geometry(raw).Positions[1][0] != 100 {
		t.Error("Build changed its input")
	}
}

func TestUVsWidenPastEight(t *testing.T) {
	for width, format := range map[float32]model.Format{0: model.Unorm16, 8: model.Unorm16, 8.5: model.Float32} {
		raw := cloud(1, 100)
		var uvs []vec.Vec2
		for _, point := range geometry(raw).Positions {
			uvs = append(uvs, vec.Vec2{point[0]*width - 3, point[1]})
		}
		geometry(raw).UVs = [][]vec.Vec2{uvs}
		cooked := build(t, raw, defaults)
		for i, want := range uvs {
			got := column(cooked, model.UV).At(i)
			if column(cooked, model.UV).Format != format || math.Abs(float64(got[0]-want[0])) > float64(cooked.UVError)+1e-6 || cooked.UVError > 4.0/65535 {
				t.Fatalf("width %v: %v became %v, with an error of %g", width, want, got, cooked.UVError)
			}
		}
	}
}

func TestIndicesAre16BitsWhileTheyFit(t *testing.T) {
	for count, size := range map[int]uint8{65535: 2, 65536: 4} {
		cooked := build(t, cloud(1, count), defaults)
		p := &cooked.Primitives[0]
		if p.IndexSize != size || !slices.Equal(cooked.AppendIndices(nil, p, cooked.LOD(p, 0)), mesh.Sequence(count)) {
			t.Errorf("%d vertices: indices of %d bytes", count, p.IndexSize)
		}
	}
}

// skinned is a cloud with random weights, which do not sum to one, on four
// joints for each set.
func skinned(side float32, sets int) *modelbuild.Model {
	raw, random := cloud(side, 200), rand.New(rand.NewPCG(3, 4))
	raw.Skins, raw.Nodes[0].Skin = make([]modelbuild.Skin, 1), 0
	p, skin := geometry(raw), &raw.Skins[0]
	for joint := range uint32(4 * sets) {
		raw.Nodes = append(raw.Nodes, modelbuild.NewNode(""))
		skin.Joints, skin.InverseBinds = append(skin.Joints, joint), append(skin.InverseBinds, vec.IdentityMatrix())
	}
	for set := range uint16(sets) {
		weights := make([]vec.Vec4, len(p.Positions))
		for i := range weights {
			weights[i] = vec.Vec4{random.Float32(), random.Float32(), random.Float32() / 100, random.Float32()}
		}
		p.Joints = append(p.Joints, slices.Repeat([][4]uint16{{4 * set, 4*set + 1, 4*set + 2, 4*set + 3}}, len(weights)))
		p.Weights = append(p.Weights, weights)
	}
	return raw
}

// sliding gives the model a clip that moves its second joint.
func sliding(raw *modelbuild.Model, metres float32) {
	raw.Clips = []string{"clip/Slide"}
	raw.CookClips = func(rig modelbuild.Rig) ([]importer.Part, error) {
		keys := clipbuild.Channel{Target: 1, Property: clip.Translation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, metres, 0, 0}}
		clips, err := clipbuild.Build(context.Background(), nil, &rig, []clipbuild.Animation{{Duration: 1, Channels: []clipbuild.Channel{keys}}}, 0.00025)
		if err != nil {
			return nil, err
		}
		return []importer.Part{{Data: clips[0].Data}}, nil
	}
}

func TestWeightsSumToOneInTheNarrowestFormatThatServes(t *testing.T) {
	for name, test := range map[string]struct {
		sets          int
		rest, animate float32
		format        model.Format
		levels        float64
	}{
		"bound at rest":      {1, 0, 0.05, model.Unorm8, 255},
		"eight influences":   {2, 0, 0, model.Unorm8, 255},
		"resting elsewhere":  {1, 1, 0, model.Unorm16, 65535},
		"resting far away":   {2, 100, 0, model.Float32, 1 << 23},
		"pulled by its clip": {1, 0, 1, model.Unorm16, 65535},
	} {
		raw := skinned(1, test.sets)
		raw.Nodes[1].Rest.Translation[0] = test.rest
		sliding(raw, test.animate+test.rest)
		cooked := build(t, raw, defaults)
		for i := range geometry(raw).Positions {
			var sum float64
			for set := range test.sets {
				weights, _ := cooked.Column(cooked.Primitives[0].Vertices, model.Weights, set)
				for _, weight := range weights.At(i) {
					sum += math.Round(float64(weight) * test.levels)
				}
			}
			if format := column(cooked, model.Weights).Format; format != test.format || sum != test.levels {
				t.Fatalf("%s: format %d sums to %v", name, format, sum)
			}
		}
	}
}

func TestMeshesThatDifferInMaterialShareGeometry(t *testing.T) {
	raw := cloud(1, 100)
	raw.Materials, geometry(raw).Key = []modelbuild.Material{modelbuild.NewMaterial("Red")}, "cloud"
	red := *geometry(raw)
	red.Material = 0
	raw.AddMesh("Red", red)
	raw.Nodes[1].Rest.Scale = vec.Vec3{3, 3, 3}
	cooked := build(t, raw, defaults)
	first, second := cooked.Primitives[0], cooked.Primitives[1]
	if first.Geometry() != second.Geometry() || first.Material != 1 || second.Material != 0 || cooked.Bounds.Extent() != 3 || cooked.PositionError > 0.00025 {
		t.Errorf("%+v and %+v in %v", first, second, cooked.Bounds)
	}
}

func TestCoresDoNotChangeTheBytes(t *testing.T) {
	raw, options := skinned(1, 1), defaults
	for i := range 20 {
		raw.AddMesh("", *geometry(cloud(float32(i), 50)))
	}
	options.Pool = work.NewPool(4)
	if !bytes.Equal(build(t, raw, defaults).Encode(), build(t, raw, options).Encode()) {
		t.Error("four cores give other bytes than one")
	}
}

func TestBadModelsAreRefused(t *testing.T) {
	nan := float32(math.NaN())
	for want, damage := range map[string]func(*modelbuild.Model){
		`mesh "Cloud": index 200 is past`:   func(m *modelbuild.Model) { geometry(m).Indices[0] = 200 },
		"differ in length":                  func(m *modelbuild.Model) { geometry(m).Normals = make([]vec.Vec3, 1) },
		"position is not a finite":          func(m *modelbuild.Model) { geometry(m).Positions[5][1] = nan },
		"a material that does not exist":    func(m *modelbuild.Model) { geometry(m).Material = 0 },
		"joint 9, and skin 0 has only 4":    func(m *modelbuild.Model) { geometry(m).Joints[0][7][0] = 9 },
		"node 1 does not follow its parent": func(m *modelbuild.Model) { m.Nodes[1].Parent = 2 },
		"node 2 holds a number that is not": func(m *modelbuild.Model) { m.Nodes[2].Rest.Scale[0] = nan },
		"beyond any finite place": func(m *modelbuild.Model) {
			m.Nodes[1].Rest.Scale[0], m.Nodes[2].Rest.Scale[0], m.Nodes[2].Parent = 1e30, 1e30, 1
		},
	} {
		raw := skinned(1, 1)
		damage(raw)
		if _, err := modelbuild.Build(t.Context(), raw, defaults, new(modelbuild.Warnings)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSlotsFollowTheMaterial(t *testing.T) {
	var slots modelbuild.Slots
	leaf := modelbuild.NewMaterial("Leaf")
	leaf.AlphaMode, leaf.BaseColor[3], leaf.Maps[model.BaseColorMap].WrapU = model.Mask, 0.8, model.Mirror
	slots.Bind(&leaf, model.BaseColorMap, importer.Ref{Path: "leaf.png"})
	slots.Bind(&leaf, model.OcclusionMap, importer.Ref{Path: "orm.png", Line: 1})
	slots.Bind(&leaf, model.MetallicRoughnessMap, importer.Ref{Path: "orm.png", Line: 2})
	want := []importer.Ref{
		{Path: "leaf.png", Kind: asset.Texture, Use: asset.Variant{Role: asset.RoleColor, Wrap: asset.RepeatV, Cutoff: 160}},
		{Path: "orm.png", Kind: asset.Texture, Use: asset.Variant{Role: asset.RoleData, Wrap: asset.RepeatU | asset.RepeatV}, Line: 1},
	}
	if !slices.Equal(slots.Refs, want) || leaf.Maps[model.MetallicRoughnessMap].Slot != 1 {
		t.Errorf("%+v", slots.Refs)
	}
}

func ExampleWarnings() {
	var warnings modelbuild.Warnings
	for i := range 5 {
		warnings.Add(codes.DroppedAttribute, "attributes are dropped", modelbuild.Place("node", "", i))
	}
	fmt.Println(warnings.List())
	// Output: attributes are dropped (node 0, node 1, node 2 and 2 more) [dropped-attribute]
}

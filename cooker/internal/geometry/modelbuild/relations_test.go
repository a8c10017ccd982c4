package modelbuild_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// patch is a grid that faces up, from a corner over a side, at the heights of a function.
func patch(cells int, corner, side float32, height func(x, z float32) float32) modelbuild.Primitive {
	m := meshtest.Grid(cells, cells)
	for i, point := range m.Positions {
		x, z := corner+point[0]*side, corner+point[2]*side
		m.Positions[i] = vec.Vec3{x, height(x, z), z}
	}
	return modelbuild.Primitive{Material: model.None, Mesh: *m}
}

// drawn returns the corners of a level's triangles, or of the coarsest, where a root node draws them.
func drawn(m *model.Model, node, level int) (corners []vec.Vec3) {
	matrix := m.Rest[node].Matrix()
	for _, p := range model.Slice(m.Primitives, m.Meshes[m.Nodes[node].Mesh].Primitives) {
		vertices := m.Vertices(&p)
		for _, v := range m.AppendIndices(nil, &p, m.LOD(&p, min(level, int(p.LODs.Count)-1))) {
			corners = append(corners, matrix.Point(vertices.Position(int(v))))
		}
	}
	return corners
}

// heights returns those of the triangles over a point of the ground, lowest first.
func heights(corners []vec.Vec3, x, z float64) (found []float64) {
	for c := range slices.Chunk(corners, 3) {
		var shares [3]float64
		var area, height float64
		for k := range shares {
			a, b := c[(k+1)%3], c[(k+2)%3]
			shares[k] = math.Abs((float64(a[0])-x)*(float64(b[2])-z) - (float64(a[2])-z)*(float64(b[0])-x))
			area, height = area+shares[k], height+shares[k]*float64(c[k][1])
		}
		whole := math.Abs((float64(c[1][0])-float64(c[0][0]))*(float64(c[2][2])-float64(c[0][2])) - (float64(c[1][2])-float64(c[0][2]))*(float64(c[2][0])-float64(c[0][0])))
		if area < whole*(1+1e-9) {
			found = append(found, height/area)
		}
	}
	slices.Sort(found)
	return found
}

func TestDecalsStayOffTheirWalls(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for trial := range 120 {
		level, slope := random.Float32(), random.Float32()*float32(trial%2)
		gap := []float32{0.00002, 0.0001, 0.0002, 0.0004}[random.IntN(4)]
		over := func(lift float32) func(x, z float32) float32 {
			return func(x, z float32) float32 { return level + slope*(x-z/3) + lift }
		}
		wall, poster, sticker := patch(1+trial%3, 0, 2, over(0)), patch(1, 0.3, 0.9, over(gap)), patch(1, 0.6, 0.3, over(2*gap))
		raw := &modelbuild.Model{}
		switch trial / 2 % 3 {
		case 0:
			raw.AddMesh("All", wall, poster, sticker)
		case 1:
			for _, p := range []modelbuild.Primitive{poster, sticker} {
				for _, v := range p.Indices {
					wall.Indices = append(wall.Indices, v+uint32(len(wall.Positions)))
				}
				wall.Positions = append(wall.Positions, p.Positions...)
			}
			wall.Normals, wall.UVs = nil, nil
			raw.AddMesh("One", wall)
		case 2:
			raw.AddMesh("Wall", wall)
			raw.AddMesh("Poster", patch(1, 0.3, 0.9, over(gap-0.123)))
			raw.AddMesh("Sticker", sticker)
			raw.Nodes[1].Rest.Translation[1] = 0.123
		}
		cooked := build(t, raw, defaults)
		var corners []vec.Vec3
		for node := range cooked.Nodes {
			corners = append(corners, drawn(cooked, node, 0)...)
		}
		for _, at := range [][2]float64{{0.61, 0.89}, {0.89, 0.62}, {0.72, 0.77}} {
			found := heights(corners, at[0], at[1])
			if len(found) != 3 || min(found[1]-found[0], found[2]-found[1]) < 0.45*float64(gap) || cooked.PositionError > 0.00025 {
				t.Fatalf("trial %d: a gap of %v became heights %v, with an error of %v", trial, gap, found, cooked.PositionError)
			}
		}
	}
}

// The wall is a modular piece, which must still meet its plain neighbour.
func TestAWallWithADecalKeepsItsGridAndItsBits(t *testing.T) {
	flat := func(y float32) func(_, _ float32) float32 { return func(_, _ float32) float32 { return y } }
	plain, postered := &modelbuild.Model{}, &modelbuild.Model{}
	plain.AddMesh("Wall", patch(1, 0.01, 2, flat(0.1)))
	postered.AddMesh("Wall", patch(1, 0.01, 2, flat(0.1)), patch(1, 0.5, 1, flat(0.1001)))
	cooked := build(t, postered, defaults)
	corners := drawn(cooked, 0, 0)
	if !slices.Equal(corners[:6], drawn(build(t, plain, defaults), 0, 0)) || corners[6][1] <= corners[0][1] || column(cooked, model.Position).Format != model.Uint16 {
		t.Errorf("%v in format %d", corners, column(cooked, model.Position).Format)
	}
}

func TestDecalsStayOffTheirWallsInLODs(t *testing.T) {
	for _, bend := range []float32{0.3, -0.3} {
		for _, gap := range []float32{0.0001, 0.003} {
			bowl := func(lift float32) func(x, z float32) float32 {
				return func(x, z float32) float32 { return bend*((x-1)*(x-1)+(z-1)*(z-1)) + lift }
			}
			raw := &modelbuild.Model{}
			raw.AddMesh("Ground", patch(32, 0, 2, bowl(0)))
			raw.AddMesh("Stain", patch(8, 0.75, 0.5, bowl(gap)))
			cooked := build(t, raw, defaults)
			if cooked.Primitives[0].LODs.Count < 3 {
				t.Fatalf("the ground has %d levels", cooked.Primitives[0].LODs.Count)
			}
			// A game picks each primitive's level alone.
			for levels := range 16 {
				ground, stain := drawn(cooked, 0, levels/4), drawn(cooked, 1, levels%4)
				for i := range 49 {
					x, z := 0.761+0.071*float64(i%7), 0.773+0.073*float64(i/7)
					if left := heights(stain, x, z)[0] - heights(ground, x, z)[0]; left < 0.45*float64(gap) {
						t.Fatalf("bend %v, levels %d and %d: a gap of %v became %v", bend, levels/4, levels%4, gap, left)
					}
				}
			}
		}
	}
}

func TestSharedVerticesStayEqual(t *testing.T) {
	corner := vec.Vec3{0.3137, 0.1001, 0.2719}
	fan := func(from vec.Vec3, size float32) modelbuild.Primitive {
		points := []vec.Vec3{from, from.Add(vec.Vec3{size, 0, 0}), from.Add(vec.Vec3{0, size, size})}
		return modelbuild.Primitive{Material: model.None, Mesh: mesh.Mesh{Positions: points, Indices: []uint32{0, 1, 2}}}
	}
	moved, turned := vec.Identity(), vec.Transform{Translation: vec.Vec3{1.1, 0.7, 0}, Rotation: vec.Quat{0.1, 0.5, 0.2, 0.8}.Normalize(), Scale: vec.Vec3{-0.7, 0.7, 0.7}}
	moved.Translation = vec.Vec3{0.37, 0, 1.1}
	for name, test := range map[string]struct {
		size   float32
		rest   vec.Transform
		apart  float32
		format model.Format
	}{
		"a small mesh":  {-0.1, vec.Identity(), 0, model.Uint16},
		"a large mesh":  {-40, vec.Identity(), 0, model.Float32},
		"a moved node":  {-1, moved, 1e-6, model.Float32},
		"a turned node": {-1, turned, 1e-6, model.Float32},
	} {
		matrix := test.rest.Matrix()
		back, _ := matrix.Inverse()
		local := back.Point(corner)
		raw := &modelbuild.Model{}
		raw.AddMesh("Body", fan(corner, 2))
		raw.AddMesh("Limb", fan(local, test.size))
		raw.Nodes[1].Rest = test.rest
		cooked := build(t, raw, defaults)
		body, limb := drawn(cooked, 0, 0)[0], drawn(cooked, 1, 0)[0]
		positions, _ := cooked.Column(cooked.Primitives[1].Vertices, model.Position, 0)
		if body.Sub(limb).Length() > test.apart || body.Sub(corner).Length() > cooked.PositionError || positions.Format != test.format {
			t.Errorf("%s: %v and %v, in format %d, with an error of %v", name, body, limb, positions.Format, cooked.PositionError)
		}
	}
}

// Past some number, copies are not searched, and then nothing is rounded.
func TestCopiesOfATileStillMeet(t *testing.T) {
	const side = 1.1
	for _, count := range []int{3, 70_000} {
		raw := &modelbuild.Model{}
		raw.AddMesh("Tile", patch(1, 0, side, func(_, _ float32) float32 { return 0 }))
		for i := range count {
			instance := vec.Identity()
			instance.Translation = vec.Vec3{float32(i%256) * side, 0, float32(i/256) * side}
			raw.Nodes[0].Instances = append(raw.Nodes[0].Instances, instance)
		}
		if width := build(t, raw, defaults).Meshes[0].Bounds.Max[0]; width != side {
			t.Errorf("%d tiles are %v wide", count, width)
		}
	}
}

// Alone, the collar would do with 8 bits, since the joint that slides is not its own.
func TestASharedVertexHasOneSetOfWeights(t *testing.T) {
	raw := skinned(1, 1)
	sliding(raw, 1)
	body := geometry(raw)
	body.Weights[0][0] = vec.Vec4{0.3, 0, 0.7}
	for _, point := range []vec.Vec3{body.Positions[0], {0.5, 0.25, 0}} {
		collar := mesh.Mesh{Topology: mesh.Points, Positions: []vec.Vec3{point}, Indices: []uint32{0}}
		collar.Joints, collar.Weights = [][][4]uint16{{{2, 0}}}, [][]vec.Vec4{{{0.7, 0.3}}}
		raw.AddMesh("Collar", modelbuild.Primitive{Material: model.None, Mesh: collar})
		raw.Nodes[len(raw.Nodes)-1].Skin = 0
	}
	cooked := build(t, raw, defaults)
	joined, _ := cooked.Column(cooked.Primitives[1].Vertices, model.Weights, 0)
	loose, _ := cooked.Column(cooked.Primitives[2].Vertices, model.Weights, 0)
	if want := column(cooked, model.Weights).At(0); joined.At(0) != (vec.Vec4{want[2], want[0]}) || loose.Format != model.Unorm8 {
		t.Errorf("%v beside %v, and format %d for one that shares nothing", joined.At(0), want, loose.Format)
	}
}

func TestDecalsThatAreTurnedOrTiltedStayOffTheirWalls(t *testing.T) {
	const gap = 0.00006
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 96 {
		level, slope := random.Float32(), random.Float32()*float32(trial%2)
		lean := []float32{0, 0.03, 0.08}[trial/2%3]
		turned := trial/6%2 == 1
		wall := patch(1, 0, 2, func(x, _ float32) float32 { return level + slope*x })
		poster := patch(1, 0.5, 0.5, func(x, z float32) float32 { return level + slope*x + gap + lean*(z-0.5) })
		if turned {
			slices.Reverse(poster.Indices)
		}
		raw := &modelbuild.Model{}
		raw.AddMesh("All", wall, poster)
		if trial >= 90 {
			// This many are sorted by slope first.
			raw.AddMesh("Field", patch(96, 3, 2, func(x, z float32) float32 { return x * z / 16 }))
		}
		corners := drawn(build(t, raw, modelbuild.Options{Scale: 1, MaxError: defaults.MaxError}), 0, 0)
		for _, corner := range corners[6:] {
			if left := float64(corner[1]) - heights(corners[:6], float64(corner[0]), float64(corner[2]))[0]; left < 0.2*gap {
				t.Fatalf("trial %d: at a lean of %v, a gap of %v became %v", trial, lean, gap, left)
			}
		}
	}
}

func TestADecalStaysOffALargeSurfaceOfItsOwnPrimitive(t *testing.T) {
	const gap = 0.00005
	ground, stain := patch(96, 0, 2, func(_, _ float32) float32 { return 0.1 }), patch(1, 0.5, 0.1, func(_, _ float32) float32 { return 0.1 + gap })
	for _, v := range stain.Indices {
		ground.Indices = append(ground.Indices, v+uint32(len(ground.Positions)))
	}
	ground.Positions = append(ground.Positions, stain.Positions...)
	ground.Normals, ground.UVs = nil, nil
	raw := &modelbuild.Model{}
	raw.AddMesh("Scan", ground)
	found := heights(drawn(build(t, raw, defaults), 0, 0), 0.531, 0.577)
	if len(found) != 2 || found[1]-found[0] < 0.45*gap {
		t.Errorf("a gap of %v became heights %v", gap, found)
	}
}

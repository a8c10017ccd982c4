package mesh_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
	"github.com/galley/galley/formats/vec"
)

func near(a, b vec.Vec3) bool { return a.Sub(b).Length() < 1e-5 }

func TestFlatNormalsAndTangentsFollowMorphs(t *testing.T) {
	m := mesh.Mesh{
		Positions: []vec.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
		UVs:       [][]vec.Vec2{{{0, 1}, {1, 1}, {0, 0}}},
		Targets:   []mesh.Target{{Positions: []vec.Vec3{{}, {-1, 0, -1}, {}}}},
		Indices:   mesh.Sequence(3),
	}
	m.FlatNormals()
	m.GenerateTangents(0)
	target := m.Targets[0]
	if m.Normals[0] != (vec.Vec3{0, 0, 1}) || m.Tangents[0] != (vec.Vec4{1, 0, 0, 1}) || !near(target.Normals[0], vec.Vec3{1, 0, -1}) || !near(target.Tangents[0], vec.Vec3{-1, 0, -1}) {
		t.Errorf("got %+v", m)
	}
}

func TestFlatNormalsSplitOnlyWhereFacesTurn(t *testing.T) {
	// Of three quads in a row the last is folded up, and a morph folds the first.
	m := meshtest.Grid(3, 1)
	m.Positions[3][1], m.Positions[7][1] = 1, 1
	morphing := *m
	morphing.Targets = []mesh.Target{{Positions: []vec.Vec3{0: {0, 1, 0}, 4: {0, 1, 0}, 7: {}}}}
	for vertices, m := range map[int]*mesh.Mesh{10: m, 12: &morphing} {
		mesh.Optimize(m, mesh.Options{FlatNormals: true})
		if len(m.Positions) != vertices {
			t.Errorf("got %d vertices, want %d", len(m.Positions), vertices)
		}
		for c, v := range m.Indices {
			if want := mesh.PolygonNormal(m.Indices[c-c%3:][:3], m.Positions); !near(m.Normals[v], want) {
				t.Errorf("corner %d has %v, want %v", c, m.Normals[v], want)
			}
		}
	}
}

func TestTangentsSplitAtAMirror(t *testing.T) {
	m := meshtest.Grid(2, 1)
	m.UVs[0][2][0], m.UVs[0][5][0] = 0, 0
	m.GenerateTangents(0)
	for c, v := range m.Indices {
		if want := []vec.Vec4{{1, 0, 0, 1}, {-1, 0, 0, -1}}[c/6]; m.Tangents[v] != want || len(m.Positions) != 8 {
			t.Errorf("corner %d has %v, want %v; %d vertices", c, m.Tangents[v], want, len(m.Positions))
		}
	}
}

func TestSmoothNormalsWeighByAngle(t *testing.T) {
	// A cube's corner, with one of its three faces cut in two.
	positions := []vec.Vec3{{}, {1, 0, 0}, {0, 5, 0}, {0, 0, 1}, {3, 1, 0}}
	normals := mesh.SmoothNormals([]uint32{0, 1, 4, 0, 4, 2, 0, 2, 3, 0, 3, 1}, positions, nil)
	if !near(normals[0], vec.Vec3{1, 1, 1}.Normalize()) {
		t.Errorf("got %v", normals[0])
	}
}

func TestTriangulate(t *testing.T) {
	outlines := [][]vec.Vec2{
		{{0, 0}, {2, 1}, {0, 2}, {1, 1}},
		{{0, 0}, {1, 0}, {2, 0}, {1, 1}},
		{{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}},
		{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, // a frame
	}
	random := rand.New(rand.NewPCG(7, 8))
	for _, corners := range []int{5, 6, 9, 17, 100, 5000} {
		var star, comb []vec.Vec2
		for i := range corners {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
			radius := 0.2 + random.Float64()
			star, comb = append(star, vec.Vec2{float32(radius * cos), float32(radius * sin)}), append(comb, vec.Vec2{float32(-i / 2), float32(1 + (i+1)/2%2*5)})
		}
		outlines = append(outlines, star, append(comb, vec.Vec2{comb[corners-1][0], 0}, vec.Vec2{}))
	}
	for number, outline := range outlines {
		for start := range min(len(outline), 1+1000/len(outline)) {
			var positions []vec.Vec3
			var want float64
			for i := range outline {
				p, q := outline[(start+i)%len(outline)], outline[(start+i+1)%len(outline)]
				positions, want = append(positions, vec.Vec3{p[0], 7, p[1]}), want+(float64(p[0])*float64(q[1])-float64(p[1])*float64(q[0]))/2
			}
			indices := mesh.Triangulate(nil, mesh.Sequence(len(outline)), positions)
			downward := func(c []uint32) bool {
				return positions[c[1]].Sub(positions[c[0]]).Cross(positions[c[2]].Sub(positions[c[0]]))[1] < 0
			}
			m := &mesh.Mesh{Positions: positions}
			all, wound := area(m, indices, func([]uint32) bool { return true }), area(m, indices, downward)
			if len(indices) != 3*len(outline)-6 || math.Abs(all/want-1) > 1e-4 || math.Abs(wound/want-1) > 1e-4 {
				t.Fatalf("outline %d from corner %d: area %v, of which %v is wound rightly; want %v", number, start, all, wound, want)
			}
		}
	}
}

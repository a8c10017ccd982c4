package mesh_test

import (
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/measure"
)

// spindle is two cones base to base, each one fan.
func spindle(triangles int) *mesh.Mesh {
	m, rim := &mesh.Mesh{Positions: []vec.Vec3{{0, 1, 0}, {0, -1, 0}}}, uint32(triangles/2)
	for i := range rim {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(rim))
		m.Positions = append(m.Positions, vec.Vec3{float32(sin), 0, float32(cos)})
		m.Indices = append(m.Indices, 0, 2+i, 2+(i+1)%rim, 1, 2+(i+1)%rim, 2+i)
	}
	return m
}

// book is two-sided pages that all share one edge.
func book(triangles int) *mesh.Mesh {
	m := spindle(triangles)
	for i := 0; i < len(m.Indices); i += 6 {
		m.Indices[i+2], m.Indices[i+4] = 1, 0
	}
	return m
}

// hills is a grid with heights that are the same on every processor.
func hills(side int) *mesh.Mesh {
	m := meshtest.Grid(side, side)
	for i := range m.Positions {
		x, y := i%(side+1), i/(side+1)
		m.Positions[i][1] = float32(x*x*y%7+(x-side/2)*(y-side/3)) / float32(side*side)
	}
	m.Normals = mesh.SmoothNormals(m.Indices, m.Positions, nil)
	return m
}

func shuffled(indices []uint32) []uint32 {
	triangles := slices.Clone(blob.Cast[[3]uint32](blob.Bytes(indices)))
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(triangles), func(i, j int) { triangles[i], triangles[j] = triangles[j], triangles[i] })
	return blob.Cast[uint32](blob.Bytes(triangles))
}

func checkIndices(t *testing.T, m *mesh.Mesh) {
	t.Helper()
	next := uint32(0)
	for _, lod := range append([]mesh.LOD{{Indices: m.Indices}}, m.LODs...) {
		if len(lod.Indices)%3 != 0 || !(lod.Error >= 0) {
			t.Fatalf("a level has %d indices and an error of %v", len(lod.Indices), lod.Error)
		}
		for _, v := range lod.Indices {
			if v > next {
				t.Fatalf("vertex %d is used before vertex %d", v, next)
			}
			next = max(next, v+1)
		}
	}
	if int(next) != len(m.Positions) {
		t.Fatalf("%d of %d vertices are used", next, len(m.Positions))
	}
}

// drawn counts a mesh's triangles by the values at their corners.
func drawn(m *mesh.Mesh) map[string]int {
	triangles := map[string]int{}
	for corners := range slices.Chunk(m.Indices, 3) {
		var key []byte
		for _, v := range corners {
			key = slices.Concat(key, blob.Bytes(m.Positions[v:v+1]), blob.Bytes(m.Normals[v:v+1]), blob.Bytes(m.UVs[0][v:v+1]))
		}
		triangles[string(key)]++
	}
	return triangles
}

func TestOptimizeDrawsTheSameAndLeavesItsInputAlone(t *testing.T) {
	source, m := meshtest.Scan(3000), new(mesh.Mesh)
	*m = *source
	mesh.Optimize(m, mesh.Options{LODs: 3})
	checkIndices(t, m)
	if !maps.Equal(drawn(m), drawn(source)) {
		t.Error("the triangles changed")
	}
	if !reflect.DeepEqual(source, meshtest.Scan(3000)) {
		t.Error("the source's slices were written to")
	}
}

func TestLargeMeshIsTheSameOnAnyCores(t *testing.T) {
	alone := hills(260)
	together, indices := *alone, len(alone.Indices)
	mesh.Optimize(alone, mesh.Options{LODs: 2})
	mesh.Optimize(&together, mesh.Options{LODs: 2, Pool: work.NewPool(4)})
	checkIndices(t, alone)
	// A line between regions must leave no hole.
	if coarsest := alone.LODs[1].Indices; len(coarsest) > indices/4 || len(coarsest) < indices/4-30 || len(border(alone, coarsest)) != 4*260 {
		t.Errorf("%d indices became %d, or there is a hole", indices, len(coarsest))
	}
	if !reflect.DeepEqual(alone, &together) || len(alone.Indices) != indices || len(border(alone, alone.Indices)) != 4*260 || measure.ACMR(alone.Indices) > 0.66 {
		t.Errorf("the results differ, or the ACMR of %v is too high", measure.ACMR(alone.Indices))
	}
}

func TestKeepOrder(t *testing.T) {
	m := hills(8)
	m.Indices = shuffled(m.Indices)
	source := *m
	mesh.Optimize(m, mesh.Options{KeepOrder: true})
	for i, v := range m.Indices {
		if m.Positions[v] != source.Positions[source.Indices[i]] {
			t.Fatalf("corner %d moved", i)
		}
	}
}

func TestWeld(t *testing.T) {
	minusZero := float32(math.Copysign(0, -1))
	m := mesh.Mesh{
		Topology:  mesh.Lines,
		Positions: []vec.Vec3{{9, 9, 9}, {1, 0, 0}, {1, minusZero, 0}, {1, 0, 0}, {1, 0, 0}, {2, 0, 0}},
		Joints:    [][][4]uint16{{{}, {}, {}, {0, 0x8000}, {}, {}}},
		Weights:   [][]vec.Vec4{make([]vec.Vec4, 6)},
		Targets:   []mesh.Target{{Normals: []vec.Vec3{4: {1}, 5: {}}}},
		Indices:   []uint32{5, 1, 2, 3, 4, 2},
	}
	mesh.Optimize(&m, mesh.Options{LODs: 3})
	if want := []uint32{0, 1, 1, 2, 3, 1}; !slices.Equal(m.Indices, want) || len(m.Positions) != 4 || m.Targets[0].Normals[3][0] != 1 || m.Joints[0][2][1] != 0x8000 {
		t.Errorf("got %+v, want indices %v", m, want)
	}
}

func TestCacheOrder(t *testing.T) {
	for _, c := range []struct {
		mesh *mesh.Mesh
		most float32
	}{{meshtest.Scan(20_000), 0.7}, {meshtest.Grid(80, 80), 0.66}} {
		c.mesh.Indices = shuffled(c.mesh.Indices)
		mesh.Optimize(c.mesh, mesh.Options{})
		if got := measure.ACMR(c.mesh.Indices); got > c.most {
			t.Errorf("ACMR is %v, want at most %v", got, c.most)
		}
	}
}

func TestOverdrawOrderDrawsTheOuterShellFirst(t *testing.T) {
	m, outer := spindle(16), spindle(16)
	m.FlatNormals()
	outer.FlatNormals()
	inner := uint32(len(m.Positions))
	for _, p := range outer.Positions {
		m.Positions = append(m.Positions, p.Scale(3))
	}
	for _, v := range outer.Indices {
		m.Indices = append(m.Indices, inner+v)
	}
	m.OrderForCache()
	m.OrderForOverdraw()
	if slices.Min(m.Indices[:len(outer.Indices)]) < inner {
		t.Errorf("got %v", m.Indices)
	}
}

// The sum is the same on amd64, with and without fused arithmetic, and on arm64.
func TestSameBitsEverywhere(t *testing.T) {
	var data []byte
	for _, flat := range []bool{false, true} {
		m := hills(24)
		if flat {
			m.FlatNormals()
		}
		m.GenerateTangents(0)
		mesh.Optimize(m, mesh.Options{LODs: 3})
		data = slices.Concat(data, blob.Bytes(m.Normals), blob.Bytes(m.Tangents), blob.Bytes(m.Indices))
		for _, lod := range m.LODs {
			data = slices.Concat(data, blob.Bytes(lod.Indices), blob.Bytes([]float32{lod.Error}))
		}
	}
	if got := crc32.ChecksumIEEE(data); got != 0xfacffcbd {
		t.Errorf("the checksum is %#x", got)
	}
}

// FuzzOptimize bends a closed mesh with bytes, each three of which rewire a
// corner or put an awkward number in an attribute.
func FuzzOptimize(f *testing.F) {
	random := rand.New(rand.NewPCG(5, 6))
	for size := range 60 {
		edits := make([]byte, 3*size*(1+size/20))
		for i := range edits {
			edits[i] = byte(random.Uint32())
		}
		f.Add(edits)
	}
	awkward := []float32{0, 1, -1, 1e-42, 1e-20, 1e19, 3e38, -3e38, float32(math.Inf(1)), float32(math.NaN())}
	f.Fuzz(func(t *testing.T, edits []byte) {
		m := meshtest.Scan(200)
		for ; len(edits) >= 3; edits = edits[3:] {
			v, number := int(edits[1])%len(m.Positions), awkward[int(edits[2])%len(awkward)]
			switch lane := edits[0] / 8; edits[0] % 8 {
			case 0:
				m.Positions[v][lane%3] = number
			case 1:
				m.Normals[v][lane%3] = number
			case 2:
				m.UVs[0][v][lane%2] = number
			case 3:
				m.Positions[v] = m.Positions[int(edits[2])%len(m.Positions)]
			case 4:
				m.Indices[2*int(edits[2])] = uint32(v)
			default:
				m.Indices = append(m.Indices, m.Indices[v], m.Indices[v+1], m.Indices[edits[2]], m.Indices[edits[2]], m.Indices[v+1], m.Indices[v])
			}
		}
		if got := mesh.Triangulate(nil, m.Indices[:99], m.Positions); len(got) != 3*97 {
			t.Fatalf("99 corners made %d indices", len(got))
		}
		if len(m.Indices)%4 == 0 {
			m.FlatNormals()
		}
		m.GenerateTangents(0)
		mesh.Optimize(m, mesh.Options{LODs: 3})
		checkIndices(t, m)
		for _, tangent := range m.Tangents {
			if length := vec.Vec3(tangent[:3]).Length(); !(length > 0.999 && length < 1.001) || tangent[3]*tangent[3] != 1 {
				t.Fatalf("a tangent is %v", tangent)
			}
		}
	})
}

func TestEmptyAndHugeFans(t *testing.T) {
	for _, m := range []*mesh.Mesh{{}, spindle(40_000), book(40_000)} {
		triangles := len(m.Indices)
		m.Normals, m.UVs = mesh.SmoothNormals(m.Indices, m.Positions, nil), [][]vec.Vec2{make([]vec.Vec2, len(m.Positions))}
		m.GenerateTangents(0)
		mesh.Optimize(m, mesh.Options{LODs: 3})
		checkIndices(t, m)
		if len(m.Indices) != triangles {
			t.Errorf("%d indices became %d", triangles, len(m.Indices))
		}
	}
}

func ExampleOptimize() {
	m := meshtest.Grid(32, 32)
	mesh.Optimize(m, mesh.Options{LODs: 2})
	fmt.Println(len(m.Indices)/3, len(m.LODs[0].Indices)/3, len(m.LODs[1].Indices)/3)
	// Output: 2048 1024 512
}

package mesh_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
	"github.com/galley/galley/formats/vec"
)

func withLODs(t *testing.T, m *mesh.Mesh) *mesh.Mesh {
	t.Helper()
	mesh.Optimize(m, mesh.Options{LODs: 3})
	if len(m.LODs) != 3 {
		t.Fatalf("got %d levels, want 3", len(m.LODs))
	}
	return m
}

// border counts the edges that have no opposite.
func border(m *mesh.Mesh, indices []uint32) map[[2]vec.Vec3]int {
	edges := map[[2]vec.Vec3]int{}
	for i, v := range indices {
		from, to := m.Positions[v], m.Positions[indices[i-i%3+(i+1)%3]]
		edges[[2]vec.Vec3{from, to}]++
		edges[[2]vec.Vec3{to, from}]--
	}
	maps.DeleteFunc(edges, func(_ [2]vec.Vec3, count int) bool { return count <= 0 })
	return edges
}

func TestErrorIsTheMeasuredDistance(t *testing.T) {
	for _, scale := range []float32{1e-6, 1, 1e6} {
		m := meshtest.Scan(2500)
		for i := range m.Positions {
			m.Positions[i] = m.Positions[i].Add(vec.Vec3{50, 0, 0}).Scale(scale)
		}
		before := len(m.Indices)
		for level, lod := range withLODs(t, m).LODs {
			distance := meshtest.Between(m.Positions, m.Indices, lod.Indices).Max
			if ratio := float64(lod.Error) / distance; ratio < 0.75 || ratio > 1.5 || distance > 0.06*float64(scale)*float64(level+1) {
				t.Errorf("scale %v, level %d: the error is %v, and the distance %v", scale, level+1, lod.Error, distance)
			}
			if len(lod.Indices) > before/2 || len(border(m, lod.Indices)) > 0 {
				t.Errorf("scale %v, level %d: %d indices after %d, or it has a hole", scale, level+1, len(lod.Indices), before)
			}
			before = len(lod.Indices)
		}
	}
}

func TestErrorBoundsEveryPointBothWays(t *testing.T) {
	flat, bare := meshtest.Scan(1500), hills(40)
	flat.FlatNormals()
	bare.Normals, bare.UVs = nil, nil
	meshes := map[string]*mesh.Mesh{"scan": meshtest.Scan(4000), "flat": flat, "hills": hills(30), "bare": bare, "spindle": spindle(600)}
	for triangles := 800; triangles < 2000; triangles += 100 {
		scan := meshtest.Scan(triangles)
		meshes[fmt.Sprint("bare scan of ", triangles)] = &mesh.Mesh{Positions: scan.Positions, Indices: scan.Indices}
	}
	for name, m := range meshes {
		for level, lod := range withLODs(t, m).LODs {
			const points = 10_000
			distance := meshtest.Farthest(m.Positions, m.Indices, lod.Indices, points, meshtest.Farthest(m.Positions, lod.Indices, m.Indices, points, 0))
			if ratio := distance / float64(lod.Error); ratio > 1.0001 || ratio < 0.85 && strings.HasPrefix(name, "bare scan") {
				t.Errorf("%s, level %d: a point is %v away, and the error is %v", name, level+1, distance, lod.Error)
			}
		}
	}
}

func TestBordersStayAndFlatShadingReduces(t *testing.T) {
	m := hills(32)
	m.FlatNormals()
	for _, lod := range withLODs(t, m).LODs {
		if !maps.Equal(border(m, lod.Indices), border(m, m.Indices)) {
			t.Error("the border changed")
		}
	}
}

// area returns the area seen from above of the triangles that keep accepts.
func area(m *mesh.Mesh, indices []uint32, keep func(corners []uint32) bool) (sum float64) {
	for c := range slices.Chunk(indices, 3) {
		if keep(c) {
			sum += math.Abs(float64(m.Positions[c[1]].Sub(m.Positions[c[0]]).Cross(m.Positions[c[2]].Sub(m.Positions[c[0]]))[1])) / 2
		}
	}
	return sum
}

func TestSeamsKeepTheirCourse(t *testing.T) {
	// On flat ground only the seam itself can hold a square island in shape.
	m := meshtest.Grid(32, 32)
	for c := range slices.Chunk(m.Indices, 3) {
		if centre := m.Positions[c[0]].Add(m.Positions[c[1]]).Add(m.Positions[c[2]]); min(centre[0], centre[2]) > 0.75 && max(centre[0], centre[2]) < 2.25 {
			for i, v := range c {
				c[i], m.Positions, m.Normals = uint32(len(m.Positions)), append(m.Positions, m.Positions[v]), append(m.Normals, m.Normals[v])
				m.UVs[0] = append(m.UVs[0], vec.Vec2{m.UVs[0][v][0] + 2, m.UVs[0][v][1]})
			}
		}
	}
	for _, lod := range withLODs(t, m).LODs {
		island := area(m, lod.Indices, func(c []uint32) bool {
			inside := m.UVs[0][c[0]][0] > 1
			if m.UVs[0][c[1]][0] > 1 != inside || m.UVs[0][c[2]][0] > 1 != inside {
				t.Fatal("a triangle spans two islands")
			}
			return inside
		})
		if island != 0.25 {
			t.Errorf("the island's area is %v", island)
		}
	}
}

// A step in an attribute, on flat ground, stays one row of quads wide.
func TestAttributesHoldTheirDetail(t *testing.T) {
	for name, set := range map[string]func(m *mesh.Mesh, v int){
		"colour": func(m *mesh.Mesh, v int) { m.Colors[0][v][0] = 1 },
		"UV":     func(m *mesh.Mesh, v int) { m.UVs[0][v][0] += 0.25 },
		"normal": func(m *mesh.Mesh, v int) { m.Normals[v] = vec.Vec3{1, 0, 0} },
		"joint":  func(m *mesh.Mesh, v int) { m.Joints[0][v][0] = 1 },
		"morph":  func(m *mesh.Mesh, v int) { m.Targets[0].Positions[v][1] = 0.1 },
	} {
		m := meshtest.Grid(48, 48)
		count := len(m.Positions)
		m.Colors, m.Targets = [][]vec.Vec4{make([]vec.Vec4, count)}, []mesh.Target{{Positions: make([]vec.Vec3, count)}}
		m.Joints, m.Weights = [][][4]uint16{make([][4]uint16, count)}, [][]vec.Vec4{slices.Repeat([]vec.Vec4{{1}}, count)}
		for v, p := range m.Positions {
			if p[0] > 0.5 {
				set(m, v)
			}
		}
		step := area(m, withLODs(t, m).LODs[2].Indices, func(c []uint32) bool {
			right := m.Positions[c[0]][0] > 0.5
			return m.Positions[c[1]][0] > 0.5 != right || m.Positions[c[2]][0] > 0.5 != right
		})
		if step > 1.01/48 {
			t.Errorf("%s: the step spread over an area of %v", name, step)
		}
	}
}

func TestTwoSidedSheetKeepsItsOutline(t *testing.T) {
	m := meshtest.Grid(16, 16)
	m.UVs, m.Normals = nil, nil
	back := slices.Clone(m.Indices)
	slices.Reverse(back)
	// Only the rim joins the two sides.
	front := uint32(len(m.Positions))
	for _, p := range m.Positions[:front] {
		m.Positions = append(m.Positions, vec.Vec3{p[0], -p[0] * (1 - p[0]) * p[2] * (1 - p[2]) / 1e4, p[2]})
	}
	for _, v := range back {
		m.Indices = append(m.Indices, front+v)
	}
	if got := area(m, withLODs(t, m).LODs[2].Indices, func([]uint32) bool { return true }); math.Abs(got-2) > 0.01 {
		t.Errorf("the two sides have an area of %v", got)
	}
}

func TestNoLevelThatSavesLittle(t *testing.T) {
	for name, m := range map[string]*mesh.Mesh{"tiny": spindle(20), "all border": meshtest.Grid(200, 1), "pages": book(400)} {
		m.BuildLODs(3)
		if len(m.LODs) > 0 {
			t.Errorf("%s: got %d levels", name, len(m.LODs))
		}
	}
}

// A ring of vertices just outside a dome's rim keeps its normals off the plate
// around it, which is a fan of slivers.
func TestAPlateAroundADomeStaysFlat(t *testing.T) {
	const sectors, rings = 64, 7
	m := meshtest.Grid(sectors, rings+2)
	m.UVs = nil
	for v := range m.Positions {
		ring := v / (sectors + 1)
		sin, cos := math.Sincos(2 * math.Pi * float64(v%(sectors+1)%sectors) / sectors)
		out, up := math.Sincos(math.Pi / 2 * float64(ring) / rings)
		radius, height := out, up
		if ring > rings {
			radius, height, out, up = 1.002, 0, 0, 1
		}
		if ring > rings+1 {
			radius, sin, cos = 1.2, math.Copysign(1, sin), math.Copysign(1, cos)
		}
		m.Positions[v] = vec.Vec3{float32(radius * sin), float32(height), float32(radius * cos)}
		m.Normals[v] = vec.Vec3{float32(out * sin), float32(up), float32(out * cos)}
	}
	m.BuildLODs(3)
	for level, lod := range m.LODs {
		bulging := area(m, lod.Indices, func(c []uint32) bool {
			return slices.ContainsFunc(c, func(v uint32) bool { return m.Positions[v].Length() > 1.5 }) &&
				slices.ContainsFunc(c, func(v uint32) bool { return m.Normals[v][1] < 0.5 })
		})
		if bulging > 0 && lod.Error < 0.08 {
			t.Errorf("level %d: an area of %v is shaded like the dome, at an error of %v", level+1, bulging, lod.Error)
		}
	}
	if len(m.LODs) != 3 {
		t.Errorf("got %d levels", len(m.LODs))
	}
}

package polygons

import (
	"iter"
	"math"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/record"
	"github.com/galley/galley/formats/vec"
)

// side is an edge of one polygon, from one corner to the next.
type side struct{ polygon, from, to int32 }

func (m *Mesh) sides() iter.Seq[side] {
	return func(yield func(side) bool) {
		for polygon := range int32(m.polygons()) {
			first, end := m.starts[polygon], m.starts[polygon+1]
			for from := first; from < end; from++ {
				if !yield(side{polygon, from, first + (from+1-first)%(end-first)}) {
					return
				}
			}
		}
	}
}

// edgeOf is the same for all the sides between two points.
func (m *Mesh) edgeOf(s side) [2]int32 {
	from, to := m.corners[s.from], m.corners[s.to]
	return [2]int32{min(from, to), max(from, to)}
}

// edgeNumbers returns the place in the list Edges of the side that leaves each
// corner. The list names each edge by the first corner of one of its sides.
func (m *Mesh) edgeNumbers() []int32 {
	edges := make([][2]int32, len(m.corners))
	for s := range m.sides() {
		edges[s.from] = m.edgeOf(s)
	}
	listed := map[[2]int32]int32{}
	for number, corner := range record.Array[int32](m.object.Child("Edges")) {
		if corner >= 0 && int(corner) < len(edges) {
			listed[edges[corner]] = int32(number)
		}
	}
	numbers := make([]int32, len(edges))
	for corner, edge := range edges {
		number, found := listed[edge]
		if !found {
			number = math.MaxInt32
		}
		numbers[corner] = number
	}
	return numbers
}

// softness returns a test of whether two polygons are shaded as one across an edge.
// The file may mark soft edges, or put polygons in groups, one for each bit.
func (m *Mesh) softness() func(a, b side) bool {
	element := m.object.Child("LayerElementSmoothing")
	marks := record.Array[int32](element.Child("Smoothing"))
	if len(marks) > 0 {
		marks = m.through(m.owners(element), marks)
		return func(a, b side) bool { return marks[a.from]&marks[b.from] != 0 }
	}
	faces := make([]vec.Vec3, m.polygons())
	var outline []uint32
	for polygon := range faces {
		outline = outline[:0]
		for _, point := range m.corners[m.starts[polygon]:m.starts[polygon+1]] {
			outline = append(outline, uint32(point))
		}
		faces[polygon] = mesh.PolygonNormal(outline, m.Points)
	}
	// This is a little over the cosine of 60 degrees, so that a hexagonal prism is all hard.
	const sharpest = 0.51
	return func(a, b side) bool { return faces[a.polygon].Dot(faces[b.polygon]) > sharpest }
}

// makeNormals gives one normal to the corners that soft edges join about a point.
func (m *Mesh) makeNormals() {
	fans := disjointSets(mesh.Sequence(len(m.corners)))
	soft := m.softness()
	first := make(map[[2]int32]side, len(m.corners)/2)
	for s := range m.sides() {
		other, met := first[m.edgeOf(s)]
		if !met {
			first[m.edgeOf(s)] = s
		} else if m.corners[s.from] == m.corners[other.to] && soft(s, other) {
			fans.join(s.from, other.to)
			fans.join(s.to, other.from)
		}
	}
	positions := make([]vec.Vec3, len(m.corners))
	m.normals.indices = make([]int32, len(m.corners))
	var triangles, outline []uint32
	for polygon := range m.polygons() {
		outline = outline[:0]
		for corner := m.starts[polygon]; corner < m.starts[polygon+1]; corner++ {
			fan := fans.find(corner)
			positions[fan] = m.Points[m.corners[corner]]
			m.normals.indices[corner] = int32(fan)
			outline = append(outline, fan)
		}
		if len(outline) >= 3 {
			triangles = mesh.Triangulate(triangles, outline, positions)
		}
	}
	m.normals.values = mesh.SmoothNormals(triangles, positions, nil)
}

// disjointSets has, for each member, another of its set, or itself for the one that names the set.
type disjointSets []uint32

func (d disjointSets) find(member int32) uint32 {
	at := uint32(member)
	for d[at] != at {
		d[at] = d[d[at]]
		at = d[at]
	}
	return at
}

func (d disjointSets) join(a, b int32) {
	x, y := d.find(a), d.find(b)
	d[max(x, y)] = min(x, y)
}

package polygons

import (
	"slices"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/mesh"
)

// Part is the triangles of one material.
type Part struct {
	mesh.Mesh
	// Slot is the place of the material among its node's.
	Slot int
	// Points has the point of each vertex, which skins and blend shapes go by.
	Points []int32
}

// Parts cuts the mesh by material, for a node that has that many. A polygon that
// names none of them takes the first.
func (m *Mesh) Parts(materials int) []Part {
	bySlot := make([][]int32, max(materials, 1))
	if m.slots == nil {
		bySlot[0] = make([]int32, 0, m.polygons())
	}
	short := false
	for polygon := range m.polygons() {
		slot := 0
		if m.slots != nil && m.slots[polygon] > 0 && int(m.slots[polygon]) < materials {
			slot = int(m.slots[polygon])
		}
		if m.starts[polygon+1]-m.starts[polygon] < 3 {
			short = true
		} else {
			bySlot[slot] = append(bySlot[slot], int32(polygon))
		}
	}
	if short {
		m.Warn(codes.IncompleteFace, "polygons with fewer than three corners are dropped")
	}
	var parts []Part
	w := welder{Mesh: m, latest: make([]int32, len(m.Points))}
	for slot, polygons := range bySlot {
		if len(polygons) > 0 {
			parts = append(parts, w.part(slot, polygons))
		}
	}
	return parts
}

// welder makes a vertex of each distinct corner.
type welder struct {
	*Mesh
	// firsts has the first corner of each vertex, and earlier the vertex before it at
	// the same point. Latest has each point's newest. Both count vertices from 1.
	firsts, earlier, latest []int32
}

// maxLookBack bounds the search for an equal corner. The mesh stages find any beyond it.
const maxLookBack = 6

func (w *welder) vertexOf(corner int32) uint32 {
	latest := &w.latest[w.corners[corner]]
	for v, tries := *latest, 0; v != 0 && tries < maxLookBack; tries++ {
		if w.same(corner, w.firsts[v-1]) {
			return uint32(v - 1)
		}
		v = w.earlier[v-1]
	}
	w.firsts = append(w.firsts, corner)
	w.earlier = append(w.earlier, *latest)
	*latest = int32(len(w.firsts))
	return uint32(*latest - 1)
}

func (w *welder) same(a, b int32) bool {
	if *w.normals.at(a) != *w.normals.at(b) {
		return false
	}
	for i := range w.uvs {
		if *w.uvs[i].at(a) != *w.uvs[i].at(b) {
			return false
		}
	}
	for i := range w.colors {
		if *w.colors[i].at(a) != *w.colors[i].at(b) {
			return false
		}
	}
	return true
}

func (w *welder) part(slot int, polygons []int32) Part {
	corners := 0
	for _, polygon := range polygons {
		corners += int(w.starts[polygon+1] - w.starts[polygon])
	}
	w.firsts = slices.Grow(w.firsts[:0], corners)
	w.earlier = slices.Grow(w.earlier[:0], corners)
	outlines := make([]uint32, 0, corners)
	for _, polygon := range polygons {
		for corner := w.starts[polygon]; corner < w.starts[polygon+1]; corner++ {
			outlines = append(outlines, w.vertexOf(corner))
		}
	}
	p := w.vertices()
	p.Slot, p.Indices = slot, outlines
	if corners > 3*len(polygons) {
		p.Indices = make([]uint32, 0, 3*(corners-2*len(polygons)))
		for _, polygon := range polygons {
			count := w.starts[polygon+1] - w.starts[polygon]
			p.Indices = mesh.Triangulate(p.Indices, outlines[:count], p.Positions)
			outlines = outlines[count:]
		}
	}
	return p
}

// vertices looks up the vertices, and forgets them.
func (w *welder) vertices() (p Part) {
	p.Points = gather(w.corners, w.firsts)
	p.Positions = gather(w.Points, p.Points)
	p.Normals = w.normals.gather(w.firsts)
	for i := range w.uvs {
		p.UVs = append(p.UVs, w.uvs[i].gather(w.firsts))
	}
	for i := range w.colors {
		p.Colors = append(p.Colors, w.colors[i].gather(w.firsts))
	}
	for _, point := range p.Points {
		w.latest[point] = 0
	}
	return p
}

func (l *layer[T]) gather(corners []int32) []T {
	values := make([]T, len(corners))
	for i, corner := range corners {
		values[i] = *l.at(corner)
	}
	return values
}

func gather[T comparable](values []T, indices []int32) []T {
	return (&layer[T]{values: values}).gather(indices)
}

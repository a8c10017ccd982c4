package mesh

import "github.com/galley/galley/formats/vec"

const (
	// A level must save both a quarter of the one before and this many triangles.
	minSavedTriangles = 24
	// coarsest is the largest cost of a collapse, as a share of the mesh's size.
	// A level past it would be drawn only on a few pixels.
	coarsest = 1.0 / 12
)

// Reducible reports whether the mesh has enough triangles for a LOD.
func (m *Mesh) Reducible() bool {
	return m.Topology == Triangles && len(m.Indices)/3 >= 2*minSavedTriangles
}

// BuildLODs gives a mesh of triangles up to that many levels, each with half
// the triangles of the one before where Simplify can reach that. It stops at a
// level that would save little. Each level's error holds in every pose of the motions.
func (m *Mesh) BuildLODs(levels int, motions ...Motion) {
	m.LODs = nil
	triangles := len(m.Indices) / 3
	if levels <= 0 || !m.Reducible() {
		return
	}
	s := newSimplifier(m)
	defer s.release()
	s.startGauge(m)
	rigs := make([]*rig, len(motions))
	for i := range motions {
		rigs[i] = newRig(m, motions[i])
	}
	limit := s.size * coarsest
	for len(m.LODs) < levels && triangles >= 2*minSavedTriangles {
		s.reduce(triangles/2, limit*limit)
		if s.live == 0 || triangles-s.live < max(minSavedTriangles, triangles/4) {
			return
		}
		s.worst = s.deviation(s.worst, rigs)
		m.LODs = append(m.LODs, LOD{s.remaining(m.space), capped(vec.Sqrt(s.worst) / s.scale)})
		triangles = s.live
	}
}

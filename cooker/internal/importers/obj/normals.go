package obj

import (
	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/vec"
)

// addMissingNormals gives a normal to every corner of a face that has none:
// the face's own, or in a smoothing group the mean of the group's faces at that
// vertex, whatever their UVs and materials.
func (p *pools) addMissingNormals(chunks []chunk, cores *work.Pool) {
	smooth := smoother{pools: p}
	var polygon []uint32
	// Flat normals follow the smooth ones, whose number is known only at the end.
	flat, flatCorners := 0, 0
	for i := range chunks {
		smooth.likelyCorners += len(chunks[i].corners)
	}
	eachBareFace(chunks, func(corners []corner, group int32) {
		if group == 0 {
			flat, flatCorners = flat+1, flatCorners+len(corners)
		} else {
			smooth.add(corners, group)
		}
	})
	p.normals = append(p.normals, mesh.SmoothNormals(smooth.indices, smooth.positions, cores)...)
	// Where all faces are flat triangles, modelbuild gives them the same normals sooner.
	p.sharedNormals = uint32(len(p.normals))
	if flat == 0 || len(p.normals) == 1 && flatCorners == 3*flat {
		return
	}
	p.normals = append(make([]vec.Vec3, 0, len(p.normals)+flat), p.normals...)
	eachBareFace(chunks, func(corners []corner, group int32) {
		if group != 0 {
			return
		}
		polygon = polygon[:0]
		for i := range corners {
			polygon = append(polygon, corners[i][position])
			if corners[i][normal] == 0 {
				corners[i][normal] = uint32(len(p.normals))
			}
		}
		p.normals = append(p.normals, mesh.PolygonNormal(polygon, p.positions))
	})
}

// eachBareFace visits the faces that the file leaves short of normals.
func eachBareFace(chunks []chunk, visit func(corners []corner, smoothing int32)) {
	for i := range chunks {
		c := &chunks[i]
		for j := range c.runs {
			r := &c.runs[j]
			for element := r.first; element < r.end; element++ {
				if shape := c.shapes[element]; shape.bare && shape.kind == faceLine {
					visit(c.cornersOf(element, element+1), r.state.smoothing)
				}
			}
		}
	}
}

// smoother builds a mesh with one vertex for each position in each smoothing group.
type smoother struct {
	pools            *pools
	positions        []vec.Vec3
	indices, polygon []uint32
	likelyCorners    int
	// first is each position's vertex in the first group that used it.
	first  []groupMember
	others map[groupMember]uint32
}

// groupMember is a vertex or a position within a smoothing group.
type groupMember struct {
	group int32
	index uint32
}

func (s *smoother) add(corners []corner, group int32) {
	if s.first == nil {
		s.first, s.others = make([]groupMember, len(s.pools.positions)), map[groupMember]uint32{}
		s.positions, s.indices = make([]vec.Vec3, 0, len(s.first)), make([]uint32, 0, s.likelyCorners)
	}
	s.polygon = s.polygon[:0]
	for i := range corners {
		v := s.vertex(corners[i][position], group)
		s.polygon = append(s.polygon, v)
		if corners[i][normal] == 0 {
			corners[i][normal] = uint32(len(s.pools.normals)) + v
		}
	}
	s.indices = mesh.Triangulate(s.indices, s.polygon, s.positions)
}

func (s *smoother) vertex(at uint32, group int32) uint32 {
	first, fresh := &s.first[at], uint32(len(s.positions))
	switch first.group {
	case group:
		return first.index
	case 0:
		*first = groupMember{group, fresh}
	default:
		if v, known := s.others[groupMember{group, at}]; known {
			return v
		}
		s.others[groupMember{group, at}] = fresh
	}
	s.positions = append(s.positions, s.pools.positions[at])
	return fresh
}

package modelbuild

import (
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// spareVisits is how many vertices of further copies of meshes are worth
// visiting for exact bounds. After that, a mesh's box stands for it.
const spareVisits = 1 << 25

// bounds returns the box around every vertex that is shown at rest.
func (b *builder) bounds() model.Box {
	hulls := make([]hull, len(b.shapes))
	b.each(len(b.shapes), func(i int) { hulls[i] = b.shapes[i].bounds(spareVisits / len(b.shapes)) })
	all := emptyHull()
	for _, h := range hulls {
		all.merge(h)
	}
	return all.box()
}

// bounds also brings the mesh's own box up to date.
func (s *shape) bounds(visits int) hull {
	all, own := emptyHull(), emptyHull()
	visits += s.vertexCount()
	for _, p := range s.parts {
		own.merge(p.hull)
		for i := range s.placements {
			at := &s.placements[i]
			if at.hidden {
				continue
			}
			points, local := at.morphed(p), p.hull
			if at.skins(p) {
				for i, point := range points {
					skinned := p.skinned(i, point, at.skin.rest)
					all.merge(hull{skinned, skinned})
				}
				continue
			}
			if at.morph != nil {
				local = hullOf(points)
			}
			for matrix := range at.matrices {
				placed := local.placed(&matrix)
				if all.contains(&placed) {
					continue
				}
				if visits > 0 && !keepsAxes(&matrix) && isFinite(model.Box(placed).Extent()) {
					placed, visits = placedHull(&matrix, points), visits-len(points)
				}
				all.merge(placed)
			}
		}
	}
	s.box = own.box()
	return all
}

// keepsAxes reports whether m maps every axis-aligned box to another.
func keepsAxes(m *vec.Mat4) bool {
	for row := range 3 {
		x, y, z := m[row] != 0, m[4+row] != 0, m[8+row] != 0
		if x && y || y && z || x && z {
			return false
		}
	}
	return true
}

package mesh

import (
	"github.com/galley/galley/formats/vec"
)

// corners returns a triangle's, counter-clockwise from the front.
func (p *Piece) corners(triangle uint32) (a, b, c point) {
	indices := p.Triangles[3*triangle:][:3]
	a, b, c = pointOf(&p.Points[indices[0]]), pointOf(&p.Points[indices[1]]), pointOf(&p.Points[indices[2]])
	if p.Mirrored {
		return a, c, b
	}
	return a, b, c
}

// normalOf returns a triangle's unit normal, if it has one.
func normalOf(a, b, c point) (normal point, flat bool) {
	normal = b.sub(a).cross(c.sub(a))
	square := normal.square()
	return normal.scale(1 / vec.Sqrt(square)), square > 1e-36 && square < 1e36
}

// heights returns how far each corner of another triangle is over this one's plane.
func (s *slab) heights(other *slab) (a, b, c float32) {
	origin := s.corners[0]
	return other.corners[0].sub(origin).dot(s.normal), other.corners[1].sub(origin).dot(s.normal), other.corners[2].sub(origin).dot(s.normal)
}

// test notes a layer if one of two triangles lies over the other.
func (g *slabGroup) test(a, b *slab) {
	cosine := a.normal.dot(b.normal)
	if abs(cosine) < 1-2*tilt*tilt {
		return
	}
	first, second, third := a.heights(b)
	if max(magnitude(first), magnitude(second), magnitude(third)) <= magnitude(g.Noise) || a.shell != 0 && a.shell == b.shell {
		return
	}
	over, under := g.Near, g.Near
	if cosine >= 1-2*sheetTilt*sheetTilt {
		over, under = b.reach, a.reach
	}
	if a.touches(b) || min(first, second, third) > over || min(-first, -second, -third) > under {
		return
	}
	// Triangles that only touch along an edge hide nothing of each other.
	low, high, overlaps := a.overlap(b, g.Near/4)
	switch {
	case !overlaps:
	case low > g.Noise && low <= over:
		g.note(b, a, a.normal, low)
	case -high > g.Noise && -high <= under:
		g.note(a, b, a.normal, -high)
	}
}

// note takes the smaller of two triangles that face opposite ways for the upper.
func (g *slabGroup) note(upper, lower *slab, normal point, gap float32) {
	if upper.normal.dot(lower.normal) < 0 && upper.size() > lower.size() {
		upper, lower = lower, upper
		normal = normal.scale(-1)
	}
	g.layers = append(g.layers, Layer{upper.element, lower.element, normal.vec(), gap})
	g.pairs -= pairsPerLayer
}

// size grows with a triangle's area.
func (s *slab) size() float32 {
	return s.corners[1].sub(s.corners[0]).cross(s.corners[2].sub(s.corners[0])).square()
}

// touches reports whether two triangles have a corner in one place, and so no gap.
func (s *slab) touches(other *slab) bool {
	for i := range s.corners {
		if corner := s.corners[i]; corner == other.corners[0] || corner == other.corners[1] || corner == other.corners[2] {
			return true
		}
	}
	return false
}

// overlap cuts another triangle down to what is over this one, less a margin,
// and returns the range of its heights.
func (s *slab) overlap(other *slab, margin float32) (low, high float32, overlaps bool) {
	// Each of three cuts adds a corner, or with rounding at most doubles them.
	var rooms [2][12]point
	polygon := append(rooms[0][:0], other.corners[:]...)
	for k, from := range s.corners {
		edge := s.corners[(k+1)%3].sub(from)
		inward, inset := s.normal.cross(edge), float32(margin*vec.Sqrt(edge.square()))
		kept, last := rooms[1-k%2][:0], polygon[len(polygon)-1]
		lastSide := last.sub(from).dot(inward) - inset
		for _, corner := range polygon {
			side := corner.sub(from).dot(inward) - inset
			if (side > 0) != (lastSide > 0) {
				kept = append(kept, last.add(corner.sub(last).scale(lastSide/(lastSide-side))))
			}
			if side > 0 {
				kept = append(kept, corner)
			}
			last, lastSide = corner, side
		}
		if len(kept) == 0 {
			return 0, 0, false
		}
		polygon = kept
	}
	for i, corner := range polygon {
		height := corner.sub(s.corners[0]).dot(s.normal)
		if i == 0 {
			low, high = height, height
		}
		low, high = min(low, height), max(high, height)
	}
	return low, high, true
}

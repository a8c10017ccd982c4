package mesh

// plate is a face, set up to measure points against.
type plate struct {
	origin, toSecond, toThird point
	// An offset's dot products with these are its second and third shares.
	perSecond, perThird point
}

// shares are barycentric coordinates. One that is negative says that a point
// lies beyond the edge opposite that corner.
type shares [3]float32

func (p *plate) set(s *surface, number uint32) {
	f := &s.faces[number]
	origin := s.nodes[f[0].node].position
	p.span(origin, s.nodes[f[1].node].position.sub(origin), s.nodes[f[2].node].position.sub(origin))
}

func (p *plate) span(origin, toSecond, toThird point) {
	normal := toSecond.cross(toThird)
	normal = normal.scale(1 / (normal.square() + 1e-30))
	p.origin, p.toSecond, p.toThird = origin, toSecond, toThird
	p.perSecond, p.perThird = toThird.cross(normal), normal.cross(toSecond)
}

// nearest returns the second and third shares of the plate's nearest point to
// another, and the squared distance between them. It leaves in under the shares
// of that point's foot in the plane.
//
// The distance is always that to a point of the face, so on a sliver, whose
// shares are mostly rounding, it errs upwards.
func (p *plate) nearest(to point, under *shares) (second, third, square float32) {
	offset := to.sub(p.origin)
	second, third = offset.dot(p.perSecond), offset.dot(p.perThird)
	first := 1 - second - third
	under[0], under[1], under[2] = first, second, third
	// Beyond two edges, the nearest point is on the one that the offset from
	// their corner leans along.
	switch {
	case first >= 0 && second >= 0 && third >= 0:
	case third < 0 && (second >= 0 || offset.dot(p.toSecond) > 0) && (first >= 0 || offset.sub(p.toSecond).dot(p.toSecond) < 0):
		second, third = nearestAlong(offset, p.toSecond), 0
	case second < 0 && (first >= 0 || offset.sub(p.toThird).dot(p.toThird) < 0):
		second, third = 0, nearestAlong(offset, p.toThird)
	default:
		third = nearestAlong(offset.sub(p.toSecond), p.toThird.sub(p.toSecond))
		second = 1 - third
	}
	return second, third, offset.sub(p.toSecond.scale(second)).sub(p.toThird.scale(third)).square()
}

// nearestAlong returns how far along a span, from 0 to 1, its nearest point to an offset is.
func nearestAlong(offset, span point) float32 {
	along, length := offset.dot(span), span.square()
	if along <= 0 {
		return 0
	}
	if along >= length {
		return 1
	}
	return along / length
}

// lowest returns the corner with the lowest share.
func (s *shares) lowest() int {
	k := 0
	if s[1] < s[0] {
		k = 1
	}
	if s[2] < s[k] {
		k = 2
	}
	return k
}

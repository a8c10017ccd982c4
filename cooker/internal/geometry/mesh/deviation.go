package mesh

// The bounds of the search for the face nearest to one node. Past them the
// distance is overstated, never understated.
const (
	maxSearchSteps   = 64
	maxSearchValence = 1024
)

// deviation returns the squared distance from the remaining faces to the
// farthest node that has gone, or floor if that is more. A quadric gives a
// mean over planes, which can be far less. It compacts the surface.
func (s *simplifier) deviation(floor float32) float32 {
	for n := range s.joined {
		s.joined[n] = s.survivor(uint32(n))
	}
	s.compact()
	s.each(func(w *sweeper) { w.worst = s.farthest(w.first, w.end, floor) })
	for i := range s.sweepers {
		floor = max(floor, s.sweepers[i].worst)
	}
	return floor
}

// survivor returns the node that stands for n now.
func (s *simplifier) survivor(n uint32) uint32 {
	for s.joined[n] != n {
		s.joined[n] = s.joined[s.joined[n]]
		n = s.joined[n]
	}
	return n
}

// farthest is deviation for a run of nodes.
func (s *simplifier) farthest(first, end uint32, floor float32) float32 {
	for n := first; n < end; n++ {
		hub := s.joined[n]
		if hub == n || s.plainlyWithin(s.nodes[n].position, hub, floor) {
			continue
		}
		search := faceSearch{from: s.nodes[n].position, enough: floor}
		search.distance = s.nodes[hub].position.sub(search.from).square()
		search.around(&s.surface, hub)
		search.descend(&s.surface)
		if search.distance > floor {
			floor = search.distance
		}
	}
	return floor
}

// plainlyWithin looks for the face that lies under a point, among those of a hub
// and of a few nodes beyond, and reports whether its squared distance is within limit.
func (s *surface) plainlyWithin(p point, hub uint32, limit float32) bool {
	const mostFaces = 24
	nodes := s.nodes
	origin, c := nodes[hub].position, nodes[hub].first
	if p.sub(origin).square() <= limit {
		return true
	}
	for tries := 0; c != noCorner && tries < mostFaces; tries++ {
		f := &s.faces[c.face()]
		after, before := &nodes[f[c.after()].node], &nodes[f[c.before()].node]
		offset, toAfter, toBefore := p.sub(origin), after.position.sub(origin), before.position.sub(origin)
		normal := toAfter.cross(toBefore)
		side := offset.cross(normal)
		// These are two barycentric coordinates, times square.
		u, v := -side.dot(toBefore), side.dot(toAfter)
		c = f[c.own()].next
		if eitherNegative(u, v) {
			continue
		}
		if height, square := offset.dot(normal), normal.square(); u+v < square {
			return height*height <= limit*square
		}
		if v > u {
			after = before
		}
		origin, c = after.position, after.first
	}
	return false
}

// faceSearch walks the surface towards a point, until it is near enough.
type faceSearch struct {
	from             point
	enough, distance float32
	nearest          *face
}

func (search *faceSearch) descend(s *surface) {
	var last *face
	for step := 0; step < maxSearchSteps && search.nearest != last && search.distance > search.enough; step++ {
		last = search.nearest
		for k := range last {
			search.around(s, last[k].node)
		}
	}
}

func (search *faceSearch) around(s *surface, hub uint32) {
	c := s.nodes[hub].first
	for tries := 0; c != noCorner && search.distance > search.enough && tries < maxSearchValence; tries++ {
		f := &s.faces[c.face()]
		c = f[c.own()].next
		offset := func(k int) point { return s.nodes[f[k].node].position.sub(search.from) }
		if distance := squareToTriangle(offset(0), offset(1), offset(2)); distance < search.distance {
			search.distance, search.nearest = distance, f
		}
	}
}

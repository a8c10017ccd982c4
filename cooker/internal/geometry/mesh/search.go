package mesh

import (
	"math"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/vec"
)

// The bounds of the search for the face nearest to one spot. Past them the
// distance is overstated, never understated.
const (
	maxWalk          = 6
	maxSearchSteps   = 64
	maxSearchValence = 1024
	maxScan          = 1 << 14
)

// faceSearch looks for a face that is near enough to a spot.
type faceSearch struct {
	*cover
	from    *spot
	nearest uint32
	least   float32
	// under is where the spot lies over the face last considered.
	under shares
}

// search returns a face that is near enough to a spot, and notes it there. If it
// finds none, it raises the distance to that of the nearest. It starts from the
// spot's own face, and then from another.
func (c *cover) search(from *spot, other uint32) uint32 {
	s := faceSearch{cover: c, from: from, nearest: from.near, least: math.MaxFloat32}
	if !s.walk(from.near) && !s.descend(s.nearest) && (other == from.near || !s.descend(other)) && !s.scan() {
		c.square = math.Float32frombits(min(magnitude(s.least*headroom), magnitude(math.MaxFloat32)))
	}
	from.near = s.nearest
	return s.nearest
}

// consider returns the squared distance to a face.
func (s *faceSearch) consider(face uint32) float32 {
	var p plate
	p.set(s.onto, face)
	s.steps--
	second, third, square := p.nearest(s.from.position, &s.under)
	if s.pose != nil && square < s.least {
		square = s.posed(s.from, face, second, third, square)
	}
	if square < s.least {
		s.nearest, s.least = face, square
	}
	return square
}

func (s *faceSearch) found() bool { return !(s.least > s.square) }

// walk crosses the edges that the spot lies beyond, which on smooth ground
// leads straight to the face under it.
func (s *faceSearch) walk(face uint32) bool {
	for step := 0; step < maxWalk && face != none; step++ {
		s.consider(face)
		edge := s.under.lowest()
		if s.found() || s.under[edge] >= 0 {
			break
		}
		face = s.onto.neighbour(face, edge)
	}
	return s.found()
}

// descend tries every face that touches one, and goes on from the nearest of them.
func (s *faceSearch) descend(face uint32) bool {
	faces, least := s.onto.faces, float32(math.MaxFloat32)
	for step, last := 0, none; step < maxSearchSteps && face != last && s.steps > 0; step++ {
		last = face
		for k := range faces[last] {
			c := s.onto.nodes[faces[last][k].node].first
			for tries := 0; c != noCorner && tries < maxSearchValence; tries++ {
				if square := s.consider(uint32(c.face())); s.found() {
					return true
				} else if square < least {
					face, least = uint32(c.face()), square
				}
				c = faces[c.face()][c.own()].next
			}
		}
	}
	return false
}

// scan goes through the faces that are listed near the nearest so far, which in a
// small mesh are all of them. A descent can end on the wrong side of a thin part.
// That shows as a leap in the distance, and only a leap is worth this time.
func (s *faceSearch) scan() bool {
	const leap, facesPerStep = 1.25, 8
	if s.least < s.square*leap || s.steps < 0 {
		return false
	}
	faces, nodes := s.onto.faces, s.onto.nodes
	first := max(int(s.nearest)-maxScan, 0)
	end := min(first+2*maxScan, len(faces))
	s.steps -= (end - first) / facesPerStep
	from, reach := s.from.position, vec.Sqrt(s.least)
	for i := first; i < end; i++ {
		a, b, c := &nodes[faces[i][0].node].position, &nodes[faces[i][1].node].position, &nodes[faces[i][2].node].position
		if allBeyond(a.x-from.x, b.x-from.x, c.x-from.x, reach) || allBeyond(a.z-from.z, b.z-from.z, c.z-from.z, reach) || allBeyond(a.y-from.y, b.y-from.y, c.y-from.y, reach) {
			continue
		}
		s.consider(uint32(i))
		if s.found() {
			return true
		}
	}
	return false
}

func allBeyond(a, b, c, reach float32) bool {
	return a > reach && b > reach && c > reach || a < -reach && b < -reach && c < -reach
}

// neighbour returns a face across the edge opposite a corner of another, or none.
func (s *surface) neighbour(face uint32, opposite int) uint32 {
	if twin := s.twins[4*int(face)+opposite]; twin != noCorner {
		return uint32(twin.face())
	}
	return none
}

// findTwins fills in twins for the edges that leave a run of nodes. The surface must be compact.
func (s *surface) findTwins(first, end int) {
	var ring [maxValence]struct {
		corner        corner
		after, before uint32
	}
	for n := first; n < end; n++ {
		count, c := 0, s.nodes[n].first
		for ; c != noCorner && count < len(ring); count++ {
			f := &s.faces[c.face()]
			ring[count].corner, ring[count].after, ring[count].before = c, f[c.after()].node, f[c.before()].node
			c = f[c.own()].next
		}
		for _, out := range ring[:count] {
			twin := noCorner
			for i := range ring[:count] {
				in := ring[i].corner
				if ring[i].before == out.after {
					twin = in
				}
			}
			if twin != noCorner {
				twin = twin&^3 + twin.after()
			}
			s.twins[out.corner&^3+out.corner.before()] = twin
		}
		// The edges of a huge fan are taken for borders, which only slows a search.
		for ; c != noCorner; c = s.faces[c.face()][c.own()].next {
			s.twins[c&^3+c.before()] = noCorner
		}
	}
}

func (s *surface) pairEdges(pool *work.Pool) {
	resize(&s.twins, 4*len(s.faces))
	pool.Ranges(len(s.nodes), sharedVertices, s.findTwins)
}

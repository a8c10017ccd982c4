package mesh

import "slices"

// gauge measures a simplifier's surface against the full mesh that it began as.
type gauge struct {
	full    surface
	indices []uint32
	// near has, for each node, a face of the level that is near it.
	near []uint32
	// origins has, for each face of the level, its number in the full mesh.
	origins []uint32
	// covers has one for each run of triangles.
	covers []cover
}

// gaugeRun is how many nodes or triangles one core measures at a time.
const gaugeRun = 1 << 15

// startGauge is called before any collapse.
func (s *simplifier) startGauge(m *Mesh) {
	g := &s.gauge
	g.full.nodes, g.full.faces = append(g.full.nodes[:0], s.nodes...), append(g.full.faces[:0], s.faces...)
	g.full.scale, g.indices = s.scale, m.Indices
	g.full.twins = g.full.twins[:0]
	resize(&g.near, len(s.nodes))
	resize(&g.covers, max(len(s.nodes), len(m.Indices)/3)/gaugeRun+1)
}

// deviation returns a bound on the squared distance from any point of the full
// mesh to the remaining faces, and from any point of those to the full mesh, in
// any pose of the rigs. It is floor if that is more. A quadric gives a mean over
// planes, which can be far less. It compacts the surface.
func (s *simplifier) deviation(floor float32, rigs []*rig) float32 {
	g := &s.gauge
	for n := range s.joined {
		s.joined[n] = survivor(s.joined, uint32(n))
	}
	s.compact()
	s.pairEdges(s.pool)
	// Many meshes never get as far as a first level.
	if len(g.full.twins) == 0 {
		g.full.pairEdges(s.pool)
	}
	g.origins = g.origins[:0]
	for i := range g.full.faces {
		// A face goes when two of its corners meet, and the rest keep their order.
		f := &g.full.faces[i]
		if a, b, c := s.joined[f[0].node], s.joined[f[1].node], s.joined[f[2].node]; a != b && b != c && c != a {
			g.origins = append(g.origins, uint32(i))
		}
	}
	floor = s.coverAll(&s.surface, len(s.nodes), floor, nil, s.findNearFaces)
	if len(rigs) == 0 {
		rigs = []*rig{nil}
	}
	for _, r := range rigs {
		floor = s.coverAll(&s.surface, len(g.indices)/3, floor, r, s.coverFullMesh)
		floor = s.coverAll(&g.full, len(s.faces), floor, r, s.coverLevel)
	}
	return floor
}

// survivor returns the node that stands for n now, given what each was joined to.
func survivor(joined []uint32, n uint32) uint32 {
	for joined[n] != n {
		joined[n] = joined[joined[n]]
		n = joined[n]
	}
	return n
}

// coverAll gives each run of some items a cover of its own, so that the result
// does not depend on the cores, and returns the greatest of their squares.
func (s *simplifier) coverAll(onto *surface, count int, floor float32, r *rig, run func(c *cover, first, end int)) float32 {
	const spareSteps = 1 << 16
	covers := s.gauge.covers[:(count+gaugeRun-1)/gaugeRun]
	s.pool.Ranges(count, gaugeRun, func(first, end int) {
		c := &covers[first/gaugeRun]
		c.onto, c.square, c.pose = onto, floor, r.newPoser()
		c.steps = spareSteps + stepsPerFace*(len(onto.faces)/len(covers))
		run(c, first, end)
		c.pose = nil
	})
	for i := range covers {
		floor = max(floor, covers[i].square)
	}
	return floor
}

// findNearFaces leaves none for a node that is only in triangles of no area.
func (s *simplifier) findNearFaces(c *cover, first, end int) {
	for n := first; n < end; n++ {
		near := none
		if start := s.nodes[s.joined[n]].first; start != noCorner {
			near = uint32(start.face())
		} else if s.gauge.full.nodes[n].first != noCorner {
			near = 0
		}
		if near != none && s.joined[n] != uint32(n) {
			c.steps += stepsPerFace
			near = c.search(&spot{position: s.nodes[n].position, near: near}, near)
		}
		s.gauge.near[n] = near
	}
}

// coverFullMesh goes by the mesh's indices, since the surface lacks the triangles
// that have two corners in one place, and a pose may open those.
func (s *simplifier) coverFullMesh(c *cover, first, end int) {
	g := &s.gauge
	for i := first; i < end; i++ {
		c.vertices = [3]uint32(g.indices[3*i:])
		a, b, d := s.nodeOf[c.vertices[0]], s.nodeOf[c.vertices[1]], s.nodeOf[c.vertices[2]]
		near := [3]uint32{g.near[a], g.near[b], g.near[d]}
		var start uint32
		switch {
		case a == b || b == d || d == a:
			if c.pose == nil {
				continue
			}
			start = slices.Min(near[:]) % uint32(len(s.faces))
			near = [3]uint32{start, start, start}
		case s.joined[a] != a:
			start = near[0]
		case s.joined[b] != b:
			start = near[1]
		case s.joined[d] != d:
			start = near[2]
		default:
			continue
		}
		if c.pose == nil && s.knownNear(a, start) && s.knownNear(b, start) && s.knownNear(d, start) {
			continue
		}
		hub := s.joined[a]
		if s.nodes[hub].first == noCorner {
			hub = s.faces[start][0].node
		}
		c.triangle(s.nodes[a].position, s.nodes[b].position, s.nodes[d].position, &near, start, hub)
	}
}

// knownNear reports whether a node is a corner of a face, or findNearFaces has measured it against that face.
func (s *simplifier) knownNear(n, face uint32) bool {
	if s.joined[n] != n {
		return s.gauge.near[n] == face
	}
	f := &s.faces[face]
	return f[0].node == n || f[1].node == n || f[2].node == n
}

func (s *simplifier) coverLevel(c *cover, first, end int) {
	full := &s.gauge.full
	for i := first; i < end; i++ {
		f, origin := &s.faces[i], s.gauge.origins[i]
		if was := &full.faces[origin]; f[0].node == was[0].node && f[1].node == was[1].node && f[2].node == was[2].node {
			continue
		}
		a, b, d := &full.nodes[f[0].node], &full.nodes[f[1].node], &full.nodes[f[2].node]
		c.vertices = [3]uint32{f[0].vertex, f[1].vertex, f[2].vertex}
		c.triangle(a.position, b.position, d.position, &[3]uint32{uint32(a.first.face()), uint32(b.first.face()), uint32(d.first.face())}, origin, f[0].node)
	}
}

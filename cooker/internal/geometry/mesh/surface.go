package mesh

import (
	"math"

	"github.com/galley/galley/formats/vec"
)

// surface is a mesh's shape while it is being simplified. All vertices at one
// position are one node, so that no collapse can tear them apart. Each node
// lists its corners, which asks nothing of how triangles are connected.
type surface struct {
	nodes []node
	faces []face
	// twins has, for each corner, the one that faces it across an edge. Only pairEdges sets it.
	twins []corner
	// nodeOf has each vertex's node, and vertexOf each node's first vertex.
	nodeOf, vertexOf []uint32
	// starts has the first node of each region, and then the number of nodes.
	starts []int
	// live counts the faces that remain.
	live int
	// scale is the power of two that brought the mesh's size near workingSize.
	scale float32
	// size is the longest side of the bounding box, after scaling.
	size float32
}

// workingSize keeps the eighth powers of both large and small edges within float32.
const workingSize = 1 << 10

type node struct {
	position point
	// first starts the node's list of corners, which may hold removed faces.
	first corner
}

// corner is the place of one in surface.faces: four times its face's number, plus 0, 1 or 2.
type corner uint32

const noCorner = ^corner(0)

// face has its corners in winding order. Once it is removed their nodes are none.
type face [3]struct {
	node, vertex uint32
	// next continues the list of the node.
	next corner
}

func (f *face) removed() bool { return f[0].node == none }

func (c corner) face() corner { return c / 4 }

// own returns where in its face a corner is, and after and before where its neighbours are.
func (c corner) own() corner    { return c % 4 }
func (c corner) after() corner  { return placeAfter[c.own()] }
func (c corner) before() corner { return placeBefore[c.own()] }

var placeAfter, placeBefore = [4]corner{1, 2, 0}, [4]corner{2, 0, 1}

// vertex returns the vertex at a corner.
func (s *surface) vertex(c corner) uint32 { return s.faces[c.face()][c.own()].vertex }

// load leaves out the triangles that have two corners in one place.
func (s *surface) load(w *workspace, indices []uint32, positions []vec.Vec3) {
	s.numberNodes(w, newRegions(indices, positions), positions)
	nodeOf, nodes := s.nodeOf, resize(&s.nodes, len(s.vertexOf))
	for n, v := range s.vertexOf {
		nodes[n] = node{pointOf(&positions[v]), noCorner}
	}
	faces, live := resize(&s.faces, len(indices)/3), 0
	for ; len(indices) >= 3; indices = indices[3:] {
		if a, b, c := nodeOf[indices[0]], nodeOf[indices[1]], nodeOf[indices[2]]; a != b && b != c && c != a {
			f := &faces[live]
			f[0].node, f[1].node, f[2].node = a, b, c
			f[0].vertex, f[1].vertex, f[2].vertex = indices[0], indices[1], indices[2]
			f.link(live, nodes)
			live++
		}
	}
	s.faces, s.live = faces[:live], live
	s.rescale()
}

// link puts the corners of the face with that number first in their nodes' lists.
func (f *face) link(number int, nodes []node) {
	at, a, b, c := corner(4*number), &nodes[f[0].node].first, &nodes[f[1].node].first, &nodes[f[2].node].first
	f[0].next, f[1].next, f[2].next = *a, *b, *c
	*a, *b, *c = at, at+1, at+2
}

// compact drops the removed faces, so that the rest lie close in memory.
func (s *surface) compact() {
	faces, nodes, live := s.faces, s.nodes, 0
	for i := range faces {
		faces[live] = faces[i]
		if !faces[i].removed() {
			live++
		}
	}
	for n := range nodes {
		nodes[n].first = noCorner
	}
	s.faces = faces[:live]
	for i := range s.faces {
		faces[i].link(i, nodes)
	}
}

// numberNodes gives the nodes of each region a run of numbers.
func (s *surface) numberNodes(w *workspace, r regions, positions []vec.Vec3) {
	s.nodeOf, s.vertexOf = numberFirsts(w, firstEqual(w, []stream{floatStream(positions)}, len(positions)))
	s.starts = append(s.starts[:0], 0, len(s.vertexOf))
	if len(r) == 1 {
		return
	}
	numbers := s.vertexOf
	s.vertexOf, s.starts = group(w, r, s.vertexOf, positions)
	for n, v := range s.vertexOf {
		numbers[s.nodeOf[v]] = uint32(n)
	}
	gatherInto(s.nodeOf, numbers, s.nodeOf)
}

func (s *surface) rescale() {
	const huge = math.MaxFloat32
	low, high := point{huge, huge, huge}, point{-huge, -huge, -huge}
	widen := func(low, high *float32, x float32) {
		if x < *low {
			*low = x
		}
		if x > *high {
			*high = x
		}
	}
	for i := range s.nodes {
		if p := s.nodes[i].position; s.nodes[i].first != noCorner && finite(p.x+p.y+p.z) {
			widen(&low.x, &high.x, p.x)
			widen(&low.y, &high.y, p.y)
			widen(&low.z, &high.z, p.z)
		}
	}
	size := min(max(high.x-low.x, high.y-low.y, high.z-low.z, 1e-30), 1e30)
	_, exponent := math.Frexp(float64(size))
	s.scale = float32(math.Ldexp(workingSize, -exponent))
	s.size = size * s.scale
	for i := range s.nodes {
		s.nodes[i].position = s.nodes[i].position.scale(s.scale)
	}
}

// spoke is one face around a node, the hub.
type spoke struct {
	corner corner
	// after and before are the face's other nodes.
	after, before uint32
	// rank is that of moving the hub to after.
	rank rank
	// toAfter and toBefore are offsets from the hub, and normal is their cross product.
	toAfter, toBefore, normal point
	// to is the vertex that the corner would get, in each of two plans.
	to [2]uint32
	_  uint32 // makes the size a power of two
}

func (sp *spoke) touches(n uint32) bool { return sp.after == n || sp.before == n }

// gather fills ring with the corners and nodes of the faces around a hub, and
// reports whether there was room to spare. It unlinks the removed faces that it meets.
func (s *surface) gather(hub uint32, ring []spoke) ([]spoke, bool) {
	faces, count, met := s.faces, 0, 0
	c := s.nodes[hub].first
	for ; c != noCorner && count < len(ring); met++ {
		f, sp := &faces[c.face()], &ring[count]
		after := f[c.after()].node
		sp.corner, sp.after, sp.before = c, after, f[c.before()].node
		count += oneIf(after != none)
		c = f[c.own()].next
	}
	if met > count {
		for i := count - 1; i >= 0; i-- {
			at := ring[i].corner
			faces[at.face()][at.own()].next, c = c, at
		}
		s.nodes[hub].first = c
	}
	return ring[:count], count < len(ring)
}

// oneIf counts without a branch. Removed faces lie anywhere in a list, so a branch
// on each would often be guessed wrong, in the simplifier's innermost loop.
func oneIf(counts bool) int {
	if counts {
		return 1
	}
	return 0
}

// join moves a hub's faces along an edge, and returns how many that removes.
func (s *surface) join(ring []spoke, e *edge) (removed int) {
	first := s.nodes[e.target].first
	for i := range ring {
		sp := &ring[i]
		f := &s.faces[sp.corner.face()]
		if sp.touches(e.target) {
			f[0].node, f[1].node, f[2].node = none, none, none
			removed++
		} else {
			own := &f[sp.corner.own()]
			own.node, own.vertex, own.next = e.target, sp.to[e.plan], first
			first = sp.corner
		}
	}
	s.nodes[e.target].first = first
	return removed
}

// remaining returns the faces that remain, in their first order.
func (s *surface) remaining(w *workspace) []uint32 {
	indices, count := result[uint32](w, 3*s.live+3), 0
	for i := range s.faces {
		f, out := &s.faces[i], indices[count:count+3]
		out[0], out[1], out[2] = f[0].vertex, f[1].vertex, f[2].vertex
		if !f.removed() {
			count += 3
		}
	}
	return indices[:count]
}

// warm reads the lists of several nodes a step at a time, so that their cache
// misses overlap, which gather's cannot. The result means nothing.
func (s *surface) warm(hubs []uint32) (sum uint32) {
	var at [batchSize]corner
	for i, hub := range hubs {
		at[i%batchSize] = s.nodes[hub].first
	}
	for range 6 {
		for i, c := range at[:len(hubs)] {
			if c != noCorner {
				at[i] = s.faces[c.face()][c.own()].next
			}
		}
	}
	for _, c := range at {
		sum += uint32(c)
	}
	return sum
}

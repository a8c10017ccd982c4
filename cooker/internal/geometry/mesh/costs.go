package mesh

import (
	"math"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// startNodes gives a run of nodes their quadrics, and their cheapest moves by
// those alone. It fixes the nodes on borders, and where seams meet.
//
// It passes over every face, which is quicker than to visit each node's. What a
// node gets does not depend on the run that it is in.
func (s *simplifier) startNodes(first, end int) {
	balance := blob.Cast[uint64](blob.Bytes(s.lists)) // idle until the first sweep
	clear(balance[first:end])
	s.addFacePlanes(uint32(first), s.quadrics[first:end], balance[first:end])
	// Until they are all found, the costs are magnitudes.
	cheapest := words(s.costs[first:end])
	for i := range cheapest {
		q := &s.quadrics[first+i]
		q.weight += 1e-12
		even := float32(q.weight * evenness)
		q.squares, q.products = q.squares.add(point{even, even, even}), q.products.add(q.products)
		cheapest[i], s.joined[first+i] = magnitude(blocked), uint32(first+i)
	}
	s.findCheapest(uint32(first), s.quadrics[first:end], cheapest)
	var ring [maxValence + 1]spoke
	for n := first; n < end; n++ {
		switch q := &s.quadrics[n]; {
		case balance[n] != 0 || s.nodes[n].first == noCorner || !finite(q.weight) || s.wedges.charts[n] > 2:
			s.costs[n] = fixed
		case s.wedges.charts[n] == 2:
			s.costs[n] = s.startSeam(uint32(n), ring[:])
		default:
			s.costs[n] = capped(s.costs[n] / q.weight)
		}
	}
}

// evenness is the share of a move's own squared length that counts as error.
// On flat ground, where all else is rounding, it makes short edges go first.
const evenness = 1e-6

// addFacePlanes leaves the quadrics' products at half their value, and a balance
// of zero at inner nodes. There each neighbour comes once after the node and
// once before it, so their hashes cancel.
func (s *surface) addFacePlanes(first uint32, quadrics []quadric, balance []uint64) {
	nodes, end := s.nodes, first+uint32(len(quadrics))
	own := func(n uint32) bool { return n >= first && n < end }
	for i := range s.faces {
		f := &s.faces[i]
		a, b, c := f[0].node, f[1].node, f[2].node
		if !own(a) && !own(b) && !own(c) {
			continue
		}
		origin := nodes[a].position
		normal := nodes[b].position.sub(origin).cross(nodes[c].position.sub(origin))
		// By its width, not its area, the edge of a thin plate still counts.
		square := normal.square() + 1e-30
		weight, perSquare := vec.Sqrt(vec.Sqrt(square)), normal.scale(1/square)
		squares, products := perSquare.times(normal).scale(weight), perSquare.rolled().times(normal.rolled().rolled()).scale(weight)
		hashA, hashB, hashC := scramble(a), scramble(b), scramble(c)
		add := func(n uint32, hashes uint64) {
			if own(n) {
				q := &quadrics[n-first]
				q.squares, q.products, q.weight = q.squares.add(squares), q.products.add(products), q.weight+weight
				balance[n-first] += hashes
			}
		}
		add(a, hashB-hashC)
		add(b, hashC-hashA)
		add(c, hashA-hashB)
	}
}

// scramble hashes a number, so that sums of different ones differ.
func scramble(n uint32) uint64 {
	hash := (uint64(n) + 1) * golden
	return (hash ^ hash>>29) * 0xbf58476d1ce4e5b9
}

func (s *surface) findCheapest(first uint32, quadrics []quadric, cheapest []uint32) {
	nodes, end := s.nodes, first+uint32(len(quadrics))
	for i := range s.faces {
		f := &s.faces[i]
		try := func(from, to uint32) {
			if from >= first && from < end {
				n := from - first
				move := nodes[to].position.sub(nodes[from].position)
				cheapest[n] = min(cheapest[n], magnitude(quadrics[n].slope(move).dot(move)))
			}
		}
		try(f[0].node, f[1].node)
		try(f[1].node, f[2].node)
		try(f[2].node, f[0].node)
	}
}

// startSeam holds a seam to its course with planes that stand on its edges,
// and returns the cost of the cheapest move along it.
func (s *simplifier) startSeam(hub uint32, room []spoke) float32 {
	ring, whole := s.gather(hub, room)
	if !whole {
		return fixed
	}
	origin, q := s.nodes[hub].position, &s.quadrics[hub]
	seams, lowest := s.seamEdges(ring), magnitude(blocked)
	if seams == 0 {
		return capped(s.costs[hub] / q.weight)
	}
	for i := range ring {
		if sp := &ring[i]; seams.has(i) {
			sp.toAfter = s.nodes[sp.after].position.sub(origin)
			q.addPlane(sp.toAfter.cross(sp.toAfter.cross(s.nodes[sp.before].position.sub(origin))).unit(), q.weight/2)
		}
	}
	for i := range ring {
		if move := ring[i].toAfter; seams.has(i) {
			lowest = min(lowest, magnitude(q.slope(move).dot(move)))
		}
	}
	return capped(math.Float32frombits(lowest) / q.weight)
}

// spokeSet has a bit for each place in a ring.
type spokeSet uint64

func (set spokeSet) has(place int) bool { return set&(1<<place) != 0 }

// nodeBit stands for a node in a set that is one word. It is picked by six bits
// of a hash, so now and then two nodes pass for each other.
func nodeBit(n uint32) uint64 { return 1 << (uint64(n) * golden >> 58) }

// seamEdges returns the spokes whose edge to their after lies between a hub's
// two charts, if its faces have two. The face across that edge has the same node
// for its before, so these are the spokes whose after is a before in the other
// chart. A spoke too many, from nodeBit, tears no seam: wedges.plan checks each.
func (s *simplifier) seamEdges(ring []spoke) (edges spokeSet) {
	var sides [maxValence + 1]uint8
	var befores [2]uint64
	first := s.wedges.chart[s.vertex(ring[0].corner)]
	for i := range ring {
		var side uint8
		if s.wedges.chart[s.vertex(ring[i].corner)] != first {
			side = 1
		}
		sides[i] = side
		befores[side] |= nodeBit(ring[i].before)
	}
	for i := range ring {
		if befores[1-sides[i]]&nodeBit(ring[i].after) != 0 {
			edges |= 1 << i
		}
	}
	return edges
}

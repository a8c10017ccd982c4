package mesh

import (
	"math"
	"math/bits"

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
	// The bits of floats that are not negative sort as the floats do.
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
	nodes, count := s.nodes, uint32(len(quadrics))
	for i := range s.faces {
		f := &s.faces[i]
		a, b, c := f[0].node, f[1].node, f[2].node
		if min(a-first, b-first, c-first) >= count {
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
			if n < count {
				q := &quadrics[n]
				q.squares, q.products, q.weight = q.squares.add(squares), q.products.add(products), q.weight+weight
				balance[n] += hashes
			}
		}
		add(a-first, hashB-hashC)
		add(b-first, hashC-hashA)
		add(c-first, hashA-hashB)
	}
}

func scramble(n uint32) uint64 {
	hash := (uint64(n) + 1) * golden
	return (hash ^ hash>>29) * 0xbf58476d1ce4e5b9
}

func (s *surface) findCheapest(first uint32, quadrics []quadric, cheapest []uint32) {
	nodes, count := s.nodes, uint32(len(quadrics))
	for i := range s.faces {
		f := &s.faces[i]
		try := func(from, to uint32) {
			if n := from - first; n < count {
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
	for rest := seams; rest != 0; rest &= rest - 1 {
		sp := &ring[bits.TrailingZeros64(rest)]
		sp.toAfter = s.nodes[sp.after].position.sub(origin)
		q.addPlane(sp.toAfter.cross(sp.toAfter.cross(s.nodes[sp.before].position.sub(origin))).unit(), q.weight/2)
	}
	for rest := seams; rest != 0; rest &= rest - 1 {
		move := ring[bits.TrailingZeros64(rest)].toAfter
		lowest = min(lowest, magnitude(q.slope(move).dot(move)))
	}
	return capped(math.Float32frombits(lowest) / q.weight)
}

// seamEdges returns a bit for each spoke whose edge to its after lies between
// a hub's two charts, if its faces have two. It tells nodes apart by six
// bits of a hash, so now and then it sets a bit too many.
func (s *simplifier) seamEdges(ring []spoke) (edges uint64) {
	var second, inFirst, inSecond uint64
	first := s.wedges.chart[s.vertex(ring[0].corner)]
	for i := range ring {
		side := uint64(min(s.wedges.chart[s.vertex(ring[i].corner)]^first, 1))
		bit := uint64(1) << (uint64(ring[i].before) * golden >> 58)
		second, inFirst, inSecond = second|side<<(i&63), inFirst|bit&(side-1), inSecond|bit&-side
	}
	for i := range ring {
		opposite := inSecond ^ (inFirst^inSecond)&-(second>>(i&63)&1)
		edges |= opposite >> (uint64(ring[i].after) * golden >> 58) & 1 << (i & 63)
	}
	return edges
}

// capped returns the size of a cost, or blocked if that is less or it is not a number.
func capped(cost float32) float32 {
	return math.Float32frombits(min(magnitude(cost), magnitude(blocked)))
}

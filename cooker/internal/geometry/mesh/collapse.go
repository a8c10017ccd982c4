package mesh

import (
	"cmp"
	"math"
)

// edge is a possible collapse of a hub onto a neighbour.
type edge struct {
	target uint32
	move   point
	// out and in are the two faces that would go.
	out, in *spoke
	// plan says which of each spoke's two plans is this edge's. The other is
	// that of the best edge so far.
	plan uint8
	// drift is the part of its cost that the quadrics must be told of.
	drift float32
}

// nearEnough is how many times the cheapest collapse of a hub the chosen one may cost.
const nearEnough = 1.5

// visit collapses a hub along its cheapest edge if that costs no more than
// threshold, and otherwise notes the cost. It defers a hub whose neighbours are
// not all the sweeper's own.
func (w *sweeper) visit(hub uint32, threshold float32) {
	s := w.simplifier
	ring, whole := s.gather(hub, w.ring[:])
	if !whole || len(ring) == 0 {
		s.costs[hub] = blocked
		return
	}
	nodes, q := s.nodes, &s.quadrics[hub]
	origin, perWeight := nodes[hub].position, 1/q.weight
	lowest, farthest, allowed := none, uint32(0), ^uint64(0)
	if s.wedges.charts[hub] > 1 {
		allowed = cmp.Or(s.seamEdges(ring), allowed)
	}
	for i := range ring {
		sp := &ring[i]
		move := nodes[sp.after].position.sub(origin)
		// A spoke that would leave a seam gets the highest rank.
		cost := magnitude((q.slope(move).dot(move)+q.constant)*perWeight) | uint32(allowed&1-1)>>1
		sp.toAfter, sp.rank, allowed = move, cost&^63|uint32(i), allowed>>1
		lowest, farthest = min(lowest, sp.rank), max(farthest, sp.after-w.first, sp.before-w.first)
	}
	if cost := capped(math.Float32frombits(lowest)); cost > threshold {
		s.costs[hub] = cost
	} else if farthest >= w.end-w.first {
		w.deferred = append(w.deferred, hub)
	} else {
		w.choose(hub, ring, lowest, threshold)
	}
}

// choose finds the true costs of spokes, from the one with the lowest bound on.
func (w *sweeper) choose(hub uint32, ring []spoke, rank uint32, threshold float32) {
	s := w.simplifier
	var best edge
	bestCost, measured, sharp := float32(blocked), false, false
	origin := s.nodes[hub].position
	for i := range ring {
		ring[i].toBefore = s.nodes[ring[i].before].position.sub(origin)
	}
	for ; ; rank = cheapest(ring) {
		cost := math.Float32frombits(rank)
		if !(cost*nearEnough < bestCost) {
			break
		}
		if cost > threshold {
			bestCost = cost
			break
		}
		sp := &ring[rank&63]
		sp.rank = none
		e := edge{target: sp.after, move: sp.toAfter, out: sp, in: across(ring, sp), plan: best.plan ^ 1}
		// Nothing would be left of two faces that lie back to back.
		if e.in == nil || e.in.after == sp.before {
			continue
		}
		if !s.plain {
			cost += s.wedges.plan(s.faces, ring, &e)
		}
		if cost <= threshold && cost < bestCost {
			if !measured {
				measured, sharp = true, measureRing(ring)
			}
			if flips(ring, &e) {
				continue
			}
			if !s.plain {
				e.drift = s.wedges.drift(s.faces, ring, &e)
				cost += e.drift
			}
			if sharp {
				cost = gapLeft(ring, &e, cost)
			}
		}
		if cost < bestCost {
			best, bestCost = e, cost
		}
	}
	if bestCost > threshold {
		s.costs[hub] = bestCost
		return
	}
	w.collapse(hub, ring, &best, bestCost)
}

func cheapest(ring []spoke) (rank uint32) {
	rank = none
	for i := range ring {
		rank = min(rank, ring[i].rank)
	}
	return rank
}

// across returns the face on the other side of the edge from the hub to
// out.after, or nil unless exactly two faces share that edge.
func across(ring []spoke, out *spoke) *spoke {
	target, found := out.after, 0
	for i := range ring {
		var match int
		if ring[i].before == target {
			match = 1<<16 | i
		}
		found += match
	}
	if found>>16 != 1 {
		return nil
	}
	return &ring[found&0xffff]
}

// measureRing fills in the spokes' normals, and reports whether the hub is
// sharp: some face turns over 45 degrees from their mean.
func measureRing(ring []spoke) (sharp bool) {
	var mean point
	for i := range ring {
		sp := &ring[i]
		normal := sp.toAfter.cross(sp.toBefore)
		sp.normal, mean = normal, mean.add(normal)
	}
	bar := mean.square() * 0.5
	for i := range ring {
		normal := ring[i].normal
		if dot := normal.dot(mean); !(dot > 0 && dot*dot > normal.square()*bar) {
			return true
		}
	}
	return false
}

// flips reports whether a collapse would turn a face over, or leave it no area.
func flips(ring []spoke, e *edge) bool {
	for i := range ring {
		sp := &ring[i]
		if sp.touches(e.target) {
			continue
		}
		normal, was := sp.toAfter.sub(e.move).cross(sp.toBefore.sub(e.move)), sp.normal.square()
		dot, now := normal.dot(sp.normal), normal.square()
		if was > 0 && (!(dot > 0 && dot*dot > now*was*(1.0/16)) || now < was*1e-8) {
			return true
		}
	}
	return false
}

// gapLeft returns the squared distance from a hub to the faces that would
// replace it, or floor if that is more. Planes alone cannot tell when a spike
// or a thin plate shrinks along itself.
func gapLeft(ring []spoke, e *edge, floor float32) float32 {
	gap := e.move.square()
	for i := 0; i < len(ring) && gap > floor; i++ {
		if sp := &ring[i]; !sp.touches(e.target) {
			gap = min(gap, squareToTriangle(e.move, sp.toAfter, sp.toBefore))
		}
	}
	return max(gap, floor)
}

func (w *sweeper) collapse(hub uint32, ring []spoke, e *edge, cost float32) {
	s := w.simplifier
	for i := range ring {
		if s.plain {
			ring[i].to[e.plan&1] = s.faces[e.out.corner>>2][e.out.corner.after()].vertex
		}
		if neighbour := &s.costs[ring[i].after]; *neighbour == blocked {
			*neighbour = cost
		}
	}
	w.removed += s.join(ring, e)
	if target := &s.costs[e.target]; *target != fixed {
		from := &s.quadrics[hub]
		from.constant += float32(e.drift * from.weight)
		s.quadrics[e.target].absorb(from, e.move)
		if *target < blocked/2 {
			*target += cost
		}
	}
	s.costs[hub], s.joined[hub], s.grown[e.target] = fixed, e.target, s.sweeps
	if cost > w.worst {
		w.worst = cost
	}
}

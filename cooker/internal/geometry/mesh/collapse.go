package mesh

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
	// A hub on a seam may move only along it.
	var seams spokeSet
	if s.wedges.charts[hub] > 1 {
		seams = s.seamEdges(ring)
	}
	lowest := unranked
	for i := range ring {
		sp := &ring[i]
		move := nodes[sp.after].position.sub(origin)
		ranked := rankOf((q.slope(move).dot(move)+q.constant)*perWeight, i)
		if seams != 0 && !seams.has(i) {
			ranked = unranked
		}
		sp.toAfter, sp.rank = move, ranked
		lowest = min(lowest, ranked)
	}
	switch cost := capped(lowest.cost()); {
	case cost > threshold:
		s.costs[hub] = cost
	case !w.owns(ring):
		w.deferred = append(w.deferred, hub)
	default:
		w.choose(hub, ring, lowest, threshold)
	}
}

// owns reports whether all of a hub's neighbours are in the sweeper's run.
func (w *sweeper) owns(ring []spoke) bool {
	for i := range ring {
		sp := &ring[i]
		if min(sp.after, sp.before) < w.first || max(sp.after, sp.before) >= w.end {
			return false
		}
	}
	return true
}

// choose finds the true costs of spokes, from the one with the lowest bound on.
func (w *sweeper) choose(hub uint32, ring []spoke, next rank, threshold float32) {
	s := w.simplifier
	var best edge
	bestCost, measured, sharp := float32(blocked), false, false
	origin := s.nodes[hub].position
	for i := range ring {
		ring[i].toBefore = s.nodes[ring[i].before].position.sub(origin)
	}
	for ; ; next = cheapest(ring) {
		cost := next.cost()
		if !(cost*nearEnough < bestCost) {
			break
		}
		if cost > threshold {
			bestCost = cost
			break
		}
		sp := &ring[next.place()]
		sp.rank = unranked
		e := edge{target: sp.after, move: sp.toAfter, out: sp, in: across(ring, sp), plan: 1 - best.plan}
		// Nothing would be left of two faces that lie back to back.
		if e.in == nil || e.in.after == sp.before {
			continue
		}
		if !s.plain {
			cost += s.wedges.plan(s.faces, ring, &e)
		}
		if cost <= threshold && cost < bestCost {
			if !measured {
				sharp = measureRing(ring)
				measured = true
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

func cheapest(ring []spoke) rank {
	lowest := unranked
	for i := range ring {
		lowest = min(lowest, ring[i].rank)
	}
	return lowest
}

// across returns the face on the other side of the edge from the hub to
// out.after, or nil unless exactly two faces share that edge.
func across(ring []spoke, out *spoke) *spoke {
	place, count := 0, 0
	for i := range ring {
		if ring[i].before == out.after {
			place = i
			count++
		}
	}
	if count != 1 {
		return nil
	}
	return &ring[place]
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
			ring[i].to[e.plan] = s.faces[e.out.corner.face()][e.out.corner.after()].vertex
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
	s.costs[hub] = fixed
	s.joined[hub] = e.target
	s.grown[e.target] = s.sweeps
	if cost > w.worst {
		w.worst = cost
	}
}

package mesh

import "math"

// sweeper collapses edges among a run of nodes. A collapse touches only a hub,
// its neighbours and its faces, so sweepers run side by side as long as each
// leaves alone the hubs that have a neighbour in another run.
type sweeper struct {
	simplifier *simplifier
	first, end uint32
	// movable lists the nodes that were not fixed when the sweep began, due
	// those of them that it visits, and deferred those that it had to leave.
	movable, due, deferred []uint32
	// removed counts the faces that have gone in this sweep.
	removed int
	// worst is the highest cost paid so far.
	worst float32
	ring  [maxValence + 1]spoke
	// histogram counts the movable nodes by cost, and lowest is its first bucket in use.
	histogram [buckets]uint32
	lowest    uint32
	// warmth keeps the compiler from dropping the reads that warm the cache.
	warmth uint32
}

func (w *sweeper) start(s *simplifier, first, end int) {
	w.simplifier, w.first, w.end, w.worst = s, uint32(first), uint32(end), 0
	w.movable, w.due = s.lists[first:end], s.lists[len(s.nodes)+first:][:0]
	for i := range w.movable {
		w.movable[i] = uint32(first + i)
	}
}

// reduce collapses edges until that many faces remain, or until any further
// collapse would cost more than limit.
func (s *simplifier) reduce(faces int, limit float32) {
	// A sweep removes about a sixth of the faces. The bound is for a mesh in which
	// each collapse allows just one more.
	const maxSweeps = 128
	for sweeps := 0; s.live > faces && sweeps < maxSweeps; sweeps++ {
		if len(s.faces) > max(2*s.live, cachedFaces) {
			s.compact()
		}
		s.each((*sweeper).countCosts)
		threshold, due := s.nextThreshold((s.live-faces+1)/2, limit)
		if due == 0 {
			return
		}
		s.sweep(s.live-faces, due, threshold)
	}
}

func (w *sweeper) countCosts() {
	clear(w.histogram[:])
	costs, movable := w.simplifier.costs, w.movable
	kept, lowest := 0, bucketOf(fixed)
	for _, n := range movable {
		cost := costs[n]
		w.histogram[bucketOf(cost)]++
		lowest = min(lowest, bucketOf(cost))
		kept = keepIf(magnitude(cost) != magnitude(fixed), movable, kept, n)
	}
	w.movable, w.lowest = movable[:kept], lowest
}

// keepIf adds a node to a list of some length if it is wanted, and returns the
// new length. The list has room either way.
//
// Which nodes are wanted follows no pattern, so a branch would often be guessed
// wrong. With the node written regardless, all that is left to choose is a
// number, and for a condition on integers the compiler does that without one.
// A branch makes a whole simplification up to a tenth slower.
func keepIf(wanted bool, list []uint32, length int, n uint32) int {
	list[length] = n
	if wanted {
		length++
	}
	return length
}

// nextThreshold returns a cost under which enough nodes lie to make a sweep
// worth its time, and few enough that the order among them matters little.
func (s *simplifier) nextThreshold(collapses int, limit float32) (threshold float32, due int) {
	movable, lowest := 0, uint32(buckets)
	for i := range s.sweepers {
		movable, lowest = movable+len(s.sweepers[i].movable), min(lowest, s.sweepers[i].lowest)
	}
	wanted := min(movable/3, collapses*3/5+movable/64) + 1
	for bucket := lowest; bucket < bucketOf(min(limit, blocked/2)) && due < wanted; bucket++ {
		for i := range s.sweepers {
			if count := s.sweepers[i].histogram[bucket]; count > 0 {
				threshold = topOf(bucket)
				due += int(count)
			}
		}
	}
	return threshold, due
}

// sweep visits the nodes that may cost no more than threshold. Each region may
// remove a share of the excess faces that is in proportion to those nodes.
func (s *simplifier) sweep(excess, due int, threshold float32) {
	s.sweeps++
	s.each(func(w *sweeper) {
		w.listDue(threshold)
		w.visitAll(w.due, (excess*len(w.due)+due-1)/due, threshold)
	})
	goal := s.live - excess
	for i := range s.sweepers {
		s.account(&s.sweepers[i])
	}
	for i := range s.sweepers {
		s.straddler.visitAll(s.sweepers[i].deferred, s.live-goal, threshold)
		s.account(&s.straddler)
	}
}

func (s *simplifier) account(w *sweeper) { s.live, s.worst = s.live-w.removed, max(s.worst, w.worst) }

func (w *sweeper) listDue(threshold float32) {
	costs, due, count := w.simplifier.costs, w.due[:len(w.movable)], 0
	for _, n := range w.movable {
		count = keepIf(magnitude(costs[n]) <= magnitude(threshold), due, count, n)
	}
	w.due = due[:count]
}

const (
	// cachedFaces is the most whose surface stays in a core's own cache.
	cachedFaces = 1 << 13
	// batchSize is how many nodes of a larger one are fetched from memory together.
	batchSize = 16
)

// visitAll stops once it has removed that many faces. A node that has just
// grown waits for the next sweep, or flat ground would gather in one fan.
func (w *sweeper) visitAll(hubs []uint32, faces int, threshold float32) {
	s := w.simplifier
	w.removed, w.deferred = 0, w.deferred[:0]
	for i := 0; i < len(hubs) && w.removed < faces; i++ {
		if i%batchSize == 0 && len(s.faces) > cachedFaces {
			batch := hubs[i:min(i+batchSize, len(hubs))]
			for _, hub := range batch {
				w.warmth += math.Float32bits(s.quadrics[hub].squares.x) + math.Float32bits(s.quadrics[hub].weight)
			}
			w.warmth += s.warm(batch)
		}
		if s.grown[hubs[i]] != s.sweeps {
			w.visit(hubs[i], threshold)
		}
	}
}

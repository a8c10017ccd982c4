package draco

import "math"

// The kinds of walk.
const (
	depthFirst = iota
	bestPredictedFirst
	walkKinds
)

// walk is the order in which an attribute's values are coded: that in which a
// walk over the triangles meets their vertices. A value's place in that order is
// its entry. Entries count from one, and entry 0 is the zeros that predict the first.
type walk struct {
	*table
	// corners has the corner at which each entry was met, and entries each vertex's entry.
	corners []corner
	entries []int32
	// done marks the triangles that have been crossed, and the outside.
	done []bool
	// These are made on first use, and shared by the attributes.
	parallelograms []parallelogram
	pointEntries   []int32
}

// walkOf returns a walk of a kind, which is made once.
func (t *table) walkOf(kind byte) *walk {
	if t.walks[kind] != nil {
		return t.walks[kind]
	}
	w := &walk{
		table:   t,
		corners: make([]corner, 1, len(t.open)),
		entries: make([]int32, len(t.open)),
		done:    make([]bool, len(t.vertex)/4),
	}
	w.done[0] = true
	// What lies outside is never known.
	w.entries[0] = math.MaxInt32
	if kind == depthFirst {
		w.goDepthFirst()
	} else {
		w.goBestPredictedFirst()
	}
	t.walks[kind] = w
	return w
}

func (w *walk) entryAt(c corner) int32 { return w.entries[w.vertex[c]] }

// meet reports whether a corner's vertex is new, and if so gives it the next entry.
func (w *walk) meet(c corner) bool {
	entry := &w.entries[w.vertex[c]]
	if *entry != 0 {
		return false
	}
	*entry = int32(len(w.corners))
	w.corners = append(w.corners, c)
	return true
}

// goDepthFirst moves as Edgebreaker's encoder does: it enters a triangle
// opposite a corner, and leaves to the right if it can.
func (w *walk) goDepthFirst() {
	var later []corner
	done, opposite := w.done, w.opposite
	for start := firstCorner; start < w.end(); start += 4 {
		if done[start.triangle()] {
			continue
		}
		w.meet(start + 1)
		w.meet(start + 2)
		for c := start; ; {
			if done[c.triangle()] {
				if len(later) == 0 {
					break
				}
				c = later[len(later)-1]
				later = later[:len(later)-1]
				continue
			}
			done[c.triangle()] = true
			right := opposite[c.next()]
			// The left of a new inner vertex is reached by going around it.
			if w.meet(c) && !w.open[w.vertex[c]] {
				c = right
				continue
			}
			left := opposite[c.previous()]
			if done[right.triangle()] {
				c = left
				continue
			}
			if !done[left.triangle()] {
				later = append(later, left)
			}
			c = right
		}
	}
}

// goBestPredictedFirst puts off a new vertex until two triangles lead to it, so
// that more parallelograms predict it. It enters first the triangles that have
// no new vertex, and last those whose new vertex has been seen only once.
func (w *walk) goBestPredictedFirst() {
	var ranked [3][]corner
	seen := make([]bool, len(w.entries))
	offer := func(c corner) {
		if w.done[c.triangle()] {
			return
		}
		vertex := w.vertex[c]
		rank := oneIf(w.entries[vertex] == 0) * (2 - oneIf(seen[vertex]))
		seen[vertex] = true
		ranked[rank] = append(ranked[rank], c)
	}
	for start := firstCorner; start < w.end(); start += 4 {
		if w.done[start.triangle()] {
			continue
		}
		w.meet(start + 1)
		w.meet(start + 2)
		for c := start; !c.outside(); c = popBest(&ranked) {
			if w.done[c.triangle()] {
				continue
			}
			w.done[c.triangle()] = true
			w.meet(c)
			offer(w.opposite[c.previous()])
			offer(w.opposite[c.next()])
		}
	}
}

// popBest returns the outside if there is no corner left.
func popBest(ranked *[3][]corner) corner {
	for rank := range ranked {
		if stack := ranked[rank]; len(stack) > 0 {
			ranked[rank] = stack[:len(stack)-1]
			return stack[len(stack)-1]
		}
	}
	return 0
}

// entriesOfPoints returns the entry of each point, given a corner of each.
func (w *walk) entriesOfPoints(corners []corner) []int32 {
	if w.pointEntries == nil {
		w.pointEntries = make([]int32, len(corners))
		for point, c := range corners {
			w.pointEntries[point] = w.entryAt(c)
		}
	}
	return w.pointEntries
}

package sim

// frontier is a search's priority queue. Steps have two costs, and those of one
// cost arrive in order, so a plain queue for each serves (Orlin, Madduri,
// Subramani and Williamson, "A faster algorithm for the single source shortest
// path problem with few distinct positive lengths", 2010).
type frontier [2]queue

// queue holds distance<<32 | region, from head on.
type queue struct {
	items []uint64
	head  int
}

func (q *queue) push(item uint64) {
	if len(q.items) == cap(q.items) && q.head > len(q.items)/8 {
		q.items, q.head = q.items[:copy(q.items, q.items[q.head:])], 0
	}
	q.items = append(q.items, item)
}

// peek returns the first item, or the greatest possible if there is none.
func (q *queue) peek() uint64 {
	if q.head < len(q.items) {
		return q.items[q.head]
	}
	return ^uint64(0)
}

func (f *frontier) empty() bool { return f[0].head == len(f[0].items) && f[1].head == len(f[1].items) }

func (f *frontier) cleared() frontier {
	return frontier{{items: f[0].items[:0]}, {items: f[1].items[:0]}}
}

// popBelow removes the nearest region, if its distance is under limit.
func (f *frontier) popBelow(limit uint32) (at region, distance uint32, found bool) {
	q, item := &f[0], f[0].peek()
	if other := f[1].peek(); other>>32 < item>>32 {
		q, item = &f[1], other
	}
	found = uint32(item>>32) < limit
	if found {
		q.head++
	}
	return region(item), uint32(item >> 32), found
}

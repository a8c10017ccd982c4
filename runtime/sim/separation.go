package sim

import (
	"math/bits"
	"slices"
)

// maxNeighbours bounds the work for each row of buckets in a heap of units.
const maxNeighbours = 12

// body is a unit as its neighbours feel it.
type body struct {
	at     Point
	radius Length
	push   Point
}

// crowd sorts units into square buckets, each as wide as the widest unit. The
// buckets wrap round, so their number follows the units and not the map. It
// shares nothing with the world, so it can be solved while other systems run.
type crowd struct {
	shift uint8 // of a Length, to give a bucket
	// bodies are by bucket, and unsorted are the same in the order of World.units.
	bodies, unsorted []body
	// ranks holds the index in bodies of each of World.units.
	ranks  []uint32
	starts []uint32
	// sideShift is the log of the buckets in a row.
	sideShift uint8
	pairs     [256]pair

	// solveAside is solve for another goroutine, which leaves its count in overlaps.
	solveAside func()
	overlaps   chan int
}

// pair is two bodies that overlap.
type pair struct{ one, other uint32 }

func newCrowd(rules *Rules) *crowd {
	widest := Metre
	for i := range rules.Types {
		widest = max(widest, 2*rules.Types[i].Radius)
	}
	c := &crowd{shift: uint8(bits.Len32(uint32(widest - 1))), overlaps: make(chan int, 1)}
	c.solveAside = func() { c.overlaps <- c.solve() }
	return c
}

func sideShiftFor(units int) uint8 { return uint8(max(bits.Len(uint(units))+2, 8) / 2) }

func (c *crowd) reserve(units int) {
	c.bodies, c.ranks = slices.Grow(c.bodies[:0], units), slices.Grow(c.ranks[:0], units)
	c.unsorted = slices.Grow(c.unsorted[:0], units)
	c.starts = slices.Grow(c.starts[:0], 1<<(2*sideShiftFor(units))+1)
}

func (c *crowd) bucket(at Point) uint32 {
	return uint32(at.Z>>(c.shift&31)<<(c.sideShift&31)+at.X>>(c.shift&31)) & uint32(len(c.starts)-2)
}

// largeCrowd is how many units make it worth the risk of waiting for a core that is busy.
const largeCrowd = 10_000

// gatherCrowd copies out the units. No system from here to separate adds one or moves one.
func (w *World) gatherCrowd() int {
	c := w.crowd
	c.reserve(len(w.units.slots))
	for _, slot := range w.units.slots {
		e := &w.entities[slot]
		c.unsorted = append(c.unsorted, body{at: e.Position, radius: w.typeOf(e).Radius})
	}
	if len(c.unsorted) >= largeCrowd {
		go c.solveAside()
	}
	return len(c.unsorted)
}

// separate has the crowd's pushes ready for move, and returns the number of overlaps.
func (w *World) separate() int {
	if len(w.crowd.unsorted) >= largeCrowd {
		return <-w.crowd.overlaps
	}
	return w.crowd.solve()
}

// solve works out how overlapping units push each other apart. It only sums
// the pushes, so that no unit gains by its slot.
func (c *crowd) solve() int {
	c.sort()
	buckets, overlaps, found := uint32(len(c.starts)-1), 0, 0
	for i := range uint32(len(c.bodies)) {
		// Each pair is met once: this bucket and the next, and three in the next row.
		bucket := c.bucket(c.bodies[i].at)
		below := (bucket + 1<<c.sideShift - 1) & (buckets - 1)
		found = c.collect(found, i, i+1, c.starts[min(bucket+2, buckets)])
		found = c.collect(found, i, c.starts[below], c.starts[min(below+3, buckets)])
		if wrapped := max(bucket+2, below+3); wrapped > buckets {
			found = c.collect(found, i, 0, c.starts[wrapped-buckets])
		}
		if found > len(c.pairs)-3*maxNeighbours || int(i) == len(c.bodies)-1 {
			c.repel(c.pairs[:found])
			overlaps, found = overlaps+found, 0
		}
	}
	for i, rank := range c.ranks {
		c.unsorted[i].push = c.bodies[rank].push
	}
	return overlaps
}

// sort is a counting sort by bucket. Each loop is short, so that its cache misses overlap.
func (c *crowd) sort() {
	count := len(c.unsorted)
	c.sideShift = sideShiftFor(count)
	c.bodies, c.ranks, c.starts = c.bodies[:count], c.ranks[:count], c.starts[:1<<(2*c.sideShift)+1]
	bodies, unsorted, ranks, starts := c.bodies, c.unsorted, c.ranks, c.starts
	clear(starts)
	for i := range unsorted {
		ranks[i] = c.bucket(unsorted[i].at)
	}
	for _, bucket := range ranks {
		starts[bucket]++
	}
	total := uint32(0)
	for bucket, size := range starts {
		total += size
		starts[bucket] = total
	}
	for i, bucket := range ranks {
		starts[bucket]--
		ranks[i] = starts[bucket]
	}
	for i, rank := range ranks {
		bodies[rank] = unsorted[i]
	}
}

// collect adds to pairs the bodies of a range that overlap one, and returns the new
// count. Listing them first spares a branch that no processor can predict.
func (c *crowd) collect(found int, one, first, end uint32) int {
	at, radius := c.bodies[one].at, c.bodies[one].radius
	for i, other := range c.bodies[first:min(end, first+maxNeighbours)] {
		c.pairs[uint8(found)] = pair{one, first + uint32(i)}
		touching := int64(radius + other.radius)
		found += int(uint64(at.Sub(other.at).Square()-touching*touching) >> 63)
	}
	return found
}

// repel adds half of each overlap to the push on both bodies.
func (c *crowd) repel(pairs []pair) {
	for _, p := range pairs {
		one, other := &c.bodies[p.one], &c.bodies[p.other]
		apart := one.at.Sub(other.at)
		if apart == (Point{}) {
			apart = Point{Length(p.other&2) - 1, Length(p.other&1*2) - 1}
		}
		distance := apart.roughLength()
		share := max(one.radius+other.radius-distance, 0) << 7 / distance
		push := Point{apart.X * share / 256, apart.Z * share / 256}
		one.push, other.push = one.push.Add(push), other.push.Sub(push)
	}
}

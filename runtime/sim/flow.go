package sim

import (
	"slices"

	"github.com/galley/galley/formats/grid"
)

const (
	unreached = ^uint32(0)
	// The cache has room for cacheRegions distances, in as many fields as that
	// makes. A destination's field may lie in any of cacheWays places.
	cacheRegions, cacheWays = 1 << 23, 4
)

// field is a flow field: each region's distance from one destination. It is
// Dijkstra's search, carried only as far as units have asked. What it has
// settled does not depend on when it was asked, so fields are never saved.
type field struct {
	// goal is empty in a field that is not in use.
	goal Rect
	used uint64
	// inverse holds each distance's complement, so that zero is unreached. All
	// outside low and high are zero.
	inverse   []uint32
	low, high region
	frontier  frontier
}

// router shares flow fields between all units with the same destination.
type router struct {
	regionGraph
	obstacles *obstacles
	fields    []field
	clock     uint64
	spare     []uint32
}

func (r *router) reserve(o *obstacles) {
	r.regionGraph, r.obstacles, o.changes = newRegionGraph(o), o, o.changes[:0]
	room, rim := len(r.Regions)+headroom/4, 8*int(r.Columns()+r.Rows())
	r.spare = make([]uint32, 0, room)
	r.fields = make([]field, min(max(cacheRegions/room, 4*cacheWays), 2*len(r.Regions)+cacheWays, 1024))
	distances, frontiers := make([]uint32, room*len(r.fields)), make([]uint64, 2*rim*len(r.fields))
	for i := range r.fields {
		r.fields[i] = field{inverse: distances[i*room:][:0:room], frontier: frontier{
			{items: frontiers[2*i*rim:][:0:rim]}, {items: frontiers[(2*i+1)*rim:][:0:rim]},
		}}
	}
}

// refresh drops the fields that the obstacles' changes have made wrong: those
// whose goal is near one, and if the graph has changed, those that have spread to one.
func (r *router) refresh() {
	o := r.obstacles
	if len(o.changes) == 0 {
		return
	}
	same, allKnown := r.update(o), len(o.changes) < cap(o.changes)
	for i := range r.fields {
		f := &r.fields[i]
		near := func(area Rect) bool { return blocksOf(area).overlaps(blocksOf(f.goal.Grow(1))) }
		reached := func(area Rect) bool { return r.hasReached(f, blocksOf(area).Grow(1)) }
		switch {
		case f.goal == Rect{}:
		case !allKnown || slices.ContainsFunc(o.changes, near) || !same && slices.ContainsFunc(o.changes, reached):
			f.goal = Rect{}
		case !same:
			r.renumber(f)
		}
	}
	o.changes = o.changes[:0]
}

// hasReached reports whether a field from before the last update has a distance in any of some blocks.
func (r *router) hasReached(f *field, blocks Rect) bool {
	for block := range blocks.Cells {
		for at, end := regionsIn(&r.former, block); at < end; at++ {
			if f.distance(at) != unreached {
				return true
			}
		}
	}
	return false
}

// renumber moves a field, all of whose blocks are as they were, to the regions' numbers since the last update.
func (r *router) renumber(f *field) {
	low := min(f.low, f.high)
	r.spare = append(r.spare[:0], f.inverse[low:f.high]...)
	clear(f.inverse[low:f.high])
	f.inverse = slices.Grow(f.inverse[:0], len(r.Regions))[:len(r.Regions)]
	for i, inverse := range r.spare {
		if inverse != 0 {
			f.inverse[r.successors[low+region(i)]] = inverse
		}
	}
	if low < f.high {
		f.low, f.high = r.successors[low], r.successors[f.high-1]+1
	}
	for _, q := range f.frontier {
		for i, item := range q.items[q.head:] {
			q.items[q.head+i] = item>>32<<32 | uint64(r.successors[region(item)])
		}
	}
}

// fieldTo returns the field that leads to a footprint, or to an open cell. All
// the cells of a region share one.
func (r *router) fieldTo(goal Rect) *field {
	home, open := r.regionAt(goal.Min)
	if open {
		goal = r.firstCell(home)
	}
	f, cached := r.lookUp(goal)
	if cached {
		return f
	}
	f.reset(goal, len(r.Regions))
	if open {
		f.offer(link{to: home}, 0)
		return f
	}
	for c := range goal.Grow(1).Border {
		if beside, open := r.regionAt(c); open && goal.adjoins(c) && f.distance(beside) != 0 {
			f.offer(link{to: beside}, 0)
		}
	}
	return f
}

// lookUp returns a goal's field, or else the one to replace with it.
func (r *router) lookUp(goal Rect) (*field, bool) {
	scatter := random(goal.Min.Z*grid.MaxSize + goal.Min.X)
	ways := r.fields[scatter.below(int32(len(r.fields)-cacheWays+1)):][:cacheWays]
	r.clock++
	oldest := &ways[0]
	for i := range ways {
		f := &ways[i]
		if f.goal == goal {
			f.used = r.clock
			return f, true
		}
		if f.worth() < oldest.worth() {
			oldest = f
		}
	}
	oldest.used = r.clock
	return oldest, false
}

// worth ranks a field by how lately it was used and how far it has spread, so
// that a crowd of short chases does not push out one long march.
func (f *field) worth() uint64 {
	if f.goal == (Rect{}) {
		return 0
	}
	return f.used + uint64(f.high-min(f.low, f.high))
}

// reach settles a region and all that are nearer, and reports whether it leads to the goal.
func (r *router) reach(f *field, wanted region) bool {
	if f.frontier.empty() {
		return f.distance(wanted) != unreached
	}
	home, open := r.regionAt(f.goal.Min)
	if island := r.nodes[home].island; open && island != 0 && island != r.nodes[wanted].island {
		return false
	}
	r.settle(f, wanted, unreached)
	// A search that ran out has found a whole island, which spares the next the same.
	for at := f.low; open && f.frontier.empty() && at < f.high; at++ {
		if f.distance(at) != unreached {
			r.nodes[at].island = home + 1
		}
	}
	return f.distance(wanted) != unreached
}

// settle carries the search as far as a region, or a distance if that is less.
func (r *router) settle(f *field, wanted region, limit uint32) {
	for {
		at, distance, found := f.frontier.popBelow(min(f.distance(wanted), limit))
		if !found {
			return
		}
		if distance > f.distance(at) {
			continue
		}
		for _, l := range r.links(at) {
			if distance+l.cost < f.distance(l.to) {
				f.offer(l, distance)
			}
		}
	}
}

// next returns the region after a settled one, or the same at the goal. Among
// equally short ways it takes the one that heads most directly for the goal.
func (r *router) next(f *field, from region) region {
	best, least := from, int64(-1)
	for _, l := range r.links(from) {
		if f.distance(l.to) >= f.distance(from) || f.distance(l.to)+l.cost != f.distance(from) {
			continue
		}
		if left := r.cellOf(l.to, 0).Corner().Sub(f.goal.Min.Corner()).Square(); least < 0 || left < least {
			best, least = l.to, left
		}
	}
	return best
}

func (f *field) reset(goal Rect, regions int) {
	clear(f.inverse[min(f.low, f.high):f.high])
	*f = field{goal: goal, used: f.used, low: unreached, frontier: f.frontier.cleared(), inverse: slices.Grow(f.inverse[:0], regions)[:regions]}
}

func (f *field) distance(at region) uint32 { return ^f.inverse[at] }

// offer reaches a region by a link from one at some distance.
func (f *field) offer(l link, from uint32) {
	f.inverse[l.to], f.low, f.high = ^(from + l.cost), min(f.low, l.to), max(f.high, l.to+1)
	f.frontier[l.cost/diagonalCost].push(uint64(from+l.cost)<<32 | uint64(l.to))
}

// Flow calls visit with each arrow of the flow field that a walking unit
// follows: from the middle of a block to the middle of the next.
func (w *World) Flow(unit Handle, visit func(from, to Point)) {
	e, r := w.Get(unit), &w.router
	if e == nil || e.Activity != Walking {
		return
	}
	const middle = 4*grid.BlockSize + 4
	r.refresh()
	_, goal := w.destination(e)
	f := r.fieldTo(goal)
	for at := range region(len(r.Regions)) {
		if r.reach(f, at) && f.distance(at) > 0 {
			visit(r.cellOf(at, middle).Corner(), r.cellOf(r.next(f, at), middle).Corner())
		}
	}
}

package sim

import "github.com/galley/galley/formats/grid"

const (
	// A walking unit chooses its waypoint again this often, or sooner in a chase.
	replanTicks, chaseTicks = 32, 8
	// directRange is how far a unit looks for a straight way to its destination.
	directRange = 24 * Metre
	// A march of more than farRange follows a shared field until it is within
	// nearRange. It never goes back to that, so it cannot waver between the two.
	farRange, nearRange = 320 * Metre, 128 * Metre
	// lookAhead is how many regions of the field a waypoint may skip.
	lookAhead = 3
)

// route gives a new waypoint to each walking unit that is due one.
func (w *World) route() int {
	w.router.refresh()
	planned := 0
	for _, slot := range w.units.slots {
		e := &w.entities[slot]
		if e.Activity != Walking {
			continue
		}
		if e.replanIn > 0 {
			e.replanIn--
			continue
		}
		if e.marchingFar() && e.Position.Within(e.Goal, nearRange) {
			e.Progress = 0
		}
		aim, goal := w.destination(e)
		e.Waypoint = w.router.waypoint(e.Position, aim, goal)
		// Units that were ordered together drift apart in time, and so in cost.
		e.replanIn = replanTicks + uint8(slot%8)
		if target := w.Get(e.Target); target != nil && target.Class == Unit {
			e.replanIn = chaseTicks
		}
		planned++
	}
	return planned
}

func (e *Entity) marching() bool { return e.Order == Moving || e.Order == Advancing }

func (e *Entity) marchingFar() bool { return e.marching() && e.Progress > 0 }

// destination returns the point that a unit is making for, and the footprint or cell of it.
func (w *World) destination(e *Entity) (Point, Rect) {
	switch target := w.Get(e.Target); {
	case target == nil && e.marchingFar():
		return e.Goal, w.router.landmark(Footprint(e.Goal, 1))
	case target == nil:
		return e.Goal, Footprint(e.Goal, 1)
	case target.Class == Unit:
		return target.Position, Footprint(target.Position, 1)
	default:
		footprint := w.Footprint(target)
		return footprint.Nearest(e.Position), footprint
	}
}

// landmark returns a cell that serves, from afar, for all goals in a square of 8x8
// blocks that are a short walk from it. Otherwise it returns the goal. A wide
// formation then shares a few long fields, where it would need dozens.
func (r *router) landmark(goal Rect) Rect {
	const shortWalk = 16 * sideCost
	block := blocksOf(goal).Min
	middle, end := r.regionsOf(Cell{block.X&^7 + 4, block.Z&^7 + 4})
	if middle == end {
		return goal
	}
	f := r.fieldTo(goal)
	r.settle(f, middle, shortWalk)
	if f.distance(middle) >= shortWalk {
		return goal
	}
	return r.firstCell(middle)
}

// waypoint returns a point on the way to aim that can be walked to in a straight
// line. Where there is no way, it is aim itself, and the unit walks until it is stopped.
func (r *router) waypoint(from, aim Point, goal Rect) Point {
	if from.Within(aim, directRange) && r.obstacles.clear(from, aim, goal) {
		return aim
	}
	start, open := r.regionAt(from.Cell())
	if !open {
		return aim
	}
	f := r.fieldTo(goal)
	if !r.reach(f, start) {
		return aim
	}
	chain := [lookAhead + 1]region{start}
	for i := range lookAhead {
		chain[i+1] = r.next(f, chain[i])
	}
	// Keeping its place within the block keeps a group from walking in file.
	const blockMask = grid.BlockSize*Metre - 1
	place, c := Point{from.X & blockMask, from.Z & blockMask}, from.Cell()
	for i := lookAhead; i > 0; i-- {
		ahead := r.cellOf(chain[i], 0).Corner().Add(place)
		if f.distance(chain[i]) > 0 && r.Regions[chain[i]]&grid.Bit(c.X, c.Z) != 0 && r.obstacles.clear(from, ahead, Rect{}) {
			return ahead
		}
	}
	return r.detour(f, from, aim, goal, chain[:])
}

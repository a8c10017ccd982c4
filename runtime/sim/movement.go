package sim

const (
	// maxPush is the most that a crowd moves a unit along an axis in a tick.
	// With MaxSpeed it stays under a cell, so that no wall can be jumped.
	maxPush = Metre / 8
	// A unit within crowdedRange of its goal settles after crowdedTicks without
	// progress. Any unit gives up after hopelessTicks.
	crowdedRange                = 4 * Metre
	crowdedTicks, hopelessTicks = 15, 180
	// blockedTicks is how soon a unit that meets a wall chooses its way again.
	blockedTicks = 6
)

// move walks units toward their waypoints, and applies the crowd's pushes.
func (w *World) move() int {
	walkers := 0
	for i, slot := range w.units.slots {
		e := &w.entities[slot]
		e.Previous = e.Position
		push := w.crowd.unsorted[i].push
		switch {
		case e.Activity == Walking:
			// Turning the push a little to one side lets those who meet head on pass.
			w.walk(e, limitPush(push.Add(Point{-push.Z / 2, push.X / 2})))
			walkers++
		case push == Point{}:
		case e.Activity == Idle:
			w.slide(e, limitPush(push))
		default:
			w.slide(e, limitPush(Point{push.X / 4, push.Z / 4}))
		}
	}
	return walkers
}

func limitPush(push Point) Point {
	return Point{min(max(push.X, -maxPush), maxPush), min(max(push.Z, -maxPush), maxPush)}
}

func (w *World) walk(e *Entity, push Point) {
	step, speed := e.Waypoint.Sub(e.Position), w.typeOf(e).Speed
	if e.Position.Within(e.Waypoint, speed) {
		e.replanIn = 0
	} else {
		step = step.Scaled(speed)
		e.Facing = step
	}
	if !w.slide(e, step.Add(push)) {
		e.replanIn = min(e.replanIn, blockedTicks)
	}
	if gained := e.Position.Sub(e.Previous).dot(step); 3*gained <= step.Square() {
		e.stalled++
	} else if e.stalled > 0 {
		e.stalled--
	}
	switch chasing := e.Target != (Handle{}); {
	case e.stalled >= hopelessTicks && chasing:
		// One that is stuck behind a fight keeps its order to advance.
		w.disengage(e)
	case e.stalled >= hopelessTicks || !chasing && arrived(e):
		w.halt(e)
	}
}

func arrived(e *Entity) bool {
	return e.Position.Within(e.Goal, Metre/8) || e.stalled >= crowdedTicks && e.Position.Within(e.Goal, crowdedRange)
}

// slide moves a unit along each axis on which it meets no closed cell, and
// reports whether it met none.
func (w *World) slide(e *Entity, step Point) bool {
	to, from := e.Position.Add(step), e.Position.Cell()
	end, free := to.Cell(), true
	if end.X != from.X && !w.obstacles.IsOpen(end.X, from.Z) {
		to.X, end.X, free = e.Position.X, from.X, false
	}
	if end.Z != from.Z && !w.obstacles.open(end) {
		to.Z, free = e.Position.Z, false
	}
	e.Position = to
	return free
}

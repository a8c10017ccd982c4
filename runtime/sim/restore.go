package sim

import (
	"fmt"
	"slices"

	"github.com/galley/galley/runtime/sim/internal/codec"
)

// MaxTick is the latest tick that can be restored, after more than a year of play.
const MaxTick Ticks = 1 << 30

// Restore rebuilds a world from what AppendState wrote under the same rules and
// map. The bytes are not trusted: a state that could not be stepped is an error.
func Restore(rules *Rules, board *Map, state []byte) (*World, error) {
	w, err := empty(rules, board)
	if err != nil {
		return nil, err
	}
	c := codec.Reader(state)
	w.carry(&c)
	if err := c.Finish(); err != nil {
		return nil, err
	}
	if w.tick < 0 || w.tick > MaxTick {
		return nil, fmt.Errorf("%w: the tick is out of range", codec.ErrDamaged)
	}
	for p := range w.players {
		if rules.validateStock("a stock", &w.players[p].Stock) != nil {
			return nil, fmt.Errorf("%w: a stock is out of range", codec.ErrDamaged)
		}
	}
	for slot := range w.entities {
		if e := &w.entities[slot]; e.Class != Vacant && !w.admit(e) {
			return nil, fmt.Errorf("%w: entity %d is not one that these rules allow", codec.ErrDamaged, slot)
		}
	}
	w.obstacles.grown = false
	w.reserve()
	return w, nil
}

// admit checks a restored entity, and fills in what is derived from it.
func (w *World) admit(e *Entity) bool {
	e.Previous = e.Position
	if e.Class == Deposit {
		e.Owner = Nobody
	}
	if !w.rules.is(e.Kind, e.Class) || !w.plausible(e) {
		return false
	}
	if e.Class == Unit {
		return e.Load >= 0 && e.Load <= MaxAmount && (int(e.Cargo) < len(w.rules.Resources) || e.Cargo == 0 && e.Load == 0)
	}
	for _, kind := range e.Queue[:e.Queued] {
		if !slices.Contains(w.typeOf(e).Trains, kind) {
			return false
		}
	}
	if !e.Alive() {
		return true
	}
	if !w.obstacles.allOpen(w.Footprint(e)) || e.Order > Moving {
		return false
	}
	w.occupy(e)
	return true
}

func (w *World) plausible(e *Entity) bool {
	bounds := w.board.Bounds()
	return bounds.Contains(e.Position.Cell()) && bounds.Contains(e.Goal.Cell()) && bounds.Contains(e.Waypoint.Cell()) &&
		e.Handle.Generation != 0 && (e.Class == Deposit || int(e.Owner) < len(w.players)) &&
		e.Order <= Constructing && e.Activity <= Dead && e.Queued <= MaxQueue &&
		e.Health >= 0 && e.Health <= MaxAmount && e.Alive() == (e.Health > 0) &&
		e.Since >= 0 && e.Since <= w.tick && e.Progress >= 0 && e.Progress <= MaxTime &&
		e.Placement >= -1 && int(e.Placement) < len(w.board.Placements)
}

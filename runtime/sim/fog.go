package sim

import "math/bits"

// FogTicks is how often sight is worked out again.
const FogTicks = 4

func (w *World) updateFog() int {
	if w.tick%FogTicks != 0 {
		return 0
	}
	w.look()
	return len(w.units.slots) + len(w.buildings.slots)
}

// look works out what each player sees, and so learns of and forgets.
func (w *World) look() {
	for p := range w.players {
		clear(w.players[p].visible.words)
	}
	w.stampUnits()
	for _, slot := range w.buildings.slots {
		e := &w.entities[slot]
		c, sight := e.Position.Cell(), w.typeOf(e).Sight
		if e.Unfinished {
			// A foundation is no way to spy from afar.
			sight = min(sight, w.typeOf(e).Size/2)
		}
		w.players[e.Owner].visible.stamp(c, 1<<(c.X&63), sight)
	}
	for p := range Player(len(w.players)) {
		w.explore(p)
		for _, list := range [...][]uint32{w.buildings.slots, w.lateDeposits.slots} {
			for _, slot := range list {
				w.learn(p, &w.entities[slot])
			}
		}
	}
	for _, slot := range w.remains.slots {
		w.forget(&w.entities[slot])
	}
}

// explore adds what a player sees to what is explored. The map's own deposits have
// always been there, so only a cell that is seen for the first time can show one.
func (w *World) explore(p Player) {
	visible, explored := &w.players[p].visible, w.players[p].explored.words
	for i, word := range visible.words {
		for fresh := word &^ explored[i]; fresh != 0; fresh &= fresh - 1 {
			c := Cell{int32(i)%visible.stride*64 + int32(bits.TrailingZeros64(fresh)), int32(i) / visible.stride}
			if e := w.Occupant(c); e != nil {
				w.learn(p, e)
			}
			explored[i] |= word
		}
	}
}

func (w *World) learn(p Player, e *Entity) {
	if !e.KnownBy.Has(p) && w.Sees(p, e) {
		e.KnownBy |= 1 << p
	}
}

// forget takes a ruin out of the memory of each player who sees its place.
func (w *World) forget(e *Entity) {
	for p := range Player(len(w.players)) {
		if e.KnownBy.Has(p) && w.Sees(p, e) {
			e.KnownBy &^= 1 << p
		}
	}
}

// Visible reports whether a player sees a cell now.
func (w *World) Visible(p Player, c Cell) bool { return w.players[p].visible.has(c) }

// Explored reports whether a player has ever seen a cell.
func (w *World) Explored(p Player, c Cell) bool { return w.players[p].explored.has(c) }

// Sees reports whether an entity is a player's own, or in the player's sight.
func (w *World) Sees(p Player, e *Entity) bool {
	if e.Owner == p || w.Visible(p, e.Position.Cell()) {
		return true
	}
	if e.Class == Unit || w.typeOf(e).Size == 1 {
		return false
	}
	for c := range w.Footprint(e).Border {
		if w.Visible(p, c) {
			return true
		}
	}
	return false
}

// Knows reports whether an entity belongs on a player's screen: a unit or its
// corpse in sight, or a building or deposit that the player believes to stand.
func (w *World) Knows(p Player, e *Entity) bool {
	if e.Class == Unit {
		return w.Sees(p, e)
	}
	return e.KnownBy.Has(p)
}

package sim

import (
	"math/bits"
	"slices"
)

// roster is a set of slots. It changes one entity at a time, and its list catches
// up at the next census, so a system may change it while going through the list.
type roster struct {
	slots   []uint32
	members []uint64
	stale   bool
}

func (r *roster) set(slot uint32, member bool) {
	for int(slot/64) >= len(r.members) {
		r.members = append(r.members, 0)
	}
	r.members[slot/64] &^= 1 << (slot % 64)
	if member {
		r.members[slot/64] |= 1 << (slot % 64)
	}
	r.stale = true
}

func (r *roster) refresh() {
	if !r.stale {
		return
	}
	slots := r.slots[:0]
	for i, word := range r.members {
		for ; word != 0; word &= word - 1 {
			slots = append(slots, uint32(i*64+bits.TrailingZeros64(word)))
		}
	}
	r.slots, r.stale = slots, false
}

func (r *roster) reserve(entities int) {
	r.slots, r.members = slices.Grow(r.slots, headroom), slices.Grow(r.members, entities/64+1)
}

func (w *World) rosters() [5]*roster {
	return [...]*roster{&w.units, &w.workers, &w.buildings, &w.lateDeposits, &w.remains}
}

// enrol enters an entity, as it now is, in the rosters and its owner's counts, or takes it out.
func (w *World) enrol(e *Entity, member bool) {
	w.censusDue = true
	switch slot := e.Handle.Slot; {
	case e.Activity == Dead:
		w.remains.set(slot, member)
	case e.Class == Unit:
		p, t, change := &w.players[e.Owner], w.typeOf(e), int32(-1)
		if member {
			change = 1
		}
		p.units += change
		if !e.summoned {
			p.upkeep += change * t.Supply
		}
		w.units.set(slot, member)
		if t.Carry > 0 {
			w.workers.set(slot, member)
		}
	case e.Class == Building:
		w.buildings.set(slot, member)
	case e.Class == Deposit && e.Placement < 0:
		w.lateDeposits.set(slot, member)
	}
}

// census brings the rosters' lists and each player's supply up to date, after a change.
func (w *World) census() {
	if !w.censusDue {
		return
	}
	w.censusDue = false
	for _, r := range w.rosters() {
		r.refresh()
	}
	for i := range w.players {
		p := &w.players[i]
		p.Supply, p.SupplyLimit, p.buildings = p.upkeep, 0, 0
	}
	for _, slot := range w.buildings.slots {
		e := &w.entities[slot]
		p := &w.players[e.Owner]
		p.buildings++
		if !e.Unfinished {
			p.SupplyLimit += w.typeOf(e).Supply
		}
		for _, kind := range e.Queue[:e.Queued] {
			p.Supply += w.rules.Types[kind].Supply
		}
	}
}

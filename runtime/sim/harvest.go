package sim

// depositSearchCells is how far from its last deposit a worker looks for the next.
const depositSearchCells = 12

func (w *World) startHarvest(e, deposit *Entity) {
	if yields := w.typeOf(deposit).Yields; e.Cargo != yields {
		e.Cargo, e.Load = yields, 0
	}
	w.assign(e, Harvesting, deposit.Handle, deposit.Position)
	if e.Load >= w.typeOf(e).Carry || !w.obstacles.exposed(w.Footprint(deposit)) {
		e.Target = Handle{}
	}
}

// harvest has workers gather a load, carry it to a store, and go back.
func (w *World) harvest() int {
	working := 0
	for _, slot := range w.workers.slots {
		e := &w.entities[slot]
		if e.Order != Harvesting {
			continue
		}
		target := w.Get(e.Target)
		if target == nil {
			target = w.nextStop(e)
			if target == nil {
				w.halt(e)
				continue
			}
			e.Target, e.replanIn = target.Handle, 0
		}
		if !w.engage(e, target, armsLength, Working) {
			continue
		}
		if target.Class == Deposit {
			w.gather(e, target)
		} else {
			w.deliver(e, target)
		}
		working++
	}
	return working
}

// nextStop returns a deposit while there is room to carry more, and else a store.
func (w *World) nextStop(e *Entity) *Entity {
	if e.Load < w.typeOf(e).Carry {
		if deposit := w.nearestDeposit(e); deposit != nil {
			e.Goal = deposit.Position
			return deposit
		}
	}
	if e.Load == 0 {
		return nil
	}
	var nearest *Entity
	for _, slot := range w.buildings.slots {
		b := &w.entities[slot]
		if b.Owner == e.Owner && !b.Unfinished && w.typeOf(b).Stores.Has(e.Cargo) && nearer(e.Position, b, nearest) {
			nearest = b
		}
	}
	return nearest
}

func nearer(from Point, e, than *Entity) bool {
	return than == nil || e.Position.Sub(from).Square() < than.Position.Sub(from).Square()
}

// nearestDeposit looks outward from the worker's last deposit for one that it can stand beside.
func (w *World) nearestDeposit(e *Entity) *Entity {
	var nearest *Entity
	for ring := int32(0); ring <= depositSearchCells && nearest == nil; ring++ {
		for c := range Footprint(e.Goal, 1).Grow(ring).Border {
			d := w.Occupant(c)
			if d != nil && d.Class == Deposit && d.Health > 0 && w.typeOf(d).Yields == e.Cargo && d.KnownBy.Has(e.Owner) &&
				nearer(e.Position, d, nearest) && w.obstacles.exposed(w.Footprint(d)) {
				nearest = d
			}
		}
	}
	return nearest
}

func (w *World) gather(e, deposit *Entity) {
	e.Progress++
	if e.Progress < w.typeOf(deposit).Time || deposit.Health == 0 {
		return
	}
	e.Progress = 0
	e.Load++
	w.wound(deposit, 1)
	if e.Load >= w.typeOf(e).Carry {
		e.Target = Handle{}
	}
}

func (w *World) deliver(e, store *Entity) {
	var load Stock
	load[e.Cargo] = e.Load
	w.players[e.Owner].Stock.Add(&load, 1)
	w.emit(Delivered, e, store.Handle, e.Load)
	e.Load, e.Target = 0, Handle{}
}

package sim

func (w *World) enqueue(e *Entity, kind Kind) {
	t, p := &w.rules.Types[kind], &w.players[e.Owner]
	p.Stock.Add(&t.Cost, -1)
	p.Supply += t.Supply
	e.Queue[e.Queued] = kind
	e.Queued++
}

func (w *World) cancel(e *Entity) {
	p := &w.players[e.Owner]
	if e.Unfinished {
		p.Stock.Add(&w.typeOf(e).Cost, 1)
		w.wound(e, e.Health)
		return
	}
	e.Queued--
	t := &w.rules.Types[e.Queue[e.Queued]]
	p.Stock.Add(&t.Cost, 1)
	p.Supply -= t.Supply
	e.Queue[e.Queued] = 0
	if e.Queued == 0 {
		e.Progress = 0
	}
}

// produce advances the first unit of each queue, and lets it out when it is ready.
func (w *World) produce() int {
	producing := 0
	for _, slot := range w.buildings.slots {
		e := &w.entities[slot]
		if e.Queued == 0 {
			continue
		}
		producing++
		time := w.rules.Types[e.Queue[0]].Time
		e.Progress = min(e.Progress+1, time)
		if e.Progress == time {
			w.letOut(e)
		}
	}
	return producing
}

// letOut puts a trained unit beside its building, on the side of the rally
// point or of the map's middle. With no room for it, the queue waits.
func (w *World) letOut(e *Entity) {
	rallied, toward := e.Order == Moving, e.Goal
	if !rallied {
		toward = w.board.Bounds().Centre()
	}
	door, found := w.obstacles.nearestOpen(w.Footprint(e).Nearest(toward))
	if !found || w.full() {
		return
	}
	kind, building := e.Queue[0], e.Handle
	copy(e.Queue[:], e.Queue[1:])
	e.Queue[MaxQueue-1] = 0
	e.Queued--
	e.Progress = 0
	unit := w.create(kind, e.Owner, door)
	w.enrol(unit, true)
	w.emit(Trained, unit, building, 0)
	if !rallied {
		return
	}
	if d := w.Occupant(toward.Cell()); d != nil && d.Class == Deposit && d.KnownBy.Has(unit.Owner) && w.typeOf(unit).Carry > 0 {
		w.startHarvest(unit, d)
	} else {
		w.send(unit, Moving, toward)
	}
}

package sim

// CheckSite says whether a player may found a building around a point, cost aside.
func (w *World) CheckSite(p Player, kind Kind, at Point) Refusal {
	if !w.rules.is(kind, Building) {
		return Malformed
	}
	t := &w.rules.Types[kind]
	footprint := Footprint(at, t.Size)
	for c := range footprint.Cells {
		if w.board.Bounds().Contains(c) && !w.Explored(p, c) {
			return Unexplored
		}
	}
	if refusal := w.checkSpawn(kind, p, at); refusal != Accepted {
		return refusal
	}
	for c := range footprint.Cells {
		if t.Grounds != 0 && t.Grounds>>w.ground(c)&1 == 0 {
			return WrongGround
		}
	}
	for c := range footprint.Grow(NearCells + 1).Cells {
		if d := w.Occupant(c); t.Near == 0 || d != nil && d.Class == Deposit && d.KnownBy.Has(p) && t.Near.Has(w.typeOf(d).Yields) {
			return Accepted
		}
	}
	return NoDeposit
}

func (w *World) ground(c Cell) uint8 {
	if w.board.Grounds == nil {
		return 0
	}
	return w.board.Grounds[c.Z*w.board.Terrain.Width+c.X]
}

// checkSpawn says whether anything of a kind has room at a point.
func (w *World) checkSpawn(kind Kind, owner Player, at Point) Refusal {
	if int(kind) >= len(w.rules.Types) {
		return Malformed
	}
	t := &w.rules.Types[kind]
	switch {
	case t.Class != Deposit && int(owner) >= len(w.players):
		return NotPlaying
	case !w.board.Bounds().Contains(at.Cell()):
		return OffMap
	case w.full():
		return WorldFull
	case t.Class == Unit:
		// A unit inside a footprint is moved out of it.
		c := at.Cell()
		return unless(w.board.Terrain.IsOpen(c.X, c.Z), Obstructed)
	}
	return unless(w.obstacles.allOpen(Footprint(at, t.Size)), Obstructed)
}

// found pays for a building, places it unfinished, and sends the worker to it.
func (w *World) found(worker Handle, kind Kind, at Point) {
	owner, t := w.Get(worker).Owner, &w.rules.Types[kind]
	w.players[owner].Stock.Add(&t.Cost, -1)
	site := w.create(kind, owner, at)
	site.Unfinished, site.Health = true, healthAt(t, 0)
	w.enrol(site, true)
	w.emit(Founded, site, worker, 0)
	w.assign(w.Get(worker), Constructing, site.Handle, Point{})
}

// healthAt is the health of an unharmed site, which starts at a tenth.
func healthAt(t *Type, progress Ticks) int32 {
	first := (t.Health + 9) / 10
	return first + int32(int64(t.Health-first)*int64(progress)/int64(t.Time))
}

// construct advances each site by a tick for each worker beside it.
func (w *World) construct() int {
	working := 0
	for _, slot := range w.workers.slots {
		e := &w.entities[slot]
		if e.Order != Constructing {
			continue
		}
		site := w.Get(e.Target)
		if site == nil || !site.Unfinished || site.Health == 0 {
			w.halt(e)
			continue
		}
		if !w.engage(e, site, armsLength, Working) {
			continue
		}
		working++
		t := w.typeOf(site)
		site.Health = min(site.Health+healthAt(t, site.Progress+1)-healthAt(t, site.Progress), t.Health)
		site.Progress++
		if site.Progress >= t.Time {
			site.Unfinished, site.Progress, w.censusDue = false, 0, true
			w.emit(Completed, site, Handle{}, 0)
		}
	}
	return working
}

package ai

import "github.com/galley/galley/runtime/sim"

const (
	// maxSupply is the largest population that it builds for.
	maxSupply = 150
	// longHaul is the distance from a store at which a deposit earns its own.
	longHaul = 13 * sim.Metre
	// A site that no worker has reached in patience is given up.
	patience = 60 * sim.Second
	// baseCells and outpostCells are how far from its anchor a site may be.
	baseCells, outpostCells = 26, 8
)

// build keeps a worker on each site, and founds the building most needed.
func (p *Player) build() {
	sites := 0
	for _, b := range p.buildings {
		if b.Unfinished {
			p.tend(b)
			sites++
		}
	}
	if sites > len(p.workers)/8 {
		return
	}
	_ = p.want(p.roles.hall, 1, p.home) || p.house() || p.expand() || p.arm()
}

func (p *Player) tend(site *sim.Entity) {
	if site.Progress == 0 && p.view.Tick()-site.Since > patience {
		p.issue(site, sim.Command{Verb: sim.Cancel})
	} else if count(p.workers, func(e *sim.Entity) bool { return e.Order == sim.Constructing && e.Target == site.Handle }) == 0 {
		p.hire(site.Position, sim.Command{Verb: sim.Assist, Target: site.Handle})
	}
}

// hire gives a command to the nearest worker that is not building.
func (p *Player) hire(near sim.Point, c sim.Command) {
	if worker := nearest(p.workers, near, func(e *sim.Entity) bool { return e.Order != sim.Constructing }); worker != nil {
		p.issue(worker, c)
		worker.Order = sim.Constructing
	}
}

func (p *Player) owned(r role) int {
	return count(p.buildings, func(b *sim.Entity) bool { return r.is(b.Kind) })
}

// want founds a building, or saves for it, if there are fewer than target. Like
// the other choices, it reports whether it took the turn.
func (p *Player) want(r role, target int, anchor sim.Point) bool {
	return p.owned(r) < target && p.found(r, anchor, baseCells, 2)
}

func (p *Player) house() bool {
	spare, limit := p.supply, p.view.State().SupplyLimit
	for _, b := range p.buildings {
		if b.Unfinished {
			spare += p.typeOf(b).Supply
		}
	}
	return limit < maxSupply && int(spare) < 3+2*p.owned(p.roles.barracks) && p.found(p.roles.house, p.home, baseCells, 2)
}

// expand builds a store beside a deposit that workers walk far to.
func (p *Player) expand() bool {
	if p.owned(p.roles.barracks) == 0 {
		return false
	}
	for _, e := range p.workers {
		if e.Order != sim.Harvesting || e.Activity != sim.Working {
			continue
		}
		if store := p.storeFor(e.Cargo, e.Goal); store == nil || !store.Position.Within(e.Goal, longHaul) {
			return p.found(p.roles.stores[e.Cargo], e.Goal, outpostCells, 1)
		}
	}
	return false
}

// arm adds barracks and towers as the workers grow in number.
func (p *Player) arm() bool {
	barracks := min((len(p.workers)-2)/5, p.temper.barracks)
	if r := p.roles.barracks; r.exists && len(p.workers) > 0 {
		// With three times the price to spare, production is what holds it back.
		var ample sim.Stock
		ample.Add(&p.rules.Types[r.kind].Cost, 3)
		if p.budget.Covers(&ample) {
			barracks = p.temper.barracks + 2
		}
	}
	return p.want(p.roles.barracks, barracks, p.home) ||
		len(p.fighters) >= 5 && p.want(p.roles.tower, p.temper.towers, p.rallyPoint())
}

// found looks outward from anchor for a site with a lane of open cells around it.
func (p *Player) found(r role, anchor sim.Point, reach, lane int32) bool {
	if !r.exists || len(p.workers) == 0 || !p.attainable(r.kind) {
		return false
	}
	// The search starts on the side that faces the middle, whichever corner is home.
	size, turned := p.rules.Types[r.kind].Size, p.home.Z < p.view.Bounds().Centre().Z
	for ring := 2 + int32(p.roll(int(reach/3))); ring <= reach; ring++ {
		for c := range sim.Footprint(anchor, 1).Grow(ring).Border {
			site := c.Centre()
			if turned {
				site = anchor.Add(anchor.Sub(site)).Sub(sim.Point{X: 1, Z: 1})
			}
			if !p.allOpen(sim.Footprint(site, size).Grow(lane)) || p.view.CheckSite(r.kind, site) != sim.Accepted {
				continue
			}
			if p.spend(r.kind) {
				p.hire(site, sim.Command{Verb: sim.Build, Kind: r.kind, At: site})
			}
			return true
		}
	}
	return false
}

func (p *Player) allOpen(area sim.Rect) bool {
	for c := range area.Cells {
		if !p.view.IsOpen(c) {
			return false
		}
	}
	return true
}

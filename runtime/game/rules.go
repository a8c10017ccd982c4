package game

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/galley/galley/runtime/sim"
)

// readRules numbers the kinds: units, then buildings, then deposits, each in its table's order.
func (g *Game) readRules(resources, units, buildings *sheet) error {
	if resources.Rows() > sim.MaxResources {
		return fmt.Errorf("%s has %d resources, and the limit is %d", resources.path, resources.Rows(), sim.MaxResources)
	}
	if types := resources.Rows() + units.Rows() + buildings.Rows(); types > sim.MaxTypes {
		return fmt.Errorf("%s and %s have too many rows: the limit is %d types in all", units.path, buildings.path, sim.MaxTypes)
	}
	g.Setup.Rules = &sim.Rules{Resources: resources.keys()}
	unitNames := units.keys()
	g.readTypes(units, sim.Unit, g.readUnit)
	g.readTypes(buildings, sim.Building, func(s *sheet, t *sim.Type) { g.readBuilding(s, t, unitNames) })
	g.readTypes(resources, sim.Deposit, g.readResource)
	g.readCosts(units, g.Setup.Rules.Types[:units.Rows()])
	g.readCosts(buildings, g.Setup.Rules.Types[units.Rows():][:buildings.Rows()])
	return errors.Join(resources.err(), units.err(), buildings.err())
}

func (g *Game) readTypes(s *sheet, class sim.Class, read func(*sheet, *sim.Type)) {
	for row, name := range s.keys() {
		s.row = row
		t := sim.Type{Name: name, Class: class, Time: s.duration("time")}
		read(s, &t)
		g.Setup.Rules.Types = append(g.Setup.Rules.Types, t)
		g.Looks = append(g.Looks, Look{Title: cmp.Or(s.text("title"), name), Hotkey: s.text("hotkey"), Model: s.model()})
	}
}

// readOwned reads what units and buildings have in common.
func (g *Game) readOwned(s *sheet, t *sim.Type) {
	t.Health, t.Armor, t.Damage = s.positive("health", amount), s.number("armor", amount), s.number("damage", amount)
	t.Range, t.Sight, t.Supply = sim.Length(s.number("range", reach)), s.required("sight", sight), s.number("supply", supply)
	s.cell("reload")
	if t.Damage > 0 {
		t.Reload = s.duration("reload")
	}
}

// readCosts comes last, when the table's other columns are known.
func (g *Game) readCosts(s *sheet, types []sim.Type) {
	for r, name := range g.Setup.Rules.Resources {
		if containsFold(s.sought, name) {
			s.faults = append(s.faults, fmt.Errorf("%s: column %q has another meaning, so it cannot hold a cost; rename the resource", s.path, name))
		}
		for s.row = range types {
			types[s.row].Cost[r] = s.number(name, amount)
		}
	}
}

func (g *Game) readUnit(s *sheet, t *sim.Type) {
	g.readOwned(s, t)
	t.Speed, t.Radius, t.Carry = sim.Length(s.required("speed", speed)), sim.Length(s.required("radius", radius)), s.number("carry", amount)
}

func (g *Game) readBuilding(s *sheet, t *sim.Type, units []string) {
	g.readOwned(s, t)
	t.Size = s.positive("size", size)
	for _, kind := range s.choices("trains", units) {
		t.Trains = append(t.Trains, sim.Kind(kind))
	}
	for _, r := range s.choices("stores", g.Setup.Rules.Resources) {
		t.Stores |= 1 << r
	}
	for _, r := range s.choices("near", g.Setup.Rules.Resources) {
		t.Near |= 1 << r
	}
	// A table serves many levels, so it may name grounds that this one lacks.
	// If it lacks them all, the rule does not apply.
	for _, name := range s.words("ground") {
		if at := slices.Index(groundNames(&g.Level), name); at >= 0 {
			t.Grounds |= 1 << at
		}
	}
}

func (g *Game) readResource(s *sheet, t *sim.Type) {
	t.Yields, t.Health, t.Size = sim.Resource(s.row), s.positive("amount", amount), s.positive("size", size)
	g.Setup.Rules.Start[s.row] = s.number("start", amount)
}

package sim_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/internal/fixture"
)

var at = fixture.At

func own(kind sim.Kind, x, z int32) sim.Placement { return sim.Placement{Kind: kind, At: at(x, z)} }

func foe(kind sim.Kind, x, z int32) sim.Placement {
	return sim.Placement{Kind: kind, Owner: 1, At: at(x, z)}
}

// placed returns the handle of a map's placement.
func placed(index uint32) sim.Handle { return sim.Handle{Slot: index, Generation: 1} }

func start(t testing.TB, board *sim.Map) *sim.World {
	t.Helper()
	w, err := sim.New(fixture.Rules(), board, 1)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// plain starts a world of 64 cells in which player 1 also has a far farm, to stay in the match.
func plain(t testing.TB, placements ...sim.Placement) *sim.World {
	t.Helper()
	return start(t, fixture.Plain(64, append(placements, foe(fixture.Farm, 61, 61))...))
}

func order(t *testing.T, w *sim.World, commands ...sim.Command) {
	t.Helper()
	w.Step(commands, nil)
	for _, event := range w.Events() {
		if event.Type == sim.Refused {
			t.Fatalf("refused: %s", sim.Refusal(event.Amount))
		}
	}
}

func until(t *testing.T, w *sim.World, limit sim.Ticks, what string, done func() bool) {
	t.Helper()
	for end := w.Tick() + limit; !done(); w.Step(nil, nil) {
		if w.Tick() >= end {
			t.Fatalf("%s did not happen in %d ticks", what, limit)
		}
	}
}

func happened(w *sim.World, what sim.EventType) func() bool {
	return func() bool { return slices.ContainsFunc(w.Events(), func(e sim.Event) bool { return e.Type == what }) }
}

func Example() {
	board := fixture.Plain(32, own(fixture.Soldier, 4, 4), foe(fixture.Worker, 20, 20))
	world, err := sim.New(fixture.Rules(), board, 7)
	if err != nil {
		panic(err)
	}
	soldier := world.Entities()[0].Handle
	world.Step([]sim.Command{{Verb: sim.AttackMove, Subject: soldier, At: sim.Cell{X: 20, Z: 20}.Centre()}}, nil)
	for range 10 * sim.Second {
		world.Step(nil, nil)
	}
	fmt.Println(world.Outcome())
	// Output: 0 true
}

func TestRefusedCommandsChangeNothing(t *testing.T) {
	board := fixture.Plain(64, own(fixture.Hall, 10, 10), own(fixture.Worker, 14, 10), own(fixture.Soldier, 15, 10),
		own(fixture.Gold, 10, 20), foe(fixture.Hall, 55, 55), foe(fixture.Worker, 50, 50), own(fixture.Tree, 60, 2))
	board.Grounds = make([]uint8, 64*64)
	board.Grounds[5*64+16] = 1
	hall, worker, soldier, gold, hidden, hiddenTree := placed(0), placed(1), placed(2), placed(3), placed(5), placed(6)
	for _, test := range []struct {
		command sim.Command
		want    sim.Refusal
	}{
		{sim.Command{Verb: 99}, sim.Malformed},
		{sim.Command{Verb: sim.Resign, Player: 2}, sim.NotPlaying},
		{sim.Command{Verb: sim.Move, Subject: hidden}, sim.NotYours},
		{sim.Command{Verb: sim.Move, Subject: sim.Handle{Slot: 1, Generation: 2}}, sim.NotYours},
		{sim.Command{Verb: sim.Move, Subject: hall}, sim.Unable},
		{sim.Command{Verb: sim.Move, Subject: worker, At: at(-1, 3)}, sim.OffMap},
		{sim.Command{Verb: sim.Attack, Subject: soldier, Target: hidden}, sim.BadTarget},
		{sim.Command{Verb: sim.Attack, Subject: soldier, Target: worker}, sim.BadTarget},
		{sim.Command{Verb: sim.Attack, Subject: soldier, Target: gold}, sim.BadTarget},
		{sim.Command{Verb: sim.Harvest, Subject: soldier, Target: gold}, sim.Unable},
		{sim.Command{Verb: sim.Harvest, Subject: worker, Target: hiddenTree}, sim.BadTarget},
		{sim.Command{Verb: sim.Assist, Subject: worker, Target: hall}, sim.BadTarget},
		{sim.Command{Verb: sim.Build, Subject: worker, Kind: fixture.Soldier, At: at(18, 10)}, sim.Malformed},
		{sim.Command{Verb: sim.Build, Subject: worker, Kind: fixture.Farm, At: at(11, 11)}, sim.Obstructed},
		{sim.Command{Verb: sim.Build, Subject: worker, Kind: fixture.Farm, At: at(16, 5)}, sim.WrongGround},
		{sim.Command{Verb: sim.Build, Subject: worker, Kind: fixture.Farm, At: at(55, 55)}, sim.Unexplored},
		{sim.Command{Verb: sim.Build, Subject: worker, Kind: fixture.Mine, At: at(18, 10)}, sim.NoDeposit},
		{sim.Command{Verb: sim.Train, Subject: hall, Kind: fixture.Soldier}, sim.Unable},
		{sim.Command{Verb: sim.Cancel, Subject: hall}, sim.Unable},
		{sim.Command{Verb: sim.Spawn, Kind: 999}, sim.Malformed},
	} {
		w, untouched := start(t, board), start(t, board)
		w.Step([]sim.Command{test.command}, nil)
		untouched.Step(nil, nil)
		if events := w.Events(); len(events) != 1 || sim.Refusal(events[0].Amount) != test.want || w.Hash() != untouched.Hash() {
			t.Errorf("%+v gave %+v, want only %q", test.command, events, test.want)
		}
	}
}

func TestHarvestingEmptiesAForestIntoTheStock(t *testing.T) {
	w := plain(t, own(fixture.Hall, 10, 10), own(fixture.Worker, 14, 10), own(fixture.Tree, 18, 10), own(fixture.Tree, 19, 10))
	order(t, w, sim.Command{Verb: sim.Harvest, Subject: placed(1), Target: placed(2)})
	until(t, w, 4000, "running out", func() bool { return w.Get(placed(1)).Order == sim.NoOrder })
	if stock := w.Player(0).Stock; stock != (sim.Stock{300, 460}) || !w.IsOpen(sim.Cell{X: 19, Z: 10}) {
		t.Errorf("the stock is %v, want both trees in it and their cells open", stock)
	}
}

func TestBuildingPaysEvictsAndCompletes(t *testing.T) {
	w := plain(t, own(fixture.Hall, 10, 10), own(fixture.Worker, 14, 10), own(fixture.Soldier, 18, 10))
	order(t, w, sim.Command{Verb: sim.Build, Subject: placed(1), Kind: fixture.Farm, At: at(18, 10)})
	if p := w.Player(0); p.Stock[1] != 250 || p.SupplyLimit != 10 || !w.IsOpen(w.Get(placed(2)).Position.Cell()) {
		t.Errorf("after founding: %v, limit %d, soldier at %v", p.Stock, p.SupplyLimit, w.Get(placed(2)).Position)
	}
	until(t, w, 200, "completion", happened(w, sim.Completed))
	if farm := w.Occupant(sim.Cell{X: 18, Z: 10}); farm.Health != 100 || w.Player(0).SupplyLimit != 20 {
		t.Errorf("the farm has health %d, and the limit is %d", farm.Health, w.Player(0).SupplyLimit)
	}
}

func TestCancellingASiteRefundsOnce(t *testing.T) {
	w := plain(t, own(fixture.Hall, 10, 10), own(fixture.Worker, 14, 10))
	order(t, w, sim.Command{Verb: sim.Build, Subject: placed(1), Kind: fixture.Farm, At: at(20, 10)})
	cancel := sim.Command{Verb: sim.Cancel, Subject: w.Get(placed(1)).Target}
	w.Step([]sim.Command{cancel, cancel}, nil)
	if stock := w.Player(0).Stock; stock != fixture.Rules().Start || !w.IsOpen(sim.Cell{X: 20, Z: 10}) {
		t.Errorf("the stock is %v", stock)
	}
}

func TestQueuesChargeAndRally(t *testing.T) {
	w := plain(t, own(fixture.Hall, 10, 10), own(fixture.Gold, 10, 18))
	train := sim.Command{Verb: sim.Train, Subject: placed(0), Kind: fixture.Worker}
	order(t, w, append(slices.Repeat([]sim.Command{train}, sim.MaxQueue), sim.Command{Verb: sim.Rally, Subject: placed(0), At: at(10, 18)})...)
	if got := w.Check(train); got != sim.QueueFull {
		t.Errorf("a sixth gives %q", got)
	}
	order(t, w, sim.Command{Verb: sim.Cancel, Subject: placed(0)})
	if p := w.Player(0); p.Stock[0] != 100 || p.Supply != 4 {
		t.Errorf("four workers leave %d gold and use %d supply", p.Stock[0], p.Supply)
	}
	until(t, w, 58, "training", happened(w, sim.Trained))
	until(t, w, 300, "a delivery from the rally point", happened(w, sim.Delivered))
	order(t, w, sim.Command{Verb: sim.Grant, Amount: -1000})
	if got := w.Check(train); got != sim.TooCostly {
		t.Errorf("with nothing in stock: %q", got)
	}
}

func TestSupplyLimitsTraining(t *testing.T) {
	w := plain(t, own(fixture.Barracks, 10, 10))
	if got := w.Check(sim.Command{Verb: sim.Train, Subject: placed(0), Kind: fixture.Soldier}); got != sim.NoSupply {
		t.Errorf("got %q", got)
	}
}

func TestTowerKillsAndHandlesGoStale(t *testing.T) {
	w := plain(t, own(fixture.Tower, 10, 10), foe(fixture.Worker, 16, 10))
	until(t, w, 120, "the kill", happened(w, sim.Died))
	if w.Get(placed(1)) != nil || w.Entities()[1].Activity != sim.Dead {
		t.Error("the worker is not a corpse")
	}
	until(t, w, sim.CorpseTime, "the corpse going", func() bool { return w.Entities()[1].Class == sim.Vacant })
	order(t, w, sim.Command{Verb: sim.Spawn, Kind: fixture.Soldier, At: at(30, 30)})
	if w.Get(placed(1)) != nil || w.Get(sim.Handle{Slot: 1, Generation: 2}) == nil {
		t.Error("the old handle names the slot's new entity")
	}
}

func TestLosingTheLastBuildingLosesTheMatch(t *testing.T) {
	w := plain(t, own(fixture.Soldier, 55, 58), foe(fixture.Worker, 2, 2))
	until(t, w, 400, "the end", happened(w, sim.Eliminated))
	if winner, over := w.Outcome(); winner != 0 || !over || w.Get(placed(1)) != nil {
		t.Errorf("winner %d, over %t", winner, over)
	}
}

func TestFogHidesUnitsAndRemembersStructures(t *testing.T) {
	w := plain(t, own(fixture.Worker, 10, 10), own(fixture.Tree, 14, 10), foe(fixture.Worker, 14, 12), own(fixture.Gold, 30, 10))
	known := func(p sim.Player) (slots []uint32) {
		for _, e := range w.View(p).AppendKnown(nil) {
			slots = append(slots, e.Handle.Slot)
			if e.Owner != p && (e.Order != sim.NoOrder || e.Goal != sim.Point{}) {
				t.Errorf("player %d is shown the orders of %v", p, e.Handle)
			}
		}
		return slots
	}
	order(t, w, sim.Command{Verb: sim.Move, Subject: placed(0), At: at(10, 40)})
	if got := known(1); !slices.Equal(got, []uint32{0, 1, 2, 4}) || w.Explored(0, sim.Cell{X: 30, Z: 10}) || w.Get(placed(3)).Owner != sim.Nobody {
		t.Errorf("player 1 knows %v, or the gold sees for player 0", got)
	}
	until(t, w, 300, "leaving", func() bool { return w.Get(placed(0)).Order == sim.NoOrder })
	order(t, w, sim.Command{Verb: sim.Destroy, Target: placed(1)})
	if got := known(0); !slices.Equal(got, []uint32{0, 1}) || slices.Contains(known(1), 1) {
		t.Errorf("player 0 knows %v, want itself and the tree that it did not see fall", got)
	}
	order(t, w, sim.Command{Verb: sim.Move, Subject: placed(0), At: at(10, 10)})
	until(t, w, 300, "forgetting the tree", func() bool { return w.Entities()[1].Class == sim.Vacant })
}

func TestSightIsADiscAtEveryEdge(t *testing.T) {
	rules := fixture.Rules()
	rules.Types[fixture.Worker].Sight = sim.MaxSight
	for _, c := range []sim.Cell{{}, {X: 129, Z: 129}, {X: 64, Z: 3}, {X: 95, Z: 70}, {X: 30, Z: 120}} {
		w, err := sim.New(rules, fixture.Plain(130, own(fixture.Worker, c.X, c.Z)), 1)
		if err != nil {
			t.Fatal(err)
		}
		for other := range w.Map().Bounds().Cells {
			x, z := other.X-c.X, other.Z-c.Z
			if want := x*x+z*z <= sim.MaxSight*(sim.MaxSight+1); w.Visible(0, other) != want {
				t.Fatalf("from %v, %v is visible: %t", c, other, !want)
			}
		}
	}
}

func TestBadSetupsAreRefused(t *testing.T) {
	_, err := sim.New(fixture.Rules(), fixture.Plain(16, own(fixture.Hall, 8, 8), own(fixture.Tree, 8, 8)), 1)
	if misplaced, is := errors.AsType[*sim.PlacementError](err); !is || *misplaced != (sim.PlacementError{Index: 1, Reason: sim.Obstructed}) {
		t.Errorf("overlapping placements: %v", err)
	}
	rules := fixture.Rules()
	rules.Types[fixture.Farm].Time = 0
	if _, err := sim.New(rules, fixture.Plain(16), 1); err == nil || err.Error() != "farm: time must be from 1 to 108000, not 0" {
		t.Errorf("a time of zero: %v", err)
	}
}

package sim_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/formats/grid"
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/internal/fixture"
)

func smallBoard() *sim.Map {
	return fixture.Plain(24, own(fixture.Hall, 4, 4), foe(fixture.Hall, 19, 19), own(fixture.Gold, 4, 12), own(fixture.Tree, 12, 4),
		own(fixture.Worker, 8, 8), foe(fixture.Worker, 15, 15), own(fixture.Archer, 9, 8), foe(fixture.Soldier, 16, 15))
}

// anyCommands returns commands of every verb but Resign, of which a fair share are valid.
func anyCommands(random *rand.Rand, w *sim.World) []sim.Command {
	commands := make([]sim.Command, 3)
	for i := range commands {
		subject, target := w.Entities()[random.IntN(len(w.Entities()))], w.Entities()[random.IntN(len(w.Entities()))]
		verb := sim.Move + sim.Verb(random.IntN(int(sim.Rally)))
		if random.IntN(40) == 0 {
			verb = sim.Spawn + sim.Verb(random.IntN(3))
		}
		commands[i] = sim.Command{
			Verb: verb, Player: subject.Owner & 1, Subject: subject.Handle, Target: target.Handle,
			Kind: sim.Kind(random.IntN(11)), At: at(random.Int32N(26)-1, random.Int32N(26)-1), Amount: 500,
		}
	}
	return commands
}

func TestARestoredWorldGoesOnAsTheOriginal(t *testing.T) {
	for seed := range uint64(mazes / 25) {
		random := rand.New(rand.NewPCG(seed, 1))
		w := start(t, smallBoard())
		var twin *sim.World
		for tick := range 1200 {
			if tick%37 == 0 {
				var err error
				if twin, err = sim.Restore(w.Rules(), w.Map(), w.AppendState(nil)); err != nil {
					t.Fatalf("seed %d, tick %d: %v", seed, tick, err)
				}
			}
			commands := anyCommands(random, w)
			w.Step(commands, nil)
			twin.Step(commands, nil)
			if !bytes.Equal(w.AppendState(nil), twin.AppendState(nil)) {
				t.Fatalf("seed %d: the restored world differs at tick %d", seed, w.Tick())
			}
		}
	}
}

// The crowd is solved on another core, and fields outlive the walls that come and go far from them.
func TestALargeBattleAmongChangingWalls(t *testing.T) {
	const side, want = 150, "c533ca7a37e04bbafece3b161f22ce7369306f822f8b56336734db5a8c089ecf"
	random := rand.New(rand.NewPCG(5, 1))
	anywhere := func() sim.Point { return at(random.Int32N(side), random.Int32N(side)) }
	board := fixture.Plain(side)
	board.Terrain = grid.New(side, side, func(int32, int32) bool { return random.IntN(4) > 0 })
	w := start(t, board)
	var commands []sim.Command
	for i := range 14_000 {
		commands = append(commands, sim.Command{Verb: sim.Spawn, Player: sim.Player(i % 2), Kind: fixture.Soldier + sim.Kind(i/2%2), At: anywhere()})
	}
	for range 60 {
		w.Step(commands, nil)
		commands = append(commands[:0], sim.Command{Verb: sim.Spawn, Kind: fixture.Tree, At: anywhere()})
		for _, e := range w.Entities() {
			if e.Class == sim.Deposit && random.IntN(30) == 0 {
				commands = append(commands, sim.Command{Verb: sim.Destroy, Target: e.Handle})
			} else if e.Class == sim.Unit && e.Order == sim.NoOrder {
				commands = append(commands, sim.Command{Verb: sim.Move, Player: e.Owner, Subject: e.Handle, At: at(e.Position.Cell().X/50*50+9, e.Position.Cell().Z/50*50+9)})
			}
		}
	}
	if got := w.Hash().String(); got != want {
		t.Errorf("the hash is %s, so stored replays of large battles would no longer play", got)
	}
}

func busyState(t testing.TB) []byte {
	w, random := start(t, smallBoard()), rand.New(rand.NewPCG(3, 1))
	for range 150 {
		w.Step(anyCommands(random, w), nil)
	}
	return w.AppendState(nil)
}

func stepRestored(state []byte) bool {
	w, err := sim.Restore(fixture.Rules(), smallBoard(), state)
	if err != nil {
		return false
	}
	for range 20 {
		w.Step(nil, nil)
	}
	w.View(0).AppendKnown(nil)
	return true
}

func TestDamagedStatesAreRefusedOrHarmless(t *testing.T) {
	state := busyState(t)
	if !stepRestored(state) {
		t.Fatal("the whole state is refused")
	}
	for length := range state {
		if stepRestored(state[:length]) {
			t.Errorf("a prefix of %d bytes is accepted", length)
		}
	}
	// The entities are at the end, after the fog.
	for i := len(state) - 300; i < len(state); i++ {
		for _, flip := range []byte{1, 2, 0x44} {
			damaged := bytes.Clone(state)
			damaged[i] ^= flip
			stepRestored(damaged)
		}
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(busyState(f))
	f.Fuzz(func(_ *testing.T, state []byte) { stepRestored(state) })
}

// Package sim is a deterministic real-time strategy simulation. The same rules,
// map, seed and commands give the same world on every processor.
//
// It knows nothing of windows, clocks, files or floats, and changes only through
// the commands given to [World.Step]. Each system is a file, and runs over the
// entities in slot order. Whatever is not saved (lists, grids, flow fields) is a
// pure function of what is, so a restored world goes on as the original would.
package sim

import (
	"fmt"
	"slices"
)

// World is the state of a match. It is not safe for concurrent use.
type World struct {
	rules *Rules
	board *Map

	seed     uint64
	random   random
	tick     Ticks
	entities []Entity
	players  []PlayerState

	// The living units and buildings, and the dead. Workers are also among units.
	units, workers, buildings, remains roster
	// lateDeposits are those that the map did not place.
	lateDeposits roster

	censusDue   bool
	firstVacant int
	dying       []uint32
	events      []Event
	obstacles   obstacles
	router      router
	enemies     enemyIndex
	crowd       *crowd
	lookouts    lookouts
	scratch     []byte
	// deposits has one for each slot, once the world has been written.
	deposits []encodedDeposit
}

// PlayerState is a player's economy and standing.
type PlayerState struct {
	Stock Stock
	// Supply is used by living and queued units, out of SupplyLimit.
	Supply, SupplyLimit int32
	Defeated            bool

	settled           bool // has ever owned a building
	units, buildings  int32
	upkeep            int32 // the supply that living units use
	visible, explored bitmap
}

// headroom is how many entities can be added before a tick has to allocate.
const headroom = 1024

// PlacementError says why one of a map's placements cannot be made.
type PlacementError struct {
	Index  int
	Reason Refusal
}

func (e *PlacementError) Error() string { return fmt.Sprintf("placement %d: %s", e.Index, e.Reason) }

// New starts a match. The world keeps rules and board, which must not change.
func New(rules *Rules, board *Map, seed uint64) (*World, error) {
	w, err := empty(rules, board)
	if err != nil {
		return nil, err
	}
	w.seed, w.random = seed, random(seed)
	for p := range w.players {
		w.players[p].Stock = rules.Start
	}
	for i, placement := range board.Placements {
		if refusal := w.checkSpawn(placement.Kind, placement.Owner, placement.At); refusal != Accepted {
			return nil, &PlacementError{i, refusal}
		}
		e := w.create(placement.Kind, placement.Owner, placement.At)
		e.Placement = int32(i)
		if placement.Health > 0 {
			e.Health = min(placement.Health, MaxAmount)
		}
	}
	w.reserve()
	w.evict()
	w.look()
	return w, nil
}

func empty(rules *Rules, board *Map) (*World, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	if err := board.validate(); err != nil {
		return nil, err
	}
	w := &World{
		rules: rules, board: board, players: make([]PlayerState, board.Players),
		obstacles: newObstacles(&board.Terrain), enemies: newEnemyIndex(board), crowd: newCrowd(rules), lookouts: newLookouts(rules, board),
	}
	for p := range w.players {
		w.players[p].visible, w.players[p].explored = newBitmap(board), newBitmap(board)
	}
	return w, nil
}

// reserve makes room for the match to grow, and derives what is not saved.
func (w *World) reserve() {
	w.entities = slices.Grow(w.entities, headroom)
	for slot := range w.entities {
		w.enrol(&w.entities[slot], true)
	}
	w.census()
	for _, r := range w.rosters() {
		r.reserve(cap(w.entities))
	}
	w.dying = slices.Grow(w.dying, headroom)
	w.events = slices.Grow(w.events, headroom)
	w.enemies.entries = slices.Grow(w.enemies.entries, cap(w.units.slots))
	w.crowd.reserve(cap(w.units.slots))
	w.lookouts.marked = slices.Grow(w.lookouts.marked, cap(w.units.slots))
	w.router.reserve(&w.obstacles)
}

// Observer is told the name of each system that has just run, and how many
// things it had to do. A caller with a clock can time the systems with it.
type Observer func(system string, work int)

var systems = [...]struct {
	name string
	run  func(*World) int
}{
	{"production", (*World).produce},
	{"crowd", (*World).gatherCrowd},
	{"targeting", (*World).chooseTargets},
	{"combat", (*World).fight},
	{"harvest", (*World).harvest},
	{"construction", (*World).construct},
	{"routing", (*World).route},
	{"separation", (*World).separate},
	{"movement", (*World).move},
	{"victory", (*World).judge},
	{"deaths", (*World).bury},
	{"fog", (*World).updateFog},
}

// Step applies commands in order and advances one tick. A command that Check
// refuses changes nothing, and emits Refused. The observer may be nil.
func (w *World) Step(commands []Command, observer Observer) {
	w.tick++
	w.events = w.events[:0]
	w.finish("commands", w.obey(commands), observer)
	for _, system := range systems {
		w.finish(system.name, system.run(w), observer)
	}
}

func (w *World) finish(system string, work int, observer Observer) {
	w.census()
	if observer != nil {
		observer(system, work)
	}
}

// Tick returns how many steps have been taken.
func (w *World) Tick() Ticks { return w.tick }

// Seed returns the seed that the match began with.
func (w *World) Seed() uint64 { return w.seed }

// Rules returns the rules, which the caller must not change.
func (w *World) Rules() *Rules { return w.rules }

// Map returns the map, which the caller must not change.
func (w *World) Map() *Map { return w.board }

// Entities returns every slot, vacant ones included, whatever the fog hides.
// The caller must not change them, or keep them past the next Step.
func (w *World) Entities() []Entity { return w.entities }

// Player returns the state of one of the map's players.
func (w *World) Player(p Player) PlayerState { return w.players[p] }

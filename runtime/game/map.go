package game

import (
	"errors"
	"fmt"
	"slices"

	"github.com/galley/galley/formats/grid"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/match"
)

var classes = [...]sim.Class{level.Unit: sim.Unit, level.Building: sim.Building, level.Deposit: sim.Deposit}

// PointAt returns the simulation's point for a place in the level. Y is ignored.
func PointAt(place vec.Vec3) sim.Point {
	const limit = 2 * grid.MaxSize
	scale := func(x float32) sim.Length { return sim.Length(min(max(x, -limit), limit) * float32(sim.Metre)) }
	return sim.Point{X: scale(place[0]), Z: scale(place[2])}
}

// Place returns where a point of the simulation is in the level, on the ground.
func (g *Game) Place(p sim.Point) vec.Vec3 {
	x, z, terrain := float32(p.X)/float32(sim.Metre), float32(p.Z)/float32(sim.Metre), g.Level.Heightfield()
	return vec.Vec3{x, terrain.At(x, z), z}
}

// readMap makes a placement of each of the level's pieces, in order.
func (g *Game) readMap() error {
	l, terrain := &g.Level, g.Level.Grid
	terrain.Open, terrain.Regions, terrain.First = slices.Clone(terrain.Open), slices.Clone(terrain.Regions), slices.Clone(terrain.First)
	board := &sim.Map{Terrain: terrain, Players: len(l.Players), Grounds: make([]uint8, len(l.Cells)), Placements: make([]sim.Placement, len(l.Pieces))}
	for i, cell := range l.Cells {
		board.Grounds[i] = uint8(cell.Ground())
	}
	for i, piece := range l.Pieces {
		kind, known := g.Setup.Rules.Find(classes[piece.Class], l.String(piece.Type))
		if !known {
			return unknownType(l, piece, g.typeNames(classes[piece.Class]))
		}
		owner := sim.Player(l.Owners[piece.Entity] - 1)
		if owner == sim.Nobody && piece.Class != level.Deposit {
			return fmt.Errorf("%s needs an owner", describe(l, piece))
		}
		board.Placements[i] = sim.Placement{Kind: kind, Owner: owner, At: PointAt(l.Transforms[piece.Entity].Translation), Health: piece.Amount}
	}
	g.Setup.Map = board
	return nil
}

func describe(l *level.Level, piece level.Piece) string {
	at := l.Transforms[piece.Entity].Translation
	name := fmt.Sprint(l.IDs[piece.Entity])
	for _, origin := range l.Origins {
		if origin.Entity == piece.Entity {
			name = fmt.Sprintf("%d of mod %q", origin.ID, l.String(origin.Mod))
		}
	}
	return fmt.Sprintf("entity %s (%s %q at %g, %g)", name, piece.Class, l.String(piece.Type), at[0], at[2])
}

func (g *Game) typeNames(class sim.Class) (names []string) {
	for _, t := range g.Setup.Rules.Types {
		if t.Class == class {
			names = append(names, t.Name)
		}
	}
	return names
}

func unknownType(l *level.Level, piece level.Piece, known []string) error {
	return fmt.Errorf("%s is not in the tables%s", describe(l, piece), suggest.Among(l.String(piece.Type), known))
}

// Start is match.New, with errors in the level's own terms.
func (g *Game) Start(seed uint64, computers sim.PlayerSet) (*match.Match, error) {
	started, err := match.New(g.Setup, seed, computers)
	if misplaced, is := errors.AsType[*sim.PlacementError](err); is {
		return nil, g.withMods(fmt.Errorf("%s: %s has no room: %s", g.Path, describe(&g.Level, g.Level.Pieces[misplaced.Index]), misplaced.Reason))
	}
	return started, err
}

package play

import (
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/vfs"
)

// stage is a copy of a game that outlives its snapshot, and what is worked out from it once.
type stage struct {
	game.Game
	terrain level.Heightfield
	// models has one for each entity of the level, and heights one for each kind, in metres.
	models  []asset.ID
	heights []float32
	// scenery is the entities that take no part in the match.
	scenery []scene.Instance
}

func newStage(assets *vfs.Snapshot, g *game.Game) *stage {
	const usualHeight = 2
	s := &stage{Game: *g}
	s.models, _ = game.Models(assets, &g.Level, g.Refs) // A game has no entity of an unknown type.
	s.Refs = slices.Clone(g.Refs)
	s.Level, _ = level.Open(g.Level.Encode()) // It opened once already.
	s.terrain = s.Level.Heightfield()
	for _, look := range s.Looks {
		height := float32(usualHeight)
		if m, err := load.Model(assets, look.Model); err == nil && m.Bounds.Max[1] > 0 {
			height = m.Bounds.Max[1]
		}
		s.heights = append(s.heights, height)
	}
	plays := make([]bool, len(s.models))
	for _, piece := range s.Level.Pieces {
		plays[piece.Entity] = true
	}
	for entity, id := range s.models {
		if !plays[entity] && !id.IsZero() {
			s.scenery = append(s.scenery, scene.Instance{Model: id, Transform: s.Level.Transforms[entity].Matrix(), Team: s.color(sim.Player(s.Level.Owners[entity] - 1))})
		}
	}
	return s
}

// color is zero for nobody.
func (s *stage) color(p sim.Player) scene.Color {
	if int(p) >= len(s.Level.Players) {
		return scene.Color{}
	}
	return s.Level.Players[p].Color
}

func (s *stage) onGround(p vec.Vec2) vec.Vec3 { return vec.Vec3{p[0], s.terrain.At(p[0], p[1]), p[1]} }

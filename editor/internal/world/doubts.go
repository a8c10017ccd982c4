package world

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/galley/galley/editor/internal/library"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/suggest"
)

// Doubts returns what is probably wrong with an entity by itself, among empty texts.
func (w *World) Doubts(n *Node) []string {
	return []string{w.doubtPlace(n), doubtRotation(n.Entity), doubtScale(n), doubtLight(n), w.doubtPiece(n.Entity)}
}

func (w *World) doubtPlace(n *Node) string {
	p := space.Plan(n.Position())
	switch {
	case IsSun(n.Entity) || !n.isSolid() && n.Entity.Light == nil:
	case w.Land().Gap(p) > 0:
		return fmt.Sprintf("it is outside the terrain, which covers [0, 0] to [%d, %d]", w.Terrain.Width, w.Terrain.Depth)
	case w.Clearance(n) < -max(n.Bounds.Size()[1]/4, 0.05) && (w.Doc.Terrain != nil || n.Entity.OnGround):
		return "it is sunk into the ground; drop stands it up"
	case w.Doc.Terrain == nil:
	case n.Position()[1] < w.Doc.Terrain.Water && w.IsFlooded(p):
		return "it is under water"
	}
	return ""
}

func doubtRotation(entity *leveldoc.Entity) string {
	if q := entity.Rotation; q != (vec.Quat{}) && math.Abs(float64(q.Dot(q))-1) > 0.05 {
		return "its quaternion is not of unit length; the order is [x, y, z, w]"
	}
	// A scatter's angles have one decimal, and so never look like these.
	for _, angle := range entity.Euler {
		for _, radians := range [...]float64{math.Pi / 4, math.Pi / 2, math.Pi, 3 * math.Pi / 2, 2 * math.Pi} {
			if math.Abs(math.Abs(float64(angle))-radians) < 0.005 {
				return "its rotation looks like radians, and angles are in degrees"
			}
		}
	}
	return ""
}

func doubtScale(n *Node) string {
	scale, size := n.Transform.Scale, n.Bounds.Size()
	switch longest := max(size[0], size[1], size[2]); {
	case scale[0]*scale[1]*scale[2] < 0:
		return "its scale is negative, which mirrors it"
	case n.Look != nil && longest > 200:
		return "it is over 200 metres long; lengths are in metres"
	case n.Look != nil && longest < 0.02:
		return "it is under 2 centimetres long; lengths are in metres"
	}
	return ""
}

func doubtLight(n *Node) string {
	switch light := n.Entity.Light; {
	case light == nil:
	case light.Intensity == 0 || light.Color == level.Color{3: 255}:
		return "its light is black or has no intensity"
	case light.Type == level.Sun && n.Forward()[1] > 0.01:
		return `the sun points up, so it lights nothing from above; try "aim": [-1, -2, -1]`
	case light.Type == level.Sun && n.Forward()[1] > -0.01:
		return `the sun shines along the horizon, so level ground is dark; try "aim": [-1, -2, -1]`
	}
	return ""
}

func (w *World) doubtPiece(entity *leveldoc.Entity) string {
	if entity.Class == level.NoClass {
		return ""
	}
	types := w.Library.Types[entity.Class]
	if _, known := types[entity.Type]; !known {
		return fmt.Sprintf("the table of %s has no %.100q%s", library.TableOfClass[entity.Class], entity.Type, suggest.Among(entity.Type, slices.Sorted(maps.Keys(types))))
	}
	if entity.Owner == 0 && entity.Class != level.Deposit {
		return "a unit or a building needs an owner before the level can be played"
	}
	return ""
}

// DoubtNeighbours finds a model that doubles another, or that floats and touches none. It counts the others that it looks at.
func (w *World) DoubtNeighbours(n *Node, seen *int) string {
	const gap = 0.25
	if n.Look == nil {
		return ""
	}
	reach, floats := n.Bounds, w.Doc.Terrain != nil && w.Clearance(n) > gap && n.Bounds.Min[1] > w.Doc.Terrain.Water
	reach.Min[1] -= gap
	for other := range w.Index.Overlapping(reach) {
		*seen++
		if other != n && other.Look == n.Look && other.Transform == n.Transform {
			return "another entity has the same model in the same place"
		}
		floats = floats && (other == n || other.Look == nil)
	}
	if floats {
		return "it floats above the ground; drop stands it there"
	}
	return ""
}

package world

import (
	"math"
	"slices"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
)

const degree = math.Pi / 180

// Land returns what the terrain covers. Without one the ground is an endless plane at zero.
func (w *World) Land() space.Box {
	box := space.Everything
	if w.Doc.Terrain != nil {
		box.Min[0], box.Min[2], box.Max[0], box.Max[2] = 0, 0, float32(w.Terrain.Width), float32(w.Terrain.Depth)
	}
	return box
}

// HeightAt is that of the ground.
func (w *World) HeightAt(p vec.Vec2) float32 { return w.Terrain.At(p[0], p[1]) }

// IsFlooded reports whether the ground is under water.
func (w *World) IsFlooded(p vec.Vec2) bool {
	return w.Doc.Terrain != nil && w.HeightAt(p) < w.Doc.Terrain.Water
}

// NormalAt is that of the square metre around a place.
func (w *World) NormalAt(p vec.Vec2) vec.Vec3 {
	middle := p
	if land := w.Land(); w.Doc.Terrain != nil {
		middle = vec.Vec2{min(max(p[0], 0.5), land.Max[0]-0.5), min(max(p[1], 0.5), land.Max[2]-0.5)}
	}
	x, z, at := middle[0], middle[1], w.Terrain.At
	return vec.Vec3{at(x-0.5, z) - at(x+0.5, z), 1, at(x, z-0.5) - at(x, z+0.5)}.Normalize()
}

// SlopeAt is in degrees.
func (w *World) SlopeAt(p vec.Vec2) float32 {
	normal := w.NormalAt(p)
	return float32(math.Atan2(float64(space.Between(space.Plan(normal), vec.Vec2{})), float64(normal[1])) / degree)
}

// GroundAt names the type of terrain.
func (w *World) GroundAt(p vec.Vec2) string {
	if w.Doc.Terrain == nil {
		return ""
	}
	grounds, height := w.Doc.Terrain.Grounds, w.HeightAt(p)
	return grounds[slices.IndexFunc(grounds, func(g leveldoc.GroundSpec) bool { return height < g.Below })].Name
}

// Corners yields those of the terrain's cells that are in a box.
func (w *World) Corners(box space.Box) func(func(vec.Vec2) bool) {
	return func(yield func(vec.Vec2) bool) {
		if w.Doc.Terrain == nil {
			return
		}
		box = box.Clip(w.Land())
		for z := float32(math.Ceil(float64(box.Min[2]))); z <= box.Max[2]; z++ {
			for x := float32(math.Ceil(float64(box.Min[0]))); x <= box.Max[0]; x++ {
				if !yield(vec.Vec2{x, z}) {
					return
				}
			}
		}
	}
}

// Standing returns a copy of an entity on the ground. One that stands on its
// origin is written as [x, z], so that it follows later changes to the terrain.
func (w *World) Standing(n *Node) *leveldoc.Entity {
	entity, p, foot := *n.Entity, n.Position(), n.Foot()
	entity.Position, entity.OnGround = (vec.Vec3{p[0], 0, p[2]}), foot == 0
	if !entity.OnGround {
		entity.Position[1] = space.Rounded(w.HeightAt(space.Plan(p)) - foot)
	}
	return &entity
}

// Extremes are the lowest and the highest point seen.
type Extremes struct{ Low, High vec.Vec3 }

// NewExtremes returns those of no points.
func NewExtremes() Extremes { return Extremes{space.Nothing.Min, space.Nothing.Max} }

// See takes in the ground at a place, and returns its height.
func (e *Extremes) See(w *World, p vec.Vec2) (height float32) {
	point := vec.Vec3{p[0], w.HeightAt(p), p[1]}
	if point[1] < e.Low[1] {
		e.Low = point
	}
	if point[1] > e.High[1] {
		e.High = point
	}
	return point[1]
}

// GroundNames lists the types of terrain.
func (w *World) GroundNames() (names []string) {
	if w.Doc.Terrain != nil {
		for _, ground := range w.Doc.Terrain.Grounds {
			names = append(names, ground.Name)
		}
	}
	return names
}

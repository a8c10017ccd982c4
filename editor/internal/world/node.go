package world

import (
	"cmp"
	"slices"

	"github.com/galley/galley/editor/internal/library"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
)

// Node is an entity in its place.
type Node struct {
	ID        level.EntityID
	Entity    *leveldoc.Entity
	Transform vec.Transform
	// Look is nil without a cooked model, and bounds is then the position.
	Look   *library.Look
	Bounds space.Box
}

func (n *Node) isIn(region *space.Area, touching bool) bool {
	box := space.Around(n.Position())
	if touching {
		box = n.Bounds
	}
	return region.Reaches(box)
}

// Position is that of the origin.
func (n *Node) Position() vec.Vec3 { return n.Transform.Translation }

// footprint is the room that the entity takes up, with the cells of an obstacle.
func (n *Node) footprint() space.Box {
	half := float32(n.Entity.Obstacle) / 2
	if half == 0 {
		return n.Bounds
	}
	return n.Bounds.Union(space.Box{Min: n.Position().Sub(vec.Vec3{half, 0, half}), Max: n.Position().Add(vec.Vec3{half, 0, half})})
}

// extent is the node's box in the index. A model need not hold its own origin.
func (n *Node) extent() space.Box { return n.footprint().Union(space.Around(n.Position())) }

// isSolid tells things from lights and markers.
func (n *Node) isSolid() bool {
	return n.Entity.Model.Name != "" || n.Entity.Class != level.NoClass || n.Entity.Obstacle != 0
}

// Forward is the way that it faces or shines.
func (n *Node) Forward() vec.Vec3 { return n.Transform.Rotation.Rotate(frontOf(n.Entity)) }

// Foot returns how far above the origin the entity meets the ground. That is at
// the origin if it is in the lowest third, since roots and foundations are
// modelled to be buried, and otherwise at the lowest point.
func (n *Node) Foot() float32 {
	const centimetre = 0.01
	lowest := n.Bounds.Min[1] - n.Position()[1]
	if n.Entity.Class != level.NoClass || lowest <= centimetre && -lowest <= max(n.Bounds.Size()[1]/3, centimetre) {
		return 0
	}
	return lowest
}

// frontOf returns the way that an entity faces before it is turned: a light
// shines along -Z, and a model faces +Z.
func frontOf(entity *leveldoc.Entity) vec.Vec3 {
	if entity.Light != nil && entity.Light.Type != level.Point {
		return vec.Vec3{0, 0, -1}
	}
	return vec.Vec3{0, 0, 1}
}

// IsSun takes nil too.
func IsSun(entity *leveldoc.Entity) bool {
	return entity != nil && entity.Light != nil && entity.Light.Type == level.Sun
}

// SortByID sorts in place, and returns its argument.
func SortByID(nodes []*Node) []*Node {
	slices.SortFunc(nodes, func(a, b *Node) int { return cmp.Compare(a.ID, b.ID) })
	return nodes
}

// BoundsOf returns the box around them all.
func BoundsOf(nodes []*Node) space.Box {
	box := space.Nothing
	for _, n := range nodes {
		for axis := range 3 {
			if n.Bounds.Min[axis] < box.Min[axis] {
				box.Min[axis] = n.Bounds.Min[axis]
			}
			if n.Bounds.Max[axis] > box.Max[axis] {
				box.Max[axis] = n.Bounds.Max[axis]
			}
		}
	}
	return box
}

// NearestFirst orders at least the first count nodes. It sorts only those within
// a reach that is widened until it holds enough.
func NearestFirst(nodes []*Node, to vec.Vec3, count int) []*Node {
	distance := func(n *Node) float32 { return n.Position().Sub(to).Length() }
	near := 0
	for reach := float32(16); near < min(count, len(nodes)); reach *= 4 {
		for i := near; i < len(nodes); i++ {
			if distance(nodes[i]) <= reach {
				nodes[near], nodes[i] = nodes[i], nodes[near]
				near++
			}
		}
	}
	slices.SortFunc(nodes[:near], func(a, b *Node) int { return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a.ID, b.ID)) })
	return nodes
}

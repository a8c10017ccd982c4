package world

import (
	"iter"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
)

// Targets are the models that some rays may meet.
type Targets struct {
	nodes []*Node
	tree  space.Tree
	// Tried counts each model once, and again for each ray that has come to its triangles.
	Tried int
}

// Contact is where a ray meets a model. Without one, it has no node.
type Contact struct {
	Node     *Node
	Distance float32
	Normal   vec.Vec3
}

// NewTargets takes the candidates that have a model and are not ignored.
func NewTargets(candidates iter.Seq[*Node], ignored map[level.EntityID]bool) *Targets {
	t := &Targets{}
	for n := range candidates {
		if n.Look != nil && !ignored[n.ID] {
			t.nodes = append(t.nodes, n)
		}
	}
	boxes := make([]space.Box, len(t.nodes))
	for i, n := range SortByID(t.nodes) {
		boxes[i] = n.Bounds
	}
	t.tree, t.Tried = space.NewTree(boxes), len(boxes)
	return t
}

// Cast finds the first model within reach.
func (t *Targets) Cast(ray scene.Ray, reach float32) (first Contact) {
	t.tree.Cast(ray, &reach, func(item int) {
		t.Tried++
		n := t.nodes[item]
		matrix := n.Transform.Matrix()
		if distance, normal, met := n.Look.Triangles().Hit(ray, &matrix, reach); met {
			first, reach = Contact{n, distance, normal}, distance
		}
	})
	return first
}

// Fall returns the ray down from an entity's top, and its length to the ground.
func (w *World) Fall(n *Node) (ray scene.Ray, depth float32) {
	p := n.Position()
	ray = scene.Ray{Origin: vec.Vec3{p[0], n.Bounds.Max[1], p[2]}, Direction: vec.Vec3{0, -1, 0}}
	// Without terrain there is no ground to stop it from landing below zero.
	if w.Doc.Terrain == nil {
		return ray, param.MaxCoordinate
	}
	return ray, ray.Origin[1] - w.HeightAt(space.Plan(p))
}

// Beneath returns the models that some entities could fall on, which are not among them.
func (w *World) Beneath(nodes []*Node) *Targets {
	falling, paths := make(map[level.EntityID]bool, len(nodes)), make([]space.Box, len(nodes))
	for i, n := range nodes {
		falling[n.ID], paths[i] = true, space.Column(space.Plan(n.Position()), 0)
	}
	if len(nodes) == 1 {
		return NewTargets(w.Index.Along(w.Fall(nodes[0])), falling)
	}
	return NewTargets(w.Index.Near(paths), falling)
}

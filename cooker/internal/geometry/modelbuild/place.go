package modelbuild

import (
	"fmt"
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// placement is where one node draws a mesh at rest.
type placement struct {
	node      int
	world     *vec.Mat4
	skin      *binding
	morph     []float32
	instances []vec.Transform
	hidden    bool
}

// place finds where each mesh is drawn at rest.
func (b *builder) place() error {
	for _, p := range b.parts {
		if len(p.Indices) > 0 {
			p.shape.parts = append(p.shape.parts, p)
		}
	}
	b.world = make([]vec.Mat4, len(b.Nodes))
	for i := range b.Nodes {
		b.world[i] = b.Nodes[i].Rest.Matrix()
		if parent := b.Nodes[i].Parent; parent != model.None {
			b.world[i] = b.world[parent].Mul(&b.world[i])
		}
	}
	b.moveOrigin()
	for i := range b.Skins {
		b.bindings = append(b.bindings, binding{Skin: &b.Skins[i], rest: b.Skins[i].matrices(b.world)})
	}
	return b.placeMeshes()
}

func (b *builder) placeMeshes() error {
	work := 0
	for i, node := range b.Nodes {
		if node.Mesh == model.None {
			continue
		}
		s := b.shapeOf[node.Mesh]
		at := placement{node: i, world: &b.world[i], instances: node.Instances, hidden: node.Hidden}
		if slices.ContainsFunc(node.Weights, func(weight float32) bool { return weight != 0 }) {
			at.morph = node.Weights
		}
		if node.Skin != model.None {
			at.skin = &b.bindings[node.Skin]
			work += len(at.skin.Joints)
		}
		work += len(s.parts) * max(len(at.instances), 1)
		if at.skin != nil || at.morph != nil {
			work += s.vertexCount() * (1 + len(at.morph))
		}
		if work > maxDeformed {
			return fmt.Errorf("the model's nodes draw more than %d primitives and skinned or morphed vertices", maxDeformed)
		}
		if at.skin != nil && s.lastJoint() >= len(at.skin.Joints) {
			return fmt.Errorf("%s has a vertex on joint %d, and %s has only %d joints",
				s, s.lastJoint(), Place("skin", at.skin.Name, int(node.Skin)), len(at.skin.Joints))
		}
		s.placements = append(s.placements, at)
	}
	return nil
}

func (s *shape) vertexCount() int {
	count := 0
	for _, p := range s.parts {
		count += len(p.Positions)
	}
	return count
}

func (s *shape) lastJoint() int {
	last := 0
	for _, p := range s.parts {
		last = max(last, p.lastJoint())
	}
	return last
}

func (p *part) lastJoint() int {
	var last uint16
	for _, set := range p.Joints {
		for _, joints := range set {
			last = max(last, joints[0], joints[1], joints[2], joints[3])
		}
	}
	return int(last)
}

func (at *placement) skins(p *part) bool { return at.skin != nil && len(p.Joints) > 0 }

// matrices yields a matrix for each copy of a mesh that is not skinned.
func (at *placement) matrices(yield func(vec.Mat4) bool) {
	if len(at.instances) == 0 {
		yield(*at.world)
	}
	for _, instance := range at.instances {
		matrix := instance.Matrix()
		if !yield(at.world.Mul(&matrix)) {
			return
		}
	}
}

// morphed returns p's positions at the node's default morph weights.
func (at *placement) morphed(p *part) []vec.Vec3 {
	if at.morph == nil {
		return p.Positions
	}
	points := slices.Clone(p.Positions)
	for target, weight := range at.morph[:min(len(at.morph), len(p.Targets))] {
		for i, delta := range p.Targets[target].Positions {
			points[i] = points[i].Add(delta.Scale(weight))
		}
	}
	return points
}

// skinned returns where vertex i goes from a point in the mesh's space.
func (p *part) skinned(i int, point vec.Vec3, skin []vec.Mat4) vec.Vec3 {
	var sum vec.Vec3
	for set, weights := range p.Weights {
		for lane, weight := range weights[i] {
			if weight != 0 {
				sum = sum.Add(skin[p.Joints[set][i][lane]].Point(point).Scale(weight))
			}
		}
	}
	return sum
}

// stretch returns the most that the mesh is enlarged wherever it is drawn.
func (s *shape) stretch() float32 {
	var most float32
	for i := range s.placements {
		at := &s.placements[i]
		for j := 0; at.skin != nil && j < len(at.skin.rest); j++ {
			most = max(most, mesh.Stretch(&at.skin.rest[j]))
		}
		if slices.ContainsFunc(s.parts, func(p *part) bool { return !at.skins(p) }) {
			for matrix := range at.matrices {
				most = max(most, mesh.Stretch(&matrix))
			}
		}
	}
	return most
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

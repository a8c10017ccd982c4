// Package motion places the nodes of an FBX file, at rest and through its takes.
// It reduces pivots, Euler angles, inherit modes and layers of curves to a
// translation, a rotation and a scale. Lengths are in the file's units.
package motion

import (
	"math"

	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/formats/vec"
)

// Triple is a point, three angles in degrees or three scales.
type Triple = scene.Triple

// The properties that place a node, and that takes may key.
const (
	Translation = iota
	Rotation
	Scaling
)

var propertyNames = [...]string{"Lcl Translation", "Lcl Rotation", "Lcl Scaling"}

// The ways in which a node inherits its parent's scale. In any other, the parent's
// matrix multiplies its own, as everywhere else.
const (
	// alongOwnAxes stretches it along its own axes, so that it never shears.
	alongOwnAxes = 0
	// compensated leaves out the parent's own scale, as Maya's joints do.
	compensated = 2
)

// orders has the axes in the order of their turns, for each RotationOrder.
var orders = [...][3]int{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}

var ones = Triple{1, 1, 1}

// Node is what stays the same of a node, whatever moves it.
type Node struct {
	Object *scene.Object
	Parent *Node
	// Rest is where it is when no take plays.
	Rest Place

	values        [len(propertyNames)]Triple
	order         [3]int
	before, after vec.Quat
	// The node turns about turnsAbout. From there, it is scaled about scalesAbout,
	// which is scalePivot in its own space.
	turnsAbout, scalesAbout, scalePivot Triple
	inherits                            int64
	// compensatedChild says that a child divides by its scale, which then cannot be zero.
	compensatedChild bool
}

// Place is a node's transform in its parent's space. It is the translation, then
// a division by Undone, the rotation, and both Scale and Inherited.
type Place struct {
	Translation Triple
	Rotation    vec.Quat
	Scale       vec.Vec3
	// Undone is the parent's scale, if the node does not take it in the usual way,
	// and Inherited is what the node takes in its place. Otherwise they are ones.
	Undone, Inherited vec.Vec3
}

// NewNode reads a Model, given its parent, which may be nil.
func NewNode(o *scene.Object, parent *Node) *Node {
	n := &Node{Object: o, Parent: parent, order: orders[0], before: noTurn, after: noTurn, inherits: o.Int("InheritType", alongOwnAxes)}
	n.values = [...]Triple{o.Triple(propertyNames[Translation], 0), o.Triple(propertyNames[Rotation], 0), o.Triple(propertyNames[Scaling], 1)}
	if o.Int("RotationActive", 0) != 0 && o.Int("RotationSpaceForLimitOnly", 0) == 0 {
		if order := o.Int("RotationOrder", 0); order > 0 && order < int64(len(orders)) {
			n.order = orders[order]
		}
		n.before = Euler(o.Triple("PreRotation", 0))
		n.after = Euler(o.Triple("PostRotation", 0)).Conjugate()
	}
	turnPivot := o.Triple("RotationPivot", 0)
	n.scalePivot = o.Triple("ScalingPivot", 0)
	n.turnsAbout = sum(o.Triple("RotationOffset", 0), turnPivot)
	n.scalesAbout = difference(sum(o.Triple("ScalingOffset", 0), n.scalePivot), turnPivot)
	for child := range o.Linked("Model", "") {
		n.compensatedChild = n.compensatedChild || child.Int("InheritType", alongOwnAxes) == compensated
	}
	n.Rest = n.place(n.values[Translation], euler(n.values[Rotation], n.order), n.values[Scaling])
	if parent != nil {
		n.inherit(&n.Rest, &parent.Rest)
	}
	return n
}

// Fixed returns a node that is in no file, and that nothing moves.
func Fixed(t vec.Transform, parent *Node) *Node {
	const usual = 1
	rest := Place{Rotation: t.Rotation, Scale: t.Scale, Undone: Narrow(ones), Inherited: Narrow(ones), Translation: widen(t.Translation)}
	return &Node{Parent: parent, Rest: rest, inherits: usual}
}

func (n *Node) place(translation Triple, turn vec.Quat, scale Triple) Place {
	const leastScale = 1e-6
	p := Place{Translation: sum(translation, n.turnsAbout), Rotation: turn, Undone: Narrow(ones), Inherited: Narrow(ones)}
	if n.before != noTurn {
		p.Rotation = n.before.Mul(p.Rotation)
	}
	if n.after != noTurn {
		p.Rotation = p.Rotation.Mul(n.after)
	}
	var arm Triple
	for axis, x := range scale {
		if n.compensatedChild && math.Abs(x) < leastScale {
			x = leastScale
		}
		p.Scale[axis] = float32(x)
		arm[axis] = n.scalesAbout[axis] - float64(x*n.scalePivot[axis])
	}
	if arm != (Triple{}) {
		p.Translation = sum(p.Translation, rotated(p.Rotation, arm))
	}
	return p
}

// followsScale reports whether the node's Place depends on its parent's.
func (n *Node) followsScale() bool {
	return n.Parent != nil && (n.inherits == alongOwnAxes || n.inherits == compensated)
}

func (n *Node) inherit(p, parent *Place) {
	if !n.followsScale() {
		return
	}
	p.Undone = parent.WholeScale()
	p.Inherited = parent.Inherited
	if n.inherits == alongOwnAxes {
		p.Inherited = p.Undone
	}
}

// WholeScale returns the scale that follows the rotation.
func (p *Place) WholeScale() vec.Vec3 {
	return vec.Vec3{p.Scale[0] * p.Inherited[0], p.Scale[1] * p.Inherited[1], p.Scale[2] * p.Inherited[2]}
}

// Shears reports whether Undone differs between axes by more than exporters' noise.
// It cannot then pass through the rotation, and needs a node of its own.
func (p *Place) Shears() bool {
	const noise = 1e-4
	low, high := min(p.Undone[0], p.Undone[1], p.Undone[2]), max(p.Undone[0], p.Undone[1], p.Undone[2])
	return high-low > noise*max(high, -low)
}

// Joined returns the transform of a place that does not shear.
func (p *Place) Joined() vec.Transform {
	t := vec.Transform{Translation: Narrow(p.Translation), Rotation: p.Rotation, Scale: p.Scale}
	for axis, undone := range p.Undone {
		if undone != 0 {
			t.Scale[axis] *= p.Inherited[axis] / undone
		}
	}
	return t
}

// Split returns two transforms, of which the outer is the parent of the inner.
func (p *Place) Split() (outer, inner vec.Transform) {
	outer = vec.Identity()
	outer.Translation = Narrow(p.Translation)
	for axis, undone := range p.Undone {
		if undone != 0 {
			outer.Scale[axis] = 1 / undone
		}
	}
	return outer, vec.Transform{Rotation: p.Rotation, Scale: p.WholeScale()}
}

// World returns the node's matrix in the file's space, at rest.
func (n *Node) World() vec.Mat4 {
	world := vec.IdentityMatrix()
	for ; n != nil; n = n.Parent {
		outer, inner := n.Rest.Split()
		for _, t := range [...]vec.Transform{inner, outer} {
			matrix := t.Matrix()
			world = matrix.Mul(&world)
		}
	}
	return world
}

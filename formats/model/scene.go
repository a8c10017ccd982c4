package model

import (
	"cmp"
	"slices"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// Root puts a node that has no parent in a scene.
type Root struct {
	Scene, Node uint32
}

// Hidden is what a node holds but does not show, because it is invisible, lies
// below one that is, or is only in another scene than the first.
type Hidden struct {
	Node uint32
	// Mesh, Skin and Light stand for the node's own, which are None.
	Mesh, Skin, Light int32
	Flags             HiddenFlags
}

// HiddenFlags say why a node is hidden.
type HiddenFlags uint32

// Invisible marks a node that KHR_node_visibility hides with all below it.
const Invisible HiddenFlags = 1

// Reveal returns node i with whatever it hides, for a game that shows it after
// all, or takes its mesh for a collider.
func (m *Model) Reveal(i int) Node {
	node := m.Nodes[i]
	at, found := slices.BinarySearchFunc(m.Hidden, uint32(i), func(h Hidden, i uint32) int { return cmp.Compare(h.Node, i) })
	if found {
		hidden := &m.Hidden[at]
		node.Mesh, node.Skin, node.Light = hidden.Mesh, hidden.Skin, hidden.Light
	}
	return node
}

// Projection is the kind of a camera.
type Projection uint32

// The projections.
const (
	Perspective Projection = iota
	Orthographic
)

// Camera looks along its node's -Z, with +Y up. Lengths are in metres.
type Camera struct {
	Name       blob.Text
	Node       uint32
	Projection Projection
	// FieldOfView is a Perspective camera's, from top to bottom in radians. Its
	// Aspect is width over height, or zero to follow the screen.
	FieldOfView, Aspect float32
	// HalfSize is half the width and height that an Orthographic camera sees.
	HalfSize vec.Vec2
	// A Far of zero has no limit.
	Near, Far float32
}

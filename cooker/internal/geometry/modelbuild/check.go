package modelbuild

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// The limits on one model.
const (
	MaxNodes     = 1 << 20
	MaxInstances = 1 << 22
	MaxTargets   = 1 << 12 // on one mesh
	MaxWeights   = 1 << 22 // morph weights, over all nodes
	MaxJoints    = 1 << 16 // in one skin

	maxGeometryBytes = 1 << 30
	// maxDeformed bounds the work of posing skinned and morphed meshes at rest.
	maxDeformed = 1 << 27
)

// check finds what would make a later stage panic. Geometry is checked with
// its primitive, in parallel.
func (m *Model) check() error {
	instances, weights := 0, 0
	for i := range m.Nodes {
		node := &m.Nodes[i]
		if err := m.checkNode(node, i); err != nil {
			return fmt.Errorf("%s %w", Place("node", node.Name, i), err)
		}
		instances += len(node.Instances)
		if node.Mesh != model.None {
			weights += len(m.Meshes[node.Mesh].Targets)
		}
	}
	if len(m.Nodes) > MaxNodes || instances > MaxInstances || weights > MaxWeights {
		return fmt.Errorf("the model has %d nodes, %d instances and %d morph weights, and the limits are %d, %d and %d",
			len(m.Nodes), instances, weights, MaxNodes, MaxInstances, MaxWeights)
	}
	for i, skin := range m.Skins {
		if err := m.checkSkin(skin); err != nil {
			return fmt.Errorf("%s %w", Place("skin", skin.Name, i), err)
		}
	}
	for i, mesh := range m.Meshes {
		if len(mesh.Targets) > MaxTargets {
			return fmt.Errorf("%s has %d morph targets, and the limit is %d", Place("mesh", mesh.Name, i), len(mesh.Targets), MaxTargets)
		}
		if slices.ContainsFunc(mesh.Primitives, func(p Primitive) bool { return !optional(p.Material, len(m.Materials)) }) {
			return fmt.Errorf("%s names a material that does not exist", Place("mesh", mesh.Name, i))
		}
	}
	return nil
}

func optional(index int32, length int) bool { return index >= model.None && int(index) < length }

var errNotFinite = errors.New("holds a number that is not finite")

func (m *Model) checkNode(node *Node, index int) error {
	switch {
	case !optional(node.Parent, index):
		return errors.New("does not follow its parent")
	case !optional(node.Mesh, len(m.Meshes)) || !optional(node.Skin, len(m.Skins)) || !optional(node.Light, len(m.Lights)):
		return errors.New("names a mesh, skin or light that does not exist")
	case !finite([]vec.Transform{node.Rest}) || !finite(node.Instances) || !finite(node.Weights):
		return errNotFinite
	}
	return nil
}

func (m *Model) checkSkin(skin Skin) error {
	switch {
	case len(skin.Joints) == 0 || len(skin.Joints) > MaxJoints:
		return fmt.Errorf("has %d joints, and needs from 1 to %d", len(skin.Joints), MaxJoints)
	case int64(slices.Max(skin.Joints)) >= int64(len(m.Nodes)):
		return errors.New("names a node that does not exist")
	case len(skin.InverseBinds) != len(skin.Joints):
		return fmt.Errorf("has %d joints and %d inverse bind matrices", len(skin.Joints), len(skin.InverseBinds))
	case !finite(skin.InverseBinds):
		return errNotFinite
	}
	return nil
}

func (p *Primitive) check(targets int) error {
	count := len(p.Positions)
	whole := fits(p.Normals, count) && fits(p.Tangents, count) && allHave(p.UVs, count) && allHave(p.Colors, count) &&
		allHave(p.Joints, count) && allHave(p.Weights, count) && len(p.Joints) == len(p.Weights)
	for _, target := range p.Targets {
		whole = whole && fits(target.Positions, count) && fits(target.Normals, count) && fits(target.Tangents, count)
	}
	switch {
	case !whole:
		return errors.New("its attributes differ in length")
	case max(len(p.UVs), len(p.Colors), len(p.Joints)) > model.MaxSets:
		return fmt.Errorf("it has more than %d sets of one attribute", model.MaxSets)
	case len(p.Targets) > targets:
		return errors.New("a primitive has more morph targets than the mesh names")
	case p.Topology > mesh.Points || len(p.Indices)%topologies[p.Topology].Corners() != 0:
		return errors.New("its indices do not make whole triangles or lines")
	case len(p.Indices) > 0 && int64(slices.Max(p.Indices)) >= int64(count):
		return fmt.Errorf("index %d is past its %d vertices", slices.Max(p.Indices), count)
	}
	return nil
}

var topologies = [...]model.Topology{mesh.Triangles: model.Triangles, mesh.Lines: model.Lines, mesh.Points: model.Points}

func fits[T any](values []T, count int) bool { return len(values) == 0 || len(values) == count }

func allHave[T any](sets [][]T, count int) bool {
	return !slices.ContainsFunc(sets, func(set []T) bool { return len(set) != count })
}

// floating is any value that is made of float32 alone.
type floating interface {
	float32 | vec.Vec2 | vec.Vec3 | vec.Vec4 | vec.Mat4 | vec.Transform
}

// lanes views values as the numbers in them.
func lanes[T floating](values []T) []float32 { return blob.Cast[float32](blob.Bytes(values)) }

func finite[T floating](values []T) bool { return vec.Finite(lanes(values)...) }

func isFinite(x float32) bool {
	const exponent = 0xff << 23
	return math.Float32bits(x)&exponent != exponent
}

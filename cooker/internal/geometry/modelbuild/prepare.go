package modelbuild

import (
	"errors"
	"slices"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// scaled returns m with every length outside its meshes multiplied.
func (m *Model) scaled(scale float32) Model {
	scaled := *m
	if scale == 1 {
		return scaled
	}
	scaled.Nodes, scaled.Skins, scaled.Lights = slices.Clone(m.Nodes), slices.Clone(m.Skins), slices.Clone(m.Lights)
	for i := range scaled.Nodes {
		node := &scaled.Nodes[i]
		node.Rest.Translation = node.Rest.Translation.Scale(scale)
		node.Instances = slices.Clone(node.Instances)
		for j := range node.Instances {
			node.Instances[j].Translation = node.Instances[j].Translation.Scale(scale)
		}
	}
	for i := range scaled.Skins {
		binds := slices.Clone(m.Skins[i].InverseBinds)
		for j := range binds {
			translation := (*vec.Vec3)(binds[j][12:15])
			*translation = translation.Scale(scale)
		}
		scaled.Skins[i].InverseBinds = binds
	}
	for i := range scaled.Lights {
		scaled.Lights[i].Range *= scale
	}
	return scaled
}

func scaledPoints(points []vec.Vec3, scale float32) []vec.Vec3 {
	scaled := slices.Clone(points)
	for i := range scaled {
		scaled[i] = scaled[i].Scale(scale)
	}
	return scaled
}

// optimize completes a primitive and runs the mesh stages on it.
func (b *builder) optimize(p *part) error {
	if err := p.check(p.shape.targets); err != nil {
		return err
	}
	needs := b.needsOf(&p.Primitive)
	p.scale(b.options.Scale)
	b.repair(p)
	p.normalizeWeights()
	p.awaitsLevels = b.options.LODs > 0 && p.Reducible()
	mesh.Optimize(&p.Mesh, mesh.Options{
		FlatNormals: len(p.Normals) == 0, Tangents: needs.tangentSet != model.None && len(p.Tangents) == 0, TangentUVs: needs.tangentSet,
		KeepOrder: needs.keepOrder || p.awaitsLevels, Pool: b.options.Pool,
	})
	if !finite(p.Positions) || slices.ContainsFunc(p.Targets, func(t mesh.Target) bool { return !finite(t.Positions) }) {
		return errors.New("a vertex's position is not a finite number")
	}
	p.hull, p.uvHulls = hullOf(p.Positions), make([]hull, len(p.UVs))
	for set, uvs := range p.UVs {
		p.uvHulls[set] = flatHullOf(uvs)
	}
	if len(p.Indices) == 0 {
		b.warnings.Add(codes.EmptyPrimitive, "a primitive with nothing to draw is dropped", p.shape.String())
	}
	return nil
}

func (p *part) scale(scale float32) {
	if scale == 1 {
		return
	}
	p.Positions, p.Targets = scaledPoints(p.Positions, scale), slices.Clone(p.Targets)
	for i := range p.Targets {
		p.Targets[i].Positions = scaledPoints(p.Targets[i].Positions, scale)
	}
}

// repair mends the attributes that exporters get wrong and other tools draw anyway.
func (b *builder) repair(p *part) {
	if len(p.Normals) == 0 {
		p.Tangents = nil
	}
	if p.Topology == mesh.Triangles && slices.ContainsFunc(p.Normals, pointless) {
		b.warnings.Add(codes.ZeroNormal, "normals of no length are replaced with those of their faces", p.shape.String())
		p.replaceNormals()
	}
	whole := true
	p.UVs, p.Colors, p.Targets = slices.Clone(p.UVs), slices.Clone(p.Colors), slices.Clone(p.Targets)
	for i := range p.UVs {
		zeroNonFinite(&p.UVs[i], &whole)
	}
	for i := range p.Colors {
		zeroNonFinite(&p.Colors[i], &whole)
	}
	for i := range p.Targets {
		zeroNonFinite(&p.Targets[i].Normals, &whole)
		zeroNonFinite(&p.Targets[i].Tangents, &whole)
	}
	if !whole {
		b.warnings.Add(codes.NotFinite, "attribute values that are not finite numbers become zero", p.shape.String())
	}
}

// pointless reports whether a normal has no direction.
func pointless(normal vec.Vec3) bool {
	square := normal.Dot(normal)
	return square == 0 || !isFinite(square)
}

func (p *part) replaceNormals() {
	sums := make([]vec.Vec3, len(p.Normals))
	for corners := range slices.Chunk(p.Indices, 3) {
		first := p.Positions[corners[0]]
		face := p.Positions[corners[1]].Sub(first).Cross(p.Positions[corners[2]].Sub(first))
		for _, corner := range corners {
			sums[corner] = sums[corner].Add(face)
		}
	}
	for i, normal := range p.Normals {
		if !pointless(normal) {
			sums[i] = normal
		} else if sums[i] = sums[i].Normalize(); pointless(sums[i]) {
			sums[i] = vec.Vec3{2: 1}
		}
	}
	p.Normals = sums
}

// zeroNonFinite replaces values with a mended copy, and clears whole, if it has to.
func zeroNonFinite[T floating](values *[]T, whole *bool) {
	if finite(*values) {
		return
	}
	*values, *whole = slices.Clone(*values), false
	numbers := lanes(*values)
	for i, x := range numbers {
		if !isFinite(x) {
			numbers[i] = 0
		}
	}
}

// normalizeWeights makes each vertex's weights sum to one, and its unused
// joints zero. A vertex with no weight follows its first joint.
func (p *part) normalizeWeights() {
	if len(p.Weights) == 0 {
		return
	}
	p.Joints, p.Weights = cloneSets(p.Joints), cloneSets(p.Weights)
	for i := range p.Positions {
		var sum float64
		for _, set := range p.Weights {
			for lane, weight := range set[i] {
				if weight > 0 && isFinite(weight) {
					sum += float64(weight)
				} else {
					set[i][lane] = 0
				}
			}
		}
		if sum == 0 {
			p.Weights[0][i][0], sum = 1, 1
		}
		for number, set := range p.Weights {
			for lane, weight := range set[i] {
				if weight == 0 {
					p.Joints[number][i][lane] = 0
				} else {
					set[i][lane] = float32(float64(weight) / sum)
				}
			}
		}
	}
}

func cloneSets[T any](sets [][]T) [][]T {
	clones := make([][]T, len(sets))
	for i, set := range sets {
		clones[i] = slices.Clone(set)
	}
	return clones
}

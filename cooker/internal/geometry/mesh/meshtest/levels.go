package meshtest

import (
	"math"
	"slices"

	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// Level is one LOD of a cooked primitive on one node.
type Level struct {
	Node, Primitive, Level int
	// Stated is the level's error, and Measured the greatest distance found
	// between it and the full mesh. Both are in the mesh's units.
	Stated, Measured float64
}

// MeasureLevels samples every LOD of a cooked model and its full mesh, with
// about that many points on each. One that is skinned or morphed is also
// sampled in each of the poses.
func MeasureLevels(m *model.Model, poses []clip.Pose, points int) (levels []Level) {
	rest, done := clip.Pose{Nodes: m.Rest, Weights: m.Weights}, map[int32]bool{}
	for n := range m.Nodes {
		node := &m.Nodes[n]
		if node.Mesh == model.None || done[node.Mesh] {
			continue
		}
		done[node.Mesh] = node.Skin == model.None && node.Weights.Count == 0
		taken := []clip.Pose{rest}
		if !done[node.Mesh] {
			taken = append(taken, poses...)
		}
		for i, p := range model.Slice(m.Primitives, m.Meshes[node.Mesh].Primitives) {
			first, full := len(levels), m.AppendIndices(nil, &p, m.LOD(&p, 0))
			for level := 1; level < int(p.LODs.Count); level++ {
				levels = append(levels, Level{Node: n, Primitive: i, Level: level, Stated: float64(m.LOD(&p, level).Error)})
			}
			for k := 0; k < len(taken) && first < len(levels); k++ {
				positions := posed(m, node, &p, taken[k])
				for j := first; j < len(levels); j++ {
					coarse := m.AppendIndices(nil, &p, m.LOD(&p, levels[j].Level))
					levels[j].Measured = Farthest(positions, full, coarse, points, Farthest(positions, coarse, full, points, levels[j].Measured))
				}
			}
		}
	}
	return levels
}

// posed returns a primitive's vertices in a pose, at the scale of its mesh.
func posed(m *model.Model, node *model.Node, p *model.Primitive, pose clip.Pose) []vec.Vec3 {
	positions, vertices := make([]vec.Vec3, p.VertexCount), m.Vertices(p)
	deltas, morphs := m.Column(p.Deltas, model.Position, 0)
	for v := range positions {
		positions[v] = vertices.Position(v)
		for t, weight := range model.Slice(pose.Weights, node.Weights) {
			if morphs {
				positions[v] = positions[v].Add(deltas.Vec3(t*len(positions) + v).Scale(weight))
			}
		}
	}
	if _, skinned := m.Column(p.Vertices, model.Joints, 0); !skinned || node.Skin == model.None {
		return positions
	}
	skin, atRest := skinMatrices(m, node.Skin, pose.Nodes), skinMatrices(m, node.Skin, m.Rest)
	moved := make([]vec.Vec3, len(positions))
	for set := range model.MaxSets {
		joints, found := m.Column(p.Vertices, model.Joints, set)
		weights, _ := m.Column(p.Vertices, model.Weights, set)
		for v := 0; found && v < len(moved); v++ {
			for lane, joint := range joints.At(v) {
				moved[v] = moved[v].Add(skin[int(joint)].Point(positions[v]).Scale(weights.At(v)[lane] / atRest[0].MaxScale()))
			}
		}
	}
	return moved
}

func skinMatrices(m *model.Model, skin int32, nodes []vec.Transform) []vec.Mat4 {
	world := make([]vec.Mat4, len(nodes))
	vec.Compose(world, nodes, m.Parents)
	matrices := slices.Clone(model.Slice(m.InverseBinds, m.Skins[skin].Joints))
	for i, joint := range model.Slice(m.Joints, m.Skins[skin].Joints) {
		matrices[i] = world[joint].Mul(&matrices[i])
	}
	return matrices
}

// Farthest lays a lattice over each triangle of from, edges included, with about
// that many points in all. It returns the greatest distance from one to the
// triangles of to, or floor if that is more.
func Farthest(positions []vec.Vec3, from, to []uint32, points int, floor float64) float64 {
	sampled, root := triangles(positions, from), newTree(triangles(positions, to))
	longest := func(t triangle) float64 {
		a, b, c := t[1].minus(t[0]), t[2].minus(t[1]), t[0].minus(t[2])
		return max(a.dot(a), b.dot(b), c.dot(c))
	}
	var total float64
	for _, t := range sampled {
		total += longest(t)
	}
	square, last := floor*floor, &triangle{}
	root.closest(sampled[0][0], math.Inf(1), &last)
	for _, t := range sampled {
		if t.normal() == (vector{}) {
			continue
		}
		rows := 3 + int(math.Sqrt(2*float64(points)*longest(t)/total))
		for i := range rows + 1 {
			for j := range rows + 1 - i {
				p := t[0].plus(t[1].minus(t[0]).times(float64(i) / float64(rows))).plus(t[2].minus(t[0]).times(float64(j) / float64(rows)))
				if known := last.squareTo(p); known > square {
					square = max(square, root.closest(p, known, &last))
				}
			}
		}
	}
	return math.Sqrt(square)
}

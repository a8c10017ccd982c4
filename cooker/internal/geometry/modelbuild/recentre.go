package modelbuild

import (
	"math"
	"slices"

	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// recentred returns m, or a copy in which the meshes that lie too far from their
// own origins to be scaled in floats are measured from their middles. Each hangs
// from a new child of its node, which holds the offset, so the node keeps its
// place, its children and its clips.
func (m *Model) recentred(options Options) *Model {
	if options.scalesExactly() {
		return m
	}
	boxes, all := m.movableBoxes(), emptyHull()
	for _, box := range boxes {
		all.merge(box)
	}
	reach := options.Reach(float64(all.box().Extent()))
	moved, offsets := *m, map[int32]vec.Vec3{}
	moved.Nodes, moved.Meshes = slices.Clone(m.Nodes), slices.Clone(m.Meshes)
	for i, h := range boxes {
		box := h.box()
		largest := max(largestLane(box.Min), largestLane(box.Max))
		// Measuring from the middle rounds once more, which only a mesh to one side repays.
		if !(float64(largest) > reach && largest > 0.75*box.Extent() && isFinite(largest)) {
			continue
		}
		middle := box.Min.Lerp(box.Max, 0.5)
		translation, place := options.Offset(Exact{float64(middle[0]), float64(middle[1]), float64(middle[2])})
		offsets[int32(i)] = translation
		moved.Meshes[i].measureFrom(place)
		moved.ReadError = max(moved.ReadError, m.ReadError+RoundingError(box.Extent()/2))
	}
	for i, node := range m.Nodes {
		if offset, found := offsets[node.Mesh]; found {
			child := NewNode("")
			child.Parent, child.Mesh, child.Hidden = int32(i), node.Mesh, node.Hidden
			child.Rest.Translation = offset
			moved.Nodes[i].Mesh = model.None
			moved.Nodes = append(moved.Nodes, child)
		}
	}
	return &moved
}

// movableBoxes has an empty one for a mesh that a skin, instances or morph weights tie to its node.
func (m *Model) movableBoxes() []hull {
	boxes := slices.Repeat([]hull{emptyHull()}, len(m.Meshes))
	for i, mesh := range m.Meshes {
		for j := 0; j < len(mesh.Primitives) && len(mesh.Targets) == 0; j++ {
			boxes[i].merge(hullOf(mesh.Primitives[j].Positions))
		}
	}
	for _, node := range m.Nodes {
		if node.Mesh != model.None && (node.Skin != model.None || len(node.Instances) > 0) {
			boxes[node.Mesh] = emptyHull()
		}
	}
	return boxes
}

func (m *Mesh) measureFrom(place Exact) {
	m.Primitives = slices.Clone(m.Primitives)
	for i := range m.Primitives {
		p := &m.Primitives[i]
		p.Positions = slices.Clone(p.Positions)
		for v := range p.Positions {
			for axis, x := range place {
				p.Positions[v][axis] = float32(float64(p.Positions[v][axis]) - x)
			}
		}
		if p.Key != "" {
			p.Key += " recentred"
		}
	}
}

// scalesExactly reports whether Scale is a power of two.
func (o Options) scalesExactly() bool {
	fraction, _ := math.Frexp(float64(o.Scale))
	return fraction == 0.5
}

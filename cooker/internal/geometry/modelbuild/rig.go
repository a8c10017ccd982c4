package modelbuild

import (
	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// Rig is what cooking a clip needs to know of its model. Lengths are in metres,
// after Options.Scale.
type Rig struct {
	// Parents, Rest and Weights are as in the cooked model.
	Parents []int32
	Rest    []vec.Transform
	Weights []float32
	// Outline has the names by which clips bind.
	Outline *clip.Outline
	// NodeWeights is each node's range of Weights.
	NodeWeights []model.Range
	// Reach is, for each node, the distance to the farthest vertex that it moves
	// directly, in the node's own units.
	Reach []float32
	// WeightReach is, for each morph weight, the farthest that a weight of one
	// moves a vertex in model space.
	WeightReach []float32
	// Extent is the longest side of the model's bounds.
	Extent float32
}

// animate has the model's clips cooked, and takes poses from them.
func (b *builder) animate(extent float32) ([]importer.Part, error) {
	if len(b.Clips) == 0 || b.CookClips == nil {
		return nil, nil
	}
	rig := b.rig(extent)
	clips, err := b.CookClips(rig)
	if err != nil {
		return nil, err
	}
	return clips, b.samplePoses(&rig, clips)
}

// hierarchy returns the part of the rig that the blob also holds.
func (m *Model) hierarchy() Rig {
	rig := Rig{Parents: make([]int32, len(m.Nodes)), Rest: make([]vec.Transform, len(m.Nodes)), NodeWeights: make([]model.Range, len(m.Nodes))}
	for i := range m.Nodes {
		node := &m.Nodes[i]
		var weights []float32
		if node.Mesh != model.None {
			weights = make([]float32, len(m.Meshes[node.Mesh].Targets))
			copy(weights, node.Weights)
		}
		rig.Parents[i], rig.Rest[i], rig.NodeWeights[i] = node.Parent, node.Rest, extend(&rig.Weights, weights...)
	}
	return rig
}

func (b *builder) rig(extent float32) Rig {
	rig := b.hierarchy()
	rig.Outline = b.outline()
	rig.Extent, rig.Reach, rig.WeightReach = extent, make([]float32, len(b.Nodes)), make([]float32, len(rig.Weights))
	for _, s := range b.shapes {
		moves := s.targetMoves()
		for _, at := range s.placements {
			copy(model.Slice(rig.WeightReach, rig.NodeWeights[at.node]), moves)
			for _, p := range s.parts {
				if at.skins(p) {
					p.reachFromJoints(rig.Reach, at.skin.Skin)
				} else {
					rig.Reach[at.node] = max(rig.Reach[at.node], reachOfBox(s.box, at.instances))
				}
			}
		}
	}
	return rig
}

func (m *Model) outline() *clip.Outline {
	var weights []clip.Member
	nodes := make([]clip.Member, len(m.Nodes))
	for i := range m.Nodes {
		node := &m.Nodes[i]
		nodes[i] = clip.Member{Name: node.Name, Parent: node.Parent}
		if node.Mesh == model.None {
			continue
		}
		for _, target := range m.Meshes[node.Mesh].Targets {
			weights = append(weights, clip.Member{Name: target, Parent: int32(i)})
		}
	}
	return clip.NewOutline(nodes, weights)
}

// openClip opens one of the model's own clips, with tracks that number the rig's nodes.
func (r *Rig) openClip(data []byte) (clip.Clip, error) {
	named, err := clip.Open(data)
	if err != nil {
		return clip.Clip{}, err
	}
	return r.Outline.Bind(&named)
}

func (s *shape) targetMoves() []float32 {
	moves, stretch := make([]float32, s.targets), s.stretch()
	for _, p := range s.parts {
		for i, target := range p.Targets {
			for _, delta := range target.Positions {
				moves[i] = max(moves[i], delta.Length()*stretch)
			}
		}
	}
	return moves
}

func (p *part) reachFromJoints(reach []float32, skin *Skin) {
	for set, weights := range p.Weights {
		for i, point := range p.Positions {
			for lane, joint := range p.Joints[set][i] {
				if weights[i][lane] > 0 {
					node := skin.Joints[joint]
					reach[node] = max(reach[node], skin.InverseBinds[joint].Point(point).Length())
				}
			}
		}
	}
}

func reachOfBox(box model.Box, instances []vec.Transform) float32 {
	radius := box.Max.Max(box.Min.Scale(-1)).Length()
	if len(instances) == 0 {
		return radius
	}
	var reach float32
	for _, instance := range instances {
		scale := max(abs(instance.Scale[0]), abs(instance.Scale[1]), abs(instance.Scale[2]))
		reach = max(reach, vec.MulAdd(radius, scale, instance.Translation.Length()))
	}
	return reach
}

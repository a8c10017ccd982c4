package clipbuild

import (
	"cmp"
	"slices"

	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
)

// partRig is the part of a model that one clip involves, numbered afresh, so
// that a door's clip does not pay for the town around it.
type partRig struct {
	rig
	// nodes and weights give the model's index for each of the part's.
	nodes, weights []int32
	// named counts the first nodes, which are those that the clip keys, and all
	// above them. The rest hang below those, and only follow.
	named int
	// targets has the part's index for the target of each channel.
	targets []uint32
}

// involved lists the nodes and weights of a partRig.
func (w *wholeRig) involved(channels []Channel) (p partRig) {
	const named, moved = 1, 2
	marks := make([]uint8, len(w.parents))
	var pending []int32
	for i := range channels {
		node := int32(channels[i].Target)
		if channels[i].Property == clip.Weight {
			p.weights = append(p.weights, node)
			node = w.outline.Owner(node)
		} else if marks[node]&moved == 0 {
			marks[node] |= moved
			pending = append(pending, node)
		}
		for ; node >= 0 && marks[node]&named == 0; node = w.parents[node] {
			marks[node] |= named
			p.nodes = append(p.nodes, node)
		}
	}
	p.named = len(p.nodes)
	for next := 0; next < len(pending); next++ {
		for _, child := range w.children[pending[next]] {
			if marks[child]&moved == 0 {
				pending = append(pending, child)
			}
			if marks[child] == 0 {
				p.nodes = append(p.nodes, child)
			}
			marks[child] |= moved
		}
	}
	return p
}

func (w *wholeRig) movedBy(channels []Channel) partRig {
	p := w.involved(channels)
	slices.SortFunc(p.nodes[:p.named], func(a, b int32) int { return cmp.Compare(w.ranks[a], w.ranks[b]) })
	slices.SortFunc(p.weights, func(a, b int32) int {
		return cmp.Or(cmp.Compare(w.ranks[w.outline.Owner(a)], w.ranks[w.outline.Owner(b)]), cmp.Compare(a, b))
	})
	p.rig = rig{
		parents: gather(w.parents, p.nodes), rest: clip.Pose{Nodes: gather(w.rest.Nodes, p.nodes), Weights: gather(w.rest.Weights, p.weights)},
		sensitivities: gather(w.sensitivities, p.nodes), weightReach: gather(w.weightReach, p.weights),
		jointBudget: w.jointBudget, vertexBudget: w.vertexBudget,
	}
	nodes, weights := invert(p.nodes, len(w.parents)), invert(p.weights, len(w.rest.Weights))
	for node, parent := range p.parents {
		if parent >= 0 {
			p.parents[node] = int32(nodes[parent])
		}
	}
	p.targets = make([]uint32, len(channels))
	for i := range channels {
		if channels[i].Property == clip.Weight {
			p.targets[i] = weights[channels[i].Target]
		} else {
			p.targets[i] = nodes[channels[i].Target]
		}
	}
	p.estimateGains()
	return p
}

func gather[T any](from []T, indices []int32) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = from[index]
	}
	return picked
}

// invert returns where in indices each number below count is.
func invert(indices []int32, count int) []uint32 {
	places := make([]uint32, count)
	for place, index := range indices {
		places[index] = uint32(place)
	}
	return places
}

// estimateGains finds how far each node's errors carry: a turn swings
// everything below the node.
//
// It looks at no mesh, and at no node that the clip does not name. It supposes
// that each node swings a mesh of half the model's length, and that a weight
// moves one by all of it. So a clip cooks to the same bytes beside any of a kit's
// characters, and is fit for one when its own file has no mesh. The real meshes
// count when the clip is measured.
func (p *partRig) estimateGains() {
	const meshPerRadian = 0.5 / vertexShare
	perMetre := 1 / p.jointBudget
	for node := range p.named {
		s := &p.sensitivities[node]
		s.gains[clip.Translation] = s.parentScale * perMetre
		s.gains[clip.Rotation] = max(jointRadius*perMetre, meshPerRadian)
	}
	for node, parent := range slices.Backward(p.parents[:p.named]) {
		s := &p.sensitivities[node]
		perRadian := s.gains[clip.Rotation]
		if parent >= 0 {
			above := &p.sensitivities[parent].gains[clip.Rotation]
			*above = max(*above, vec.MulAdd(s.bone, perMetre, perRadian))
		}
		scale := p.rest.Nodes[node].Scale
		size := scale.Max(scale.Scale(-1))
		s.gains[clip.Scale] = perRadian / cmp.Or(min(size[0], size[1], size[2]), 1)
		s.gains[clip.Rotation] = 2 * perRadian // a quaternion holds half of its angle
	}
}

// gain returns the budgets that an error of 1 in a property would spend.
func (p *partRig) gain(property clip.Property, target int) float32 {
	if property == clip.Weight {
		return 1 / vertexShare
	}
	return p.sensitivities[target].gains[property]
}

// name gives a clip the names of the part, which its tracks then number. If
// there are none, the clip is for the whole model's skeleton.
func (p *partRig) name(c *clip.Clip, outline *clip.Outline) {
	c.Names, c.Skeleton = outline.Names(p.nodes[:p.named], p.weights), outline.Skeleton()
	if c.Named() {
		c.Skeleton = clip.Skeleton{Nodes: uint32(p.named), Weights: uint32(len(p.weights))}
	}
}

// restoreTargets gives tracks the model's indices.
func (p *partRig) restoreTargets(tracks []clip.Track) {
	for i := range tracks {
		targets := p.nodes
		if tracks[i].Property == clip.Weight {
			targets = p.weights
		}
		tracks[i].Target = uint32(targets[tracks[i].Target])
	}
}

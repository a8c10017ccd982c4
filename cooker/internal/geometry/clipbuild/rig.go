package clipbuild

import (
	"cmp"
	"errors"
	"slices"

	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
)

const (
	// jointRadius is the distance from a node at which error is measured, in metres.
	jointRadius = 0.03
	// vertexShare is the part of a model's extent by which a vertex may be off.
	vertexShare = 1.0 / 2048
	// weightTolerance bounds the error of a weight that moves no vertex far,
	// since it may still turn normals.
	weightTolerance = 1.0 / 1024
)

// sensitivity says how much a node's errors matter.
type sensitivity struct {
	// radius is jointRadius, and reach is Rig.Reach, in the node's own units.
	radius, reach float32
	// gains estimates, at rest, the budgets that an error of 1 in each of the
	// node's properties would spend.
	gains [clip.Weight]float32
}

// rig is a hierarchy, with the budgets that hold for it.
type rig struct {
	parents       []int32
	rest          clip.Pose
	sensitivities []sensitivity
	weightReach   []float32
	// jointBudget and vertexBudget are in metres.
	jointBudget, vertexBudget float32
}

// wholeRig is a model's rig.
type wholeRig struct {
	rig
	skeleton clip.Skeleton
	children [][]int32
}

func newWholeRig(from *modelbuild.Rig, maxError float32) (*wholeRig, error) {
	nodes := len(from.Rest)
	if len(from.Parents) != nodes || len(from.Reach) > nodes || len(from.WeightReach) > len(from.Weights) || maxError <= 0 {
		return nil, errors.New("clipbuild: a rig needs one parent for each node, no spare reach, and a positive error")
	}
	w := &wholeRig{skeleton: clip.SkeletonOf(from.Parents, len(from.Weights)), children: make([][]int32, nodes), rig: rig{
		parents: from.Parents, rest: clip.Pose{Nodes: from.Rest, Weights: from.Weights},
		sensitivities: make([]sensitivity, nodes), weightReach: make([]float32, len(from.Weights)),
		jointBudget: maxError, vertexBudget: cmp.Or(float32(from.Extent*vertexShare), maxError),
	}}
	copy(w.weightReach, from.WeightReach)
	for node, reach := range from.Reach {
		w.sensitivities[node].reach = reach
	}
	for node, parent := range from.Parents {
		if int(parent) >= node {
			return nil, errors.New("clipbuild: a rig must list each parent before its children")
		}
		if parent >= 0 {
			w.children[parent] = append(w.children[parent], int32(node))
		}
	}
	w.estimateGains()
	return w, nil
}

// estimateGains finds how far each node's errors carry: a turn swings
// everything below the node.
func (w *wholeRig) estimateGains() {
	matrices, scales := make([]vec.Mat4, len(w.parents)), make([]float32, len(w.parents))
	vec.Compose(matrices, w.rest.Nodes, w.parents)
	perMetre := 1 / min(w.jointBudget, w.vertexBudget)
	for node, parent := range w.parents {
		parentScale := float32(1)
		if parent >= 0 {
			parentScale = scales[parent]
		}
		// A node that a scale of zero hides at rest may be shown by a clip.
		scales[node] = cmp.Or(matrices[node].MaxScale(), parentScale)
		s := &w.sensitivities[node]
		s.radius = jointRadius / scales[node]
		s.gains[clip.Translation] = parentScale * perMetre
		s.gains[clip.Rotation] = max(jointRadius/w.jointBudget, s.reach*scales[node]/w.vertexBudget)
	}
	for node, parent := range slices.Backward(w.parents) {
		gains := &w.sensitivities[node].gains
		perRadian := gains[clip.Rotation]
		if parent >= 0 {
			bone := matrices[node].Column(3).Sub(matrices[parent].Column(3)).Length()
			above := &w.sensitivities[parent].gains[clip.Rotation]
			*above = max(*above, vec.MulAdd(bone, perMetre, perRadian))
		}
		scale := w.rest.Nodes[node].Scale
		size := scale.Max(scale.Scale(-1))
		gains[clip.Scale] = perRadian / cmp.Or(min(size[0], size[1], size[2]), 1)
		gains[clip.Rotation] = 2 * perRadian // a quaternion holds half of its angle
	}
}

// gain returns the budgets that an error of 1 in a property would spend.
func (r *rig) gain(property clip.Property, target int) float32 {
	if property == clip.Weight {
		return max(r.weightReach[target]/r.vertexBudget, 1/weightTolerance)
	}
	return r.sensitivities[target].gains[property]
}

// involved lists, in order, the weights that channels animate, and the nodes
// that they animate with all that are above or below those.
func (w *wholeRig) involved(channels []Channel) (nodes, weights []int32) {
	const above, moved = 1, 2
	marks := make([]uint8, len(w.parents))
	var pending []int32
	for i := range channels {
		if target := int32(channels[i].Target); channels[i].Property == clip.Weight {
			weights = append(weights, target)
		} else if marks[target] == 0 {
			marks[target], pending = moved, append(pending, target)
		}
	}
	for next := 0; next < len(pending); next++ {
		for _, child := range w.children[pending[next]] {
			if marks[child] == 0 {
				marks[child], pending = moved, append(pending, child)
			}
		}
	}
	nodes = pending
	for _, node := range pending {
		for node = w.parents[node]; node >= 0 && marks[node] == 0; node = w.parents[node] {
			marks[node], nodes = above, append(nodes, node)
		}
	}
	slices.Sort(nodes)
	slices.Sort(weights)
	return nodes, weights
}

// partRig is the part of a model that one clip involves, numbered afresh, so
// that a door's clip does not pay for the town around it.
type partRig struct {
	rig
	// nodes and weights give the model's index for each of the part's.
	nodes, weights []int32
}

func (w *wholeRig) movedBy(channels []Channel) partRig {
	p := partRig{rig: rig{jointBudget: w.jointBudget, vertexBudget: w.vertexBudget}}
	p.nodes, p.weights = w.involved(channels)
	p.parents, p.rest.Nodes, p.sensitivities = gather(w.parents, p.nodes), gather(w.rest.Nodes, p.nodes), gather(w.sensitivities, p.nodes)
	p.rest.Weights, p.weightReach = gather(w.rest.Weights, p.weights), gather(w.weightReach, p.weights)
	for node, parent := range p.parents {
		if parent >= 0 {
			p.parents[node] = int32(p.local(clip.Rotation, int(parent)))
		}
	}
	return p
}

func gather[T any](from []T, indices []int32) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = from[index]
	}
	return picked
}

func (p *partRig) targets(property clip.Property) []int32 {
	if property == clip.Weight {
		return p.weights
	}
	return p.nodes
}

// local returns the part's index for one of the model's.
func (p *partRig) local(property clip.Property, target int) int {
	targets := p.targets(property)
	if target < len(targets) && int(targets[target]) == target {
		return target
	}
	index, _ := slices.BinarySearch(targets, int32(target))
	return index
}

// restoreTargets gives tracks the model's indices.
func (p *partRig) restoreTargets(tracks []clip.Track) {
	for i := range tracks {
		tracks[i].Target = uint32(p.targets(tracks[i].Property)[tracks[i].Target])
	}
}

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
)

// sensitivity says how much a node's errors matter.
type sensitivity struct {
	// radius is jointRadius, and reach is Rig.Reach, in the node's own units.
	radius, reach float32
	// These are at rest. Bone is the distance to the parent, in metres.
	scale, parentScale, bone float32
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
	outline  *clip.Outline
	children [][]int32
	// ranks puts the nodes in order, each after its parent.
	ranks []int32
}

func newWholeRig(from *modelbuild.Rig, maxError float32) (*wholeRig, error) {
	nodes := len(from.Rest)
	if len(from.Parents) != nodes || len(from.Reach) > nodes || len(from.WeightReach) > len(from.Weights) || maxError <= 0 {
		return nil, errors.New("clipbuild: a rig needs one parent for each node, no spare reach, and a positive error")
	}
	w := &wholeRig{outline: from.Outline, ranks: make([]int32, nodes), children: make([][]int32, nodes), rig: rig{
		parents: from.Parents, rest: clip.Pose{Nodes: from.Rest, Weights: from.Weights},
		sensitivities: make([]sensitivity, nodes), weightReach: make([]float32, len(from.Weights)),
		jointBudget: maxError, vertexBudget: cmp.Or(float32(from.Extent*vertexShare), maxError),
	}}
	copy(w.weightReach, from.WeightReach)
	for node, reach := range from.Reach {
		w.sensitivities[node].reach = reach
	}
	var roots []int32
	for node, parent := range from.Parents {
		if int(parent) >= node {
			return nil, errors.New("clipbuild: a rig must list each parent before its children")
		}
		if parent >= 0 {
			w.children[parent] = append(w.children[parent], int32(node))
		} else {
			roots = append(roots, int32(node))
		}
	}
	if w.outline == nil {
		w.outline = namelessOutline(from)
	}
	w.placeAtRest()
	w.rankByName(roots)
	return w, nil
}

// placeAtRest finds each node's scale in the model, and its distance from its parent.
func (w *wholeRig) placeAtRest() {
	matrices := make([]vec.Mat4, len(w.parents))
	vec.Compose(matrices, w.rest.Nodes, w.parents)
	for node, parent := range w.parents {
		s := &w.sensitivities[node]
		s.parentScale = 1
		if parent >= 0 {
			s.parentScale = w.sensitivities[parent].scale
			s.bone = matrices[node].Column(3).Sub(matrices[parent].Column(3)).Length()
		}
		// A node that a scale of zero hides at rest may be shown by a clip.
		s.scale = cmp.Or(matrices[node].MaxScale(), s.parentScale)
		s.radius = jointRadius / s.scale
	}
}

// rankByName orders the nodes level by level, and siblings by their names, so
// that the order in which a file lists them changes no clip.
func (w *wholeRig) rankByName(roots []int32) {
	byName := func(a, b int32) int { return cmp.Compare(w.outline.NodeName(a), w.outline.NodeName(b)) }
	order := roots
	slices.SortStableFunc(order, byName)
	for rank := 0; rank < len(order); rank++ {
		node := order[rank]
		w.ranks[node] = int32(rank)
		slices.SortStableFunc(w.children[node], byName)
		order = append(order, w.children[node]...)
	}
}

// namelessOutline stands in for that of a rig which has none.
func namelessOutline(from *modelbuild.Rig) *clip.Outline {
	nodes := make([]clip.Member, len(from.Parents))
	for i, parent := range from.Parents {
		nodes[i].Parent = parent
	}
	return clip.NewOutline(nodes, make([]clip.Member, len(from.Weights)))
}

package clip

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
)

// ErrMismatch is wrapped by the error for a clip that moves nothing in a model.
var ErrMismatch = errors.New("the clip does not fit the model")

// Unbound is the Target, in a bound clip, of a track for what the model lacks.
// Apply and ApplyMotion pass over it.
const Unbound = math.MaxUint32

// Bind returns a clip with no names, whose tracks number the model's nodes and
// weights. It shares the rows of c. A clip that has no names already is
// returned as it is, if it was made for the same Skeleton.
func (o *Outline) Bind(c *Clip) (Clip, error) {
	if !c.Named() {
		return *c, o.Check(c.Skeleton)
	}
	if !c.Names.sound(c.Skeleton) {
		return Clip{}, errNames
	}
	tracks, fitted := o.retarget(c, o.exact())
	if fitted < len(tracks) {
		// Mixamo and Maya put a namespace before each name, which differs from file to file.
		if bareTracks, bareFitted := o.retarget(c, o.bare()); bareFitted > fitted {
			tracks, fitted = bareTracks, bareFitted
		}
	}
	if fitted == 0 {
		return Clip{}, fmt.Errorf("%w: the model has none of what it moves, such as %.80q", ErrMismatch, c.Names.last())
	}
	bound := *c
	bound.Tracks, bound.Names, bound.Skeleton, bound.Digest = tracks, Names{}, o.skeleton, 0
	return bound, nil
}

var errNames = fmt.Errorf("%w: a clip's names are not a tree of its nodes and weights", blob.ErrMalformed)

// Check returns an error that wraps ErrMismatch, unless a clip without names
// that was made for that skeleton fits the model.
func (o *Outline) Check(other Skeleton) error {
	switch own := o.skeleton; {
	case other == own:
		return nil
	case other.Nodes == own.Nodes && other.Weights == own.Weights:
		return fmt.Errorf("%w: it has no names, and their nodes have different parents", ErrMismatch)
	default:
		return fmt.Errorf("%w: it has no names, and is for %d nodes and %d morph weights, where the model has %d and %d",
			ErrMismatch, other.Nodes, other.Weights, own.Nodes, own.Weights)
	}
}

// last returns the last name that is not empty.
func (n *Names) last() string {
	for _, name := range slices.Backward(slices.Concat(n.Nodes, n.Weights)) {
		if name.Text.Size > 0 {
			return name.Text.In(n.Text)
		}
	}
	return ""
}

// retarget returns a clip's tracks with the model's numbers, and how many found a target.
func (o *Outline) retarget(c *Clip, d *directory) (tracks []Track, fitted int) {
	nodes := d.findNodes(&c.Names)
	tracks = slices.Clone(c.Tracks)
	for i := range tracks {
		track, found := &tracks[i], int32(model.None)
		if track.Property != Weight && uint(track.Target) < uint(len(nodes)) {
			found = nodes[track.Target]
			o.allowForOffset(track, &c.Names, nodes)
		} else if track.Property == Weight && uint(track.Target) < uint(len(c.Names.Weights)) {
			name := c.Names.Weights[track.Target]
			found = o.findWeight(d, nodes[name.Parent], shortened(name.Text.In(c.Names.Text)), name.Ordinal)
		}
		track.Target = Unbound
		if found != model.None {
			track.Target = uint32(found)
			fitted++
		}
	}
	return tracks, fitted
}

// allowForOffset takes from a node's translation what its parent holds of it in the
// model, if the clip knows no such parent and so gives the whole.
func (o *Outline) allowForOffset(track *Track, names *Names, nodes []int32) {
	node, parent := nodes[track.Target], names.Nodes[track.Target].Parent
	offset, held := o.offsets[node]
	if !held || track.Property != Translation || parent != model.None && nodes[parent] == o.nodes[node].Parent {
		return
	}
	for axis, x := range offset {
		track.Origin[axis] -= x
	}
}

// findNodes returns the model's node for each of a clip's, or model.None.
//
// A node is sought under its parent first, which tells apart a left and a right
// "hand", and finds nodes with no name. Failing that, a name that is the only
// one of its kind in both files is followed to wherever it is.
func (d *directory) findNodes(names *Names) []int32 {
	nodes, anyName := make([]int32, len(names.Nodes)), false
	taken := make(map[int32]bool, len(nodes))
	for i, name := range names.Nodes {
		text := name.Text.In(names.Text)
		place := child{parent: model.None, ordinal: max(name.Ordinal, 1), name: d.spell(text)}
		if name.Parent != model.None {
			place.parent = nodes[name.Parent]
		}
		node, found := d.children[place]
		if orphan := name.Parent != model.None && place.parent == model.None; !found || orphan {
			node = model.None
		}
		if node == model.None && name.Ordinal == 0 {
			node = d.only(text)
		}
		if taken[node] {
			node = model.None
		}
		nodes[i], taken[node] = node, true
		anyName = anyName || node != model.None && text != ""
	}
	if !anyName { // Any two models may have a root with no name.
		return slices.Repeat([]int32{model.None}, len(nodes))
	}
	return nodes
}

// findWeight returns a node's weight of a name, or model.None. Where either
// side has no name for it, the weight is the one in the same place.
func (o *Outline) findWeight(d *directory, node int32, name string, ordinal uint32) int32 {
	first, hasWeights := d.firstWeights[node]
	if !hasWeights {
		return model.None
	}
	if at := int64(first) + int64(ordinal) - 1; ordinal > 0 && at < int64(len(o.weights)) && o.weights[at].Parent == node {
		if other := shortened(o.weights[at].Name); other == name || other == "" || name == "" {
			return int32(at)
		}
	}
	if weight, found := d.weights[child{parent: node, name: name}]; found && name != "" {
		return weight
	}
	return model.None
}

package clip

import "github.com/galley/galley/formats/blob"

// Name tells one node or morph weight of a clip from the others in its source.
type Name struct {
	Text blob.Text
	// Parent is an earlier one of Names.Nodes, or -1 for a root. That of a weight
	// is the node that has it.
	Parent int32
	// Ordinal is zero for a node whose name no other in the source has. Any other
	// counts from 1 among its siblings of the same name, which may be empty. A
	// weight counts from 1 among all those of its node.
	Ordinal uint32
}

// Names lists what a clip moves, with the nodes above those. It says nothing of
// the rest of the source, so that equal clips of several models are equal blobs.
type Names struct {
	Nodes, Weights []Name
	Text           []byte
}

// Named reports whether the clip binds by name. One that was cooked by the first
// release, or from nodes that have no names, binds by index.
func (c *Clip) Named() bool { return len(c.Names.Nodes) > 0 }

// sound reports whether there are no names, or one in its place for each target.
func (n *Names) sound(counts Skeleton) bool {
	for i, name := range n.Nodes {
		if !name.Text.Within(n.Text) || name.Parent < -1 || int(name.Parent) >= i {
			return false
		}
	}
	for _, name := range n.Weights {
		if !name.Text.Within(n.Text) || uint(name.Parent) >= uint(len(n.Nodes)) {
			return false
		}
	}
	return len(n.Nodes) == 0 || len(n.Nodes) == int(counts.Nodes) && len(n.Weights) == int(counts.Weights)
}

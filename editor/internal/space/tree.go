package space

import (
	"slices"

	"github.com/galley/galley/runtime/render/scene"
)

// Tree is a bounding volume hierarchy over boxes that do not change. It takes a
// ray to the nearest first, so that a hit spares it all that lie behind.
type Tree struct {
	// branches are in preorder.
	branches []branch
}

type branch struct {
	bounds Box
	// second is the index of the second child, or zero in a leaf, which has item.
	second, item int32
}

// NewTree numbers the items as boxes does.
func NewTree(boxes []Box) Tree {
	t, leaves := Tree{make([]branch, 0, 2*len(boxes))}, make([]branch, len(boxes))
	for i, box := range boxes {
		leaves[i] = branch{bounds: box, item: int32(i)}
	}
	if len(leaves) > 0 {
		t.grow(leaves)
	}
	return t
}

func (t *Tree) grow(leaves []branch) Box {
	at := len(t.branches)
	t.branches = append(t.branches, leaves[0])
	if len(leaves) > 1 {
		half := divide(leaves)
		first := t.grow(leaves[:half])
		second := int32(len(t.branches))
		bounds := first.Union(t.grow(leaves[half:]))
		t.branches[at] = branch{bounds: bounds, second: second}
	}
	return t.branches[at].bounds
}

// divide cuts where the middles are most spread, and returns the size of the first part.
func divide(leaves []branch) (half int) {
	var low, high [3]float32
	for i := range leaves {
		for axis := range low {
			// Twice the middle orders them as well.
			middle := leaves[i].bounds.Min[axis] + leaves[i].bounds.Max[axis]
			if i == 0 || middle < low[axis] {
				low[axis] = middle
			}
			if i == 0 || middle > high[axis] {
				high[axis] = middle
			}
		}
	}
	spreads := []float32{high[0] - low[0], high[1] - low[1], high[2] - low[2]}
	axis := max(slices.Index(spreads, slices.Max(spreads)), 0)
	for i := range leaves {
		if leaves[i].bounds.Min[axis]+leaves[i].bounds.Max[axis] < (low[axis]+high[axis])/2 {
			leaves[half], leaves[i] = leaves[i], leaves[half]
			half++
		}
	}
	if half > 0 && half < len(leaves) {
		return half
	}
	// Of twins, a ray is to meet the first.
	slices.SortFunc(leaves, func(a, b branch) int { return int(a.item - b.item) })
	return len(leaves) / 2
}

// Cast calls try with each item whose box a ray enters within *length, which try shortens at a hit.
func (t *Tree) Cast(ray scene.Ray, length *float32, try func(item int)) {
	if len(t.branches) > 0 {
		t.cast(&ray, 0, t.entry(&ray, 0), length, try)
	}
}

func (t *Tree) entry(ray *scene.Ray, at int32) float32 {
	if enter, _, hit := ray.Box(t.branches[at].bounds.Min, t.branches[at].bounds.Max); hit {
		return enter
	}
	return Far
}

func (t *Tree) cast(ray *scene.Ray, at int32, enter float32, length *float32, try func(item int)) {
	// The margin passes over a box that is level with the hit, but for rounding.
	if enter >= *length*(1-1e-6) {
		return
	}
	near, far := at+1, t.branches[at].second
	if far == 0 {
		try(int(t.branches[at].item))
		return
	}
	nearEnter, farEnter := t.entry(ray, near), t.entry(ray, far)
	if farEnter < nearEnter {
		near, far, nearEnter, farEnter = far, near, farEnter, nearEnter
	}
	t.cast(ray, near, nearEnter, length, try)
	t.cast(ray, far, farEnter, length, try)
}

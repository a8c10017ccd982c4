package gltf

import (
	"slices"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/model"
)

// membership says where each of the file's nodes appears.
type membership struct {
	// inAny marks the nodes of every scene, and inDefault those of the default one.
	inAny, inDefault []bool
	// rootOf lists the scenes of each node with no parent, if there are several.
	rootOf map[int][]uint32
}

// readScenes lists the scenes, with the default one first. In a file with
// none, every node is in the default one.
func (f *file) readScenes(parents, order []int) (membership, error) {
	if len(f.doc.Scenes) == 0 {
		all := slices.Repeat([]bool{true}, len(parents))
		return membership{inAny: all, inDefault: all}, nil
	}
	in := membership{make([]bool, len(parents)), make([]bool, len(parents)), map[int][]uint32{}}
	tops := topAncestors(parents, order)
	for number, index := range f.sceneOrder() {
		source := &f.doc.Scenes[index]
		f.raw.Scenes = append(f.raw.Scenes, modelbuild.Scene{Name: source.Name, Extras: source.Extras})
		for _, listed := range source.Nodes {
			top, err := element(tops, listed, "the scene's node")
			if err != nil {
				return in, err
			}
			in.inAny[listed.int()] = true
			if number == 0 {
				in.inDefault[listed.int()] = true
			}
			scenes := in.rootOf[*top]
			if len(f.doc.Scenes) > 1 && (len(scenes) == 0 || scenes[len(scenes)-1] != uint32(number)) {
				in.rootOf[*top] = append(scenes, uint32(number))
			}
		}
	}
	markDescendants(in.inAny, parents, order)
	markDescendants(in.inDefault, parents, order)
	return in, nil
}

func (f *file) sceneOrder() []int {
	first := or(f.doc.Scene, 0)
	if _, err := element(f.doc.Scenes, first, "the default scene"); err != nil {
		f.warn(codes.MissingScene, err.Error()+", so the first is shown", "")
		first = 0
	}
	order := []int{first.int()}
	for i := range f.doc.Scenes {
		if i != first.int() {
			order = append(order, i)
		}
	}
	return order
}

// defaultFirst moves the nodes of other scenes to the end, so that adding a
// scene changes neither the default one's indices nor what a name finds.
func (in membership) defaultFirst(parents, order []int) []int {
	early := slices.Clone(in.inDefault)
	markAncestors(early, parents, order)
	var first, last []int
	for _, i := range order {
		if early[i] || !in.inAny[i] {
			first = append(first, i)
		} else {
			last = append(last, i)
		}
	}
	return append(first, last...)
}

// invisibleNodes marks what KHR_node_visibility hides.
func (f *file) invisibleNodes(parents, order []int) []bool {
	invisible := make([]bool, len(parents))
	for i := range invisible {
		invisible[i] = f.doc.Nodes[i].isInvisible()
	}
	markDescendants(invisible, parents, order)
	return invisible
}

func (n *node) isInvisible() bool { return !or(n.Extensions.Visibility.Visible, true) }

// In these, order lists every node after its parent.

func markDescendants(marks []bool, parents, order []int) {
	for _, i := range order {
		marks[i] = marks[i] || parents[i] != model.None && marks[parents[i]]
	}
}

func markAncestors(marks []bool, parents, order []int) {
	for _, i := range slices.Backward(order) {
		if marks[i] && parents[i] != model.None {
			marks[parents[i]] = true
		}
	}
}

func topAncestors(parents, order []int) []int {
	tops := make([]int, len(parents))
	for _, i := range order {
		tops[i] = i
		if parents[i] != model.None {
			tops[i] = tops[parents[i]]
		}
	}
	return tops
}

package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// selection numbers the elements of one of the document's lists that are used,
// in the order of their first use.
type selection struct {
	used    []int
	numbers map[int]int32
}

// use selects what an optional index names, and returns its new number.
func use[T any](s *selection, list []T, index *whole, kind string) (int32, error) {
	if index == nil {
		return model.None, nil
	}
	if _, err := element(list, *index, kind); err != nil {
		return model.None, err
	}
	number, known := s.numbers[index.int()]
	if !known {
		if s.numbers == nil {
			s.numbers = map[int]int32{}
		}
		number = int32(len(s.used))
		s.numbers[index.int()], s.used = number, append(s.used, index.int())
	}
	return number, nil
}

// number returns what use returned for an index.
func (s *selection) number(index *whole) int32 {
	if index == nil {
		return model.None
	}
	return s.numbers[index.int()]
}

func (f *file) nodePlace(i int) string { return modelbuild.Place("node", f.doc.Nodes[i].Name, i) }

// selectScene lists the nodes to cook, parents first, with what hangs from each.
func (f *file) selectScene() error {
	if len(f.doc.Nodes) == 0 && len(f.doc.Scenes) == 0 {
		// A library of meshes is shown as if each had a node.
		for i, mesh := range f.doc.Meshes {
			f.doc.Nodes = append(f.doc.Nodes, node{Name: mesh.Name, Mesh: new(whole(i))})
		}
	}
	if len(f.doc.Nodes) > modelbuild.MaxNodes {
		return fmt.Errorf("the file has %d nodes, and the limit is %d", len(f.doc.Nodes), modelbuild.MaxNodes)
	}
	parents, order, err := f.tree()
	if err != nil {
		return err
	}
	in, err := f.readScenes(parents, order)
	if err != nil {
		return err
	}
	order = in.defaultFirst(parents, order)
	shown, invisible := in.inAny, f.invisibleNodes(parents, order)
	needed, err := f.neededNodes(shown, parents, order)
	if err != nil {
		return err
	}
	f.raw.Nodes = make([]modelbuild.Node, 0, len(order))
	f.cookedNode = slices.Repeat([]int32{model.None}, len(f.doc.Nodes))
	for _, i := range order {
		if !shown[i] && f.doc.Nodes[i].Mesh != nil {
			f.warn(codes.OutsideScene, "meshes that are in no scene are dropped", f.nodePlace(i))
		}
		if !needed[i] {
			continue
		}
		outermost := len(f.raw.Nodes)
		if err := f.addNode(i, parents[i], shown[i]); err != nil {
			return fmt.Errorf("%s: %w", f.nodePlace(i), err)
		}
		f.raw.Nodes[outermost].Scenes = in.rootOf[i]
		cooked := &f.raw.Nodes[f.cookedNode[i]]
		cooked.Hidden = invisible[i] || !in.inDefault[i]
		cooked.Invisible = f.doc.Nodes[i].isInvisible()
	}
	return nil
}

// tree returns each node's parent, and all nodes depth first.
func (f *file) tree() (parents, order []int, err error) {
	parents = slices.Repeat([]int{model.None}, len(f.doc.Nodes))
	for i := range f.doc.Nodes {
		for _, child := range f.doc.Nodes[i].Children {
			parent, err := element(parents, child, "child node")
			if err != nil {
				return nil, nil, fmt.Errorf("%s: %w", f.nodePlace(i), err)
			}
			if *parent == model.None {
				*parent = i
			} else if *parent != i {
				f.warn(codes.SeveralParents, "a node with several parents is kept under the first alone", f.nodePlace(child.int()))
			}
		}
	}
	var pending []int
	for i, parent := range slices.Backward(parents) {
		if parent == model.None {
			pending = append(pending, i)
		}
	}
	visited := make([]bool, len(parents))
	for len(pending) > 0 {
		i := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if visited[i] {
			continue
		}
		visited[i], order = true, append(order, i)
		for _, child := range slices.Backward(f.doc.Nodes[i].Children) {
			if parents[child.int()] == i {
				pending = append(pending, child.int())
			}
		}
	}
	if stray := slices.Index(visited, false); stray >= 0 {
		return nil, nil, fmt.Errorf("the nodes above %s form a cycle", f.nodePlace(stray))
	}
	return parents, order, nil
}

// neededNodes adds to the shown nodes those that place them: joints, which
// some exporters leave out of the scene, and ancestors.
func (f *file) neededNodes(shown []bool, parents, order []int) ([]bool, error) {
	needed, err := f.dropNodes(shown, parents, order)
	if err != nil {
		return nil, err
	}
	for _, i := range order {
		if node := &f.doc.Nodes[i]; shown[i] && node.Mesh != nil {
			if _, err := use(&f.skins, f.doc.Skins, node.Skin, "skin"); err != nil {
				return nil, fmt.Errorf("%s: %w", f.nodePlace(i), err)
			}
		}
	}
	for _, i := range f.skins.used {
		for _, joint := range f.doc.Skins[i].Joints {
			mark, err := element(needed, joint, "node")
			if err != nil {
				return nil, fmt.Errorf("%s: %w", modelbuild.Place("skin", f.doc.Skins[i].Name, i), err)
			}
			*mark = true
		}
	}
	markAncestors(needed, parents, order)
	return needed, nil
}

func (f *file) addNode(index, parent int, shown bool) (err error) {
	source := &f.doc.Nodes[index]
	cooked := modelbuild.NewNode(source.Name)
	if parent != model.None {
		cooked.Parent = f.cookedNode[parent]
	}
	var outer *vec.Transform
	if cooked.Rest, outer, err = source.rest(); err != nil {
		return err
	}
	cooked.Parent, cooked.ReadError = f.holdOffset(index, cooked.Parent, cmp.Or(outer, &cooked.Rest))
	if outer != nil {
		holder := modelbuild.NewNode("")
		holder.Parent, holder.Rest = cooked.Parent, *outer
		cooked.Parent, f.raw.Nodes = int32(len(f.raw.Nodes)), append(f.raw.Nodes, holder)
	}
	if shown && source.Mesh != nil {
		if cooked.Mesh, err = use(&f.meshes, f.doc.Meshes, source.Mesh, "mesh"); err != nil {
			return err
		}
		if cooked.Skin, err = use(&f.skins, f.doc.Skins, source.Skin, "skin"); err != nil {
			return err
		}
	}
	if light := source.Extensions.Light; shown && light != nil {
		if cooked.Light, err = use(&f.lights, f.doc.Extensions.Lights.Lights, &light.Light, "light"); err != nil {
			return err
		}
	}
	f.cookedNode[index] = int32(len(f.raw.Nodes))
	f.nodes, f.raw.Nodes = append(f.nodes, index), append(f.raw.Nodes, cooked)
	return nil
}

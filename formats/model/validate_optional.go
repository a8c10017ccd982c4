package model

import (
	"cmp"
	"errors"
	"fmt"
)

func below(index uint32, length int) bool { return uint64(index) < uint64(length) }

// ascending reports whether records are in order, with no two alike.
func ascending[T any](records []T, compare func(a, b T) int) bool {
	for i := 1; i < len(records); i++ {
		if compare(records[i-1], records[i]) >= 0 {
			return false
		}
	}
	return true
}

// order checks the sections that are searched.
func (v *validator) order() error {
	sorted := ascending(v.Attachments, compareAttachments) && ascending(v.Properties, compareProperties) && ascending(v.Swaps, compareSwaps) &&
		ascending(v.Hidden, func(a, b Hidden) int { return cmp.Compare(a.Node, b.Node) }) &&
		ascending(v.Cameras, func(a, b Camera) int { return cmp.Compare(a.Node, b.Node) })
	if !sorted {
		return errors.New("a table out of order")
	}
	return nil
}

func (v *validator) scenes() error {
	for i, name := range v.Scenes {
		if !name.Within(v.Text) {
			return fmt.Errorf("a bad scene %d", i)
		}
	}
	for i, root := range v.Roots {
		if !below(root.Scene, len(v.Scenes)) || !below(root.Node, len(v.Nodes)) || v.Parents[root.Node] != None {
			return fmt.Errorf("a bad root %d", i)
		}
	}
	for i, camera := range v.Cameras {
		if !camera.Name.Within(v.Text) || !below(camera.Node, len(v.Nodes)) || camera.Projection > Orthographic {
			return fmt.Errorf("a bad camera %d", i)
		}
	}
	for i, hidden := range v.Hidden {
		if !below(hidden.Node, len(v.Nodes)) {
			return fmt.Errorf("a bad hidden node %d", i)
		}
		if node := &v.Nodes[hidden.Node]; node.Mesh != None || node.Skin != None || node.Light != None {
			return fmt.Errorf("node %d both shown and hidden", hidden.Node)
		}
	}
	return nil
}

func (v *validator) properties() error {
	for i := range v.Properties {
		p := &v.Properties[i]
		if !below(p.Material, len(v.Materials)) || !p.Map.valid(v.Slots) {
			return fmt.Errorf("a bad material property %d", i)
		}
	}
	for i, name := range v.Variants {
		if !name.Within(v.Text) {
			return fmt.Errorf("a bad material variant %d", i)
		}
	}
	for i, swap := range v.Swaps {
		if !below(swap.Primitive, len(v.Primitives)) || !below(swap.Variant, len(v.Variants)) || !below(swap.Material, len(v.Materials)) {
			return fmt.Errorf("a bad swap %d", i)
		}
	}
	return nil
}

func (v *validator) extras() error {
	counts := [...]int{
		OfFile: 1, OfAsset: 1, OfCopyright: 1, OfMetadata: 1, OfScene: max(len(v.Scenes), 1), OfNode: len(v.Nodes), OfMesh: len(v.Meshes),
		OfPrimitive: len(v.Primitives), OfMaterial: len(v.Materials), OfSkin: len(v.Skins), OfLight: len(v.Lights), OfCamera: len(v.Cameras),
		OfClip: int(v.Clips.Count),
	}
	next := 0
	for i, attached := range v.Attachments {
		// An owner of a later release is never looked up.
		owned := !below(uint32(attached.Owner), len(counts)) || below(attached.Index, counts[attached.Owner])
		if !owned || int64(attached.Value) != int64(next) || !v.value(v.Values[next:], 0) {
			return fmt.Errorf("bad extras %d", i)
		}
		next += 1 + int(v.Values[next].Inside)
	}
	return nil
}

// value checks the first of values, and all that it holds.
func (v *validator) value(values []Value, depth int) bool {
	if len(values) == 0 {
		return false
	}
	first := &values[0]
	if first.Type > Object || !first.Key.Within(v.Text) || !first.Text.Within(v.Text) || !below(first.Inside, len(values)) {
		return false
	}
	if first.Type < List {
		return first.Inside == 0
	}
	if depth == MaxExtrasDepth {
		return false
	}
	for inside := values[1:][:first.Inside]; len(inside) > 0; inside = inside[1+inside[0].Inside:] {
		if !v.value(inside, depth+1) {
			return false
		}
	}
	return true
}

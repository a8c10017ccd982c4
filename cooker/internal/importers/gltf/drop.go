package gltf

import (
	"slices"

	"github.com/galley/galley/cooker/internal/importers/choose"
	"github.com/galley/galley/formats/model"
)

// dropNodes returns the shown nodes without those that the setting drop_nodes
// names, and all below them. It takes from each what hangs there, so that one
// which has to stay, as a joint of a skin, stays bare.
func (f *file) dropNodes(shown []bool, parents, order []int) ([]bool, error) {
	names := make([]string, len(f.doc.Nodes))
	for i := range names {
		names[i] = f.doc.Nodes[i].Name
	}
	var err error
	f.dropped, err = choose.DroppedNodes(f.source.Settings, names, &f.warnings)
	kept := slices.Clone(shown)
	if f.dropped == nil {
		return kept, err
	}
	for _, i := range order {
		f.dropped[i] = f.dropped[i] || parents[i] != model.None && f.dropped[parents[i]]
		if node := &f.doc.Nodes[i]; f.dropped[i] {
			node.Mesh, node.Skin, node.Camera, node.Extensions.Light = nil, nil, nil, nil
			kept[i] = false
		}
	}
	if slices.Contains(shown, true) && !slices.Contains(kept, true) {
		return nil, choose.ErrNothingLeft
	}
	return kept, nil
}

func (f *file) isDropped(node whole) bool { return f.dropped != nil && f.dropped[node.int()] }

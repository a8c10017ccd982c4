package modelbuild

import "github.com/galley/galley/formats/model"

// needs are what a primitive's materials ask of its geometry, in any variant.
type needs struct {
	// tangentSet is the set of UVs that tangents follow, or model.None.
	tangentSet int
	keepOrder  bool
}

func (m *Model) needsOf(p *Primitive) needs {
	n := needs{tangentSet: model.None}
	if p.Material != model.None {
		n.add(&m.Materials[p.Material], len(p.UVs))
	}
	for _, swap := range p.Swaps {
		n.add(&m.Materials[swap.Material], len(p.UVs))
	}
	return n
}

func (n *needs) add(material *Material, uvSets int) {
	n.keepOrder = n.keepOrder || material.AlphaMode == model.Blend
	if set := material.tangentSet(); n.tangentSet == model.None && set < uvSets {
		n.tangentSet = set
	}
}

// tangentSet returns the UVs of the first thing that is read in tangent space,
// or model.None.
func (m *Material) tangentSet() int {
	if normals := m.Maps[model.NormalMap]; normals.Slot != model.None {
		return int(normals.UVSet)
	}
	for _, p := range m.Properties {
		if p.Property == model.ClearcoatNormal && p.Map.Slot != model.None || p.Property == model.Anisotropy && p.Factor[0] != 0 {
			return int(p.Map.UVSet)
		}
	}
	return model.None
}

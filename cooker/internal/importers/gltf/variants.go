package gltf

import (
	"cmp"
	"slices"

	"github.com/galley/galley/formats/model"
)

// selectSwaps selects the materials that a primitive takes in the file's
// variants, and notes them on it in order of variant.
func (f *file) selectSwaps(p *primitive) error {
	for _, mapping := range p.Extensions.Variants.Mappings {
		material, err := use(&f.materials, f.doc.Materials, &mapping.Material, "material")
		if err != nil {
			return err
		}
		for _, variant := range mapping.Variants {
			if _, err := element(f.raw.Variants, variant, "material variant"); err != nil {
				return err
			}
			p.swaps = append(p.swaps, model.Swap{Variant: uint32(variant), Material: uint32(material)})
		}
	}
	// Where a variant is mapped twice, loaders take the first.
	slices.SortStableFunc(p.swaps, func(a, b model.Swap) int { return cmp.Compare(a.Variant, b.Variant) })
	p.swaps = slices.CompactFunc(p.swaps, func(a, b model.Swap) bool { return a.Variant == b.Variant })
	return nil
}

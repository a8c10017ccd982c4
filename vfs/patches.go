package vfs

import (
	"fmt"
	"slices"

	"github.com/galley/galley/formats/asset"
)

// matchPatches finds the layer that each patch applies to.
func matchPatches(layers []*layer) (map[*layer]*layer, error) {
	bases, patched := map[*layer]*layer{}, map[*layer]bool{}
	for i, patch := range layers {
		if !patch.isPatch() {
			continue
		}
		for _, below := range slices.Backward(layers[:i]) {
			if !patched[below] && below.prefix == patch.prefix && below.digest() == patch.Base {
				bases[patch], patched[below] = below, true
				break
			}
		}
		if bases[patch] == nil {
			return nil, fmt.Errorf("%s: this patch was made for another base, with the digest %.12s; mount it above that pack and any earlier patches", patch.Name, patch.Base)
		}
	}
	return bases, nil
}

// lenders finds the records whose bytes the variants of a patch's asset borrow.
func (m *merger) lenders(record Entry) map[asset.Hash]Entry {
	if !record.part.layer.isPatch() {
		return nil
	}
	lenders := map[asset.Hash]Entry{}
	for _, variant := range record.Variants() {
		if variant.IsBorrowed() {
			detail := variant.detail()
			lenders[detail.Hash] = m.lender(m.bases[record.part.layer], detail.Target, detail.Hash)
		}
	}
	return lenders
}

// lender searches a layer, and the layers that it patches, for a blob.
func (m *merger) lender(l *layer, id asset.ID, hash asset.Hash) Entry {
	for ; l != nil; l = m.bases[l] {
		record, found := l.findID(id)
		if !found {
			continue
		}
		for _, variant := range record.Variants() {
			if variant.detail().Hash != hash {
				continue
			}
			if !variant.IsBorrowed() {
				return variant
			}
			id = variant.detail().Target
		}
	}
	return Entry{}
}

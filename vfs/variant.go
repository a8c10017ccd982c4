package vfs

import "github.com/galley/galley/formats/asset"

func (o *overlay) findRef(ref asset.Ref) (Entry, bool) {
	entry, found := o.find(&ref.ID)
	if !found || ref.Variant == (asset.Variant{}) {
		return entry, found
	}
	first := entry.index()
	nearest, least := first, otherRole
	for i := range entry.part.index.Variants(first) {
		if distance := variantDistance(entry.part.index.Entries[first+i].Variant, ref.Variant); distance < least {
			nearest, least = first+i, distance
		}
	}
	if nearest != first {
		entry = entry.sibling(nearest)
	}
	return entry, true
}

const otherRole = 1 << 16

// variantDistance weighs the alpha cut-off, which changes the silhouette,
// above the wrap, which changes only the edges of mips.
func variantDistance(have, want asset.Variant) int {
	if have.Role != want.Role {
		return otherRole
	}
	distance := 2 * int(max(have.Cutoff, want.Cutoff)-min(have.Cutoff, want.Cutoff))
	if have.Wrap != want.Wrap {
		distance++
	}
	return distance
}

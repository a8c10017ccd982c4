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

// variantDistance weighs what alpha means, which changes colours, above the
// cut-off, which changes the silhouette, and that above the wrap and the other
// flags, which change only details.
func variantDistance(have, want asset.Variant) int {
	if have.Role != want.Role {
		return otherRole
	}
	distance := 2 * int(max(have.Cutoff, want.Cutoff)-min(have.Cutoff, want.Cutoff))
	if (have.Flags^want.Flags)&asset.NoCoverage != 0 {
		distance += 1 << 9
	}
	if have.Wrap != want.Wrap || have.Flags != want.Flags {
		distance++
	}
	return distance
}

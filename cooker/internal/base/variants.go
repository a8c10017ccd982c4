package base

import (
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/vfs"
)

// Variants returns the recipe of each variant of the overridden assets of a kind, or
// of their sub-assets with one name. Widened says that one is a normal map by its
// name alone, and has kept the channels that such a map drops.
func (b *Base) Variants(overrides []Override, part string, kind asset.Kind) (variants []asset.Variant, widened bool) {
	for _, override := range overrides {
		id := override.ID
		if part != "" {
			id = id.Part(part)
		}
		entry, found := b.Find(id)
		if !found || entry.Kind() != kind {
			continue
		}
		for _, one := range entry.Variants() {
			variants = append(variants, recipe(one))
			widened = widened || isWidened(one)
		}
	}
	return variants, widened
}

func reasonForRole(entry vfs.Entry) pack.RoleReason {
	item, _ := entry.Item() // What cannot be read has no reason.
	return item.Reason
}

// recipe returns an entry's variant. The first release wrote no flags, but only
// a material gave a texture a wrap, a cut-off or that reason for its role.
func recipe(entry vfs.Entry) asset.Variant {
	variant, reason := entry.Variant(), reasonForRole(entry)
	if variant.Wrap != 0 || variant.Cutoff != 0 || reason == pack.ByMaterial {
		variant.Flags |= asset.InMaterial
	}
	// Where only the pixels showed a look-up table, only the blob says so.
	if reason == pack.ByPixels {
		if texture, isTexture := openTexture(entry); isTexture && texture.Origin().Reason == ktx2.LookUp {
			variant.Flags |= asset.LookUp
		}
	}
	return variant
}

func isWidened(entry vfs.Entry) bool {
	if entry.Variant().Role != asset.RoleNormal || reasonForRole(entry) != pack.ByName {
		return false
	}
	texture, isTexture := openTexture(entry)
	return isTexture && texture.Format != ktx2.BC5
}

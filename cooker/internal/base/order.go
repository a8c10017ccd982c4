package base

import (
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// After returns a mod's own list, and the mods of its base. Mounted below one of
// those, its changes to what that one adds would find nothing. It leaves out any
// whose place either of the two has stated.
func (b *Base) After(mod *pack.Manifest) []string {
	after := slices.Clone(mod.After)
	if b == nil {
		return after
	}
	assets := b.stack.Snapshot()
	defer assets.Release()
	for _, layer := range assets.Layers() {
		other := layer.Manifest
		if other == nil || names([]string{mod.ID}, other.ID) {
			continue
		}
		if !names(slices.Concat(mod.Requires, after), other.ID) && !names(slices.Concat(other.Requires, other.After), mod.ID) {
			after = append(after, other.ID)
		}
	}
	return after
}

// names reports whether one of some dependencies is on a mod.
func names(dependencies []string, id string) bool {
	return slices.ContainsFunc(dependencies, func(text string) bool {
		dependency, err := pack.ParseDependency(text)
		return err == nil && asset.SamePath(dependency.ID, id)
	})
}

package base

import (
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/explain"
)

// Table returns the base's table with an id, or nil if it has no sound one.
func (b *Base) Table(id asset.ID) *table.Linked {
	entry, found := b.Find(id)
	if !found {
		return nil
	}
	return explain.SoundTable(entry)
}

// KeyHolders returns the base's tables that refer to a table, where the mod patches
// one of the two and does not remove the first.
func (b *Base) KeyHolders(isPatched func(asset.ID) bool) (tables []asset.ID) {
	if b == nil {
		return nil
	}
	for _, path := range b.Paths() {
		entry, found := b.FindPath(path)
		if !found || entry.Kind() != asset.Table {
			continue
		}
		if slices.ContainsFunc(entry.Refs(), func(ref asset.Ref) bool {
			target, found := b.Find(ref.ID)
			return found && target.Kind() == asset.Table && (isPatched(entry.ID()) || isPatched(target.ID()))
		}) {
			tables = append(tables, entry.ID())
		}
	}
	return tables
}

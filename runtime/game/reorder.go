package game

import (
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/sim/match"
	"github.com/galley/galley/vfs"
)

// reopenInOrder reads a game with its mods in the order that a save or a replay had.
//
// Kinds are numbered by the tables' rows, so two mods that each add a unit give
// another fingerprint when they change places, though no figure differs. It returns
// nil if one does, since the player has then chosen the other mod's.
func reopenInOrder(assets *vfs.Snapshot, origin match.Origin) *Game {
	ids := make([]string, len(origin.Mods))
	for i, mod := range origin.Mods {
		ids[i] = mod.ID
	}
	reordered, err := assets.WithModOrder(ids)
	if err != nil {
		return nil
	}
	// The game's views outlive it: they are of the heap, or of mounts that assets holds.
	defer reordered.Release()
	entry, err := load.Entry(reordered, origin.Level)
	if err != nil {
		return nil
	}
	g, err := open(reordered, entry, origin.Tables)
	if err != nil || origin.Check(g.Setup) != nil || !sameLevel(assets, reordered, origin.Level) {
		return nil
	}
	if slices.ContainsFunc(g.Setup.Tables, func(id asset.ID) bool { return !sameCells(assets, reordered, id) }) {
		return nil
	}
	return g
}

func sameLevel(a, b *vfs.Snapshot, id asset.ID) bool {
	first, firstErr := a.Fingerprint(id)
	second, secondErr := b.Fingerprint(id)
	return firstErr == nil && secondErr == nil && first == second
}

// sameCells compares a table in two snapshots, apart from the order of its rows,
// its columns and the items of its lists.
func sameCells(a, b *vfs.Snapshot, id asset.ID) bool {
	first, firstErr := load.Table(a, id)
	second, secondErr := load.Table(b, id)
	if firstErr != nil || secondErr != nil || first.Rows() != second.Rows() || first.Columns() != second.Columns() {
		return false
	}
	for i := range first.Columns() {
		column := first.ColumnAt(i)
		other, hasColumn := second.Column(column.Name)
		for row := range first.Rows() {
			otherRow, hasRow := second.Find(first.Key(row))
			if !hasColumn || !hasRow || !sameCell(first.Cell(&column, row), second.Cell(&other, otherRow), column.List) {
				return false
			}
		}
	}
	return true
}

func sameCell(a, b table.Cell, isList bool) bool {
	if a.Equal(b) || !isList {
		return a.Equal(b)
	}
	added, removed := table.CompareLists(a.Text, b.Text)
	return len(added)+len(removed) == 0
}

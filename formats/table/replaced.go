package table

import (
	"cmp"
	"slices"

	"github.com/galley/galley/formats/blob"
)

// replacement marks a cell of a patch as replacing its base's even if it is empty.
type replacement struct {
	Row, Column uint32
	// List is the base's, in a list column.
	List blob.Text
}

func (r replacement) compare(other replacement) int {
	return cmp.Or(cmp.Compare(r.Row, other.Row), cmp.Compare(r.Column, other.Column))
}

// Replace says that a patch's cell replaces its base's, which it empties if it is
// left empty. In a list column, list is the base's cell, and the patch adds and
// removes the items by which the two differ. Call it at most once for a cell.
func (b *Builder) Replace(row, column int, list string) {
	b.table.replaced = append(b.table.replaced, replacement{Row: uint32(row), Column: uint32(column), List: b.text.Add(list)})
}

// replaces returns what Replace said of a cell.
func (t *Table) replaces(row, column int) (list string, found bool) {
	at, found := slices.BinarySearchFunc(t.replaced, replacement{Row: uint32(row), Column: uint32(column)}, replacement.compare)
	if !found {
		return "", false
	}
	return t.replaced[at].List.In(t.text), true
}

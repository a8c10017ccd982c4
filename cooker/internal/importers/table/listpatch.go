package table

import (
	"fmt"
	"slices"

	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/suggest"
)

// knownItems returns the items in a column of the base.
func knownItems(base *table.Linked, column *table.Column) map[string]bool {
	known := map[string]bool{}
	for row := range base.Rows() {
		for item := range column.Items(row) {
			known[item] = true
		}
	}
	return known
}

// patchedList returns the list that a mod's cell makes of the base's. The cell is
// the whole list, or else has a sign before each item, as in "+knight -archer".
func (c *column) patchedList(r *row, old table.Cell) (table.Cell, error) {
	words, err := c.readItems(r)
	if err != nil {
		return old, err
	}
	items := slices.Collect(table.Items(old.Text))
	isPlain := func(w word) bool { return w.sign == "" }
	switch {
	case slices.Equal(itemsOf(words), items):
		return old, nil
	case !slices.ContainsFunc(words, func(w word) bool { return !isPlain(w) }):
		return listCell(itemsOf(words)), nil
	case slices.ContainsFunc(words, isPlain):
		return old, c.problem(r, "has a + or - before only some of its items",
			"give each item a sign, or write the whole list with none; put an item in double quotes if it has a space or a sign of its own")
	}
	listed, removed := map[string]bool{}, map[string]bool{}
	for _, item := range items {
		listed[item] = true
	}
	for _, next := range words {
		switch {
		case next.sign == "-" && !listed[next.text]:
			return old, c.problem(r, fmt.Sprintf("removes %q, which the base's list does not have%s", next.text, suggest.Among(next.text, items)), "")
		case next.sign == "-":
			removed[next.text] = true
		case !listed[next.text]:
			listed[next.text] = true
			items = append(items, next.text)
		}
	}
	return listCell(slices.DeleteFunc(items, func(item string) bool { return removed[item] })), nil
}

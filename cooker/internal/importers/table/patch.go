package table

import (
	"fmt"
	"slices"

	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/suggest"
)

// removeColumn marks the rows that a mod drops.
const removeColumn = "_remove"

// patchRow is a row that does something to the base.
type patchRow struct {
	action table.Action
	cells  []table.Cell
}

// patch keeps only the cells that are filled and differ from the base's.
func (c *cook) patch(base *table.Linked) error {
	baseColumns, remove, err := c.adoptColumns(base)
	if err != nil {
		return err
	}
	if err := c.settleColumns(); err != nil {
		return err
	}
	var sources []row
	var kept []patchRow
	keys := keyFinder{base: base, keys: &baseColumns[0], inBase: make([]*row, base.Rows()), added: map[string]*row{}}
	cells := make([]table.Cell, len(c.columns))
	for i := 0; i < len(c.rows) && len(c.problems) < maxProblems; i++ {
		r := &c.rows[i]
		removal, err := c.read(remove, r)
		if c.fail(err) || !c.readRow(r, cells) {
			continue
		}
		c.restoreKey(&keys, r, &cells[0])
		baseRow, first := keys.claim(cells[0], r)
		if first != nil {
			c.fail(c.duplicate(first, r))
		}
		if baseRow >= 0 && !removal.Bool {
			c.keepUntouched(base, baseColumns, baseRow, r, cells)
		} else if i == len(c.rows)-1 {
			c.fail(c.checkTotals())
		}
		action, matters := compareRow(base, baseColumns, baseRow, cells, removal.Bool)
		if matters {
			sources, kept = append(sources, *r), append(kept, patchRow{action, slices.Clone(cells)})
		} else if removal.Bool {
			c.fail(c.columns[0].problem(r, "is to be removed, and the base has no such row", ""))
		}
	}
	c.rows = sources
	if c.fail(c.start(len(kept))) {
		return c.problems
	}
	for i, r := range kept {
		c.builder.SetAction(i, r.action)
		for position, cell := range r.cells {
			c.set(i, position, cell, cell.Ref.ID)
		}
	}
	return c.problems.Err()
}

// keyFinder matches a sheet's rows to the base's, and notices repeated keys.
type keyFinder struct {
	base *table.Linked
	keys *table.Column
	// inBase and added have the sheet's row for each key so far.
	inBase []*row
	added  map[string]*row
	// next is the base's row after the last match, which an export's order makes a good guess.
	next int
	// byValue is made when a key first needs it.
	byValue map[float64][]string
}

// claim returns the base's row for a key, or -1, and any earlier row with that key.
func (f *keyFinder) claim(key table.Cell, r *row) (baseRow int, earlier *row) {
	baseRow, found := f.next, f.next < len(f.inBase) && f.base.Cell(f.keys, f.next) == key
	if !found {
		baseRow, found = f.base.Find(key.String())
	}
	if !found {
		earlier, f.added[key.String()] = f.added[key.String()], r
		return -1, earlier
	}
	earlier, f.inBase[baseRow], f.next = f.inBase[baseRow], r, baseRow+1
	return baseRow, earlier
}

// compareRow empties the cells that change nothing, and says what is left to
// do. Only the link step can tell whether a reference changes, so such a cell
// stays, with the base's in its Ref.
func compareRow(base *table.Linked, columns []table.Column, baseRow int, cells []table.Cell, remove bool) (action table.Action, matters bool) {
	found := baseRow >= 0
	if remove {
		clear(cells[1:])
		return table.Remove, found
	}
	if !found {
		return table.Add, true
	}
	for i := 1; i < len(cells); i++ {
		old := base.Cell(&columns[i], baseRow)
		if cells[i].Equal(old) {
			cells[i] = table.Cell{}
		}
		cells[i].Ref = old.Ref
		matters = matters || cells[i].Filled
	}
	return table.Change, matters
}

// adoptColumns puts the base's key first, takes out the _remove column, and
// gives the others the base's types. It returns the base's column for each.
func (c *cook) adoptColumns(base *table.Linked) (columns []table.Column, remove *column, err error) {
	remove = &column{Heading: table.Heading{Name: removeColumn, Type: table.Boolean}, field: len(c.names)}
	if at := c.position(removeColumn); at >= 0 {
		remove.field = c.columns[at].field
		c.columns = slices.Delete(c.columns, at, at+1)
	}
	names, positions := make([]string, base.Columns()), map[string]int{}
	for i := range names {
		names[i] = base.ColumnAt(i).Name
		positions[names[i]] = i
	}
	if first := c.columns; len(first) > 0 && first[0].Name == unnamedKey && c.position(names[0]) < 0 {
		first[0].Name = names[0]
	}
	at := c.position(names[0])
	if at < 0 {
		return nil, nil, c.header.problem(0, fmt.Sprintf("the base's table is keyed by %q, and no column has that name", names[0]), "")
	}
	key := c.columns[at]
	c.columns = slices.Insert(slices.Delete(c.columns, at, at+1), 0, key)
	for _, next := range c.columns {
		position, found := positions[next.Name]
		if !found && len(c.problems) < maxProblems {
			message := fmt.Sprintf("the base's table has no column %q%s", next.Name, suggest.Among(next.Name, append(names, removeColumn)))
			c.fail(c.header.problem(next.field, message, "a mod changes cells and rows; new columns belong in a table of its own"))
		}
		columns = append(columns, base.ColumnAt(position))
		next.Type, next.declared = columns[len(columns)-1].Type, true
	}
	return columns, remove, c.problems.Err()
}

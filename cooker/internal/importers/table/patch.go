package table

import (
	"fmt"
	"slices"

	"github.com/galley/galley/formats/table"
)

// removeColumn marks the rows that a mod drops.
const removeColumn = "_remove"

// emptyMark is what a mod writes to empty a cell, since an empty one changes nothing.
const emptyMark = "_empty"

// patchRow is a row that does something to the base.
type patchRow struct {
	action   table.Action
	cells    []table.Cell
	replaced []replacedCell
}

// replacedCell is a cell that is emptied, or a list that is changed.
type replacedCell struct {
	position int
	baseList string
}

// patch keeps only the cells that differ from the base's.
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
	cells, old := make([]table.Cell, len(c.columns)), make([]table.Cell, len(c.columns))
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
		if (baseRow < 0 || removal.Bool) && i == len(c.rows)-1 {
			c.fail(c.checkTotals())
		}
		change, matters := patchRow{action: table.Remove}, baseRow >= 0
		if removal.Bool {
			clear(cells[1:])
		} else {
			c.readBaseRow(base, baseColumns, baseRow, old)
			c.applyMarks(r, old, cells)
			c.keepUntouched(r, old, cells)
			change, matters = c.compareRow(baseRow >= 0, old, cells)
		}
		if matters {
			change.cells = slices.Clone(cells)
			sources, kept = append(sources, *r), append(kept, change)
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
		for _, cell := range r.replaced {
			c.builder.Replace(i, cell.position, cell.baseList)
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

// readBaseRow fills old with the base's cells, which are empty in a new row or column.
func (c *cook) readBaseRow(base *table.Linked, columns []table.Column, baseRow int, old []table.Cell) {
	for i := 1; i < len(old); i++ {
		old[i] = table.Cell{Type: c.columns[i].Type}
		if baseRow >= 0 && !c.columns[i].New {
			old[i] = base.Cell(&columns[i], baseRow)
		}
	}
}

// applyMarks makes each cell the value that the mod wants there: the base's where
// it says nothing, none under emptyMark, and a list with its signs carried out.
func (c *cook) applyMarks(r *row, old, cells []table.Cell) {
	for i := 1; i < len(cells); i++ {
		column := c.columns[i]
		switch text := r.cell(column.field); {
		case text == "" || text == old[i].Text:
			cells[i] = old[i]
		case column.List:
			list, err := column.patchedList(r, old[i])
			c.fail(err)
			cells[i] = list
		}
	}
}

// compareRow empties the cells that change nothing, and says what is left to
// do. Only the link step can tell whether a reference changes, so such a cell
// stays, with the base's in its Ref.
func (c *cook) compareRow(inBase bool, old, cells []table.Cell) (change patchRow, matters bool) {
	for i := 1; i < len(cells); i++ {
		if cells[i].Equal(old[i]) {
			cells[i] = table.Cell{}
			continue
		}
		matters = true
		cells[i].Ref = old[i].Ref
		if c.columns[i].List && old[i].Filled {
			change.replaced = append(change.replaced, replacedCell{i, old[i].Text})
		} else if !cells[i].Filled {
			change.replaced = append(change.replaced, replacedCell{position: i})
		}
	}
	if inBase {
		change.action = table.Change
	}
	return change, matters || !inBase
}

// adoptColumns puts the base's key first, takes out the _remove column, and
// gives the others the base's types. It returns the base's column for each that is not new.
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
	c.declare(positions)
	columns = make([]table.Column, len(c.columns))
	for i, next := range c.columns {
		next.mayEmpty = i > 0
		if position, found := positions[next.Name]; found {
			columns[i] = base.ColumnAt(position)
			next.adopt(base, &columns[i], i == 0)
		} else {
			c.addColumn(next, names)
		}
	}
	return columns, remove, c.problems.Err()
}

// adopt gives a column the type of the base's. A mod may declare a list only
// where the base has text, which lets it combine with others on such a game too.
func (c *column) adopt(base *table.Linked, from *table.Column, isKey bool) {
	c.Type, c.declared = from.Type, true
	c.List = from.List || c.List && from.Type == table.Text && !isKey
	if _, holdsKeys := base.KeyTable(from); holdsKeys || !c.List {
		c.keyTable = ""
	}
	if c.List {
		c.lists.known = knownItems(base, from)
	}
}

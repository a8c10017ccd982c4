package table

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/galley/galley/formats/asset"
)

// Action says what a row of a patch does to the table beneath it.
type Action uint8

// The actions.
const (
	Add    Action = iota // sets the filled cells, and makes the row if there is none
	Change               // sets the filled cells, if the row is there
	Remove               // drops the row
)

// Action returns what a row does when the table is used as a patch.
func (t *Table) Action(row int) Action {
	if len(t.actions) == 0 {
		return Add
	}
	return t.actions[row]
}

// as converts a cell for a column whose type has changed since a mod was made.
func (c Cell) as(t Type) (Cell, bool) {
	switch {
	case c.Type == t || !c.Filled || c.Type.isNumber() && c.Number.Fits(t):
		c.Type = t
		return c, true
	case t == Text && c.Type != Asset:
		return Cell{Filled: true, Type: Text, Text: c.String()}, true
	}
	return c, false
}

// Edit is one thing that a patch does, or fails to do.
type Edit struct {
	Patch  int // counted in Merge's patches
	Action Action
	Key    string
	// Column is empty where a whole row is added or removed, and Key where a column is added.
	Column   string
	Old, New Cell
	// List says that the cell is one, and ByItem that the patch adds and removes
	// items of it, where a patch of text overwrites it.
	List, ByItem bool
	// Missed says why the edit had no effect, such as "no such row".
	Missed string
}

// Merge applies patches, in order, to a table. It returns the new table and
// its reference slots, and tells observe, if not nil, of each edit.
func Merge(base Linked, patches []Linked, observe func(Edit)) ([]byte, []asset.Ref, error) {
	m := merger{base: base, observe: observe, positions: map[string]int{}, changed: map[int]*mergedRow{}, added: map[string]int{}, rows: base.Rows()}
	if observe == nil {
		m.observe = func(Edit) {}
	}
	m.gatherColumns(patches)
	textSize := len(base.text)
	for i := range patches {
		textSize += len(patches[i].text)
		for row := range patches[i].Rows() {
			m.apply(i, &patches[i], row)
		}
	}
	if m.fault != nil {
		return nil, nil, m.fault
	}
	return m.encode(textSize)
}

// merger holds a table and what patches have done to it so far.
type merger struct {
	base      Linked
	columns   []mergedColumn
	positions map[string]int
	changed   map[int]*mergedRow
	added     map[string]int // the rows past the base's, by key
	rows      int
	observe   func(Edit)
	// combined counts the bytes of the lists that had to be taken apart.
	combined int
	fault    error
}

// These bound the memory and the time that a stranger's lists can ask for. An item
// may be two bytes that compress to nothing, and costs a hundred when it is parsed.
const maxList, maxCombined = 2 << 20, 64 << 20

type mergedRow struct {
	removed bool
	cells   map[int]Cell
}

func (m *merger) find(key string) (int, bool) {
	row, found := m.added[key]
	if !found {
		row, found = m.base.Find(key)
	}
	return row, found && (m.changed[row] == nil || !m.changed[row].removed)
}

func (m *merger) cell(changes *mergedRow, row, column int) Cell {
	if changes != nil {
		if cell, found := changes.cells[column]; found {
			return cell
		}
	}
	if row >= m.base.Rows() || column >= m.base.Columns() {
		return Cell{}
	}
	return m.base.Cell(&m.columns[column].Column, row)
}

// apply carries out one row of a patch.
func (m *merger) apply(number int, patch *Linked, patchRow int) {
	keys := patch.ColumnAt(0)
	key, fits := patch.Cell(&keys, patchRow).as(m.columns[0].Type)
	edit := Edit{Patch: number, Action: patch.Action(patchRow), Key: key.String()}
	row, found := m.find(edit.Key)
	switch {
	case !found && edit.Action == Add && fits:
		row, found = m.rows, true
		m.added[edit.Key], m.changed[row] = row, &mergedRow{cells: map[int]Cell{0: key}}
		m.rows++
	case !found && edit.Action == Add:
		edit.Missed = "the table's keys are integers"
	case !found:
		edit.Missed = "no such row"
	case m.changed[row] == nil:
		m.changed[row] = &mergedRow{cells: map[int]Cell{}}
	}
	if edit.Action != Change {
		m.observe(edit)
	}
	if edit.Action == Remove {
		if found {
			m.changed[row].removed = true
		}
		return
	}
	for i := 1; i < patch.Columns(); i++ {
		column := patch.ColumnAt(i)
		edit.New = patch.Cell(&column, patchRow)
		baseList, replaces := patch.replaces(patchRow, i)
		if replaces || edit.New.Filled && !patch.repeatsBase(&column, patchRow, edit.New) {
			edit.Column, edit.ByItem = column.Name, column.List
			m.observe(m.set(row, edit, baseList))
		}
	}
}

// repeatsBase reports whether a cell refers to what the patch's base had there.
func (l *Linked) repeatsBase(column *Column, row int, cell Cell) bool {
	former := uint64(column.cells[row])>>32 - 1
	return column.Type == Asset && former < uint64(len(l.former)) && l.former[former] == cell.Ref.ID
}

// set changes one cell, and returns the edit with its outcome.
func (m *merger) set(row int, edit Edit, baseList string) Edit {
	position := m.positions[edit.Column]
	cell, fits := edit.New.as(m.columns[position].Type)
	switch {
	case edit.Missed != "":
	case position == 0:
		edit.Missed = "no such column"
	case !fits:
		edit.Missed = "the column is now of type " + m.columns[position].Type.String()
	default:
		edit.Old = m.cell(m.changed[row], row, position)
		// A list that no other mod has touched simply becomes the one that is wanted.
		combines := edit.ByItem && cell.Type == Text && edit.Old.Text != baseList
		if m.columns[position].List && !m.affordsLists(combines, edit.Old.Text, baseList, cell.Text) {
			edit.Missed = m.fault.Error()
			return edit
		}
		if combines {
			cell.Text = combine(edit.Old.Text, baseList, cell.Text)
			cell.Filled = cell.Text != ""
		}
		edit.New, edit.List = cell, m.columns[position].List
		m.changed[row].cells[position] = cell
	}
	return edit
}

// affordsLists reports whether the merge is within its limits with those of a cell.
func (m *merger) affordsLists(combines bool, current, base, wanted string) bool {
	if combines {
		m.combined += len(current) + len(base) + len(wanted)
	}
	if m.fault == nil && (max(len(current), len(base), len(wanted)) > maxList || m.combined > maxCombined) {
		m.fault = fmt.Errorf("its patches' lists are past the limit of %d bytes each, or %d in all", maxList, maxCombined)
	}
	return m.fault == nil
}

// removed is the place of a row that is not in the merged table.
const removed = math.MaxUint32

// renumber returns the place of each row in the merged table, and how many have one.
func (m *merger) renumber() (places []uint32, kept int) {
	places = make([]uint32, m.rows)
	for row, changed := range m.changed {
		if changed.removed {
			places[row] = removed
		}
	}
	for row := range places {
		if places[row] != removed {
			places[row], kept = uint32(kept), kept+1
		}
	}
	return places, kept
}

func (m *merger) encode(textSize int) ([]byte, []asset.Ref, error) {
	places, kept := m.renumber()
	headings := make([]Heading, len(m.columns))
	for i, column := range m.columns {
		headings[i] = Heading{Name: column.Name, Type: column.Type, List: column.List && column.Type == Text}
	}
	builder, err := NewBuilder(headings, kept)
	if err != nil {
		return nil, nil, err
	}
	var refs []asset.Ref
	slots := map[asset.Ref]int{}
	slotOf := func(ref asset.Ref) int {
		if _, known := slots[ref]; !known {
			slots[ref], refs = len(refs), append(refs, ref)
		}
		return slots[ref]
	}
	builder.Grow(textSize)
	changedRows := append(slices.Sorted(maps.Keys(m.changed)), m.rows)
	for column := range m.columns {
		from, toChange := &m.columns[column].Column, changedRows
		if keyTable := m.columns[column].keysOf; headings[column].List && !keyTable.ID.IsZero() {
			builder.SetKeyTable(column, slotOf(keyTable))
		}
		isCopied := from.Type != Asset && column < m.base.Columns()
		for row, place := range places {
			var changes *mergedRow
			if row == toChange[0] {
				changes, toChange = m.changed[row], toChange[1:]
			}
			if place == removed {
				continue
			}
			if changes == nil && isCopied {
				builder.copy(int(place), column, from, row)
			} else if cell := m.cell(changes, row, column); cell.Filled && cell.Type == Asset {
				builder.SetSlot(int(place), column, slotOf(cell.Ref), asset.ID{})
			} else {
				builder.Set(int(place), column, cell)
			}
		}
	}
	// The base's rows come first, and keep their order by key.
	for _, row := range m.base.order {
		if places[row] != removed {
			builder.table.order[builder.sorted], builder.sorted = places[row], builder.sorted+1
		}
	}
	data, err := builder.Encode()
	return data, refs, err
}

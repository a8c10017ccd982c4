package table

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// Heading names a column, in lower case, and gives its type.
type Heading struct {
	Name string
	Type Type
	// List says that a Text column, other than the keys, holds lists.
	List bool
	// New says that a patch adds the column to a table that lacks it.
	New bool
}

// Builder makes a table of a known size. Each cell is set at most once, and
// every row needs a key. Different columns may be filled at once, if no more
// than one goroutine fills those of text and references.
type Builder struct {
	table   Table
	text    blob.Texts
	columns int
	// sorted counts the first rows, whose order is already filled in.
	sorted int
}

// NewBuilder starts a table whose cells are all empty.
func NewBuilder(headings []Heading, rows int) (*Builder, error) {
	switch columns := len(headings); {
	case columns == 0 || headings[0].Type > Integer:
		return nil, errors.New("a table needs a first column of text or integers")
	case columns > MaxColumns || rows > MaxCells/columns:
		return nil, fmt.Errorf("%d rows of %d columns are past the limit of %d columns and %d cells", rows, columns, MaxColumns, MaxCells)
	}
	b := &Builder{columns: len(headings), table: Table{
		cells: make([]int64, rows*len(headings)), filled: make([]uint64, words(rows)*len(headings)), order: make([]uint32, rows),
	}}
	for i, column := range headings {
		b.table.headings = append(b.table.headings, heading{Name: b.text.Add(column.Name), Type: column.Type})
		if column.List {
			b.traits(i).Flags |= FlagList
		}
		if column.New {
			b.traits(i).Flags |= FlagNew
		}
	}
	return b, nil
}

// traits makes the section on first use, so that a table with none lacks it.
func (b *Builder) traits(column int) *traits {
	if b.table.traits == nil {
		b.table.traits = make([]traits, b.columns)
	}
	return &b.table.traits[column]
}

// SetKeyTable declares that a list column holds keys of the table in a reference slot.
func (b *Builder) SetKeyTable(column, slot int) { b.traits(column).KeyTable = uint32(slot) + 1 }

// Grow makes room for that many more bytes of text.
func (b *Builder) Grow(textSize int) { b.text = slices.Grow(b.text, textSize) }

func (b *Builder) set(row, column int, cell int64) {
	rows := b.table.Rows()
	b.table.cells[column*rows+row] = cell
	b.table.filled[column*words(rows)+row/64] |= 1 << (row % 64)
}

// Set fills a cell with a value of its column's type, which is not Asset. A
// number Fits that type. An empty value changes nothing.
func (b *Builder) Set(row, column int, cell Cell) {
	switch {
	case !cell.Filled:
	case cell.Type == Text:
		b.setText(row, column, cell.Text)
	case cell.Type == Integer:
		b.set(row, column, cell.Number.Reduced().Units)
	case cell.Type == Decimal:
		b.set(row, column, cell.Number.Units<<placesBits|int64(cell.Number.Places))
	case cell.Bool:
		b.set(row, column, 1)
	default:
		b.set(row, column, 0)
	}
}

// copy is Set for a cell of another table's column of the same type.
func (b *Builder) copy(row, column int, from *Column, fromRow int) {
	switch {
	case !from.Filled(fromRow):
	case from.Type == Text:
		b.setText(row, column, from.place(fromRow).In(from.text))
	default:
		b.set(row, column, from.cells[fromRow])
	}
}

func (b *Builder) setText(row, column int, text string) {
	place := b.text.Add(text)
	b.set(row, column, int64(place.Size)<<32|int64(place.Offset))
}

// SetSlot fills an Asset cell. In a patch, former is what the base's cell
// refers to, and the cell changes nothing if the slot is linked to the same.
func (b *Builder) SetSlot(row, column, slot int, former asset.ID) {
	cell := int64(slot)
	if !former.IsZero() {
		b.table.former = append(b.table.former, former)
		cell |= int64(len(b.table.former)) << 32
	}
	b.set(row, column, cell)
}

// SetAction makes the table a patch, and says what one row of it does.
func (b *Builder) SetAction(row int, action Action) {
	if b.table.actions == nil {
		b.table.actions = make([]Action, b.table.Rows())
	}
	b.table.actions[row] = action
}

// DuplicateKey is the error for two rows with one key.
type DuplicateKey struct {
	First, Second int
}

func (d DuplicateKey) Error() string {
	return fmt.Sprintf("rows %d and %d have the same key", d.First, d.Second)
}

// Encode returns the blob.
func (b *Builder) Encode() ([]byte, error) {
	if uint64(len(b.text)) > math.MaxUint32 {
		return nil, errors.New("the table's text is past the limit of 4 GiB")
	}
	t := &b.table
	t.text = b.text
	if err := cmp.Or(t.sortKeys(b.sorted), t.mergeOrders(b.sorted)); err != nil {
		return nil, err
	}
	slices.SortFunc(t.replaced, replacement.compare)
	return Layout.Encode(blob.Bytes(t.headings), blob.Bytes(t.cells), blob.Bytes(t.filled), blob.Bytes(t.order), t.text,
		blob.Bytes(t.actions), blob.Bytes(t.former), blob.Bytes(t.traits), blob.Bytes(t.replaced)), nil
}

// sortKeys fills in the order of the rows from first on. It sorts the leading
// bytes of each key beside its row, so that most comparisons touch no text.
func (t *Table) sortKeys(first int) error {
	type entry struct {
		high, low uint64
		row       uint32
	}
	keys := t.ColumnAt(0)
	entries := make([]entry, t.Rows()-first)
	for i := range entries {
		row := first + i
		entries[i] = entry{high: uint64(keys.cells[row]) ^ 1<<63, row: uint32(row)}
		if keys.Type == Text {
			var leading [16]byte
			copy(leading[:], keys.Text(row))
			entries[i].high, entries[i].low = binary.BigEndian.Uint64(leading[:]), binary.BigEndian.Uint64(leading[8:])
		}
	}
	compare := func(a, b entry) int {
		switch {
		case a.high < b.high || a.high == b.high && a.low < b.low:
			return -1
		case a.high != b.high || a.low != b.low:
			return 1
		}
		return keys.compare(a.row, b.row)
	}
	slices.SortFunc(entries, compare)
	for i, next := range entries {
		t.order[first+i] = next.row
		if i > 0 && compare(entries[i-1], next) == 0 {
			return DuplicateKey{First: int(min(entries[i-1].row, next.row)), Second: int(max(entries[i-1].row, next.row))}
		}
	}
	return nil
}

// mergeOrders joins the two sorted runs that the order holds, which meet at split.
func (t *Table) mergeOrders(split int) error {
	if split == 0 {
		return nil
	}
	keys := t.ColumnAt(0)
	for earlier, row := range slices.Backward(slices.Clone(t.order[split:])) {
		at, found := slices.BinarySearchFunc(t.order[:split], row, keys.compare)
		if found {
			return DuplicateKey{First: int(t.order[at]), Second: int(row)}
		}
		copy(t.order[at+earlier+1:], t.order[at:split])
		t.order[at+earlier], split = row, at
	}
	return nil
}

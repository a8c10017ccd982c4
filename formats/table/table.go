// Package table is the layout of a cooked table: typed columns of read-only
// cells, keyed by the first column. docs/formats/table.md has every byte.
//
// Open is enough for a blob that the game's own cooker made. Call Validate on
// any other before using it.
package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// Layout names this version of the format.
var Layout = blob.Layout{Kind: asset.Table, Version: 1, Sections: sectionCount, Optional: sectionCount - traitsSection}

const (
	columnsSection = iota
	cellsSection
	filledSection
	orderSection
	textSection
	actionsSection
	formerSection
	traitsSection
	replacedSection
	sectionCount
)

// The limits of a table.
const (
	MaxColumns = 16384
	MaxCells   = 1 << 26
)

// Type says what a column's cells hold.
type Type uint32

// The types. A key is Text or Integer.
const (
	Text Type = iota
	Integer
	Decimal
	Boolean
	Asset // a reference slot
)

// TypeNames are the types as assets.toml spells them, in order.
func TypeNames() []string { return []string{"text", "integer", "decimal", "boolean", "asset"} }

func (t Type) String() string {
	if t > Asset {
		return "type " + strconv.Itoa(int(t))
	}
	return TypeNames()[t]
}

type heading struct {
	Name blob.Text
	Type Type
	_    uint32
}

// traits are what a column may be beside its type.
type traits struct {
	Flags Flag
	// KeyTable counts reference slots from 1. It is 0 unless a list holds keys.
	KeyTable uint32
}

// Flag is a bit of a column's traits in a blob.
type Flag uint32

// The flags.
const (
	FlagList Flag = 1 << iota
	FlagNew       // a patch adds the column
)

// Table is a view of a blob. Rows keep the order of the source.
type Table struct {
	headings []heading
	cells    []int64  // column after column
	filled   []uint64 // a bit for each cell; each column starts a word
	order    []uint32 // the rows, sorted by key
	text     []byte
	actions  []Action      // of a patch's rows
	former   []asset.ID    // what a patch's asset cells held in its base
	traits   []traits      // of every column, or of none
	replaced []replacement // by row, then column
}

// Open views data as a table. It neither copies nor allocates.
func Open(data []byte) (Table, error) {
	view, err := Layout.Open(data)
	if err != nil {
		return Table{}, err
	}
	t := Table{
		headings: blob.Section[heading](&view, columnsSection),
		cells:    blob.Section[int64](&view, cellsSection),
		filled:   blob.Section[uint64](&view, filledSection),
		order:    blob.Section[uint32](&view, orderSection),
		text:     blob.Section[byte](&view, textSection),
		actions:  blob.Section[Action](&view, actionsSection),
		former:   blob.Section[asset.ID](&view, formerSection),
		traits:   blob.Section[traits](&view, traitsSection),
		replaced: blob.Section[replacement](&view, replacedSection),
	}
	if err := view.Err(); err != nil {
		return Table{}, err
	}
	rows, columns := t.Rows(), t.Columns()
	if columns == 0 || columns > MaxColumns || rows > MaxCells/columns || len(t.cells) != rows*columns ||
		len(t.filled) != words(rows)*columns || len(t.actions) != 0 && len(t.actions) != rows || len(t.traits) != 0 && len(t.traits) != columns {
		return Table{}, fmt.Errorf("%w: the table's sections do not fit together", blob.ErrMalformed)
	}
	return t, nil
}

func words(bits int) int { return (bits + 63) / 64 }

// Rows returns the number of rows, not counting the header.
func (t *Table) Rows() int { return len(t.order) }

// Columns returns the number of columns, counting the key.
func (t *Table) Columns() int { return len(t.headings) }

// ColumnAt returns a column by its position. The keys are column 0.
func (t *Table) ColumnAt(i int) Column {
	rows, traits := t.Rows(), t.traitsAt(i)
	return Column{
		Name: t.headings[i].Name.In(t.text), Type: t.headings[i].Type, text: t.text,
		cells: t.cells[i*rows:][:rows], filled: t.filled[i*words(rows):][:words(rows)],
		List: traits.Flags&FlagList != 0, keyTable: traits.KeyTable,
	}
}

func (t *Table) traitsAt(i int) traits {
	if len(t.traits) == 0 {
		return traits{}
	}
	return t.traits[i]
}

// Column finds a column by its name, in any letter case.
func (t *Table) Column(name string) (Column, bool) {
	for i, heading := range t.headings {
		if strings.EqualFold(heading.Name.In(t.text), name) {
			return t.ColumnAt(i), true
		}
	}
	return Column{}, false
}

// Key returns a row's key as text.
func (t *Table) Key(row int) string {
	keys := t.ColumnAt(0)
	return keys.Text(row)
}

// Find returns the row with exactly that key. An integer key is given in digits.
func (t *Table) Find(key string) (row int, found bool) {
	keys := t.ColumnAt(0)
	number := int64(0)
	if keys.Type == Integer {
		var err error
		if number, err = strconv.ParseInt(key, 10, 64); err != nil {
			return 0, false
		}
	}
	at, found := slices.BinarySearchFunc(t.order, key, func(row uint32, key string) int {
		if keys.Type == Integer {
			return cmp.Compare(keys.cells[row], number)
		}
		return strings.Compare(keys.Text(int(row)), key)
	})
	if !found {
		return 0, false
	}
	return int(t.order[at]), true
}

// Column is a view of one column. An empty cell reads as zero, false or "".
type Column struct {
	Name string // in lower case
	Type Type
	// List says that each cell holds Items. The column's Type is then Text.
	List bool

	keyTable uint32
	cells    []int64
	filled   []uint64
	text     []byte
}

// Filled reports whether a cell holds a value.
func (c *Column) Filled(row int) bool { return c.filled[row/64]>>(row%64)&1 != 0 }

// Number returns a cell of an Integer or Decimal column, and otherwise zero.
func (c *Column) Number(row int) Number {
	switch c.Type {
	case Integer:
		return Number{Units: c.cells[row]}
	case Decimal:
		return Number{Units: c.cells[row] >> placesBits, Places: int(c.cells[row] & (1<<placesBits - 1))}
	}
	return Number{}
}

// Int returns a cell of an Integer column, or that of a Decimal one rounded.
func (c *Column) Int(row int) int64 { return c.Number(row).Scaled(1) }

// Bool returns a cell of a Boolean column, and otherwise false.
func (c *Column) Bool(row int) bool { return c.Type == Boolean && c.cells[row] != 0 }

// Slot returns the reference slot in a filled cell of an Asset column.
func (c *Column) Slot(row int) (slot int, filled bool) {
	return int(c.cells[row] & (1<<31 - 1)), c.Type == Asset && c.Filled(row)
}

// Text returns a cell of a Text column, as a view of the blob. Numbers and
// booleans are spelled out, and a reference is "".
func (c *Column) Text(row int) string {
	switch {
	case !c.Filled(row) || c.Type == Asset:
		return ""
	case c.Type == Text:
		return c.place(row).In(c.text)
	case c.Type == Boolean:
		return strconv.FormatBool(c.Bool(row))
	}
	return c.Number(row).String()
}

func (c *Column) place(row int) blob.Text {
	return blob.Text{Offset: uint32(c.cells[row]), Size: uint32(c.cells[row] >> 32)}
}

// compare orders two rows of a column of keys.
func (c *Column) compare(a, b uint32) int {
	if c.Type == Integer {
		return cmp.Compare(c.cells[a], c.cells[b])
	}
	return strings.Compare(c.place(int(a)).In(c.text), c.place(int(b)).In(c.text))
}

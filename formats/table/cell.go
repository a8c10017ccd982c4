package table

import (
	"fmt"

	"github.com/galley/galley/formats/asset"
)

// Linked is a table and what its reference slots point to.
type Linked struct {
	Table
	Refs []asset.Ref
}

// Cell is one value. Only the field for its Type is set, and Number is set
// for both Integer and Decimal.
type Cell struct {
	Filled bool
	Type   Type
	Text   string
	Number Number
	Bool   bool
	Ref    asset.Ref
}

// Cell returns a cell of one of the table's columns. A reference whose slot
// is not linked is empty.
func (l *Linked) Cell(column *Column, row int) Cell {
	cell := Cell{Filled: column.Filled(row), Type: column.Type, Number: column.Number(row), Bool: column.Bool(row)}
	if column.Type == Text {
		cell.Text = column.Text(row)
	}
	if slot, filled := column.Slot(row); filled {
		cell.Filled = slot < len(l.Refs)
		if cell.Filled {
			cell.Ref = l.Refs[slot]
		}
	}
	return cell
}

// Equal reports whether two cells hold the same value, as 1.5 and 1.50 do.
func (c Cell) Equal(other Cell) bool {
	c.Number, other.Number = c.Number.Reduced(), other.Number.Reduced()
	return c == other
}

// String spells the value, and a reference as its id.
func (c Cell) String() string {
	switch {
	case !c.Filled || c.Type == Text:
		return c.Text
	case c.Type == Boolean:
		return fmt.Sprint(c.Bool)
	case c.Type == Asset:
		return c.Ref.ID.String()
	}
	return c.Number.String()
}

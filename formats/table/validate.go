package table

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/galley/galley/formats/blob"
)

// Validate checks every cell, in time proportional to the blob's size.
func (t *Table) Validate() error {
	if err := t.validate(); err != nil {
		return fmt.Errorf("%w: table: %w", blob.ErrMalformed, err)
	}
	return nil
}

func (t *Table) validate() error {
	// Cells share no text, or a small blob could ask for much work.
	unclaimed := int64(len(t.text))
	validText := func(place blob.Text) bool {
		unclaimed -= int64(place.Size)
		return unclaimed >= 0 && place.Within(t.text) && utf8.ValidString(place.In(t.text))
	}
	names := make(map[string]bool, t.Columns())
	for i, heading := range t.headings {
		column := t.ColumnAt(i)
		if !validText(heading.Name) || column.Name == "" || names[column.Name] || column.Type > Asset || i == 0 && column.Type > Integer {
			return fmt.Errorf("column %d has a bad name or type", i)
		}
		if column.List && (i == 0 || column.Type != Text) || !column.List && column.keyTable != 0 {
			return fmt.Errorf("column %q cannot be a list, or hold keys", column.Name)
		}
		names[column.Name] = true
		for row, cell := range column.cells {
			var valid bool
			switch {
			case !column.Filled(row):
				valid = cell == 0 && i > 0
			case column.Type == Text:
				valid = validText(column.place(row))
			case column.Type == Boolean:
				valid = cell>>1 == 0
			case column.Type == Asset:
				valid = int32(cell) >= 0 && uint64(cell)>>32 <= uint64(len(t.former))
			default:
				valid = column.Number(row).Fits(column.Type)
			}
			if !valid {
				return fmt.Errorf("row %d of column %q is out of range", row, column.Name)
			}
		}
	}
	if slices.ContainsFunc(t.actions, func(action Action) bool { return action > Remove }) {
		return errors.New("a row has an unknown action")
	}
	for i, next := range t.replaced {
		inTable := uint64(next.Row) < uint64(t.Rows()) && next.Column > 0 && next.Column < uint32(t.Columns())
		if !inTable || !validText(next.List) || i > 0 && t.replaced[i-1].compare(next) >= 0 {
			return errors.New("a replaced cell is out of range or out of order")
		}
	}
	keys := t.ColumnAt(0)
	for i, row := range t.order {
		if uint64(row) >= uint64(t.Rows()) || i > 0 && keys.compare(t.order[i-1], row) >= 0 {
			return errors.New("its keys are out of order")
		}
	}
	return nil
}

// Package csv writes a cooked table as a spreadsheet that cooks back to it.
package csv

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/table"
)

// Encode writes a table with commas, decimal points and LF. pathOf names what
// a cell refers to; where it returns "", the uuid is written. Text that a
// spreadsheet would run as a formula gets an apostrophe before it.
func Encode(t table.Linked, pathOf func(asset.ID) string) []byte {
	var out []byte
	columns := make([]table.Column, t.Columns())
	for i := range columns {
		columns[i] = t.ColumnAt(i)
		out = append(appendText(out, columns[i].Name), ',')
	}
	out[len(out)-1] = '\n'
	for row := range t.Rows() {
		for i := range columns {
			switch cell := t.Cell(&columns[i], row); {
			case columns[i].List:
				out = appendText(out, table.JoinItems(slices.Collect(columns[i].Items(row))))
			case cell.Type == table.Text:
				out = appendText(out, cell.Text)
			case cell.Type == table.Asset && cell.Filled:
				out = appendText(out, cmp.Or(pathOf(cell.Ref.ID), cell.String()))
			default:
				out = append(out, cell.String()...)
			}
			out = append(out, ',')
		}
		out[len(out)-1] = '\n'
	}
	// Without the mark, Excel reads UTF-8 in the system's old code page.
	if bytes.ContainsFunc(out, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return append([]byte("\ufeff"), out...)
	}
	return out
}

// appendText quotes more than encoding/csv would: any separator that a
// spreadsheet may split at, and the spaces at either end that quotes preserve.
func appendText(out []byte, text string) []byte {
	text = table.Guard(text)
	if !strings.ContainsAny(text, ",;\t\"\r\n") && strings.TrimSpace(text) == text {
		return append(out, text...)
	}
	return append(out, `"`+strings.ReplaceAll(text, `"`, `""`)+`"`...)
}

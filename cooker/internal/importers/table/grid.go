package table

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/shipping"
)

// A grid is told from a table by its start.
const (
	peekedBytes = 256 << 10
	peekedRows  = 256
)

// Peek tells a grid, such as a tile map, from a table. A grid has no header, so its
// first row is like its others. Whatever has a row of names on top is a table, and
// gets a table's errors.
func Peek(file *io.SectionReader) shipping.Peek {
	data := make([]byte, min(file.Size(), peekedBytes))
	if _, err := io.ReadFull(file, data); err != nil {
		return shipping.Peek{}
	}
	// UTF-8 is cut at the end of a line, so as not to split a letter.
	if end := bytes.LastIndexByte(data, '\n'); file.Size() > peekedBytes && end > 0 && !slices.Contains(data, 0) {
		data = data[:end]
	}
	text, err := plainText(data)
	if err != nil {
		return shipping.Peek{}
	}
	separator, start := findHeader(text)
	reader := newRowReader(text, separator, start)
	var rows []row
	for len(rows) < peekedRows {
		next, err := reader.next()
		if err != nil {
			break
		}
		rows = append(rows, next)
	}
	return shipping.Peek{Foreign: len(rows) > 0 && isGrid(rows)}
}

func isGrid(rows []row) bool {
	first, body := &rows[0], rows[1:]
	namesRepeat := repeats(first.cells())
	keysRepeat := repeats(keysOf(body))
	switch {
	case strings.HasPrefix(first.cell(0), "# ") && keysRepeat && allNumbers(body):
		return true // A comment, with as many commas as the rows below it.
	case !allNumbers(rows[:1]):
		return (namesRepeat || keysRepeat) && recursBelow(first, body)
	case namesRepeat || keysRepeat && first.cell(0) != "":
		return true
	case first.cell(0) == "":
		// Numbered columns beside an empty corner, as pandas writes them, need their keys.
		return allNumbers(body) && (len(body) == 0 || len(keysOf(body)) < len(body) || keysRepeat)
	}
	return allNumbers(body)
}

// cells returns those that are filled.
func (r *row) cells() (filled []string) {
	for field := range r.ends {
		if cell := r.cell(field); cell != "" {
			filled = append(filled, cell)
		}
	}
	return filled
}

// keysOf returns the first cells that are filled.
func keysOf(rows []row) (keys []string) {
	for i := range rows {
		if key := rows[i].cell(0); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func repeats(cells []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(cells)))) < len(cells)
}

func allNumbers(rows []row) bool {
	for i := range rows {
		for field := range rows[i].ends {
			if cell := rows[i].cell(field); cell != "" && !looksNumeric(cell) {
				return false
			}
		}
	}
	return true
}

// looksNumeric takes a number in any spelling, and several with spaces between.
func looksNumeric(cell string) bool {
	if slices.Contains([]string{"nan", "inf", "infinity"}, strings.ToLower(strings.TrimLeft(cell, "+-"))) {
		return true
	}
	return strings.ContainsAny(cell, "0123456789") && strings.Trim(cell, "0123456789+-.,eE ") == "" && cell[0] != 'e' && cell[0] != 'E'
}

// recursBelow reports whether most cells of the first row are also values in other
// columns than their own, as tiles are and names are not.
func recursBelow(first *row, body []row) bool {
	const inSeveral = -1
	columnOf := map[string]int{}
	for i := range body {
		for field := 1; field < len(body[i].ends); field++ {
			cell := body[i].cell(field)
			if before, seen := columnOf[cell]; !seen {
				columnOf[cell] = field
			} else if before != field {
				columnOf[cell] = inSeveral
			}
		}
	}
	recurring := 0
	for field := range first.ends {
		if column, seen := columnOf[first.cell(field)]; seen && column != field && first.cell(field) != "" {
			recurring++
		}
	}
	return 2*recurring > first.filled()
}

package table

import (
	"errors"
	"io"
	"strings"

	"github.com/galley/galley/formats/table"
)

const (
	separators   = "\t;,"
	longestTitle = 20 // in rows that are not blank
)

// findHeader returns the separator, and the offset of the header: the first
// line that a separator cuts into two filled cells, as it does the lines that
// follow. Where there is none, the table has one column and no title.
func findHeader(text []byte) (separator rune, offset int) {
	separator, offset = ',', skipComments(text)
	first := offset
	bestLine, bestScore := 0, 0
	for _, candidate := range separators {
		start, line, score := headerUnder(text, candidate, first)
		if score > 0 && (bestScore == 0 || line < bestLine || line == bestLine && score > bestScore) {
			separator, offset, bestLine, bestScore = candidate, start, line, score
		}
	}
	return separator, offset
}

// headerUnder finds the first line that one separator cuts from an offset on, and scores it.
func headerUnder(text []byte, separator rune, first int) (offset, line, score int) {
	offset = first
	for titles := range longestTitle {
		// Each line is read afresh, so that a title need not be valid CSV.
		reader := newRowReader(text, separator, offset)
		header, err := reader.next()
		if errors.Is(err, io.EOF) || reader.overran() {
			break
		}
		if err == nil && (header.filled() > 1 || namesOnlyValues(&header, reader)) {
			return offset, int(header.line), scoreHeader(&header, reader, titles == 0)
		}
		offset += int(reader.csv.InputOffset())
	}
	return 0, 0, 0
}

// namesOnlyValues reports whether a line such as ",en" stands over keys and
// values, where a title would stand over a wider table or an empty column.
func namesOnlyValues(header *row, reader *rowReader) bool {
	if reader.width != 2 || header.cell(0) != "" {
		return false
	}
	ahead := newRowReader(reader.text, reader.csv.Comma, int(reader.csv.InputOffset()))
	next, _ := ahead.next()
	return ahead.width == 2 && next.cell(0) != ""
}

// scoreHeader is zero if the next rows show that a line is no header, and
// otherwise grows with how many of them are as wide as it, and with its cells.
func scoreHeader(header *row, reader *rowReader, isFirstLine bool) int {
	const rowsCompared = 3
	score, width, supported := header.filled(), reader.width, false
	for i := range rowsCompared {
		next, err := reader.next()
		switch {
		case errors.Is(err, io.EOF):
			supported = supported || i == 0 && isFirstLine
		case i == 0 && err == nil && reader.width == 1 && strings.ContainsAny(next.text, separators):
			return 0
		case err != nil || reader.width > 1:
			supported = true
		}
		if err == nil && reader.width == width {
			score += table.MaxColumns
		}
	}
	if !supported {
		return 0
	}
	return score
}

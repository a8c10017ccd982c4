package table

import (
	"bytes"
	"slices"
	"strings"
)

// keyNames are what people call a first column.
var keyNames = []string{"id", "key", "keys", "name"}

// skipComments returns the offset past the lines at the top that are "#" comments.
// A header may start with "#" too, as "#,name,cost" and "#id,name" do.
func skipComments(text []byte) int {
	offset, last := 0, -1
	for line := range bytes.Lines(text) {
		trimmed := bytes.TrimLeft(bytes.TrimSpace(line), `"`)
		if len(trimmed) > 0 && trimmed[0] != '#' {
			break
		}
		if len(trimmed) > 0 {
			// Under a header, "#1" or "#ff0000" starts a row.
			if last >= 0 && !bytes.HasPrefix(trimmed, []byte("# ")) && isHeader(text, last) && !isProse(text[last:offset]) {
				return last
			}
			last = offset
		}
		offset += len(line)
	}
	if last < 0 {
		return 0
	}
	if isHeader(text, last) {
		return last
	}
	return offset
}

// isProse reports whether a line reads as a sentence: a space follows its "#", and
// also a comma, or else it has no separator at all.
func isProse(line []byte) bool {
	line = bytes.TrimSpace(line)
	return bytes.HasPrefix(line, []byte("# ")) && (bytes.Contains(line, []byte(", ")) || !bytes.ContainsAny(line, separators))
}

// isHeader judges the line at an offset, which starts with "#", by the row below it.
func isHeader(text []byte, offset int) bool {
	line, _, _ := bytes.Cut(text[offset:], []byte("\n"))
	separator := ','
	for _, candidate := range separators {
		if bytes.Count(line, []byte{byte(candidate)}) > bytes.Count(line, []byte{byte(separator)}) {
			separator = candidate
		}
	}
	reader := newRowReader(text, separator, offset)
	candidate, err := reader.next()
	if err != nil {
		return false
	}
	below, err := reader.next()
	belowWidth := reader.width
	switch {
	case candidate.cell(0) == "#" && candidate.filled() > 1:
		return true
	case err != nil:
		return !isProse(line)
	case len(below.ends) > len(candidate.ends) || belowWidth == 1 && strings.ContainsAny(below.text, separators):
		return false // It does not name every column.
	case slices.Contains(keyNames, columnName(below.cell(0))):
		return false
	case slices.ContainsFunc(below.cells(), looksNumeric):
		return belowWidth >= len(candidate.ends) || !isProse(line) // The row below is data.
	case bytes.HasPrefix(line, []byte("# ")):
		return !isProse(line) && !nextHasNumber(reader) // Words over numbers are a header.
	}
	return true
}

func nextHasNumber(reader *rowReader) bool {
	next, _ := reader.next()
	return slices.ContainsFunc(next.cells(), looksNumeric)
}

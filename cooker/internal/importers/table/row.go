package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/table"
)

// maxRowSize bounds the memory of the CSV reader, which holds dozens of bytes
// for each cell and each line of a row.
const maxRowSize = 2 << 20

var errLongRow = errors.New("a row is too long")

// row is one record, without its trailing empty cells.
type row struct {
	// text is the cells end to end.
	text string
	ends []cellEnd
	// number is what a spreadsheet shows. It falls behind line where a cell has several lines.
	line, number int32
}

// cellEnd is twice the offset of a cell's end, plus one if it is filled and in quotes.
type cellEnd uint32

func (r *row) cell(field int) string {
	switch {
	case field >= len(r.ends):
		return ""
	case field == 0:
		return r.text[:r.ends[0]/2]
	}
	return r.text[r.ends[field-1]/2 : r.ends[field]/2]
}

func (r *row) isQuoted(field int) bool { return field < len(r.ends) && r.ends[field]%2 == 1 }

func (r *row) filled() (count int) {
	for field := range r.ends {
		if r.cell(field) != "" {
			count++
		}
	}
	return count
}

// problem places a message at a field of the row.
func (r *row) problem(field int, message, fix string) problem.Problem {
	return problem.Problem{Line: int(r.line), Column: field + 1, Message: fmt.Sprintf("row %d, column %d: %s", r.number, field+1, message), Fix: fix}
}

// rowReader reads the rows that are not blank.
type rowReader struct {
	csv  *csv.Reader
	text []byte
	// width counts the cells of the last row, empty ones too.
	width int
	// given is how much of text the CSV reader has had, and start is where its row starts.
	given, start int
	// linesBefore precede text, and extraLines have been inside cells.
	linesBefore, extraLines int
	// line is a line of text that starts at lineStart. Both only advance.
	line, lineStart int
	// Rows are cut from blocks that many share.
	spareText []byte
	spareEnds []cellEnd
}

func newRowReader(text []byte, separator rune, offset int) *rowReader {
	r := &rowReader{text: text[offset:], linesBefore: bytes.Count(text[:offset], []byte("\n")), line: 1}
	r.csv = csv.NewReader(r)
	r.csv.Comma, r.csv.FieldsPerRecord, r.csv.ReuseRecord = separator, -1, true
	r.csv.TrimLeadingSpace = separator != '\t' // It would swallow empty cells between tabs.
	return r
}

func (r *rowReader) overran() bool { return r.given > r.start+maxRowSize }

// Read feeds the CSV reader, and fails once a row is past the limit.
func (r *rowReader) Read(buffer []byte) (int, error) {
	if r.given == len(r.text) {
		return 0, io.EOF
	}
	if r.overran() {
		return 0, errLongRow
	}
	n := copy(buffer, r.text[r.given:])
	r.given += n
	return n, nil
}

func (r *rowReader) next() (row, error) {
	for {
		for r.start = int(r.csv.InputOffset()); r.start < len(r.text) && r.text[r.start] == '\n'; {
			r.start++
		}
		cells, err := r.csv.Read()
		if err != nil {
			return row{}, r.explain(err, len(cells))
		}
		if next := r.keep(cells); len(next.ends) > 0 {
			return next, nil
		}
	}
}

func (r *rowReader) explain(err error, field int) error {
	if errors.Is(err, io.EOF) {
		return err
	}
	const quotesFix = `put the whole cell in quotes and double each quote inside it, as in "a 5"" blade"`
	if failure, ok := errors.AsType[*csv.ParseError](err); ok && !r.overran() {
		at := r.rowAt(failure.StartLine)
		return at.problem(field, "a quote is stray or never closed", quotesFix+orShipRaw)
	}
	at := r.rowAt(1 + bytes.Count(r.text[:r.start], []byte("\n")))
	return at.problem(0, fmt.Sprintf("the row is past the limit of %d MiB, or a quote in it is never closed", maxRowSize>>20), "")
}

func (r *rowReader) rowAt(line int) row {
	return row{line: int32(r.linesBefore + line), number: int32(r.linesBefore + line - r.extraLines)}
}

// keep makes a row of the record that was just read.
func (r *rowReader) keep(cells []string) row {
	line, _ := r.csv.FieldPos(0)
	kept, raw := r.rowAt(line), r.text[r.start:r.csv.InputOffset()]
	hasQuotes, isNormal := bytes.IndexByte(raw, '"') >= 0, norm.NFC.QuickSpan(raw) == len(raw)
	text, ends, filled := withRoom(r.spareText, len(raw)), withRoom(r.spareEnds, len(cells)), 0
	for field, cell := range cells {
		var quoted cellEnd
		if hasQuotes {
			r.extraLines += strings.Count(cell, "\n")
		}
		if trimmed := strings.TrimSpace(cell); hasQuotes && trimmed != "" && r.isQuoted(field) {
			quoted = 1
		} else {
			cell = trimmed
		}
		if !isNormal {
			cell = norm.NFC.String(cell)
		}
		text = append(text, table.Unguard(cell)...)
		if cell != "" {
			filled = field + 1
		}
		ends = append(ends, 2*cellEnd(len(text))+quoted)
	}
	kept.text, kept.ends = blob.String(text), slices.Clip(ends[:filled])
	r.spareText, r.spareEnds, r.width = text[len(text):], ends[filled:filled], len(cells)
	return kept
}

// withRoom returns an empty slice with room for size elements: spare, or a new block.
func withRoom[T byte | cellEnd](spare []T, size int) []T {
	const block = 8 << 10
	if cap(spare) >= size {
		return spare
	}
	return make([]T, 0, max(2*size, block))
}

func (r *rowReader) isQuoted(field int) bool {
	line, column := r.csv.FieldPos(field)
	for ; r.line < line; r.line++ {
		r.lineStart += bytes.IndexByte(r.text[r.lineStart:], '\n') + 1
	}
	return r.text[r.lineStart+column-1] == '"'
}

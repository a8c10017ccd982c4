package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/textfile"
)

// maxLines bounds the memory of a narrow table, whose rows cost more than its cells.
const maxLines = 1 << 24

// sheet is a file's cells as text, without its title and its blank rows.
type sheet struct {
	separator rune
	header    row
	// names has the column's name for each field of the header, or "".
	names   []string
	rows    []row
	columns []*column
}

// plainText returns a file as UTF-8 in which only "\n" ends a line.
func plainText(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, problem.Problem{Message: "this is a workbook under the name of a text file", Fix: `open it, and save it as "CSV UTF-8"`}
	}
	text, err := textfile.Decode(data)
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	// A script may write a second byte-order mark, and `copy` ends a file with ^Z.
	return bytes.Trim(text, "\ufeff\x1a"), err
}

func readSheet(data []byte) (*sheet, error) {
	text, err := plainText(data)
	if err != nil {
		return nil, err
	}
	lines := bytes.Count(text, []byte("\n"))
	if lines > maxLines {
		return nil, fmt.Errorf("the table is past the limit of %d lines", maxLines)
	}
	separator, start := findHeader(text)
	reader := newRowReader(text, separator, start)
	s := &sheet{separator: separator}
	if s.header, err = reader.next(); err != nil {
		if errors.Is(err, io.EOF) {
			err = errors.New("the table is empty; its first row must name the columns")
		}
		return nil, err
	}
	next, err := reader.next()
	if err := s.nameColumns(&next); err != nil {
		return nil, err
	}
	s.rows = make([]row, 0, min(lines, len(text)/8))
	for ; !errors.Is(err, io.EOF); next, err = reader.next() {
		if err = cmp.Or(err, s.checkRow(&next, reader.width)); err != nil {
			return nil, err
		}
		s.rows = append(s.rows, next)
	}
	return s, nil
}

// columnName is the one spelling of a header cell, or of a column in a setting.
func columnName(cell string) string {
	return strings.ToLower(norm.NFC.String(strings.Join(strings.Fields(cell), " ")))
}

// unnamedKey names a first column that has cells and no header, as pandas, R and
// tables of translations write it.
const unnamedKey = "_key"

func (s *sheet) nameColumns(firstRow *row) error {
	if len(s.header.ends) > table.MaxColumns {
		return s.header.problem(table.MaxColumns, fmt.Sprintf("the table is past the limit of %d columns", table.MaxColumns), "")
	}
	fields := map[string]int{}
	for field := range s.header.ends {
		name := columnName(s.header.cell(field))
		if field == 0 && name == "" && firstRow.cell(0) != "" {
			name = unnamedKey
		}
		s.names = append(s.names, name)
		if name == "" {
			continue
		}
		if other, repeated := fields[asset.FoldPath(name)]; repeated {
			return s.header.problem(field, fmt.Sprintf("column %d is named %q too", other+1, name), "give each column a name of its own")
		}
		fields[asset.FoldPath(name)] = field
		s.columns = append(s.columns, &column{Heading: table.Heading{Name: name}, field: field})
	}
	if len(s.columns) == 0 {
		return s.header.problem(0, "the header names no column", "")
	}
	// A spreadsheet that expects another separator opens each line as one cell, and saves it so.
	if only := s.columns[0]; len(s.columns) == 1 && strings.ContainsAny(s.header.cell(only.field), separators+"|") {
		message := fmt.Sprintf("the whole header, %.60q, is one cell", s.header.cell(only.field))
		return s.header.problem(only.field, message, "put commas, semicolons or tabs between cells, outside quotes; a spreadsheet does so with Text to Columns")
	}
	return nil
}

func (s *sheet) checkRow(r *row, width int) error {
	headerFix := func() string {
		return fmt.Sprintf("line %d is read as the header; a title above the header must be one cell", s.header.line)
	}
	if len(s.rows) >= table.MaxCells/len(s.columns) {
		return r.problem(0, fmt.Sprintf("the table is past the limit of %d cells", table.MaxCells), "")
	}
	if width == 1 && len(s.columns) > 1 {
		return r.problem(1, fmt.Sprintf("the row has no %q between cells, as the header has", s.separator), headerFix())
	}
	isHeader := len(s.columns) > 1 && len(r.ends) == len(s.names)
	for field := range r.ends {
		cell := r.cell(field)
		if cell != "" && (field >= len(s.names) || s.names[field] == "") {
			fix := fmt.Sprintf("name the column, or put quotes around a cell that holds %q\n%s", s.separator, headerFix())
			return r.problem(field, fmt.Sprintf("%.60q lies under no header", cell), fix+orShipRaw)
		}
		isHeader = isHeader && strings.EqualFold(cell, s.names[field])
	}
	if isHeader {
		return r.problem(0, "the header appears again", "delete this row")
	}
	return nil
}

package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/table"
)

// column is a named column of a sheet.
type column struct {
	table.Heading
	field int
	// declared says that Type comes from a setting or from a mod's base.
	declared bool
	mark     rune // the decimal mark
	survey   survey
	// keyTable names the table whose keys a list holds, if it is declared to.
	keyTable string
	lists    listReader
	// mayEmpty says that emptyMark is no value here, as in any but a patch's keys.
	mayEmpty bool
}

// cell returns the column's text in a row.
func (c *column) cell(r *row) string {
	if c.isEmptied(r) {
		return ""
	}
	return r.cell(c.field)
}

func (c *column) isEmptied(r *row) bool {
	return c.mayEmpty && strings.EqualFold(r.cell(c.field), emptyMark)
}

// survey is what a column's filled cells could be.
type survey struct {
	filled, numbers, booleans, paths, ids int
	// size is that of their text, in bytes.
	size int
	// sands counts the booleans that are "sand", which is Danish for true and also a word.
	sands int
	// codes counts the numbers that may be names, such as 007, or are too long to hold.
	codes int
	// point and comma are the readings under each decimal mark.
	point, comma reading
	// marked is the first number with a point or a comma, and odd the first
	// cell that is no number.
	marked, odd *row
}

// reading is what a column's cells are under one decimal mark.
type reading struct {
	worst      form
	worstRow   *row
	fractional bool
	tooLong    bool // for a Decimal column
}

func (r *reading) add(at *row, number table.Number, spelling form) {
	if spelling > r.worst {
		r.worst, r.worstRow = spelling, at
	}
	r.fractional = r.fractional || number.Places > 0
	r.tooLong = r.tooLong || !number.Fits(table.Decimal)
}

func (s *sheet) surveyColumn(c *column) {
	if c.List {
		s.surveyList(c)
		return
	}
	var v survey // Columns are surveyed at once, and must not write beside each other.
	for i := range s.rows {
		r := &s.rows[i]
		cell := c.cell(r)
		if cell == "" {
			continue
		}
		v.filled, v.size = v.filled+1, v.size+len(cell)
		number, spelling := readNumber(cell, '.')
		v.point.add(r, number, spelling)
		best := spelling
		if spelling != plain || number.Places > 0 {
			number, spelling = readNumber(cell, ',')
			best = min(best, spelling)
			if v.marked == nil && best != notNumber && strings.ContainsAny(cell, ".,") {
				v.marked = r
			}
		}
		v.comma.add(r, number, spelling)
		if best == loose || best == notNumber && !strings.ContainsFunc(cell, func(r rune) bool { return r < '0' || r > '9' }) {
			v.codes++
		}
		if best != notNumber {
			v.numbers++
			continue
		}
		if v.odd == nil {
			v.odd = r
		}
		if v.booleans+v.paths+v.ids == v.filled-1 {
			v.addWord(cell, s.separator)
		}
	}
	c.survey = v
}

func (v *survey) addWord(cell string, separator rune) {
	if _, ok := readBool(cell, separator, false); ok {
		v.booleans++
		if strings.EqualFold(cell, "sand") {
			v.sands++
		}
	} else if looksLikeAsset(cell) {
		v.paths++
	} else if _, err := asset.ParseID(cell); err == nil {
		v.ids++
	}
}

// assetExtensions are those that make a column of paths an Asset column unasked.
var assetExtensions = []string{
	".gltf", ".glb", ".obj", ".png", ".jpg", ".jpeg", ".tga", ".csv", ".tsv", ".level.toml", ".wgsl", ".wav", ".ogg", ".mp3", ".flac",
}

func looksLikeAsset(cell string) bool {
	file := strings.ToLower(cell)
	return !strings.ContainsAny(cell, ":*?\n") && slices.ContainsFunc(assetExtensions, func(extension string) bool {
		return len(file) > len(extension) && (strings.HasSuffix(file, extension) || strings.Contains(file, extension+asset.PartSeparator))
	})
}

// onlyMark returns the decimal mark that a column's own cells prove, or zero.
func (v *survey) onlyMark() rune {
	switch {
	case v.point.worst != notNumber && v.comma.worst == notNumber:
		return '.'
	case v.point.worst == notNumber && v.comma.worst != notNumber:
		return ','
	}
	return 0
}

// fileMark returns the decimal mark for columns that fit both, such as one of
// cells like 1.250: what the file's other columns prove, or else zero.
func (s *sheet) fileMark() (mark rune) {
	if s.separator == ',' {
		return '.'
	}
	for _, c := range s.columns[1:] {
		if proved := c.survey.onlyMark(); proved != 0 {
			if mark != 0 && mark != proved {
				return 0
			}
			mark = proved
		}
	}
	return mark
}

// chooseMark settles the decimal mark of a column of numbers.
func (s *sheet) chooseMark(c *column, fileMark rune) error {
	v := &c.survey
	c.mark = v.onlyMark()
	switch {
	case c.mark != 0:
	case v.marked == nil:
		c.mark = '.'
	case v.point.worst == notNumber && v.odd == nil:
		return c.problem(v.point.worstRow, fmt.Sprintf("and %q in row %d use different decimal marks", v.comma.worstRow.cell(c.field), v.comma.worstRow.number), "use one mark in the whole column")
	case v.odd != nil:
		// The cell that is no number is reported when it is read, and no other should be.
		c.mark = '.'
		if _, spelling := readNumber(v.marked.cell(c.field), '.'); spelling == notNumber {
			c.mark = ','
		}
	case fileMark != 0:
		c.mark = fileMark
	case s.separator == ';' && v.comma.worst == plain:
		c.mark = ','
	case s.separator == '\t' && v.point.worst == plain:
		c.mark = '.'
	default:
		return c.problem(v.marked, "could be a decimal or have its thousands marked", "write a whole number without the mark, and a decimal with a fourth place, as in 1.2500")
	}
	return nil
}

// settle gives a column its type and its decimal mark.
func (s *sheet) settle(c *column, fileMark rune) error {
	v := &c.survey
	switch {
	case c.declared && (c.Type == table.Integer || c.Type == table.Decimal):
		return s.chooseMark(c, fileMark)
	case c.declared || v.filled == 0:
	case c == s.columns[0]:
		c.mark = '.'
		if v.point.worst == plain && !v.point.fractional {
			c.Type = table.Integer
		}
	case v.booleans == v.filled && v.sands < v.filled:
		c.Type = table.Boolean
	case v.paths > 0 && v.paths+v.ids == v.filled:
		c.Type = table.Asset
	case v.numbers == v.filled && v.point.worst != loose && v.comma.worst != loose:
		return s.inferNumbers(c, fileMark)
	case v.odd != nil && v.numbers > v.filled/2 && v.codes == 0:
		return c.problem(v.odd, "is not a number, and most of the column's cells are", c.declareFix("correct it, or declare the column", table.Text))
	}
	return nil
}

// totalWords are the keys of a row that may add up the others.
var totalWords = []string{"total", "totals", "grand total", "sum", "summe", "gesamt", "somme", "totale", "totaal", "suma"}

// checkTotals refuses a last row that is named as a total and is one.
func (s *sheet) checkTotals() error {
	if len(s.rows) < 3 {
		return nil
	}
	last := &s.rows[len(s.rows)-1]
	if key := s.columns[0]; !slices.Contains(totalWords, strings.TrimSuffix(columnName(last.cell(key.field)), ":")) {
		return nil
	}
	const scale = 1000
	for _, c := range s.columns[1:] {
		total, _ := s.read(c, last)
		var sum int64
		for i := range len(s.rows) - 1 {
			cell, _ := s.read(c, &s.rows[i]) // A bad cell is reported with its row.
			sum += cell.Number.Scaled(scale)
		}
		if sum != 0 && sum == total.Number.Scaled(scale) {
			return c.problem(last, "adds up the rows above, and would cook as one more row", "delete the row of totals, or move it up if it is meant")
		}
	}
	return nil
}

// inferNumbers makes a column numeric only where no cell's value is in doubt.
func (s *sheet) inferNumbers(c *column, fileMark rune) error {
	if err := s.chooseMark(c, fileMark); err != nil {
		return err
	}
	read := c.survey.point
	if c.mark == ',' {
		read = c.survey.comma
	}
	numeric := table.Integer
	if read.fractional {
		numeric = table.Decimal
	}
	if read.worst == grouped || c.mark == s.separator {
		fix := c.declareFix("say which", numeric, table.Text)
		return c.problem(cmp.Or(read.worstRow, c.survey.marked), "could be a number or text", fix)
	}
	if numeric == table.Integer || !read.tooLong {
		c.Type = numeric
	}
	return nil
}

func (c *column) declareFix(advice string, types ...table.Type) string {
	choices := make([]string, len(types))
	for i, choice := range types {
		choices[i] = fmt.Sprintf("columns = { %q = %q }", c.Name, choice)
	}
	return advice + " in the file's entry in assets.toml: " + strings.Join(choices, " or ")
}

// problem says what is wrong with the column's cell in a row, and quotes it.
func (c *column) problem(r *row, cause, fix string) problem.Problem {
	message := fmt.Sprintf("row %d, column %q: %.60q %s", r.number, c.Name, r.cell(c.field), cause)
	return problem.Problem{Line: int(r.line), Column: c.field + 1, Message: message, Fix: fix}
}

// read returns a cell's value. That of an Asset cell is its Text.
func (s *sheet) read(c *column, r *row) (table.Cell, error) {
	text := c.cell(r)
	cell := table.Cell{Filled: text != "", Type: c.Type}
	switch {
	case c.List:
		words, err := c.readItems(r)
		return listCell(itemsOf(words)), err
	case text == "" || c.Type == table.Text:
		cell.Text = text
	case c.Type == table.Asset:
		cell.Text = strings.TrimSpace(text)
	case c.Type == table.Boolean:
		var ok bool
		cell.Bool, ok = readBool(text, s.separator, true)
		if !ok {
			return cell, c.problem(r, "is not true or false", "")
		}
	default:
		number, spelling := readNumber(text, c.mark)
		if spelling == notNumber || !number.Fits(c.Type) {
			return cell, c.problem(r, numberCauses[c.Type], "")
		}
		cell.Number = number
		if c.Type == table.Integer {
			cell.Number = number.Reduced()
		}
	}
	return cell, nil
}

var numberCauses = map[table.Type]string{
	table.Integer: "is not an integer of up to 64 bits",
	table.Decimal: "is not a decimal number of up to 17 digits",
}

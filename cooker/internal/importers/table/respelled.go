package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/formats/table"
)

// A spreadsheet rewrites cells that nobody touched: 007 comes back as 7, and a
// long number rounded. Shipped in a patch, those would undo other mods' changes
// and add rows, so they are told from edits here. Spreadsheets put no quotes
// around what they took for a number, so a cell in quotes is always meant.

const quotesFix = "if it is meant, put it in quotes"

// keepUntouched gives each cell that was only respelled its value in the base.
func (c *cook) keepUntouched(r *row, base, cells []table.Cell) {
	for i := 1; i < len(cells); i++ {
		column, old := c.columns[i], base[i]
		if !cells[i].Filled || !old.Filled || old.Type == table.Asset || old.Type == table.Boolean || cells[i].Equal(old) || r.isQuoted(column.field) {
			continue
		}
		was, now := old.String(), r.cell(column.field)
		switch {
		case isRespelled(was, now):
			cells[i] = old
			c.noteRespelled(column, r, was)
		case old.Type == table.Text && mayBeSameDate(was, now):
			c.fail(column.problem(r, fmt.Sprintf("may be a date that a spreadsheet made of the base's %q", was), "empty the cell to keep the base's; "+quotesFix))
		}
	}
}

func (c *cook) noteRespelled(column *column, r *row, was string) {
	if len(c.warnings) < maxProblems {
		warning := column.problem(r, fmt.Sprintf("is how a spreadsheet rewrites the base's %q, and is read as that", was), quotesFix)
		warning.Code = codes.RespelledCell
		c.warnings = append(c.warnings, warning)
	}
}

// restoreKey turns a key that the base lacks into the one that it is a respelling of.
func (c *cook) restoreKey(keys *keyFinder, r *row, key *table.Cell) {
	column := c.columns[0]
	now := r.cell(column.field)
	value, isValue := sheetValue(now)
	if !isValue || r.isQuoted(column.field) {
		return
	}
	if _, found := keys.base.Find(key.String()); found {
		return
	}
	originals := slices.DeleteFunc(slices.Clone(keys.withValue(value)), func(was string) bool { return !isRespelled(was, now) })
	switch {
	case len(originals) == 1:
		key.Text = originals[0]
		c.noteRespelled(column, r, key.Text)
	case len(originals) > 1:
		c.fail(column.problem(r, fmt.Sprintf("may be how a spreadsheet rewrites the base's key %q, or %q", originals[0], originals[1]), "write the key as the base has it; "+quotesFix))
	case strings.Contains(now, "E+"):
		c.fail(column.problem(r, "is no key of the base, and may be one that a spreadsheet rounded", "write the key in full; "+quotesFix))
	}
}

// withValue returns the base's text keys that a spreadsheet reads as one value.
func (f *keyFinder) withValue(value float64) []string {
	if f.byValue == nil {
		f.byValue = map[float64][]string{}
		for row := 0; f.keys.Type == table.Text && row < f.base.Rows(); row++ {
			if value, isValue := sheetValue(f.keys.Text(row)); isValue {
				f.byValue[value] = append(f.byValue[value], f.keys.Text(row))
			}
		}
	}
	return f.byValue[value]
}

// sheetValue returns the number that a spreadsheet reads in a cell.
func sheetValue(cell string) (value float64, isValue bool) {
	digits, isPercent := strings.CutSuffix(cell, "%")
	number, spelling := readNumber(digits, '.')
	if spelling == notNumber {
		number, spelling = readNumber(digits, ',')
	}
	if isPercent {
		number.Places += 2
	}
	if spelling == notNumber {
		return 0, false
	}
	value, err := strconv.ParseFloat(number.String(), 64)
	return value, err == nil
}

var (
	// Spreadsheets write no plus sign, leading zero or trailing zero of their own.
	sheetNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)([.,]\d*[1-9])?$|^-?\d+([.,]\d\d)?%$`)
	scientific  = regexp.MustCompile(`^-?\d(?:[.,](\d+))?E[-+]\d+$`)
	dateOrTime  = regexp.MustCompile(`^\d{1,4}([-/.:]\d{1,4}){1,2}$`)
	sheetDate   = regexp.MustCompile(`^\d\d?[-/]\d\d?[-/]\d{2,4}$|^\d{4}[-/]\d\d[-/]\d\d$|^\d\d\.\d\d\.\d{2,4}$|^\d\d?:\d\d:\d\d( [AP]M)?$|^\d\d?-\pL{3}$|^\pL{3}-\d\d$`)
	digitRun    = regexp.MustCompile(`\d+`)
)

// isRespelled reports whether now is what a spreadsheet saves for was.
func isRespelled(was, now string) bool {
	if flag := strings.EqualFold(was, "true"); flag || strings.EqualFold(was, "false") {
		again, isFlag := readBool(now, ';', false)
		return isFlag && again == flag && now == strings.ToUpper(now)
	}
	old, wasValue := sheetValue(was)
	value, isValue := sheetValue(now)
	if !wasValue || !isValue {
		return false
	}
	agree := func(format byte, digits int) bool {
		return strconv.FormatFloat(old, format, digits, 64) == strconv.FormatFloat(value, format, digits, 64)
	}
	if match := scientific.FindStringSubmatch(now); match != nil {
		return old == value || (math.Abs(old) >= 1e11 || math.Abs(old) < 1e-4) && agree('e', len(match[1]))
	}
	// Spreadsheets keep fifteen digits, and Excel saves about nine of a fraction.
	const kept, fewestPlaces = 15, 8
	places := len(now) - 1 - strings.LastIndexAny(now, ".,")
	switch {
	case !sheetNumber.MatchString(now) || significantDigits(now) > kept:
		return false
	case significantDigits(was) > kept && math.Abs(old-value) < 1e-14*math.Abs(old):
		return true
	}
	return old == value || places < len(now) && places >= fewestPlaces && len(now) < len(was) && agree('f', places)
}

func significantDigits(number string) int {
	return len(strings.Trim(strings.Join(digitRun.FindAllString(number, -1), ""), "0"))
}

// mayBeSameDate reports whether now is a date or a time in a spreadsheet's
// spelling that has the numbers of was, as 01/02/27 and 2-Jan have those of 1/2.
func mayBeSameDate(was, now string) bool {
	if !dateOrTime.MatchString(was) || !sheetDate.MatchString(now) || shape(was) == shape(now) {
		return false
	}
	lastTwo := func(digits string) string { return strings.TrimLeft(digits[max(len(digits)-2, 0):], "0") }
	numbers, missing := digitRun.FindAllString(now, -1), 0
	for _, digits := range digitRun.FindAllString(was, -1) {
		if !slices.ContainsFunc(numbers, func(other string) bool { return lastTwo(other) == lastTwo(digits) }) {
			missing++
		}
	}
	// A month's name stands for one number.
	return missing == 0 || missing == 1 && len(numbers) == 1
}

// shape is a cell with each digit as zero.
func shape(cell string) string {
	return digitRun.ReplaceAllStringFunc(cell, func(digits string) string { return strings.Repeat("0", len(digits)) })
}

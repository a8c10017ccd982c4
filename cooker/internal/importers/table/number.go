package table

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/galley/galley/formats/table"
)

// form says how freely a number is spelled.
type form uint8

const (
	plain     form = iota // as it would be exported, such as -12.50
	grouped               // with thousands marked, such as 1,250
	loose                 // a spelling that may be a name, such as 007, +5 or 1e3
	notNumber             // anything else, or too long to hold
)

// readNumber reads a cell whose decimal mark is '.' or ','. The other of the
// two, a space or an apostrophe may mark thousands.
func readNumber(cell string, mark rune) (table.Number, form) {
	if cell == "" || cell[0] > '9' && cell[0] < utf8.RuneSelf {
		return table.Number{}, notNumber
	}
	spelling := plain
	digits, negative := strings.CutPrefix(cell, "-")
	if !negative && (cell[0] < '0' || cell[0] > '9') {
		digits, negative = strings.CutPrefix(cell, "\u2212")
		if !negative {
			digits = strings.TrimPrefix(strings.TrimSpace(cell), "+")
		}
		if !negative && digits != cell {
			spelling = loose
		}
	}
	units, places, rest, mantissa := readMantissa(digits, mark)
	spelling = max(spelling, mantissa)
	if rest != "" && spelling != notNumber {
		exponent, err := strconv.ParseInt(rest[1:], 10, 8)
		if rest[0]|0x20 != 'e' || err != nil {
			return table.Number{}, notNumber
		}
		// Spreadsheets write very small and large numbers as 1E-05 and 1.5E+12, unasked.
		places -= int(exponent)
		if len(rest) < len("E+00") || rest[1] != '+' && rest[1] != '-' {
			spelling = loose
		}
	}
	for ; places < 0 && units <= math.MaxInt64/10; places++ {
		units *= 10
	}
	if places < 0 || units > math.MaxInt64 {
		return table.Number{}, notNumber
	}
	number := table.Number{Units: int64(units), Places: places}
	if negative {
		number.Units = -number.Units
		if units == 0 && places == 0 {
			spelling = max(spelling, loose)
		}
	}
	return number, spelling
}

// readMantissa reads digits and marks, and returns what follows them.
func readMantissa(text string, mark rune) (units uint64, places int, rest string, spelling form) {
	var count, run int // digits in all, and since the last mark of either sort
	var thousands rune
	fraction, end := false, len(text)
scan:
	for at, r := range text {
		switch {
		case r >= '0' && r <= '9':
			if units > math.MaxInt64/10 {
				return 0, 0, "", notNumber
			}
			if count == 1 && units == 0 && !fraction {
				spelling = loose
			}
			units, count, run = units*10+uint64(r-'0'), count+1, run+1
		case fraction:
			end = at
			break scan
		case r == mark && (thousands == 0 || run == 3):
			fraction, run = true, 0
		case r == thousands && run == 3 || thousands == 0 && run <= 3 && units > 0 && strings.ContainsRune(".,' \u00a0\u202f\u2019", r):
			thousands, run, spelling = r, 0, max(spelling, grouped)
		default:
			end = at
			break scan
		}
	}
	if run == 0 || !fraction && thousands != 0 && run != 3 {
		return 0, 0, "", notNumber
	}
	if fraction {
		places = run
	}
	return units, places, text[end:], spelling
}

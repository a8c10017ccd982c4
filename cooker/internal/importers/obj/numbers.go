package obj

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/galley/galley/formats/blob"
)

// maxDigits is how many digits a uint64 holds, whatever they are.
const maxDigits = 18

var tenths = [maxDigits + 1]float64{1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12, 1e-13, 1e-14, 1e-15, 1e-16, 1e-17, 1e-18}

// digits appends the digits at an offset to value, and returns where they end.
func digits(value uint64, text []byte, at int) (uint64, int) {
	for digit := text[at] - '0'; digit <= 9; digit = text[at] - '0' {
		value, at = value*10+uint64(digit), at+1
	}
	return value, at
}

// digitRun is the length of a run of up to seven digits, which are read at once.
type digitRun struct {
	// stop has the top bit of the byte after the run, and scale moves the run to the top of a word.
	stop, scale uint64
	length      int
}

// digitsAt returns eight bytes of text, in which each digit has become its value.
func digitsAt(text []byte, at int) uint64 {
	return binary.LittleEndian.Uint64(text[at:at+8]) ^ 0x3030303030303030
}

// after returns the run that starts a word. Indices are mostly as long as the
// one before, so this is a branch that the processor can predict, and it starts
// on the next number without waiting to learn where this one ends.
func (r digitRun) after(word uint64) digitRun {
	if stops := (word+0x7676767676767676|word)&0x8080808080808080 | 1<<63; stops&-stops != r.stop {
		length := bits.TrailingZeros64(stops) >> 3
		return digitRun{stops & -stops, 1 << (64 - 8*uint(length)), length}
	}
	return r
}

// value joins the run's digits in pairs, fours and eights.
func (r digitRun) value(word uint64) uint32 {
	pairs := (word * r.scale * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	fours := (pairs * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return uint32(fours * (10000<<32 + 1) >> 32)
}

// plainCorners appends corners that are unsigned, in range and one space apart,
// which is nearly all that exporters write. It stops at anything else.
func plainCorners(text []byte, at int, corners []corner, last *digitRun, totals *counts) ([]corner, int) {
	run := *last
	for text[at] == ' ' && len(corners) < cap(corners) {
		var vt, vn uint32
		word := digitsAt(text, at+1)
		run = run.after(word)
		v, end := run.value(word), at+1+run.length
		if text[end] == '/' {
			end++
			if text[end] != '/' {
				word = digitsAt(text, end)
				run = run.after(word)
				vt, end = run.value(word), end+run.length
			}
			if text[end] == '/' {
				word = digitsAt(text, end+1)
				run = run.after(word)
				vn, end = run.value(word), end+1+run.length
			}
		}
		if v == 0 || int(v) > totals[position] || int(vt) > totals[uv] || int(vn) > totals[normal] || text[end] != ' ' && text[end] != '\n' {
			break
		}
		corners, at = corners[:len(corners)+1], end
		c := &corners[len(corners)-1]
		c[position], c[uv], c[normal] = v, vt, vn
	}
	*last = run
	return corners, at
}

// endsLine reports whether a line's numbers end before this byte.
func endsLine(b byte) bool { return b == '\n' || b == '#' }

// plainNumbers reads decimals that have no exponent and not many digits, which
// is nearly all that exporters write. It stops at anything else.
func plainNumbers(text []byte, at int, numbers *[8]float32) (count, end int) {
	for ; count < len(numbers) && isBlank(text[at]); count, at = count+1, end {
		at = skipBlanks(text, at+1)
		var sign uint32
		if text[at] == '-' {
			sign = 1
		}
		start := at + int(sign)
		value, point := digits(0, text, start)
		places := 0
		end = point
		if text[point] == '.' {
			value, end = digits(value, text, point+1)
			places = end - point - 1
		}
		if point == start || end-start > maxDigits || text[end] > ' ' {
			break
		}
		magnitude := float32(float64(int64(value)) * tenths[places])
		numbers[count] = math.Float32frombits(math.Float32bits(magnitude) | sign<<31)
	}
	return count, at
}

// parseNumber reads a number in any spelling, C's for what is not one included.
func parseNumber(word string) (float32, error) {
	value, err := strconv.ParseFloat(word, 64)
	lower := strings.TrimLeft(strings.ToLower(word), "+-")
	switch {
	case err == nil && !strings.Contains(word, "_"):
		return float32(value), nil
	case strings.HasPrefix(lower, "nan") || strings.HasPrefix(lower, "1.#"):
		return float32(math.NaN()), nil
	case strings.Contains(word, ","):
		return 0, fmt.Errorf("%.40q is not a number: decimals take a point, and spaces go between numbers", word)
	}
	return 0, fmt.Errorf("%.40q is not a number", word)
}

// wordAt returns the text from an offset up to a space or a comment.
func wordAt(text []byte, at int) string {
	end := at + 1
	for !isBlank(text[end]) && text[end] != '\n' && (text[end] != '#' || text[end-1] == '.') {
		end++
	}
	return blob.String(text[at:end])
}

// readNumbers reads the rest of a line, and keeps the numbers that fit.
func readNumbers(text []byte, at int, numbers *[8]float32) (count, end int, err error) {
	count, at = plainNumbers(text, at, numbers)
	for at = skipBlanks(text, at); !endsLine(text[at]); at = skipBlanks(text, at) {
		word := wordAt(text, at)
		number, err := parseNumber(word)
		if err != nil {
			return 0, 0, err
		}
		at += len(word)
		if count < len(numbers) {
			numbers[count], count = number, count+1
		}
	}
	return count, at, nil
}

package record

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"math"
	"strings"
)

// kind is the layout of a value, whose first byte is a letter.
type kind struct {
	// header counts the bytes after the letter that every such value has.
	header uint8
	// counted says that the header ends with the number of bytes that follow it.
	counted bool
	// element is the size of each, in an array.
	element uint8
}

var kinds = [256]kind{
	'B': {header: 1}, 'C': {header: 1}, 'Z': {header: 1}, 'Y': {header: 2},
	'I': {header: 4}, 'L': {header: 8}, 'F': {header: 4}, 'D': {header: 8},
	'S': {4, true, 0}, 'R': {4, true, 0},
	'b': {12, true, 1}, 'c': {12, true, 1}, 'i': {12, true, 4}, 'l': {12, true, 8}, 'f': {12, true, 4}, 'd': {12, true, 8},
}

// Values is a list of values. Its methods read the first, and give zero for one
// that is missing or of another type.
type Values []byte

// word reads one of the numbers in the header of a string or an array.
func (v Values) word(i int) int64 { return int64(binary.LittleEndian.Uint32(v[1+4*i:])) }

func (v Values) size() int64 {
	kind := &kinds[v[0]]
	size := 1 + int64(kind.header)
	if kind.counted {
		size += int64(binary.LittleEndian.Uint32(v[size-4:]))
	}
	return size
}

func (v Values) letter() byte {
	if len(v) == 0 {
		return 0
	}
	return v[0]
}

// Skip returns the list without its first values.
func (v Values) Skip(count int) Values {
	for ; count > 0 && len(v) > 0; count-- {
		v = v[v.size():]
	}
	return v
}

// IsNumber reports whether the list starts with one.
func (v Values) IsNumber() bool { return len(v) > 0 && !kinds[v[0]].counted }

// Int returns a whole number.
func (v Values) Int() int64 {
	switch v.letter() {
	case 'B', 'C', 'Z':
		return int64(v[1])
	case 'Y':
		return int64(int16(binary.LittleEndian.Uint16(v[1:])))
	case 'I':
		return int64(int32(binary.LittleEndian.Uint32(v[1:])))
	case 'L':
		return int64(binary.LittleEndian.Uint64(v[1:]))
	case 'F', 'D':
		return whole(v.Float(), math.MaxInt64/2)
	}
	return 0
}

// whole converts a float. Processors differ on one that does not fit, so that is the limit.
func whole(x float64, limit int64) int64 {
	if math.Abs(x) < float64(limit) {
		return int64(x)
	}
	return limit
}

// Float returns any number.
func (v Values) Float() float64 {
	switch v.letter() {
	case 'F':
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(v[1:])))
	case 'D':
		return math.Float64frombits(binary.LittleEndian.Uint64(v[1:]))
	}
	return float64(v.Int())
}

// Bytes returns a string or raw data as it lies in the file.
func (v Values) Bytes() []byte {
	if letter := v.letter(); letter != 'S' && letter != 'R' {
		return nil
	}
	return v[5:v.size()]
}

// Text returns a string as UTF-8.
func (v Values) Text() string { return strings.ToValidUTF8(string(v.Bytes()), "\ufffd") }

// Content returns an embedded file, which a text file holds as pieces of Base64.
func (r Record) Content() (content []byte) {
	if r.file == nil || !r.file.Text {
		return r.Values().Bytes()
	}
	var text []byte
	for v := r.Values(); len(v) > 0; v = v.Skip(1) {
		// A piece may be padded as if it were the last, or be cut anywhere.
		text = append(text, v.Bytes()...)
		if len(text)%4 != 0 && len(v.Skip(1)) > 0 {
			continue
		}
		var err error
		content, err = base64.RawStdEncoding.AppendDecode(content, bytes.TrimRight(text, "="))
		if err != nil {
			r.noteDamage(errBase64)
			return nil
		}
		text = text[:0]
	}
	return content
}

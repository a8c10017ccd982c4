package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/galley/galley/cooker/problem"
)

var (
	// versionComment starts the text of every version, whose syntax may be another.
	versionComment = regexp.MustCompile(`^\s*; FBX (\d)\.(\d)`)

	errEnd = errors.New("the file is cut short")
)

func (f *File) openText(data []byte) error {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	t := transcriber{text: text}
	if first := t.word(); err != nil || len(first) == 0 || first[0] < 'A' || first[0] > 'Z' || !t.take(':') {
		return problem.Problem{Message: "the file is not FBX, in binary or as text", Fix: exportAgain}
	}
	t = transcriber{text: text, out: make([]byte, 0, 5*len(text)/2)}
	err = t.list(0)
	if stated := versionComment.FindSubmatch(text[:min(len(text), 64)]); stated != nil && stated[1][0] < '7' {
		return checkVersion(int64(stated[1][0]-'0')*1000 + int64(stated[2][0]-'0')*100)
	}
	if err != nil {
		return problem.Problem{Line: 1 + bytes.Count(text[:t.at], []byte("\n")), Message: err.Error(), Fix: exportAgain}
	}
	f.Text, f.ArrayBytes = true, int64(len(t.out))
	f.data, f.word = t.out, 8
	f.root = Record{file: f, end: len(t.out)}
	if version := f.root.Child("FBXHeaderExtension").Child("FBXVersion"); version.Exists() {
		return checkVersion(version.Values().Int())
	}
	return nil
}

// transcriber rewrites text in the binary layout.
type transcriber struct {
	text, out []byte
	at        int
}

// peek returns the next byte that is not space or comment, or zero at the end.
func (t *transcriber) peek() byte {
	for ; t.at < len(t.text); t.at++ {
		if c := t.text[t.at]; c == ';' {
			for t.at+1 < len(t.text) && t.text[t.at+1] != '\n' && t.text[t.at+1] != '\r' {
				t.at++
			}
		} else if c > ' ' {
			return c
		}
	}
	return 0
}

// take passes over the next byte if it is that one.
func (t *transcriber) take(c byte) bool {
	if t.peek() != c {
		return false
	}
	t.at++
	return true
}

var endsWord = [256]bool{',': true, ':': true, '{': true, '}': true, ';': true, '"': true}

func (t *transcriber) word() []byte {
	t.peek()
	word := t.text[t.at:]
	for i, c := range word {
		if c <= ' ' || endsWord[c] {
			word = word[:i]
			break
		}
	}
	t.at += len(word)
	return word
}

func (t *transcriber) expected(what string) error {
	if t.peek() == 0 {
		return errEnd
	}
	line, _, _ := bytes.Cut(t.text[t.at:], []byte("\n"))
	return fmt.Errorf("expected %s, and found %.20q", what, bytes.TrimSpace(line))
}

// list reads records up to the brace that closes them, or at the top to the end.
func (t *transcriber) list(depth int) error {
	if depth > maxDepth {
		return errDeep
	}
	for depth == 0 && t.peek() != 0 || depth > 0 && !t.take('}') {
		if err := t.record(depth); err != nil {
			return err
		}
	}
	return nil
}

func (t *transcriber) record(depth int) error {
	name := t.word()
	if len(name) == 0 || len(name) > math.MaxUint8 || !t.take(':') {
		return t.expected("a name and a colon")
	}
	start := len(t.out)
	t.out = append(t.out, make([]byte, 3*8)...)
	t.out = append(append(t.out, byte(len(name))), name...)
	values := len(t.out)
	for more := true; more; more = t.take(',') {
		if err := t.value(); err != nil {
			return err
		}
	}
	binary.LittleEndian.PutUint64(t.out[start+2*8:], uint64(len(t.out)-values))
	if t.take('{') {
		if err := t.list(depth + 1); err != nil {
			return err
		}
	} else if len(t.out) == values && t.peek() == 0 {
		return errEnd
	}
	binary.LittleEndian.PutUint64(t.out[start:], uint64(len(t.out)))
	return nil
}

// value reads one, if there is one. A list may be empty, or start or end with a comma.
func (t *transcriber) value() error {
	if t.take('*') {
		return t.array()
	}
	if t.take('"') {
		text, _, closed := bytes.Cut(t.text[t.at:], []byte(`"`))
		if !closed {
			return errEnd
		}
		t.at += len(text) + 1
		t.addString(unescaped(text))
		return nil
	}
	before := t.at
	word := t.word()
	if len(word) == 0 || t.peek() == ':' {
		t.at = before
	} else if bits, letter := parseNumber(word); letter != 0 {
		t.out = binary.LittleEndian.AppendUint64(append(t.out, letter), bits)
	} else if len(word) == 1 {
		t.out = append(t.out, 'C', word[0])
	} else {
		t.addString(word)
	}
	return nil
}

func (t *transcriber) addString(text []byte) {
	t.out = binary.LittleEndian.AppendUint32(append(t.out, 'S'), uint32(len(text)))
	t.out = append(t.out, text...)
}

func unescaped(text []byte) []byte {
	if bytes.IndexByte(text, '&') < 0 {
		return text
	}
	for _, pair := range [][2]string{{"&quot;", `"`}, {"&cr;", "\r"}, {"&lf;", "\n"}} {
		text = bytes.ReplaceAll(text, []byte(pair[0]), []byte(pair[1]))
	}
	return text
}

// parseNumber returns the bits of an int64 with 'L', or of a float64 with 'D'.
// The letter is zero for any other word.
func parseNumber(word []byte) (bits uint64, letter byte) {
	// Nearly all are a few digits with perhaps a point. Both sides of the division are then exact.
	digits, negative := bytes.CutPrefix(word, []byte("-"))
	if number, places, plain := plainDecimal(digits); plain {
		if negative {
			number = -number
		}
		if places < 0 {
			return uint64(number), 'L'
		}
		return math.Float64bits(float64(number) / math.Pow10(places)), 'D'
	}
	if bytes.IndexByte(word, '.') < 0 {
		if number, err := strconv.ParseInt(string(word), 10, 64); err == nil {
			return uint64(number), 'L'
		}
	}
	number, err := strconv.ParseFloat(string(word), 64)
	switch {
	case err == nil || errors.Is(err, strconv.ErrRange):
		return math.Float64bits(number), 'D'
	case bytes.Contains(word, []byte(".#")) || bytes.Contains(bytes.ToLower(word), []byte("nan")):
		// These are how Windows prints what is not finite, as in "-1.#IND".
		return math.Float64bits(math.NaN()), 'D'
	}
	return 0, 0
}

// plainDecimal reads up to 15 digits as one number, and counts those after the
// point. With no point, places is negative.
func plainDecimal(word []byte) (number int64, places int, plain bool) {
	const longest = 15
	if len(word) == 0 || len(word) > longest {
		return 0, 0, false
	}
	places = -1
	for i, c := range word {
		switch {
		case c-'0' <= 9:
			number = 10*number + int64(c-'0')
		case c == '.' && places < 0:
			places = len(word) - 1 - i
		default:
			return 0, 0, false
		}
	}
	return number, places, true
}

// array reads "3 { a: 1,2,3 }". Its elements are integers until one is not.
func (t *transcriber) array() error {
	t.word() // The count, which some programs get wrong.
	if !t.take('{') {
		return t.expected("a brace")
	}
	if t.peek() != '}' && (len(t.word()) == 0 || !t.take(':')) {
		return t.expected(`"a:"`)
	}
	start := len(t.out)
	t.out = append(append(t.out, 'l'), make([]byte, arrayHeader-1)...)
	for t.take(','); !t.take('}'); t.take(',') {
		before := t.at
		bits, letter := parseNumber(t.word())
		switch {
		case letter == 0:
			t.at = before
			return t.expected("a number")
		case letter == 'D' && t.out[start] == 'l':
			t.out[start] = 'd'
			makeFloats(t.out[start+arrayHeader:])
		case letter == 'L' && t.out[start] == 'd':
			bits = math.Float64bits(float64(int64(bits)))
		}
		t.out = binary.LittleEndian.AppendUint64(t.out, bits)
	}
	size := uint64(len(t.out) - start - arrayHeader)
	if size > math.MaxUint32 {
		return errors.New("an array takes more than 4 GiB")
	}
	binary.LittleEndian.PutUint32(t.out[start+1:], uint32(size/8))
	binary.LittleEndian.PutUint32(t.out[start+9:], uint32(size))
	return nil
}

func makeFloats(elements []byte) {
	for ; len(elements) > 0; elements = elements[8:] {
		number := int64(binary.LittleEndian.Uint64(elements))
		binary.LittleEndian.PutUint64(elements, math.Float64bits(float64(number)))
	}
}

package sidecar

import (
	"strings"

	"github.com/galley/galley/internal/tomldoc"
)

// marker returns the character of the conflict marker that a line is, or 0.
func marker(line string) byte {
	for _, mark := range []string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"} {
		if strings.HasPrefix(line, mark) {
			return mark[0]
		}
	}
	return 0
}

// conflictLine returns the line of the first conflict marker, or 0.
func conflictLine(data []byte) int {
	text, _, err := tomldoc.Decode(data)
	if err != nil {
		return 0
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if marker(line) != 0 {
			return number
		}
	}
	return 0
}

// Sides are the versions of a file in a merge. Base is nil where it is unknown
// or the file is new on both sides.
type Sides struct {
	Base, Ours, Theirs []byte
}

// Unmark takes the sides out of a file that has conflict markers, and reports
// whether it had any. It finds a base only in git's diff3 styles.
func Unmark(data []byte) (Sides, bool) {
	if conflictLine(data) == 0 {
		return Sides{}, false
	}
	if _, err := Parse(data); err == nil {
		return Sides{}, false
	}
	text, format, _ := tomldoc.Decode(data)
	sides := Sides{Ours: []byte(format.Marks)}
	within, hasBase := byte('>'), false
	for line := range strings.Lines(text) {
		// A side may start with the file's byte-order mark.
		line = strings.TrimPrefix(line, tomldoc.Mark)
		if marker(line) != 0 {
			within = marker(line)
			hasBase = hasBase || within == '|'
			continue
		}
		for side, own := range map[*[]byte]byte{&sides.Base: '|', &sides.Ours: '<', &sides.Theirs: '='} {
			if within == own || within == '>' {
				*side = append(*side, line...)
			}
		}
	}
	if !hasBase {
		sides.Base = nil
	}
	return sides, true
}

// mark returns one text with conflict markers where ours and theirs differ.
func mark(ours, theirs, lineEnd string) string {
	a, b := lines(ours, lineEnd), lines(theirs, lineEnd)
	var text strings.Builder
	for len(a)+len(b) > 0 {
		if len(a) > 0 && len(b) > 0 && a[0] == b[0] {
			text.WriteString(a[0])
			a, b = a[1:], b[1:]
			continue
		}
		// Texts of one length differ line by line; others up to their common end.
		n, m := 1, 1
		if len(a) != len(b) {
			n, m = len(a), len(b)
			for n > 0 && m > 0 && a[n-1] == b[m-1] {
				n, m = n-1, m-1
			}
		}
		text.WriteString("<<<<<<< ours" + lineEnd + strings.Join(a[:n], "") + "=======" + lineEnd + strings.Join(b[:m], "") + ">>>>>>> theirs" + lineEnd)
		a, b = a[n:], b[m:]
	}
	return text.String()
}

func lines(text, lineEnd string) []string {
	var all []string
	for line := range strings.Lines(text) {
		if !strings.HasSuffix(line, "\n") {
			line += lineEnd
		}
		all = append(all, line)
	}
	return all
}

// Marked returns ours and theirs as one text, in conflict wherever they differ.
func (s Sides) Marked() []byte { return []byte(mark(string(s.Ours), string(s.Theirs), "\n")) }

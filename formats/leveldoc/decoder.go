package leveldoc

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/internal/tomldoc"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/suggest"
)

// maxErrors is how many faults of one source are listed.
const maxErrors = 100

// decoder turns nodes into typed values, and collects every fault.
type decoder struct {
	errors Errors
}

func (d *decoder) report(e *Error) {
	switch {
	case e == nil || len(d.errors) > maxErrors:
	case len(d.errors) == maxErrors:
		d.errors = append(d.errors, Error{e.Line, "there are more errors than are listed"})
	default:
		d.errors = append(d.errors, *e)
	}
}

func (d *decoder) fail(n *tomldoc.Node, format string, args ...any) {
	if len(d.errors) <= maxErrors {
		d.report(&Error{n.Line, fmt.Sprintf(format, args...)})
	}
}

func (d *decoder) err() error {
	if len(d.errors) == 0 {
		return nil
	}
	slices.SortStableFunc(d.errors, func(a, b Error) int { return cmp.Compare(a.Line, b.Line) })
	return d.errors
}

// parse returns the top-level table of a short text.
func (d *decoder) parse(text string) tomldoc.Node {
	root := tomldoc.Node{Line: 1, Children: make([]tomldoc.Node, 0, min(strings.Count(text, "\n")+2, tomldoc.MaxKeys))}
	s := tomldoc.Scan(text)
	defer s.Close()
	for s.Next() {
		d.report(faultOf(s.AddTo(&root, 0)))
	}
	d.report(faultOf(s.Err()))
	return root
}

func (d *decoder) unknown(n *tomldoc.Node, where string, known ...string) {
	if len(d.errors) <= maxErrors {
		d.fail(n, "unknown key %q in %s%s", n.Key, where, suggest.Among(n.Key, known))
	}
}

// table yields the values of a table, and reports each required key that it lacks.
func (d *decoder) table(n *tomldoc.Node, required ...string) func(func(string, *tomldoc.Node) bool) {
	return func(yield func(string, *tomldoc.Node) bool) {
		if n.Type != tomldoc.Table {
			d.fail(n, "%q must be a table, such as { key = value }", n.Key)
			return
		}
		for _, key := range required {
			if n.Find(key) == nil {
				d.fail(n, "%s has no %q", n.Key, key)
			}
		}
		for i := range n.Children {
			if !yield(n.Children[i].Key, &n.Children[i]) {
				return
			}
		}
	}
}

// list returns an array's elements, each under the array's key.
func (d *decoder) list(n *tomldoc.Node, limit int) []tomldoc.Node {
	if n.Type != tomldoc.Array || len(n.Children) > limit {
		d.fail(n, "%q must be a list of at most %d; a list of tables is written [[name]]", n.Key, limit)
		return nil
	}
	for i := range n.Children {
		n.Children[i].Key = n.Key
	}
	return n.Children
}

func (d *decoder) text(n *tomldoc.Node) string {
	if n.Type != tomldoc.String {
		d.fail(n, "%q must be text in quotes", n.Key)
	}
	return norm.NFC.String(n.Text)
}

func (d *decoder) name(n *tomldoc.Node) string {
	if n.Type == tomldoc.String && n.Text == "" {
		d.fail(n, "%q must not be empty", n.Key)
	}
	return d.text(n)
}

func (d *decoder) ref(n *tomldoc.Node) Ref {
	if strings.ContainsFunc(n.Text, unicode.IsControl) {
		d.fail(n, "%q holds a control character, which a backslash in quotes makes; write paths with forward slashes", n.Key)
	}
	return Ref{d.name(n), n.Line}
}

// choose returns the choice that a value names, or else the first.
func choose[T any](d *decoder, n *tomldoc.Node, choices []T, name func(T) string) T {
	var names []string
	for _, choice := range choices {
		if name(choice) == n.Text {
			return choice
		}
		names = append(names, name(choice))
	}
	d.fail(n, "%q cannot be %q%s", n.Key, n.Text, suggest.Among(n.Text, names))
	return choices[0]
}

func (d *decoder) flag(n *tomldoc.Node) bool {
	if n.Type != tomldoc.Bool {
		d.fail(n, "%q must be true or false", n.Key)
	}
	return n.Text == "true"
}

func (d *decoder) integer(n *tomldoc.Node, least, most int64) int64 {
	value, err := strconv.ParseInt(n.Text, 0, 64)
	if n.Type != tomldoc.Int || err != nil || value < least || value > most {
		d.fail(n, "%q must be a whole number from %d to %d%s", n.Key, least, most, unquoted(n))
		return least
	}
	return value
}

func (d *decoder) number(n *tomldoc.Node, least, most float32) float32 {
	value, err := strconv.ParseFloat(strings.ReplaceAll(n.Text, "_", ""), 32)
	isNumber := n.Type == tomldoc.Int || n.Type == tomldoc.Float
	if inRange := float32(value) >= least && float32(value) <= most; !isNumber || err != nil || !inRange {
		d.fail(n, "%q must be a number from %g to %g%s", n.Key, least, most, unquoted(n))
		return least
	}
	return float32(value)
}

func unquoted(n *tomldoc.Node) string {
	if n.Type == tomldoc.String {
		return ", with no quotes"
	}
	return ""
}

// numbers reads a list of one of two lengths, which shapes describes, and returns the length too.
func (d *decoder) numbers(n *tomldoc.Node, shapes string, short, long int, limit float32) (values vec.Vec4, count int) {
	count = len(n.Children)
	if n.Type != tomldoc.Array || count != short && count != long {
		d.fail(n, "%q must be %s", n.Key, shapes)
		return vec.Vec4{1, 1, 1, 1}, long
	}
	for i := range d.list(n, long) {
		values[i] = d.number(&n.Children[i], -limit, limit)
	}
	return values, count
}

func (d *decoder) place(n *tomldoc.Node) vec.Vec2 {
	values, _ := d.numbers(n, "[x, z]", 2, 2, level.MaxCoordinate)
	return vec.Vec2(values[:2])
}

func (d *decoder) color(n *tomldoc.Node) level.Color {
	digits, marked := strings.CutPrefix(n.Text, "#")
	channels, err := hex.DecodeString(digits)
	if !marked || err != nil || len(channels) != 3 {
		d.fail(n, `%q must be a colour such as "#80c040"`, n.Key)
		return level.Color{}
	}
	return level.Color(append(channels, 255))
}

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

	"github.com/pelletier/go-toml/v2/unstable"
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

func (d *decoder) fail(n *node, format string, args ...any) {
	if len(d.errors) <= maxErrors {
		d.report(&Error{int(n.line), fmt.Sprintf(format, args...)})
	}
}

func (d *decoder) err() error {
	if len(d.errors) == 0 {
		return nil
	}
	slices.SortStableFunc(d.errors, func(a, b Error) int { return cmp.Compare(a.Line, b.Line) })
	return d.errors
}

func (d *decoder) unknown(n *node, where string, known ...string) {
	if len(d.errors) <= maxErrors {
		d.fail(n, "unknown key %q in %s%s", n.key, where, suggest.Among(n.key, known))
	}
}

// table yields the values of a table, and reports each required key that it lacks.
func (d *decoder) table(n *node, required ...string) func(func(string, *node) bool) {
	return func(yield func(string, *node) bool) {
		if n.kind != unstable.InlineTable {
			d.fail(n, "%q must be a table, such as { key = value }", n.key)
			return
		}
		for _, key := range required {
			if n.find(key) == nil {
				d.fail(n, "%s has no %q", n.key, key)
			}
		}
		for i := range n.children {
			if !yield(n.children[i].key, &n.children[i]) {
				return
			}
		}
	}
}

// list returns an array's elements, each under the array's key.
func (d *decoder) list(n *node, limit int) []node {
	if n.kind != unstable.Array || len(n.children) > limit {
		d.fail(n, "%q must be a list of at most %d; a list of tables is written [[name]]", n.key, limit)
		return nil
	}
	for i := range n.children {
		n.children[i].key = n.key
	}
	return n.children
}

func (d *decoder) text(n *node) string {
	if n.kind != unstable.String {
		d.fail(n, "%q must be text in quotes", n.key)
	}
	return norm.NFC.String(n.text)
}

func (d *decoder) name(n *node) string {
	if n.kind == unstable.String && n.text == "" {
		d.fail(n, "%q must not be empty", n.key)
	}
	return d.text(n)
}

func (d *decoder) ref(n *node) Ref {
	if strings.ContainsFunc(n.text, unicode.IsControl) {
		d.fail(n, "%q holds a control character, which a backslash in quotes makes; write paths with forward slashes", n.key)
	}
	return Ref{d.name(n), int(n.line)}
}

// choose returns the choice that a value names, or else the first.
func choose[T any](d *decoder, n *node, choices []T, name func(T) string) T {
	var names []string
	for _, choice := range choices {
		if name(choice) == n.text {
			return choice
		}
		names = append(names, name(choice))
	}
	d.fail(n, "%q cannot be %q%s", n.key, n.text, suggest.Among(n.text, names))
	return choices[0]
}

func (d *decoder) flag(n *node) bool {
	if n.kind != unstable.Bool {
		d.fail(n, "%q must be true or false", n.key)
	}
	return n.text == "true"
}

func (d *decoder) integer(n *node, least, most int64) int64 {
	value, err := strconv.ParseInt(n.text, 0, 64)
	if n.kind != unstable.Integer || err != nil || value < least || value > most {
		d.fail(n, "%q must be a whole number from %d to %d%s", n.key, least, most, unquoted(n))
		return least
	}
	return value
}

func (d *decoder) number(n *node, least, most float32) float32 {
	value, err := strconv.ParseFloat(strings.ReplaceAll(n.text, "_", ""), 32)
	isNumber := n.kind == unstable.Integer || n.kind == unstable.Float
	if inRange := float32(value) >= least && float32(value) <= most; !isNumber || err != nil || !inRange {
		d.fail(n, "%q must be a number from %g to %g%s", n.key, least, most, unquoted(n))
		return least
	}
	return float32(value)
}

func unquoted(n *node) string {
	if n.kind == unstable.String {
		return ", with no quotes"
	}
	return ""
}

// numbers reads a list of one of two lengths, which shapes describes, and returns the length too.
func (d *decoder) numbers(n *node, shapes string, short, long int, limit float32) (values vec.Vec4, count int) {
	if count = len(n.children); n.kind != unstable.Array || count != short && count != long {
		d.fail(n, "%q must be %s", n.key, shapes)
		return vec.Vec4{1, 1, 1, 1}, long
	}
	for i := range d.list(n, long) {
		values[i] = d.number(&n.children[i], -limit, limit)
	}
	return values, count
}

func (d *decoder) place(n *node) vec.Vec2 {
	values, _ := d.numbers(n, "[x, z]", 2, 2, level.MaxCoordinate)
	return vec.Vec2(values[:2])
}

func (d *decoder) color(n *node) level.Color {
	digits, marked := strings.CutPrefix(n.text, "#")
	channels, err := hex.DecodeString(digits)
	if !marked || err != nil || len(channels) != 3 {
		d.fail(n, `%q must be a colour such as "#80c040"`, n.key)
		return level.Color{}
	}
	return level.Color(append(channels, 255))
}

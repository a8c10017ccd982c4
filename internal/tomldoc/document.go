// Package tomldoc reads TOML with the place of everything in it, and rewrites it
// so that comments and hand formatting stay.
//
// A text is a list of statements, each a header or a pair with the comments above
// it. A [Scanner] finds them with go-toml's parser, which tells where each key and
// value lies. Joined again they are the same bytes, and a [Statement] can be edited.
//
// Values are a tree of [Node]. [Parse] has BurntSushi/toml check a whole file and
// work out its values. That is too slow for a level, which takes each table from
// the Scanner as it goes by, with [Scanner.AddTo].
package tomldoc

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
)

// Error is a fault in a text, or something past a limit. A column of zero is not known.
type Error struct {
	Line, Column int
	Message      string
}

func (e Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Document is a whole file.
type Document struct {
	Format
	// The text is the statements and then Tail.
	Statements []Statement
	Tail       string
	// Root is the top-level table. Tables are sorted by key, numbers are as strconv
	// formats them, and all that is in a list has the list's line.
	Root Node

	values map[string]decoded
}

// decoded is the form in which BurntSushi/toml hands over a value.
type decoded = any

const (
	maxDepth  = 16
	maxValues = 1 << 20
)

var (
	// decodeLimits bound what is decoded. The library's time and memory for each
	// value grow with its depth and with the length of its whole key.
	decodeLimits = Limits{Depth: maxDepth, KeyBytes: 1024, Values: maxValues}
	// splitLimits bound the whole text, and so leave room for statements that are taken.
	splitLimits = Limits{Depth: maxDepth, Values: 3 * maxValues, InStatement: maxValues}
)

// Parse reads a file as a person saved it. A fault in the TOML is an Error.
func Parse(data []byte) (*Document, error) {
	return ParseExcept(data, func(*Statement) bool { return false })
}

// ParseExcept is Parse for a caller that can read some pairs more quickly itself.
// It offers each statement in turn, and leaves those that are taken out of Root.
func ParseExcept(data []byte, take func(*Statement) bool) (*Document, error) {
	text, format, err := Decode(data)
	if err != nil {
		return nil, err
	}
	// Only a long text can claim much memory by being split.
	if len(text) >= 4*maxValues && splitLimits.Check(text) != nil {
		return nil, decodeLimits.Check(text)
	}
	d := &Document{Format: format}
	var malformed error
	d.Statements, d.Tail, malformed = Split(text)
	left, rest := d.without(take)
	if past := decodeLimits.Check(rest); past != nil {
		// Nothing after a fault was taken, so the fault may be why the limit is met.
		return nil, earlier(past, malformed)
	}
	// Decoding finds every fault that splitting does, and tells its column.
	if err := cmp.Or(d.decode(rest), malformed); err != nil {
		return nil, err
	}
	d.Root = nodeOf("", d.values)
	for _, s := range left {
		d.Root.placeStatement(s)
	}
	d.Root.inheritLines()
	return d, nil
}

// earlier returns b if it is an Error on a line before a's, and otherwise a.
func earlier(a, b error) error {
	first, _ := errors.AsType[Error](a)
	if second, is := errors.AsType[Error](b); is && second.Line < first.Line {
		return b
	}
	return a
}

// without returns the statements that are not taken, and the text with blank lines for the others.
func (d *Document) without(take func(*Statement) bool) (left []*Statement, text string) {
	var rest strings.Builder
	for i := range d.Statements {
		s := &d.Statements[i]
		rest.WriteString(s.Gap)
		rest.WriteString(s.Above)
		if take(s) {
			rest.WriteString(strings.Repeat("\n", strings.Count(s.Text, "\n")))
		} else {
			rest.WriteString(s.Text)
			left = append(left, s)
		}
	}
	return left, rest.String() + d.Tail
}

func (d *Document) decode(text string) error {
	var values decoded
	_, err := toml.Decode(text, &values)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		at := syntax.Position
		return Error{Line: at.Line, Column: at.Col, Message: syntax.Message + hint([]byte(text), at.Start)}
	}
	d.values, _ = values.(map[string]decoded)
	return err
}

// Table returns a top-level table as a TOML document of its own, with sorted
// keys. It is nil only if there is no such key.
func (d *Document) Table(key string) ([]byte, error) {
	table, found := d.values[key]
	if !found {
		return nil, nil
	}
	text, err := toml.Marshal(table)
	return append([]byte{}, text...), err
}

func nodeOf(key string, value decoded) Node {
	switch value := value.(type) {
	case map[string]decoded:
		table := Node{Key: key, Children: make([]Node, 0, len(value))}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			table.Children = append(table.Children, nodeOf(name, value[name]))
		}
		return table
	case []decoded:
		return arrayOf(key, value)
	case []map[string]decoded:
		return arrayOf(key, value)
	case string:
		return Node{Key: key, Type: String, Text: value}
	case int64:
		return Node{Key: key, Type: Int, Text: strconv.FormatInt(value, 10)}
	case float64:
		return Node{Key: key, Type: Float, Text: strconv.FormatFloat(value, 'g', -1, 64)}
	case bool:
		return Node{Key: key, Type: Bool, Text: strconv.FormatBool(value)}
	}
	return Node{Key: key, Type: Time}
}

func arrayOf[T any](key string, elements []T) Node {
	array := Node{Key: key, Type: Array, Children: make([]Node, len(elements))}
	for i, element := range elements {
		array.Children[i] = nodeOf("", element)
	}
	return array
}

// placeStatement gives lines to the keys of a statement. Those of an inline table
// on one line can inherit theirs.
func (n *Node) placeStatement(s *Statement) {
	var inner []Pair
	if strings.Contains(strings.TrimSuffix(s.Text, "\n"), "\n") {
		inner = s.Pair().Pairs
	}
	n.place(s.Path, s.Line, inner)
}

// place gives a line to a key, to the tables that only it has named so far, and
// to the pairs inside its value.
func (n *Node) place(key []string, line int, inner []Pair) {
	for _, part := range key {
		at, found := slices.BinarySearchFunc(n.Children, part, func(child Node, part string) int { return cmp.Compare(child.Key, part) })
		if !found || n.Type != Table {
			return
		}
		n = &n.Children[at]
		n.Line = cmp.Or(n.Line, line)
	}
	for _, p := range inner {
		n.place(p.Key, p.line, p.Pairs)
	}
}

func (n *Node) inheritLines() {
	for i := range n.Children {
		child := &n.Children[i]
		child.Line = cmp.Or(child.Line, n.Line)
		child.inheritLines()
	}
}

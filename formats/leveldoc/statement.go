package leveldoc

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/galley/galley/internal/tomltext"
)

// Error is one fault in a source.
type Error struct {
	Line    int
	Message string
}

func (e Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Errors are a source's faults, in order of line.
type Errors []Error

func (list Errors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// node is a TOML value. A table's children have keys.
type node struct {
	key      string
	text     string
	children []node
	line     int32
	kind     unstable.Kind
	// implied marks a table that only a longer key has named so far.
	implied bool
}

// statement is a table's header or a key with its value. Its text runs from the
// end of the one before to the end of its own line.
type statement struct {
	kind  unstable.Kind
	keys  []string
	value node
	// The text is lead, the statement itself, and the rest of its line.
	lead, start, stop, end int
}

func (s *statement) isHeader() bool { return s.kind != unstable.KeyValue }

// scanner reads statements. It uses go-toml's parser, because editing needs the
// bytes of each statement and errors need a line inside an array of tables.
type scanner struct {
	statement
	parser unstable.Parser
	data   []byte
	text   string
	// line is that of the byte at counted.
	line    int32
	counted int
	failure *Error
	// skims leaves out values, for a text that is known to be well formed.
	skims bool
}

// scanners keeps the parsers' memory, since an edit scans each entity's text several times.
var scanners = sync.Pool{New: func() any { return new(scanner) }}

func newScanner(text string) *scanner {
	s := scanners.Get().(*scanner)
	*s = scanner{statement: statement{keys: s.keys}, parser: s.parser, data: append(s.data[:0], text...), text: text, line: 1}
	s.parser.Reset(s.data)
	return s
}

// release gives up the scanner. What it has read stays valid.
func (s *scanner) release() {
	const longestKept = 1 << 16
	if len(s.data) <= longestKept {
		scanners.Put(s)
	}
}

func (s *scanner) lineAt(offset int) int32 {
	if offset > s.counted {
		s.line += int32(strings.Count(s.text[s.counted:offset], "\n"))
		s.counted = offset
	}
	return s.line
}

// next reads a statement, which is valid until the next call.
func (s *scanner) next() bool {
	if !s.parser.NextExpression() {
		if syntax, ok := errors.AsType[*unstable.ParserError](s.parser.Error()); ok {
			offset := len(s.data)
			if len(syntax.Highlight) > 0 {
				offset = int(s.parser.Range(syntax.Highlight).Offset)
			}
			s.failure = &Error{int(s.lineAt(offset)), syntax.Message + tomltext.Hint(s.data, offset)}
		}
		return false
	}
	expression := s.parser.Expression()
	s.kind, s.lead = expression.Kind, s.end
	first := expression.Key()
	first.Next()
	s.start = int(first.Node().Raw.Offset)
	s.stop = s.start
	s.value = node{kind: unstable.InlineTable, line: s.lineAt(s.start)}
	s.keys = s.appendKeys(s.keys[:0], expression)
	if s.isHeader() {
		s.start = strings.LastIndexByte(s.text[:s.start], '\n') + 1
		s.stop += strings.IndexByte(s.text[s.stop:], ']') + 1
		if s.kind == unstable.ArrayTable {
			s.stop++
		}
	} else {
		if !s.skims {
			s.value = s.convert(expression.Value())
		}
		s.stop = int(expression.Raw.Offset + expression.Raw.Length)
	}
	s.end = len(s.text)
	if newline := strings.IndexByte(s.text[s.stop:], '\n'); newline >= 0 {
		s.end = s.stop + newline + 1
	}
	return s.failure == nil
}

func (s *scanner) appendKeys(keys []string, n *unstable.Node) []string {
	for parts := n.Key(); parts.Next(); {
		keys = append(keys, s.content(parts.Node()))
		s.stop = int(parts.Node().Raw.Offset + parts.Node().Raw.Length)
	}
	return keys
}

// content returns a key or a scalar, as part of the text where it has no escapes.
func (s *scanner) content(n *unstable.Node) string {
	if at := bytes.Index(s.parser.Raw(n.Raw), n.Data); at >= 0 {
		return s.text[int(n.Raw.Offset)+at:][:len(n.Data)]
	}
	return string(n.Data)
}

func (s *scanner) convert(n *unstable.Node) node {
	value := node{kind: n.Kind, line: s.lineAt(int(n.Raw.Offset))}
	if n.Kind != unstable.Array && n.Kind != unstable.InlineTable {
		value.text = s.content(n)
		return value
	}
	count := 0
	for elements := n.Children(); elements.Next(); {
		count++
	}
	value.children = make([]node, 0, count)
	for elements := n.Children(); elements.Next(); {
		if element := elements.Node(); n.Kind == unstable.Array {
			value.children = append(value.children, s.convert(element))
		} else if err := value.insert(s.appendKeys(nil, element), s.convert(element.Value()), false); err != nil {
			s.failure = err
		}
	}
	return value
}

// maxKeys bounds a table and a dotted key, which keeps look-up by scanning quick.
const maxKeys = 256

func (n *node) find(key string) *node {
	if at := slices.IndexFunc(n.children, func(child node) bool { return child.key == key }); at >= 0 {
		return &n.children[at]
	}
	return nil
}

// descend follows keys from a table, making what is missing. In an array of
// tables it takes the last. It returns nil if a value is in the way.
func (n *node) descend(keys []string, line int32) *node {
	for _, key := range keys {
		child := n.find(key)
		if child == nil && len(n.children) < maxKeys {
			n.children = append(n.children, node{key: key, kind: unstable.InlineTable, line: line, implied: true})
			child = &n.children[len(n.children)-1]
		}
		if child != nil && child.kind == unstable.Array && len(child.children) > 0 {
			child = &child.children[len(child.children)-1]
		}
		if n = child; n == nil || n.kind != unstable.InlineTable {
			return nil
		}
	}
	return n
}

// insert puts a value under a dotted key, or with appending at the end of the array there.
func (n *node) insert(keys []string, value node, appending bool) *Error {
	last := len(keys) - 1
	table := n.descend(keys[:min(last, maxKeys)], value.line)
	if table == nil || last > maxKeys || len(table.children) >= maxKeys {
		return &Error{int(value.line), fmt.Sprintf("%q is not inside a table of at most %d keys", keys[last], maxKeys)}
	}
	value.key = keys[last]
	switch old := table.find(value.key); {
	case old == nil && appending:
		table.children = append(table.children, node{key: value.key, kind: unstable.Array, line: value.line, children: []node{value}})
	case old == nil:
		table.children = append(table.children, value)
	case appending && old.kind == unstable.Array:
		old.children = append(old.children, value)
	case old.implied && !appending && value.kind == unstable.InlineTable && value.children == nil:
		old.implied = false
	default:
		return &Error{int(value.line), fmt.Sprintf("%q is already set, on line %d", value.key, old.line)}
	}
	return nil
}

// tree gathers statements into nested tables.
type tree struct {
	root node
	// header is the key of the latest header, from the root.
	header []string
}

func (t *tree) reset(line int32) {
	t.root = node{kind: unstable.InlineTable, line: line, children: t.root.children[:0]}
	t.header = t.header[:0]
}

// add takes a statement. The first skip keys of a header lead to the root.
func (t *tree) add(s *statement, skip int) *Error {
	if s.isHeader() {
		t.header = append(t.header[:0], s.keys[skip:]...)
		return t.root.insert(t.header, s.value, s.kind == unstable.ArrayTable)
	}
	return t.root.insert(append(t.header, s.keys...), s.value, false)
}

package tomldoc

import (
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Type is a node's TOML type.
type Type uint8

// The types.
const (
	Table Type = iota
	Array
	String
	Int
	Float
	Bool
	Time
)

// Node is one value. The zero Node is an empty table.
type Node struct {
	// Key is its name in its table.
	Key string
	// Text is a scalar, and a string without quotes.
	Text string
	// Children are a table's values or an array's elements.
	Children []Node
	Line     int
	Type     Type

	// implied marks a table that only a longer key has named so far.
	implied bool
}

// Find returns a table's value for a key, or nil. So does a nil table.
func (n *Node) Find(key string) *Node {
	if n == nil {
		return nil
	}
	for i := range n.Children {
		if n.Children[i].Key == key {
			return &n.Children[i]
		}
	}
	return nil
}

// MaxKeys bounds a table and a dotted key in AddTo, which keeps Find quick.
const MaxKeys = 256

// AddTo puts the statement's value into a table, which the first skip parts of
// its Path lead to. Keys stay in the order of the text, and numbers as they are
// written. A key that has no place there is an Error. A fault inside the value
// stops the Scanner instead.
func (s *Scanner) AddTo(table *Node, skip int) error {
	value := Node{Line: s.Line}
	if !s.IsHeader {
		value = s.convert(s.parser.Expression().Value())
	}
	if s.err == nil {
		return table.insert(s.Path[skip:], value, s.IsElement)
	}
	return nil
}

var types = [...]Type{
	unstable.InlineTable: Table, unstable.Array: Array,
	unstable.String: String, unstable.Integer: Int, unstable.Float: Float, unstable.Bool: Bool,
	unstable.LocalDate: Time, unstable.LocalTime: Time, unstable.LocalDateTime: Time, unstable.DateTime: Time,
}

// convert returns a value of the parser's as a Node.
func (s *Scanner) convert(n *unstable.Node) Node {
	value := Node{Type: types[n.Kind], Line: s.lineAt(int(n.Raw.Offset))}
	if value.Type != Array && value.Type != Table {
		value.Text = s.content(n)
		return value
	}
	count := 0
	for elements := n.Children(); elements.Next(); {
		count++
	}
	value.Children = make([]Node, 0, count)
	for elements := n.Children(); elements.Next(); {
		element := elements.Node()
		if value.Type == Array {
			value.Children = append(value.Children, s.convert(element))
			continue
		}
		key, _ := s.appendKey(nil, element)
		if err := value.insert(key, s.convert(element.Value()), false); err != nil {
			s.err = err
		}
	}
	return value
}

// insert puts a value under a dotted key, or with appending at the end of the array there.
func (n *Node) insert(key []string, value Node, appending bool) error {
	last := len(key) - 1
	value.Key = key[last]
	table := n.descend(key[:min(last, MaxKeys)], value.Line)
	if table == nil || last > MaxKeys || len(table.Children) >= MaxKeys {
		return Error{Line: value.Line, Message: fmt.Sprintf("%q is not inside a table of at most %d keys", value.Key, MaxKeys)}
	}
	isHeader := value.Type == Table && value.Children == nil
	switch old := table.Find(value.Key); {
	case old == nil && appending:
		table.Children = append(table.Children, Node{Key: value.Key, Type: Array, Line: value.Line, Children: []Node{value}})
	case old == nil:
		table.Children = append(table.Children, value)
	case appending && old.Type == Array:
		old.Children = append(old.Children, value)
	case old.implied && !appending && isHeader:
		old.implied = false
	default:
		return Error{Line: value.Line, Message: fmt.Sprintf("%q is already set, on line %d", value.Key, old.Line)}
	}
	return nil
}

// descend follows a key from a table, making what is missing. In an array of
// tables it takes the last. It returns nil if a value is in the way.
func (n *Node) descend(key []string, line int) *Node {
	for _, part := range key {
		child := n.Find(part)
		if child == nil && len(n.Children) < MaxKeys {
			n.Children = append(n.Children, Node{Key: part, Line: line, implied: true})
			child = &n.Children[len(n.Children)-1]
		}
		if child != nil && child.Type == Array && len(child.Children) > 0 {
			child = &child.Children[len(child.Children)-1]
		}
		if child == nil || child.Type != Table {
			return nil
		}
		n = child
	}
	return n
}

// Package tomltree reads a TOML file that a person wrote into a tree of typed
// nodes, each of which can say what line it is on.
package tomltree

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/BurntSushi/toml"

	"github.com/galley/galley/internal/textfile"
	"github.com/galley/galley/internal/tomltext"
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

// Node is one value.
type Node struct {
	// Key is its name in its table.
	Key  string
	Type Type
	// Text is a scalar as strconv formats it, and a string without quotes.
	Text string
	// Children are a table's values, sorted by key, or an array's elements.
	Children []*Node

	line  int
	value decoded
}

// decoded is the form in which the library hands over a value.
type decoded = any

// Error is a fault in the syntax, or something past a limit.
type Error = tomltext.Error

// The limits of a document. The library's time and memory for each value grow
// with its depth and with the length of its whole key.
const (
	MaxDepth    = 16
	MaxValues   = 1 << 20
	maxKeyBytes = 1024
)

var limits = tomltext.Limits{Depth: MaxDepth, KeyBytes: maxKeyBytes, Values: MaxValues}

// Parse decodes the text and returns the top-level table.
func Parse(data []byte) (*Node, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	var lines []int
	if err := tomltext.Walk(text, limits, func(line int) { lines = append(lines, line) }); err != nil {
		return nil, err
	}
	root := &Node{}
	meta, err := toml.Decode(string(text), &root.value)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		at := syntax.Position
		return nil, Error{Line: at.Line, Column: at.Col, Message: syntax.Message + tomltext.Hint(text, at.Start)}
	}
	root.fill()
	// The library lists the keys in the order of the text, but not their lines.
	for i, key := range meta.Keys()[:min(len(lines), len(meta.Keys()))] {
		root.place(key, lines[i])
	}
	root.inheritLines()
	return root, err
}

func (n *Node) fill() {
	switch value := n.value.(type) {
	case map[string]decoded:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			n.add(key, value[key])
		}
	case []decoded:
		n.Type = Array
		for _, element := range value {
			n.add("", element)
		}
	case []map[string]decoded:
		n.Type = Array
		for _, element := range value {
			n.add("", element)
		}
	case string:
		n.Type, n.Text = String, value
	case int64:
		n.Type, n.Text = Int, strconv.FormatInt(value, 10)
	case float64:
		n.Type, n.Text = Float, strconv.FormatFloat(value, 'g', -1, 64)
	case bool:
		n.Type, n.Text = Bool, strconv.FormatBool(value)
	default:
		n.Type = Time
	}
}

func (n *Node) add(key string, value decoded) {
	child := &Node{Key: key, value: value}
	child.fill()
	n.Children = append(n.Children, child)
}

// Document returns a table as a TOML document of its own, with sorted keys.
func (n *Node) Document() ([]byte, error) { return toml.Marshal(n.value) }

// Line returns the line of a node's key, or of the list that holds it, or 0.
func (n *Node) Line() int { return n.line }

// place gives a line to a key, and to the tables that only it has named so far.
func (n *Node) place(key toml.Key, line int) {
	for _, part := range key {
		at, found := slices.BinarySearchFunc(n.Children, part, func(child *Node, part string) int { return cmp.Compare(child.Key, part) })
		if !found || n.Type != Table {
			return
		}
		n = n.Children[at]
		n.line = cmp.Or(n.line, line)
	}
}

// inheritLines gives the elements of lists their list's line.
func (n *Node) inheritLines() {
	for _, child := range n.Children {
		child.line = cmp.Or(child.line, n.line)
		child.inheritLines()
	}
}

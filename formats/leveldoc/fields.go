package leveldoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/internal/tomldoc"
)

// Fields are an entity's components as JSON, under the keys and in the shapes
// that a source has them.
type Fields map[string]json.RawMessage

// Text returns the entity's keys as a source writes them, one to a line and
// without comments. Entities with equal values have equal text.
func (e *Entity) Text() string { return e.assignments().lines() }

// Fields returns the entity as JSON.
func (e *Entity) Fields() Fields {
	root, _ := parseKeys(e.Text()) // Text is always well formed.
	fields := make(Fields, len(root.Children))
	for i := range root.Children {
		fields[root.Children[i].Key] = appendJSON(nil, &root.Children[i])
	}
	return fields
}

// ParseEntity reads what Entity.Text wrote. It leaves the document as it is.
func (doc *Document) ParseEntity(text string) (*Entity, error) {
	root, err := parseKeys(text)
	if err != nil {
		return nil, err
	}
	return doc.decodeEntity(&root)
}

// Patched returns a copy of e with other fields, checked as a source's are. As
// in RFC 7386, null removes a key and an object changes only the keys that it has.
func (doc *Document) Patched(e *Entity, patch Fields) (*Entity, error) {
	for key := range patch {
		// Removing a misspelt key would otherwise pass for done.
		if !slices.Contains(entityKeys, key) && doc.schema.Find(key) == nil {
			var d decoder
			d.custom(&tomldoc.Node{Key: key}, doc.schema)
			return nil, errors.New(d.errors[0].Message)
		}
	}
	root, err := parseKeys(e.Text())
	if err == nil {
		err = merge(&root, patch, 0)
	}
	if err != nil {
		return nil, err
	}
	return doc.decodeEntity(&root)
}

func parseKeys(text string) (tomldoc.Node, error) {
	var d decoder
	root := d.parse(text)
	return root, d.err()
}

// decodeEntity reports faults without lines, since they are those of no file.
func (doc *Document) decodeEntity(root *tomldoc.Node) (*Entity, error) {
	var d decoder
	e := d.entity(root, doc.schema)
	e.Line = 0
	d.report(doc.checkOwner(e))
	if len(d.errors) == 0 {
		return e, nil
	}
	messages := make([]string, len(d.errors))
	for i, fault := range d.errors {
		messages[i] = fault.Message
	}
	return nil, errors.New(strings.Join(slices.Compact(messages), "; "))
}

func merge(n *tomldoc.Node, patch Fields, depth int) error {
	if len(patch) > tomldoc.MaxKeys {
		return fmt.Errorf("an object has at most %d keys", tomldoc.MaxKeys)
	}
	for _, key := range slices.Sorted(maps.Keys(patch)) {
		value := bytes.TrimSpace(patch[key])
		if string(value) == "null" {
			n.Children = slices.DeleteFunc(n.Children, func(child tomldoc.Node) bool { return child.Key == key })
			continue
		}
		if n.Find(key) == nil {
			n.Children = append(n.Children, tomldoc.Node{Key: key})
		}
		if err := assign(n.Find(key), value, depth); err != nil {
			return fmt.Errorf("%q: %w", key, err)
		}
	}
	return nil
}

// assign gives n a JSON value.
func assign(n *tomldoc.Node, value json.RawMessage, depth int) error {
	const deepest, longestVector = 2, 4 // a vector in a component
	switch {
	case len(value) == 0 || depth > deepest:
		return errors.New("no component holds such a value")
	case value[0] == '{':
		var patch Fields
		if err := json.Unmarshal(value, &patch); err != nil {
			return err
		}
		if n.Type != tomldoc.Table {
			*n = tomldoc.Node{Key: n.Key, Type: tomldoc.Table}
		}
		return merge(n, patch, depth+1)
	case value[0] == '[':
		var elements []json.RawMessage
		err := json.Unmarshal(value, &elements)
		// One more than the longest is enough for the decoder to refuse it.
		*n = tomldoc.Node{Key: n.Key, Type: tomldoc.Array, Children: make([]tomldoc.Node, min(len(elements), longestVector+1))}
		for i := 0; err == nil && i < len(n.Children); i++ {
			err = assign(&n.Children[i], elements[i], depth+1)
		}
		return err
	case value[0] == '"':
		*n = tomldoc.Node{Key: n.Key, Type: tomldoc.String}
		return json.Unmarshal(value, &n.Text)
	case value[0] == 't' || value[0] == 'f':
		*n = tomldoc.Node{Key: n.Key, Type: tomldoc.Bool, Text: string(value)}
	default:
		*n = tomldoc.Node{Key: n.Key, Type: tomldoc.Float, Text: string(value)}
		// JSON has one type of number, so 3.0 is whole.
		if x, err := strconv.ParseFloat(n.Text, 64); err == nil && x == math.Trunc(x) && math.Abs(x) <= level.MaxEntityID {
			n.Type, n.Text = tomldoc.Int, whole(int64(x))
		}
	}
	return nil
}

// appendJSON writes a node of Entity.Text, whose strings and numbers are spelt as in JSON.
func appendJSON(out []byte, n *tomldoc.Node) []byte {
	brackets := "[]"
	switch n.Type {
	case tomldoc.String:
		return append(out, tomldoc.Quote(n.Text)...)
	case tomldoc.Table:
		brackets = "{}"
	case tomldoc.Array:
	default:
		return append(out, n.Text...)
	}
	out = append(out, brackets[0])
	for i := range n.Children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Type == tomldoc.Table {
			out = append(append(out, tomldoc.Quote(n.Children[i].Key)...), ':')
		}
		out = appendJSON(out, &n.Children[i])
	}
	return append(out, brackets[1])
}

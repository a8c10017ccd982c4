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

	"github.com/pelletier/go-toml/v2/unstable"
)

// Fields are an entity's components as JSON, under the keys and in the shapes
// that a source has them.
type Fields map[string]json.RawMessage

// Text returns the entity's keys as a source writes them, one to a line and
// without comments. Entities with equal values have equal text.
func (e *Entity) Text() string { return e.assignments().join("\n") }

// Fields returns the entity as JSON.
func (e *Entity) Fields() Fields {
	root, _ := parseKeys(e.Text()) // Text is always well formed.
	fields := make(Fields, len(root.children))
	for i := range root.children {
		fields[root.children[i].key] = root.children[i].appendJSON(nil)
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
			d.custom(&node{key: key}, doc.schema)
			return nil, errors.New(d.errors[0].Message)
		}
	}
	root, err := parseKeys(e.Text())
	if err == nil {
		err = root.merge(patch, 0)
	}
	if err != nil {
		return nil, err
	}
	return doc.decodeEntity(&root)
}

func parseKeys(text string) (node, error) {
	var t tree
	var d decoder
	t.root.children = make([]node, 0, strings.Count(text, "\n")+2)
	t.reset(1)
	s := newScanner(text)
	defer s.release()
	for s.next() {
		d.report(t.add(&s.statement, 0))
	}
	d.report(s.failure)
	return t.root, d.err()
}

// decodeEntity reports faults without lines, since they are those of no file.
func (doc *Document) decodeEntity(root *node) (*Entity, error) {
	var d decoder
	e := d.entity(root, doc.schema)
	e.Line = 0
	if d.report(doc.checkOwner(e)); len(d.errors) == 0 {
		return e, nil
	}
	messages := make([]string, len(d.errors))
	for i, fault := range d.errors {
		messages[i] = fault.Message
	}
	return nil, errors.New(strings.Join(slices.Compact(messages), "; "))
}

func (n *node) merge(patch Fields, depth int) error {
	if len(patch) > maxKeys {
		return fmt.Errorf("an object has at most %d keys", maxKeys)
	}
	for _, key := range slices.Sorted(maps.Keys(patch)) {
		value := bytes.TrimSpace(patch[key])
		if string(value) == "null" {
			n.children = slices.DeleteFunc(n.children, func(child node) bool { return child.key == key })
			continue
		}
		if n.find(key) == nil {
			n.children = append(n.children, node{key: key})
		}
		if err := n.find(key).assign(value, depth); err != nil {
			return fmt.Errorf("%q: %w", key, err)
		}
	}
	return nil
}

// assign gives n a JSON value.
func (n *node) assign(value json.RawMessage, depth int) error {
	const deepest, longestVector = 2, 4 // a vector in a component
	switch {
	case len(value) == 0 || depth > deepest:
		return errors.New("no component holds such a value")
	case value[0] == '{':
		var patch Fields
		if err := json.Unmarshal(value, &patch); err != nil {
			return err
		}
		if n.kind != unstable.InlineTable {
			*n = node{key: n.key, kind: unstable.InlineTable}
		}
		return n.merge(patch, depth+1)
	case value[0] == '[':
		var elements []json.RawMessage
		err := json.Unmarshal(value, &elements)
		// One more than the longest is enough for the decoder to refuse it.
		*n = node{key: n.key, kind: unstable.Array, children: make([]node, min(len(elements), longestVector+1))}
		for i := 0; err == nil && i < len(n.children); i++ {
			err = n.children[i].assign(elements[i], depth+1)
		}
		return err
	case value[0] == '"':
		*n = node{key: n.key, kind: unstable.String}
		return json.Unmarshal(value, &n.text)
	case value[0] == 't' || value[0] == 'f':
		*n = node{key: n.key, kind: unstable.Bool, text: string(value)}
	default:
		*n = node{key: n.key, kind: unstable.Float, text: string(value)}
		// JSON has one type of number, so 3.0 is whole.
		if x, err := strconv.ParseFloat(n.text, 64); err == nil && x == math.Trunc(x) && math.Abs(x) <= level.MaxEntityID {
			n.kind, n.text = unstable.Integer, whole(int64(x))
		}
	}
	return nil
}

// appendJSON writes a node of Entity.Text, whose strings and numbers are spelt as in JSON.
func (n *node) appendJSON(out []byte) []byte {
	brackets := "[]"
	switch n.kind {
	case unstable.String:
		return append(out, quote(n.text)...)
	case unstable.InlineTable:
		brackets = "{}"
	case unstable.Array:
	default:
		return append(out, n.text...)
	}
	out = append(out, brackets[0])
	for i := range n.children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.kind == unstable.InlineTable {
			out = append(append(out, quote(n.children[i].key)...), ':')
		}
		out = n.children[i].appendJSON(out)
	}
	return append(out, brackets[1])
}

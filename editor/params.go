package editor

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

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/suggest"
)

// limit bounds something that one call asks for.
type limit struct {
	most int
	what string
}

var (
	itemLimit    = &limit{10_000, "items"}
	scatterLimit = &limit{100_000, "scattered entities"}
	listLimit    = &limit{100_000, "listed entities or assets"}
	heightLimit  = &limit{1 << 18, "heights"}
	dropLimit    = &limit{2_000_000, "tests of a falling entity against a model"}
	shotLimit    = &limit{16, "screenshots"}
)

func (l *limit) check(count int) error {
	if count > l.most {
		return fmt.Errorf("a call takes at most %d %s", l.most, l.what)
	}
	return nil
}

// costly is an item that says what it will spend, so that a call is refused before any work.
type costly interface {
	cost() (*limit, int)
}

func (c *call) spend(l *limit, count int) error {
	c.spent[l] += count
	return l.check(c.spent[l])
}

// itemsOf reads params in any of their forms.
func itemsOf(params json.RawMessage) ([]json.RawMessage, error) {
	params = bytes.TrimSpace(params)
	if len(params) == 0 || string(params) == "null" {
		params = json.RawMessage("{}")
	}
	if params[0] == '{' {
		var object map[string]json.RawMessage
		if err := json.Unmarshal(params, &object); err != nil {
			return nil, err
		}
		list := object["items"]
		if bytes.HasPrefix(list, []byte(`"`)) {
			return nil, errors.New(`"items" is a list, and not text that holds one`)
		} else if !bytes.HasPrefix(list, []byte("[")) {
			return []json.RawMessage{params}, nil
		}
		if len(object) > 1 {
			return nil, errors.New(`beside "items" there are no other keys: each item has its own`)
		}
		params = list
	}
	decoder := json.NewDecoder(bytes.NewReader(params))
	if token, _ := decoder.Token(); token != json.Delim('[') {
		return nil, errors.New(`give a list of items, {"items": [...]}, or one item`)
	}
	var items []json.RawMessage
	for decoder.More() {
		items = append(items, nil)
		if err := errors.Join(decoder.Decode(&items[len(items)-1]), itemLimit.check(len(items))); err != nil {
			return nil, err
		}
	}
	_, err := decoder.Token()
	return items, err
}

// decode reads an item strictly, and explains a fault by the item's schema.
func decode[Item any](data json.RawMessage, schema *jsonschema.Schema, item *Item) error {
	var keys map[string]json.RawMessage
	if json.Unmarshal(data, &keys) != nil || keys == nil {
		return fmt.Errorf("an item is an object, not %.40s", data)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(item)
	if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		key := mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]
		return fmt.Errorf("%q cannot be %.60s: it takes %s", key, mismatch.Value, expected(schema, mismatch.Field))
	} else if err != nil {
		if quoted, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
			key, _ := strconv.Unquote(quoted)
			return misplaced(key, schema)
		}
		return err
	}
	for _, key := range schema.Required {
		if value := keys[key]; value == nil || string(value) == "null" {
			return fmt.Errorf("%q is missing: it takes %s", key, expected(schema, key))
		}
	}
	return nil
}

func misplaced(key string, schema *jsonschema.Schema) error {
	all := keysOf(schema)
	if slices.Contains(all, key) {
		return fmt.Errorf("%q belongs at another depth; an item has %s", key, strings.Join(schema.PropertyOrder, ", "))
	}
	return fmt.Errorf("unknown key %.100q%s", key, suggest.Among(key, all))
}

func keysOf(schema *jsonschema.Schema) []string {
	if schema.Items != nil {
		return keysOf(schema.Items)
	}
	keys := slices.Sorted(maps.Keys(schema.Properties))
	for _, key := range keys {
		keys = append(keys, keysOf(schema.Properties[key])...)
	}
	return keys
}

// expected says what a dotted key takes. The names of embedded Go types in it are passed over.
func expected(schema *jsonschema.Schema, dotted string) string {
	for key := range strings.SplitSeq(dotted, ".") {
		if schema.Items != nil && schema.Items.Properties != nil {
			schema = schema.Items
		}
		if next := schema.Properties[key]; next != nil {
			schema = next
		}
	}
	return fmt.Sprintf("%s (%s)", strings.Join(append(slices.Clone(schema.Types), schema.Type), " "), schema.Description)
}

// maxCoordinate is that of a level's source, in metres.
const maxCoordinate = 1e6

// numbers reads a vector. Go's own decoding of an array would pad or cut it in silence.
func numbers(data []byte, shapes string, short, long int) ([]float32, error) {
	var values []*float32
	err := json.Unmarshal(data, &values)
	if err != nil || len(values) != short && len(values) != long ||
		slices.ContainsFunc(values, func(x *float32) bool { return x == nil || max(*x, -*x) > maxCoordinate }) {
		return nil, fmt.Errorf("%.60s is not %s, with numbers up to %.0f", data, shapes, maxCoordinate)
	}
	plain := make([]float32, len(values))
	for i, x := range values {
		plain[i] = *x
	}
	return plain, nil
}

// place is [x, y, z], or [x, z] for a point of the ground.
type place struct {
	vec.Vec3
	onGround bool
}

func (p *place) UnmarshalJSON(data []byte) error {
	values, err := numbers(data, "[x, z] or [x, y, z]", 2, 3)
	if p.onGround = len(values) == 2; p.onGround {
		values = slices.Insert(values, 1, 0)
	}
	copy(p.Vec3[:], values)
	return err
}

func (p place) plan() vec.Vec2 { return space.Plan(p.Vec3) }

// point returns where a place is on the level's terrain.
func (w *world) point(p place) vec.Vec3 {
	if p.onGround {
		p.Vec3[1] = w.terrain.At(p.Vec3[0], p.Vec3[2])
	}
	return p.Vec3
}

type (
	pair   vec.Vec2
	triple vec.Vec3
	quad   vec.Quat
)

func (p *pair) UnmarshalJSON(data []byte) error   { return fill(p[:], data) }
func (t *triple) UnmarshalJSON(data []byte) error { return fill(t[:], data) }
func (q *quad) UnmarshalJSON(data []byte) error   { return fill(q[:], data) }

func fill(vector []float32, data []byte) error {
	values, err := numbers(data, fmt.Sprintf("a list of %d", len(vector)), len(vector), len(vector))
	copy(vector, values)
	return err
}

// length is a distance in metres, which is not negative.
type length float32

func (l *length) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*float32)(l)) != nil || *l < 0 || *l > maxCoordinate {
		return fmt.Errorf("%.60s is not a length from 0 to %.0f metres", data, maxCoordinate)
	}
	return nil
}

// label is optional text that names something. Empty text is refused, since
// taking it for absent would turn a script's unset variable into "everything".
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	if string(data) == `""` {
		return errors.New(`"" names nothing; give a name, or leave out the key`)
	}
	return json.Unmarshal(data, (*string)(l))
}

// or returns an optional value, or its default.
func or[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

// given counts the choices that a caller made.
func given(choices ...bool) (count int) {
	for _, made := range choices {
		if made {
			count++
		}
	}
	return count
}

// rounded keeps a result to a thousandth, so that answers and files stay short.
func rounded(x float32) float32 { return float32(math.Round(float64(x)*1000)/1000) + 0 }

func roundedVector(v vec.Vec3) vec.Vec3 { return vec.Vec3{rounded(v[0]), rounded(v[1]), rounded(v[2])} }

func roundedBox(b space.Box) *space.Box {
	return &space.Box{Min: roundedVector(b.Min), Max: roundedVector(b.Max)}
}

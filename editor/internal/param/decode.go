package param

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/galley/galley/internal/suggest"
)

// Decode reads an item strictly, and explains a fault by the item's schema.
func Decode[Item any](data json.RawMessage, schema *jsonschema.Schema, item *Item) error {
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

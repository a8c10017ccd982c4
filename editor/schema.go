package editor

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/internal/suggest"
)

// Conventions is what a caller must know beside each verb's own description.
const Conventions = "Lengths are in metres and angles in degrees. +Y is up, and the terrain covers x and z from 0 to its size. " +
	"A place is [x, y, z], or [x, z] for a point of the ground. A model faces +Z, and a light shines along -Z. " +
	`Params are {"items": [...]}, the bare list, or one item, and the answer has "items" in the same order, and perhaps "warnings". ` +
	"A call is one undo step, and applies wholly or not at all. " +
	`An entity's state is its source's keys, and "world" for where that puts it. Nothing is written until save or rebuild.`

// Verb describes one verb.
type Verb struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// ReadOnly says that it changes nothing, and Undoable that a call is a step for undo.
	ReadOnly bool `json:"read_only"`
	Undoable bool `json:"undoable"`
	// Params is a JSON Schema, with the components that the project declares.
	Params *jsonschema.Schema `json:"params"`
}

// Verbs describes every verb.
func (e *Editor) Verbs() []Verb {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.describeVerbs()
}

func (r *reading) describeVerbs() []Verb {
	var described []Verb
	for _, v := range verbs() {
		params := v.item.CloneSchemas()
		declare(params, r.Doc.Schema())
		if !v.single {
			list := &jsonschema.Schema{Type: "array", Items: params, MaxItems: new(itemLimit.most)}
			params = &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"items": list}, Required: []string{"items"}}
		}
		described = append(described, Verb{v.name, v.about, v.effect == reads, v.effect == edits, params})
	}
	return described
}

type helpItem struct {
	Verb string `json:"verb,omitempty" jsonschema:"the one verb to describe"`
}

type helpAnswer struct {
	Conventions string `json:"conventions"`
	Verbs       []Verb `json:"verbs"`
}

func (c *call) help(item *helpItem) (helpAnswer, error) {
	described := slices.DeleteFunc(c.describeVerbs(), func(v Verb) bool { return item.Verb != "" && v.Name != item.Verb })
	if len(described) == 0 {
		return helpAnswer{}, fmt.Errorf("there is no verb %.100q%s", item.Verb, suggest.Among(item.Verb, verbNames()))
	}
	return helpAnswer{Conventions, described}, nil
}

// entityKeys describes the built-in keys of an entity. Package level checks their values.
type entityKeys struct {
	ID       level.EntityID `json:"id,omitempty" jsonschema:"persistent; create picks one unless given"`
	Name     string         `json:"name,omitempty" jsonschema:"any text, to find it by"`
	Model    string         `json:"model,omitempty" jsonschema:"a path under assets/, or a uuid"`
	Position param.Place    `json:"position,omitzero" jsonschema:"[x, z] stands on the ground and follows it; [x, y, z] is fixed"`
	Rotation []float32      `json:"rotation,omitempty" jsonschema:"[x, y, z] in degrees, or a quaternion [x, y, z, w]"`
	world.Orientation
	Scale    param.Factor `json:"scale,omitzero" jsonschema:"a number, or [x, y, z]"`
	Unit     string       `json:"unit,omitempty" jsonschema:"a type of unit, which brings its model; status lists them"`
	Building string       `json:"building,omitempty" jsonschema:"a type of building, likewise"`
	Deposit  string       `json:"deposit,omitempty" jsonschema:"a resource, likewise"`
	Amount   int          `json:"amount,omitempty" jsonschema:"what a deposit holds"`
	Owner    int          `json:"owner,omitempty" jsonschema:"a player, from 1"`
	Obstacle int          `json:"obstacle,omitempty" jsonschema:"the side of the square of cells that it closes to walkers"`
	Light    struct {
		Type      string  `json:"type,omitempty" jsonschema:"sun, point or spot"`
		Color     string  `json:"color,omitempty" jsonschema:"such as #fff3dc"`
		Intensity float32 `json:"intensity,omitempty" jsonschema:"about 3 for a sun"`
		Range     float32 `json:"range,omitempty"`
		Angle     float32 `json:"angle,omitempty" jsonschema:"from a spot's axis to its edge"`
	} `json:"light,omitzero"`
}

func vectorSchema(short, long int) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Type: "number"}, MinItems: &short, MaxItems: &long}
}

// schemaOf describes an item's type.
func schemaOf[Item any]() *jsonschema.Schema {
	shapes := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[param.Place]():  vectorSchema(2, 3),
		reflect.TypeFor[param.Length](): {Type: "number", Minimum: new(0.0)},
		reflect.TypeFor[param.Factor](): {AnyOf: []*jsonschema.Schema{{Type: "number"}, vectorSchema(3, 3)}},
	}
	shapes[reflect.TypeFor[createItem]()] = infer[entityKeys](shapes)
	shapes[reflect.TypeFor[template]()] = infer[struct {
		entityKeys
		Weight float32 `json:"weight,omitempty" jsonschema:"its share of the count, relative to the others; default 1"`
	}](shapes)
	set := infer[struct {
		entityKeys
		Where *world.Selector `json:"where,omitempty" jsonschema:"the entities to change, in place of id"`
	}](shapes)
	for _, key := range []string{"name", "model", "position", "rotation", "unit", "building", "deposit", "amount", "owner", "obstacle", "light"} {
		set.Properties[key] = nullable(set.Properties[key])
	}
	set.Properties["scale"].AnyOf = append(set.Properties["scale"].AnyOf, &jsonschema.Schema{Type: "null"})
	shapes[reflect.TypeFor[setItem]()] = set
	return infer[Item](shapes)
}

func infer[T any](shapes map[reflect.Type]*jsonschema.Schema) *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: shapes})
	if err != nil {
		panic(err) // The types are this package's own.
	}
	if shapes[reflect.TypeFor[T]()] == nil {
		dropNulls(schema)
	}
	return schema
}

// dropNulls takes out the null that inference allows for each pointer and slice. To leave a key out says the same.
func dropNulls(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil
	}
	if schema.Type == "null" {
		schema.Type = ""
	}
	dropNulls(schema.Items)
	for _, property := range schema.Properties {
		dropNulls(property)
	}
}

func nullable(schema *jsonschema.Schema) *jsonschema.Schema {
	schema.Type, schema.Types = "", []string{schema.Type, "null"}
	return schema
}

// declare adds a project's components wherever a schema describes an entity.
func declare(schema *jsonschema.Schema, components leveldoc.Schema) {
	if schema == nil {
		return
	}
	declare(schema.Items, components)
	for _, key := range slices.Sorted(maps.Keys(schema.Properties)) {
		declare(schema.Properties[key], components)
	}
	if schema.Properties["obstacle"] == nil {
		return
	}
	for _, component := range components {
		fields := map[string]*jsonschema.Schema{}
		for _, field := range component.Fields {
			fields[field.Name] = nullable(fieldSchema(field))
		}
		schema.Properties[component.Name] = nullable(&jsonschema.Schema{Type: "object", Properties: fields})
	}
}

func fieldSchema(field leveldoc.FieldSpec) *jsonschema.Schema {
	switch field.Type {
	case level.BoolField:
		return &jsonschema.Schema{Type: "boolean"}
	case level.IntField, level.EntityField:
		return &jsonschema.Schema{Type: "integer", Description: field.TypeName()}
	case level.FloatField:
		return &jsonschema.Schema{Type: "number"}
	case level.TextField, level.AssetField:
		return &jsonschema.Schema{Type: "string", Description: field.TypeName()}
	}
	return vectorSchema(field.Type.Words(), field.Type.Words())
}

// take removes a key from an item that is otherwise an entity's, and decodes it.
// A component that the project declares under that name keeps it.
func take[T any](c *call, fields leveldoc.Fields, key string, value *T) error {
	data, present := fields[key]
	if !present || c.Doc.Schema().Find(key) != nil {
		return nil
	}
	delete(fields, key)
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%q: %w", key, err)
	}
	return nil
}

var selectorSchema = sync.OnceValue(schemaOf[world.Selector])

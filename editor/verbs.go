package editor

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/galley/galley/editor/internal/param"
)

// verb is one row of the table.
type verb struct {
	name, about string
	effect      effect
	// item is the schema of one item, less the project's own components.
	item *jsonschema.Schema
	// single marks a verb of the whole session, which has one item and answers with no list.
	single bool
	parse  func(params json.RawMessage) (func(*call) (json.RawMessage, error), error)
}

// effect says what a verb may change.
type effect uint8

const (
	reads effect = iota
	// edits changes entities, as one undo step.
	edits
	// manages changes the history, the camera or files.
	manages
)

// verbs returns the table. It is set by init, since help is in it and also reads it.
var verbs func() []verb

func init() { verbs = sync.OnceValue(newVerbs) }

func newVerbs() []verb {
	return []verb{
		one("help", reads, (*call).help, "Returns every verb with the schema of its params, or only one verb."),
		one("status", reads, (*call).status, "Says what the level is: its terrain, players, types of piece, declared components, the number and bounds of its entities, unsaved edits, and autosaves on offer. Start here."),
		each("search_assets", reads, "text", (*call).searchAssets, "Finds cooked assets by words in their paths. Answers {count, assets}, with each model's bounds."),
		each("describe_assets", reads, "asset", (*call).describeAsset, "Gives facts from an asset's cooked blob: a model's bounds as min and max, triangles and clips; a texture's size; a table's keys and columns."),
		each("query", reads, "", (*call).query, "Lists the entities that meet all of the conditions, or all with none. Answers {count, bounds, entities}; limit 0 only counts."),
		each("create", edits, "", (*call).create, "Adds an entity, with the keys of a level's source. A position of [x, z] stands on the ground. Answers with its state and id."),
		each("set", edits, "", (*call).set, "Changes components of one entity (id) or of many (where). null removes a key, and an object changes only the keys that it has. Answers with the new state."),
		each("delete", edits, "id", (*call).delete, "Removes one entity (id) or many (where). Answers {count, bounds, entities} with what they were."),
		each("transform", edits, "", (*call).transform, "Moves, turns and scales one entity (id) or many (where). Answers with the new state."),
		each("drop", edits, "id", (*call).drop, "Stands one entity (id) or many (where) on the ground below or above. Answers with the new state."),
		each("scatter", edits, "", (*call).scatter, "Places entities at seeded random spots of an area, on the ground, clear of exclusions, water, steep slopes, other entities and each other. Answers {count, id_range, bounds, entities}."),
		each("raycast", reads, "", (*call).raycast, "Finds the first ground or model triangle along a ray, or under a pixel of the last screenshot. Answers {hit, point, normal, distance, entity}."),
		each("heights", reads, "at", (*call).heights, "Gives the ground at a point as {position, slope, ground, water}, or over an area as {lowest, highest, origin, step, rows}, where rows[j][i] is at origin + [i, j] * step, or null outside the area."),
		each("find_clear", reads, "", (*call).findClear, "Finds dry, flat circles with no entity in them, nearest first. Answers {patches: [{center, radius, height, rise, slope}]}."),
		one("undo", manages, (*call).undo, "Takes back the last calls that changed entities, byte for byte. Answers with the new state."),
		one("redo", manages, (*call).redo, "Does again what undo took back. Answers with the new state."),
		one("save", manages, (*call).save, "Writes the level's file atomically. It refuses if the file changed on disk; reload then merges."),
		one("reload", manages, (*call).reload, "Reads the level's file and cook.toml again, and carries the unsaved edits over as the only undo step."),
		one("recover", edits, (*call).recover, "Applies the edits that an earlier session left unsaved, or discards them. status lists them."),
		one("rebuild", manages, (*call).rebuild, "Saves, and then cooks the project, so that new assets can be used and galley view shows the edits."),
		one("camera", manages, (*call).setCamera, "Sets the camera for screenshots, by eye and target or by what to frame. Answers {eye, target, fov}."),
		each("screenshot", manages, "file", (*call).screenshot, "Draws the level as it is now, unsaved edits included, into a PNG file. Answers {file, camera}."),
	}
}

func verbNames() (names []string) {
	for _, v := range verbs() {
		names = append(names, v.name)
	}
	return names
}

// each makes a verb that answers item by item. An item that is not an object is the value of the key shorthand.
func each[Item, Result any](name string, does effect, shorthand string, run func(*call, *Item) (Result, error), about string) verb {
	v := verb{name: name, about: about, effect: does, item: schemaOf[Item]()}
	v.parse = func(params json.RawMessage) (func(*call) (json.RawMessage, error), error) {
		items, err := parseItems[Item](params, v.item, shorthand)
		return func(c *call) (json.RawMessage, error) {
			results := make([]Result, len(items))
			for i := range items {
				err := c.ctx.Err()
				if err == nil {
					results[i], err = run(c, &items[i])
				}
				if err != nil {
					return nil, inItem(i, len(items), err)
				}
			}
			return json.Marshal(map[string][]Result{"items": results})
		}, err
	}
	return v
}

// one makes a verb of the whole session.
func one[Item, Result any](name string, does effect, run func(*call, *Item) (Result, error), about string) verb {
	v := verb{name: name, about: about, effect: does, item: schemaOf[Item](), single: true}
	v.parse = func(params json.RawMessage) (func(*call) (json.RawMessage, error), error) {
		items, err := parseItems[Item](params, v.item, "")
		if len(items) > 1 {
			err = errors.New(name + " takes at most one item")
		}
		return func(c *call) (json.RawMessage, error) {
			result, err := run(c, &append(items, *new(Item))[0])
			if err != nil {
				return nil, err
			}
			return json.Marshal(result)
		}, err
	}
	return v
}

func parseItems[Item any](params json.RawMessage, schema *jsonschema.Schema, shorthand string) ([]Item, error) {
	texts, err := itemsOf(params)
	items := make([]Item, len(texts))
	spent := 0
	for i := 0; err == nil && i < len(texts); i++ {
		if shorthand != "" && texts[i][0] != '{' {
			texts[i] = fmt.Appendf(nil, `{%q:%s}`, shorthand, texts[i])
		}
		if err = param.Decode(texts[i], schema, &items[i]); err != nil {
			err = inItem(i, len(texts), err)
		} else if item, counts := any(&items[i]).(costly); counts {
			limit, cost := item.cost()
			spent += cost
			err = limit.check(spent)
		}
	}
	return items, err
}

func inItem(index, count int, err error) error {
	if count == 1 {
		return err
	}
	return fmt.Errorf("items[%d]: %w", index, err)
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

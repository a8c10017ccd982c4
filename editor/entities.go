package editor

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
)

// These items are an entity's keys, which depend on the project.
type (
	createItem leveldoc.Fields
	setItem    leveldoc.Fields
)

func (c *call) create(item *createItem) (leveldoc.Fields, error) {
	entity, err := c.newEntity(leveldoc.Fields(*item))
	if err != nil {
		return nil, err
	}
	if c.Doc.Entity(entity.ID) != nil {
		return nil, fmt.Errorf("there is already an entity %d; leave out the id, or use set", entity.ID)
	}
	if err := c.write(entity); err != nil {
		return nil, err
	}
	return c.state(c.ByID[entity.ID]), nil
}

func (c *call) newEntity(fields leveldoc.Fields) (*leveldoc.Entity, error) {
	turn, err := c.takeOrientation(fields)
	if err != nil {
		return nil, err
	}
	if string(fields["id"]) == "null" {
		delete(fields, "id")
	}
	return c.patched(&leveldoc.Entity{ID: c.nextID}, fields, turn)
}

func (c *call) set(item *setItem) (json.RawMessage, error) {
	var t target
	fields := leveldoc.Fields(*item)
	turn, err := c.takeOrientation(fields)
	var where json.RawMessage
	if err = errors.Join(err, take(c, fields, "id", &t.ID), take(c, fields, "where", &where)); err == nil && where != nil {
		t.Where = new(world.Selector)
		err = param.Decode(where, selectorSchema(), t.Where)
	}
	if err != nil {
		return nil, err
	}
	return c.rewrite(t, func(n *world.Node) (*leveldoc.Entity, error) { return c.patched(n.Entity, fields, turn) })
}

// rewrite replaces each target with what edit makes of it. It answers with the
// state of one entity that was named by id, and with a group for any others.
func (c *call) rewrite(t target, edit func(*world.Node) (*leveldoc.Entity, error)) (json.RawMessage, error) {
	nodes, err := c.targets(t)
	if err != nil {
		return nil, err
	}
	entities := make([]*leveldoc.Entity, len(nodes))
	for i, n := range nodes {
		if err := c.ctx.Err(); err != nil {
			return nil, err
		}
		if entities[i], err = edit(n); err != nil {
			return nil, fmt.Errorf("entity %d: %w", n.ID, err)
		}
	}
	if err := c.write(entities...); err != nil {
		return nil, err
	}
	if t.Where == nil {
		return json.Marshal(c.state(nodes[0]))
	}
	return json.Marshal(c.summary(nodes))
}

func (c *call) patched(old *leveldoc.Entity, fields leveldoc.Fields, turn world.Orientation) (*leveldoc.Entity, error) {
	entity, err := c.Doc.Patched(old, fields)
	if err != nil {
		return nil, err
	}
	if entity.Model.Name != old.Model.Name {
		err = c.checkReference(&entity.Model.Name, asset.Model)
	}
	for component, value := range valuesOf(entity, level.AssetField) {
		if fields[component] != nil && err == nil {
			err = c.checkReference(&value.Text, value.Kind)
		}
	}
	if err != nil {
		return nil, err
	}
	return entity, c.Orient(entity, turn)
}

// checkReference refuses a name that would not cook, and spells a path as the build does.
func (c *call) checkReference(name *string, kind asset.Kind) error {
	if *name == "" {
		return nil
	}
	entry, err := c.Library.Resolve(*name, kind)
	if _, notID := asset.ParseID(*name); err == nil && notID != nil {
		*name = strings.Clone(entry.Path())
	}
	if err == nil {
		return nil
	}
	path, _ := asset.CleanPath(*name)
	if _, cooked := c.Library.Find(path); !cooked && isFile(c.source.under(path)) {
		*name = path
		c.warnings.add(fmt.Sprintf("%s is not in the build, so its size is unknown; call rebuild", path))
		return nil
	}
	return err
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func (c *call) delete(item *target) (group, error) {
	nodes, err := c.targets(*item)
	if err != nil {
		return group{}, err
	}
	removed := c.summary(nodes)
	var changes []leveldoc.Change
	for _, n := range nodes {
		changes = append(changes, c.Doc.Removal(n.ID)...)
	}
	return removed, c.apply(changes)
}

// target is what a write applies to.
type target struct {
	ID    level.EntityID  `json:"id,omitempty" jsonschema:"one entity"`
	Where *world.Selector `json:"where,omitempty" jsonschema:"all that meet these conditions, in place of id"`
}

func (c *call) targets(t target) ([]*world.Node, error) {
	if param.Given(t.ID != 0, t.Where != nil) != 1 {
		return nil, errors.New(`give either "id" or "where"`)
	}
	if t.Where == nil {
		return c.Named(t.ID)
	}
	nodes, err := c.Find(t.Where)
	if err == nil && len(nodes) == 0 {
		c.warnings.add(`a "where" matched no entity`)
	}
	return nodes, err
}

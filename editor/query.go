package editor

import (
	"encoding/json"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
)

// placement is where an entity's components put it.
type placement struct {
	Position    vec.Vec3   `json:"position"`
	Forward     vec.Vec3   `json:"forward"`
	Bounds      *space.Box `json:"bounds,omitempty"`
	AboveGround float32    `json:"above_ground"`
}

// state returns an entity's components, and its placement under a key that none of them can have.
func (r *reading) state(n *world.Node) leveldoc.Fields {
	placed := placement{Position: space.RoundedVector(n.Position()), Forward: space.RoundedVector(n.Forward()), AboveGround: space.Rounded(r.Clearance(n))}
	if n.Look != nil {
		placed.Bounds = space.RoundedBox(n.Bounds)
	}
	fields, key := n.Entity.Fields(), "world"
	for r.Doc.Schema().Find(key) != nil {
		key = "_" + key
	}
	fields[key], _ = json.Marshal(placed) // Its numbers are finite.
	return fields
}

// group sums up any number of entities, and lists some.
type group struct {
	Count    int               `json:"count"`
	Bounds   *space.Box        `json:"bounds,omitempty"`
	Entities []leveldoc.Fields `json:"entities"`
}

func (r *reading) group(all, listed []*world.Node) group {
	g := group{Count: len(all), Entities: make([]leveldoc.Fields, len(listed))}
	if len(all) > 0 {
		g.Bounds = space.RoundedBox(world.BoundsOf(all))
	}
	for i, n := range listed {
		g.Entities[i] = r.state(n)
	}
	return g
}

// summary is the group that a write answers with.
func (r *reading) summary(nodes []*world.Node) group {
	const listed = 5
	return r.group(nodes, nodes[:min(len(nodes), listed)])
}

// page is a part of a long list.
type page struct {
	Limit  *uint32 `json:"limit,omitempty" jsonschema:"how many to list; default 50"`
	Offset uint32  `json:"offset,omitempty" jsonschema:"how many to pass over"`
}

func pageOf[T any](c *call, p page, list []T) ([]T, error) {
	list = list[min(int(p.Offset), len(list)):]
	list = list[:min(int(param.Or(p.Limit, 50)), len(list))]
	return list, c.spend(listLimit, len(list))
}

type queryItem struct {
	world.Selector
	Near *param.Place `json:"near,omitempty" jsonschema:"list the nearest to this place first, and not by id"`
	page
}

func (c *call) query(item *queryItem) (group, error) {
	nodes, err := c.Find(&item.Selector)
	if err != nil {
		return group{}, err
	}
	if item.Near != nil {
		nodes = world.NearestFirst(nodes, c.Point(*item.Near), int(item.Offset)+int(param.Or(item.Limit, 50)))
	}
	listed, err := pageOf(c, item.page, nodes)
	if err != nil {
		return group{}, err
	}
	return c.group(nodes, listed), nil
}

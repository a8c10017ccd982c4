package editor

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/level"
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
func (r *reading) state(n *node) level.Fields {
	placed := placement{Position: roundedVector(n.position()), Forward: roundedVector(n.forward()), AboveGround: rounded(r.clearance(n))}
	if n.look != nil {
		placed.Bounds = roundedBox(n.bounds)
	}
	fields, key := n.entity.Fields(), "world"
	for r.doc.Schema().Find(key) != nil {
		key = "_" + key
	}
	fields[key], _ = json.Marshal(placed) // Its numbers are finite.
	return fields
}

// group sums up any number of entities, and lists some.
type group struct {
	Count    int            `json:"count"`
	Bounds   *space.Box     `json:"bounds,omitempty"`
	Entities []level.Fields `json:"entities"`
}

func (r *reading) group(all, listed []*node) group {
	g := group{Count: len(all), Entities: make([]level.Fields, len(listed))}
	if len(all) > 0 {
		g.Bounds = roundedBox(boundsOf(all))
	}
	for i, n := range listed {
		g.Entities[i] = r.state(n)
	}
	return g
}

// summary is the group that a write answers with.
func (r *reading) summary(nodes []*node) group {
	const listed = 5
	return r.group(nodes, nodes[:min(len(nodes), listed)])
}

func boundsOf(nodes []*node) space.Box {
	box := space.Nothing
	for _, n := range nodes {
		for axis := range 3 {
			if n.bounds.Min[axis] < box.Min[axis] {
				box.Min[axis] = n.bounds.Min[axis]
			}
			if n.bounds.Max[axis] > box.Max[axis] {
				box.Max[axis] = n.bounds.Max[axis]
			}
		}
	}
	return box
}

// page is a part of a long list.
type page struct {
	Limit  *uint32 `json:"limit,omitempty" jsonschema:"how many to list; default 50"`
	Offset uint32  `json:"offset,omitempty" jsonschema:"how many to pass over"`
}

func pageOf[T any](c *call, p page, list []T) ([]T, error) {
	list = list[min(int(p.Offset), len(list)):]
	list = list[:min(int(or(p.Limit, 50)), len(list))]
	return list, c.spend(listLimit, len(list))
}

type queryItem struct {
	selector
	Near *place `json:"near,omitempty" jsonschema:"list the nearest to this place first, and not by id"`
	page
}

func (c *call) query(item *queryItem) (group, error) {
	nodes, err := c.find(&item.selector)
	if err != nil {
		return group{}, err
	}
	if item.Near != nil {
		nodes = nearestFirst(nodes, c.point(*item.Near), int(item.Offset)+int(or(item.Limit, 50)))
	}
	listed, err := pageOf(c, item.page, nodes)
	if err != nil {
		return group{}, err
	}
	return c.group(nodes, listed), nil
}

// nearestFirst orders at least the first count nodes. It sorts only those within
// a reach that is widened until it holds enough.
func nearestFirst(nodes []*node, to vec.Vec3, count int) []*node {
	distance := func(n *node) float32 { return n.position().Sub(to).Length() }
	near := 0
	for reach := float32(16); near < min(count, len(nodes)); reach *= 4 {
		for i := near; i < len(nodes); i++ {
			if distance(nodes[i]) <= reach {
				nodes[near], nodes[i] = nodes[i], nodes[near]
				near++
			}
		}
	}
	slices.SortFunc(nodes[:near], func(a, b *node) int { return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a.id, b.id)) })
	return nodes
}

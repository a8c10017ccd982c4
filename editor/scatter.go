package editor

import (
	"errors"
	"fmt"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
)

// template is an entity's keys, and a weight.
type template leveldoc.Fields

type scatterItem struct {
	Entities []template `json:"entities" jsonschema:"what to choose among, each as for create but with no id or position"`
	Count    uint32     `json:"count" jsonschema:"how many to place"`
	AtLeast  *uint32    `json:"at_least,omitempty" jsonschema:"settle for this many if count do not fit; by default the call fails"`
	world.SowingRules
}

func (item *scatterItem) cost() (*limit, int) { return scatterLimit, int(item.Count) }

type scattered struct {
	IDRange []level.EntityID `json:"id_range,omitempty"`
	group
}

func (c *call) scatter(item *scatterItem) (scattered, error) {
	seedlings, err := c.seedlings(item.Entities)
	if err != nil {
		return scattered{}, err
	}
	s, err := c.Sow(&item.SowingRules, seedlings)
	if err != nil {
		return scattered{}, err
	}
	var entities []*leveldoc.Entity
	for len(entities) < int(item.Count) && c.ctx.Err() == nil {
		entity := s.Next(c.ctx)
		if entity == nil {
			break
		}
		entity.ID = c.nextID + level.EntityID(len(entities))
		entities = append(entities, entity)
	}
	if err := c.ctx.Err(); err != nil {
		return scattered{}, err
	}
	if len(entities) < int(min(param.Or(item.AtLeast, item.Count), item.Count)) {
		return scattered{}, fmt.Errorf("only %d of %d fit: %s; loosen those rules, or set at_least", len(entities), item.Count, s.Why())
	}
	if err := c.write(entities...); err != nil {
		return scattered{}, err
	}
	var answer scattered
	nodes := make([]*world.Node, len(entities))
	for i, entity := range entities {
		nodes[i] = c.ByID[entity.ID]
	}
	answer.group = c.summary(nodes)
	if len(nodes) > 0 {
		answer.IDRange = []level.EntityID{nodes[0].ID, nodes[len(nodes)-1].ID}
	}
	return answer, nil
}

func (c *call) seedlings(templates []template) (list []world.Seedling, err error) {
	if len(templates) == 0 || len(templates) > world.MaxPoints {
		return nil, fmt.Errorf(`entities lists 1 to %d to choose among, such as [{"model": "props/oak.glb"}]`, world.MaxPoints)
	}
	list = make([]world.Seedling, len(templates))
	for i, fields := range templates {
		if list[i], err = c.seedling(leveldoc.Fields(fields)); err != nil {
			return nil, fmt.Errorf("entities[%d]: %w", i, err)
		}
	}
	return list, nil
}

func (c *call) seedling(fields leveldoc.Fields) (world.Seedling, error) {
	weight := float32(1)
	if err := take(c, fields, "weight", &weight); err != nil || weight <= 0 || weight > param.MaxCoordinate {
		return world.Seedling{}, fmt.Errorf("a weight is a number above 0, up to %.0f", param.MaxCoordinate)
	}
	if fields["id"] != nil || fields["position"] != nil || fields["look_at"] != nil {
		return world.Seedling{}, errors.New("scatter chooses the id and the position, so leave out those and look_at")
	}
	entity, err := c.newEntity(fields)
	return world.Seedling{Entity: entity, Weight: weight}, err
}

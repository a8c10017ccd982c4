package editor

import (
	"encoding/json"
	"fmt"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/leveldoc"
)

type dropItem struct {
	target
	OntoModels bool `json:"onto_models,omitempty" jsonschema:"land on any other entity that is under its top, such as a floor or a table; those of one item pass through each other, so drop the table in an earlier item"`
}

func (c *call) drop(item *dropItem) (json.RawMessage, error) {
	var under *world.Targets
	if item.OntoModels {
		nodes, _ := c.targets(item.target) // rewrite reports a failure.
		under = c.Beneath(nodes)
	}
	return c.rewrite(item.target, func(n *world.Node) (*leveldoc.Entity, error) {
		entity := c.Standing(n)
		if under == nil {
			return entity, nil
		}
		ray, depth := c.Fall(n)
		if below := under.Cast(ray, depth); below.Node != nil {
			entity.Position[1], entity.OnGround = space.Rounded(ray.At(below.Distance)[1]-n.Foot()), false
		}
		if err := c.spend(dropLimit, under.Tried); err != nil {
			return nil, fmt.Errorf("%w; too many overlap under these entities, so drop fewer at a time", err)
		}
		under.Tried = 0
		return entity, nil
	})
}

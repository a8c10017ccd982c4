package editor

import (
	"encoding/json"
	"errors"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
)

func (c *call) takeOrientation(fields leveldoc.Fields) (o world.Orientation, err error) {
	err = errors.Join(take(c, fields, "euler", &o.Euler), take(c, fields, "aim", &o.Aim),
		take(c, fields, "look_at", &o.LookAt), take(c, fields, "quaternion", &o.Quaternion))
	if err == nil && fields["rotation"] != nil && o.Count() > 0 {
		err = world.ErrTwoRotations
	}
	return o, err
}

type transformItem struct {
	target
	Position *param.Place `json:"position,omitempty" jsonschema:"[x, z] stands on the ground and follows it; [x, y, z] is fixed"`
	Move     *param.Place `json:"move,omitempty" jsonschema:"an offset; by [x, z] it keeps its height above the ground"`
	world.Orientation
	Turn  float32       `json:"turn,omitempty" jsonschema:"degrees to add about the vertical, counter-clockwise from above"`
	Scale *param.Factor `json:"scale,omitempty" jsonschema:"a number, or [x, y, z]"`
}

func (c *call) transform(item *transformItem) (json.RawMessage, error) {
	return c.rewrite(item.target, func(n *world.Node) (*leveldoc.Entity, error) {
		entity := *n.Entity
		if item.Position != nil {
			entity.Position, entity.OnGround = item.Position.Vec3, item.Position.OnGround
		}
		if item.Move != nil {
			c.Move(&entity, *item.Move)
		}
		if item.Scale != nil {
			entity.Scale = vec.Vec3(*item.Scale)
		}
		err := c.Orient(&entity, item.Orientation)
		world.Turn(&entity, item.Turn)
		return &entity, err
	})
}

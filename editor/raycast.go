package editor

import (
	"cmp"
	"errors"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
)

type raycastItem struct {
	Origin      *param.Triple    `json:"origin,omitempty" jsonschema:"with direction or to"`
	Direction   *param.Triple    `json:"direction,omitempty"`
	To          *param.Place     `json:"to,omitempty" jsonschema:"where the ray ends, for a line of sight"`
	Pixel       *param.Pair      `json:"pixel,omitempty" jsonschema:"[x, y] from the top left of the last screenshot, in place of origin"`
	MaxDistance param.Length     `json:"max_distance,omitempty"`
	Ignore      []level.EntityID `json:"ignore,omitempty" jsonschema:"entities to pass through"`
	GroundOnly  bool             `json:"ground_only,omitempty" jsonschema:"pass through every entity"`
}

type hit struct {
	Hit      bool      `json:"hit"`
	Point    *vec.Vec3 `json:"point,omitempty"`
	Normal   *vec.Vec3 `json:"normal,omitempty"`
	Distance *float32  `json:"distance,omitempty"`
	// Entity is absent for the ground.
	Entity leveldoc.Fields `json:"entity,omitempty"`
}

func hitAt(ray scene.Ray, distance float32, normal vec.Vec3) hit {
	return hit{Hit: true, Point: new(space.RoundedVector(ray.At(distance))), Normal: new(space.RoundedVector(normal)), Distance: new(space.Rounded(distance))}
}

func (c *call) raycast(item *raycastItem) (hit, error) {
	ray, reach, err := c.ray(item)
	if err != nil {
		return hit{}, err
	}
	var first hit
	if distance, met := c.castAtGround(ray); met && distance <= reach {
		first, reach = hitAt(ray, distance, c.NormalAt(space.Plan(ray.At(distance)))), distance
	}
	if item.GroundOnly {
		return first, nil
	}
	ignored := map[level.EntityID]bool{}
	for _, id := range item.Ignore {
		ignored[id] = true
	}
	if met := world.NewTargets(c.Index.Along(ray, reach), ignored).Cast(ray, reach); met.Node != nil {
		first = hitAt(ray, met.Distance, met.Normal)
		first.Entity = c.state(met.Node)
	}
	return first, nil
}

func (c *call) ray(item *raycastItem) (ray scene.Ray, reach float32, err error) {
	reach = cmp.Or(float32(item.MaxDistance), 4*param.MaxCoordinate)
	switch ends := param.Given(item.Direction != nil, item.To != nil); {
	case item.Pixel != nil && item.Origin == nil && ends == 0:
		if c.picture == nil {
			return ray, 0, errors.New("a pixel is one of the last screenshot, and there has been none")
		}
		return c.picture.Ray(vec.Vec2(*item.Pixel)), reach, nil
	case item.Pixel != nil || item.Origin == nil || ends != 1:
		return ray, 0, errors.New(`a ray is "origin" with "direction" or "to", or else "pixel"`)
	}
	ray = scene.Ray{Origin: vec.Vec3(*item.Origin), Direction: vec.Vec3(param.Or(item.Direction, param.Triple{}))}
	if item.To != nil {
		// A line of sight stops just short, so that what it is aimed at does not block it.
		const short = 0.01
		ray.Direction = c.Point(*item.To).Sub(ray.Origin)
		reach = min(reach, ray.Direction.Length()-short)
	}
	ray.Direction = ray.Direction.Normalize()
	if ray.Direction == (vec.Vec3{}) {
		return ray, 0, errors.New("the ray has no direction")
	}
	return ray, reach, nil
}

func (c *call) castAtGround(ray scene.Ray) (distance float32, met bool) {
	if c.Doc.Terrain == nil {
		distance = -ray.Origin[1] / ray.Direction[1]
		return distance, distance > 0 && vec.Finite(distance)
	}
	if from := space.Plan(ray.Origin); c.Land().Gap(from) == 0 && ray.Origin[1] < c.HeightAt(from) {
		c.warnings.add("a ray starts under the ground")
		return 0, true
	}
	point, met := ray.Ground(&c.Terrain)
	return point.Sub(ray.Origin).Length(), met
}

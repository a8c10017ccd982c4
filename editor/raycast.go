package editor

import (
	"cmp"
	"errors"
	"iter"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
)

type raycastItem struct {
	Origin      *triple          `json:"origin,omitempty" jsonschema:"with direction or to"`
	Direction   *triple          `json:"direction,omitempty"`
	To          *place           `json:"to,omitempty" jsonschema:"where the ray ends, for a line of sight"`
	Pixel       *pair            `json:"pixel,omitempty" jsonschema:"[x, y] from the top left of the last screenshot, in place of origin"`
	MaxDistance length           `json:"max_distance,omitempty"`
	Ignore      []level.EntityID `json:"ignore,omitempty" jsonschema:"entities to pass through"`
	GroundOnly  bool             `json:"ground_only,omitempty" jsonschema:"pass through every entity"`
}

type hit struct {
	Hit      bool      `json:"hit"`
	Point    *vec.Vec3 `json:"point,omitempty"`
	Normal   *vec.Vec3 `json:"normal,omitempty"`
	Distance *float32  `json:"distance,omitempty"`
	// Entity is absent for the ground.
	Entity level.Fields `json:"entity,omitempty"`
}

func hitAt(ray scene.Ray, distance float32, normal vec.Vec3) hit {
	return hit{Hit: true, Point: new(roundedVector(ray.At(distance))), Normal: new(roundedVector(normal)), Distance: new(rounded(distance))}
}

func (c *call) raycast(item *raycastItem) (hit, error) {
	ray, reach, err := c.ray(item)
	if err != nil {
		return hit{}, err
	}
	var first hit
	if distance, met := c.castAtGround(ray); met && distance <= reach {
		first, reach = hitAt(ray, distance, c.normalAt(space.Plan(ray.At(distance)))), distance
	}
	if item.GroundOnly {
		return first, nil
	}
	ignored := map[level.EntityID]bool{}
	for _, id := range item.Ignore {
		ignored[id] = true
	}
	if met := newTargets(c.index.Along(ray, reach), ignored).cast(ray, reach); met.node != nil {
		first = hitAt(ray, met.distance, met.normal)
		first.Entity = c.state(met.node)
	}
	return first, nil
}

func (c *call) ray(item *raycastItem) (ray scene.Ray, reach float32, err error) {
	reach = cmp.Or(float32(item.MaxDistance), 4*maxCoordinate)
	switch ends := given(item.Direction != nil, item.To != nil); {
	case item.Pixel != nil && item.Origin == nil && ends == 0:
		if c.picture == nil {
			return ray, 0, errors.New("a pixel is one of the last screenshot, and there has been none")
		}
		return c.picture.Ray(vec.Vec2(*item.Pixel)), reach, nil
	case item.Pixel != nil || item.Origin == nil || ends != 1:
		return ray, 0, errors.New(`a ray is "origin" with "direction" or "to", or else "pixel"`)
	}
	ray = scene.Ray{Origin: vec.Vec3(*item.Origin), Direction: vec.Vec3(or(item.Direction, triple{}))}
	if item.To != nil {
		// A line of sight stops just short, so that what it is aimed at does not block it.
		const short = 0.01
		ray.Direction = c.point(*item.To).Sub(ray.Origin)
		reach = min(reach, ray.Direction.Length()-short)
	}
	if ray.Direction = ray.Direction.Normalize(); ray.Direction == (vec.Vec3{}) {
		return ray, 0, errors.New("the ray has no direction")
	}
	return ray, reach, nil
}

func (c *call) castAtGround(ray scene.Ray) (distance float32, met bool) {
	if c.doc.Terrain == nil {
		distance = -ray.Origin[1] / ray.Direction[1]
		return distance, distance > 0 && vec.Finite(distance)
	}
	if from := space.Plan(ray.Origin); c.land().Gap(from) == 0 && ray.Origin[1] < c.heightAt(from) {
		c.warnings.add("a ray starts under the ground")
		return 0, true
	}
	point, met := ray.Ground(&c.terrain)
	return point.Sub(ray.Origin).Length(), met
}

// targets are the models that some rays may meet.
type targets struct {
	nodes []*node
	tree  space.Tree
	// tried counts each model once, and again for each ray that has come to its triangles.
	tried int
}

// contact is where a ray meets a model. Without one, it has no node.
type contact struct {
	node     *node
	distance float32
	normal   vec.Vec3
}

func newTargets(candidates iter.Seq[*node], ignored map[level.EntityID]bool) *targets {
	t := &targets{}
	for n := range candidates {
		if n.look != nil && !ignored[n.id] {
			t.nodes = append(t.nodes, n)
		}
	}
	boxes := make([]space.Box, len(t.nodes))
	for i, n := range sortByID(t.nodes) {
		boxes[i] = n.bounds
	}
	t.tree, t.tried = space.NewTree(boxes), len(boxes)
	return t
}

// cast finds the first model within reach.
func (t *targets) cast(ray scene.Ray, reach float32) (first contact) {
	t.tree.Cast(ray, &reach, func(item int) {
		t.tried++
		n := t.nodes[item]
		matrix := n.transform.Matrix()
		if distance, normal, met := n.look.triangles().Hit(ray, &matrix, reach); met {
			first, reach = contact{n, distance, normal}, distance
		}
	})
	return first
}

package editor

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
)

// land returns what the terrain covers. Without one the ground is an endless plane at zero.
func (w *world) land() space.Box {
	box := space.Everything
	if w.doc.Terrain != nil {
		box.Min[0], box.Min[2], box.Max[0], box.Max[2] = 0, 0, float32(w.terrain.Width), float32(w.terrain.Depth)
	}
	return box
}

func (w *world) heightAt(p vec.Vec2) float32 { return w.terrain.At(p[0], p[1]) }

func (w *world) isFlooded(p vec.Vec2) bool {
	return w.doc.Terrain != nil && w.heightAt(p) < w.doc.Terrain.Water
}

// normalAt is that of the square metre around a place.
func (w *world) normalAt(p vec.Vec2) vec.Vec3 {
	middle := p
	if land := w.land(); w.doc.Terrain != nil {
		middle = vec.Vec2{min(max(p[0], 0.5), land.Max[0]-0.5), min(max(p[1], 0.5), land.Max[2]-0.5)}
	}
	x, z, at := middle[0], middle[1], w.terrain.At
	return vec.Vec3{at(x-0.5, z) - at(x+0.5, z), 1, at(x, z-0.5) - at(x, z+0.5)}.Normalize()
}

// slopeAt is in degrees.
func (w *world) slopeAt(p vec.Vec2) float32 {
	normal := w.normalAt(p)
	return float32(math.Atan2(float64(space.Between(space.Plan(normal), vec.Vec2{})), float64(normal[1])) / degree)
}

// groundAt names the type of terrain.
func (w *world) groundAt(p vec.Vec2) string {
	if w.doc.Terrain == nil {
		return ""
	}
	grounds, height := w.doc.Terrain.Grounds, w.heightAt(p)
	return grounds[slices.IndexFunc(grounds, func(g level.GroundSpec) bool { return height < g.Below })].Name
}

type heightsItem struct {
	At   *place `json:"at,omitempty" jsonschema:"one point"`
	Area *area  `json:"area,omitempty" jsonschema:"by default, all of the terrain"`
	Step length `json:"step,omitempty" jsonschema:"between samples; by default there are about 16 along the longer side"`
}

type spot struct {
	Position vec.Vec3 `json:"position"`
	Slope    float32  `json:"slope"`
	Ground   string   `json:"ground,omitempty"`
	Water    bool     `json:"water"`
}

type relief struct {
	// Lowest and Highest are found among all corners of cells, and not only among the samples.
	Lowest  vec.Vec3     `json:"lowest"`
	Highest vec.Vec3     `json:"highest"`
	Origin  vec.Vec2     `json:"origin"`
	Step    float32      `json:"step"`
	Rows    [][]*float32 `json:"rows"`
}

func (c *call) heights(item *heightsItem) (json.RawMessage, error) {
	if item.At == nil {
		survey, err := c.survey(item)
		if err != nil {
			return nil, err
		}
		return json.Marshal(survey)
	}
	if item.Area != nil || item.Step != 0 {
		return nil, errors.New(`give either "at", or "area" and "step"`)
	}
	p := item.At.plan()
	if c.land().Gap(p) > 0 {
		c.warnings.add("a point is outside the terrain, and has the height of the nearest edge")
	}
	return json.Marshal(spot{roundedVector(vec.Vec3{p[0], c.heightAt(p), p[1]}), rounded(c.slopeAt(p)), c.groundAt(p), c.isFlooded(p)})
}

// region returns an area with the part of its bounds that is on the terrain.
func (w *world) region(a *area) (*space.Area, space.Box, error) {
	shape, err := a.shape()
	if err != nil {
		return nil, space.Box{}, err
	}
	box := shape.Bounds.Clip(w.land())
	switch {
	case box.IsEmpty():
		err = fmt.Errorf("the area is outside the terrain, which covers [0, 0] to [%d, %d]", w.terrain.Width, w.terrain.Depth)
	case a == nil && w.doc.Terrain == nil:
		err = errors.New(`the level has no terrain, so give an "area"`)
	}
	return shape, box, err
}

func (c *call) survey(item *heightsItem) (relief, error) {
	shape, box, err := c.region(item.Area)
	if err != nil {
		return relief{}, err
	}
	size, step := box.Size(), float32(item.Step)
	if step == 0 {
		step = max(float32(math.Ceil(float64(max(size[0], size[2]))/16)), 1)
	}
	count := func(side float32) int { return int(min(side/step+1e-4, float32(heightLimit.most))) + 1 }
	if err := c.spend(heightLimit, count(size[0])*count(size[2])); err != nil {
		return relief{}, fmt.Errorf("%w; take a longer step", err)
	}
	r := relief{Origin: space.Plan(box.Min), Step: step, Rows: make([][]*float32, count(size[2]))}
	extremes := newExtremes()
	for j := range r.Rows {
		r.Rows[j] = make([]*float32, count(size[0]))
		for i := range r.Rows[j] {
			if p := (vec.Vec2{r.Origin[0] + float32(i)*step, r.Origin[1] + float32(j)*step}); shape.Touches(p, 1e-3) {
				r.Rows[j][i] = new(rounded(extremes.see(c.world, p)))
			}
		}
	}
	for p := range c.corners(box) {
		if err := c.ctx.Err(); err != nil {
			return relief{}, err
		}
		if shape.Touches(p, 0) {
			extremes.see(c.world, p)
		}
	}
	if extremes.low[1] > extremes.high[1] {
		return relief{}, errors.New("no sample is in the area; take a shorter step")
	}
	r.Lowest, r.Highest = roundedVector(extremes.low), roundedVector(extremes.high)
	return r, nil
}

// corners yields those of the terrain's cells that are in a box.
func (w *world) corners(box space.Box) func(func(vec.Vec2) bool) {
	return func(yield func(vec.Vec2) bool) {
		if w.doc.Terrain == nil {
			return
		}
		box = box.Clip(w.land())
		for z := float32(math.Ceil(float64(box.Min[2]))); z <= box.Max[2]; z++ {
			for x := float32(math.Ceil(float64(box.Min[0]))); x <= box.Max[0]; x++ {
				if !yield(vec.Vec2{x, z}) {
					return
				}
			}
		}
	}
}

// extremes are the lowest and the highest point seen.
type extremes struct{ low, high vec.Vec3 }

func newExtremes() extremes { return extremes{space.Nothing.Min, space.Nothing.Max} }

func (e *extremes) see(w *world, p vec.Vec2) (height float32) {
	point := vec.Vec3{p[0], w.heightAt(p), p[1]}
	if point[1] < e.low[1] {
		e.low = point
	}
	if point[1] > e.high[1] {
		e.high = point
	}
	return point[1]
}

type dropItem struct {
	target
	OntoModels bool `json:"onto_models,omitempty" jsonschema:"land on any other entity that is under its top, such as a floor or a table; those of one item pass through each other, so drop the table in an earlier item"`
}

func (c *call) drop(item *dropItem) (json.RawMessage, error) {
	var under *targets
	if item.OntoModels {
		nodes, _ := c.targets(item.target) // rewrite reports a failure.
		under = c.beneath(nodes)
	}
	return c.rewrite(item.target, func(n *node) (*level.Entity, error) {
		entity := c.standing(n)
		if under == nil {
			return entity, nil
		}
		ray, depth := c.fall(n)
		if below := under.cast(ray, depth); below.node != nil {
			entity.Position[1], entity.OnGround = rounded(ray.At(below.distance)[1]-n.foot()), false
		}
		if err := c.spend(dropLimit, under.tried); err != nil {
			return nil, fmt.Errorf("%w; too many overlap under these entities, so drop fewer at a time", err)
		}
		under.tried = 0
		return entity, nil
	})
}

// fall returns the ray down from an entity's top, and its length to the ground.
func (w *world) fall(n *node) (ray scene.Ray, depth float32) {
	p := n.position()
	ray = scene.Ray{Origin: vec.Vec3{p[0], n.bounds.Max[1], p[2]}, Direction: vec.Vec3{0, -1, 0}}
	// Without terrain there is no ground to stop it from landing below zero.
	if w.doc.Terrain == nil {
		return ray, maxCoordinate
	}
	return ray, ray.Origin[1] - w.heightAt(space.Plan(p))
}

// beneath returns the models that some entities could fall on, which are not among them.
func (w *world) beneath(nodes []*node) *targets {
	falling, paths := make(map[level.EntityID]bool, len(nodes)), make([]space.Box, len(nodes))
	for i, n := range nodes {
		falling[n.id], paths[i] = true, space.Column(space.Plan(n.position()), 0)
	}
	if len(nodes) == 1 {
		return newTargets(w.index.Along(w.fall(nodes[0])), falling)
	}
	return newTargets(w.index.Near(paths), falling)
}

// standing returns a copy of an entity on the ground. One that stands on its
// origin is written as [x, z], so that it follows later changes to the terrain.
func (w *world) standing(n *node) *level.Entity {
	entity, p, foot := *n.entity, n.position(), n.foot()
	if entity.Position, entity.OnGround = (vec.Vec3{p[0], 0, p[2]}), foot == 0; !entity.OnGround {
		entity.Position[1] = rounded(w.heightAt(space.Plan(p)) - foot)
	}
	return &entity
}

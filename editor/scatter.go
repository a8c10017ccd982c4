package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
)

// template is an entity's keys, and a weight.
type template level.Fields

type scatterItem struct {
	Entities []template `json:"entities" jsonschema:"what to choose among, each as for create but with no id or position"`
	Count    uint32     `json:"count" jsonschema:"how many to place"`
	AtLeast  *uint32    `json:"at_least,omitempty" jsonschema:"settle for this many if count do not fit; by default the call fails"`
	sowingRules
}

// sowingRules say how to scatter, as a caller gives them.
type sowingRules struct {
	Seed    int64   `json:"seed,omitempty" jsonschema:"the same seed on the same level gives the same result"`
	Spacing *length `json:"spacing,omitempty" jsonschema:"the least distance between two of them; by default they just do not overlap"`
	Scale   *pair   `json:"scale,omitempty" jsonschema:"[least, most] for a random factor on each one's scale"`
	Yaw     *pair   `json:"yaw,omitempty" jsonschema:"[least, most] degrees to turn each by; default [0, 360]"`
	siteRules
}

func (item *scatterItem) cost() (*limit, int) { return scatterLimit, int(item.Count) }

type scattered struct {
	IDRange []level.EntityID `json:"id_range,omitempty"`
	group
}

// seedling is an entity to sow copies of, and its share of them.
type seedling struct {
	entity *level.Entity
	weight float32
}

// choice is a seedling, measured.
type choice struct {
	entity *level.Entity
	// radius is that of its footprint, about its origin.
	radius float32
	// upTo sums the weights so far.
	upTo float32
}

// sown is a place that a scatter has taken.
type sown struct {
	at     vec.Vec2
	radius float32
}

// sowing throws darts: a random place is kept if it breaks no rule.
type sowing struct {
	*sowingRules
	site    *site
	choices []choice
	random  *rand.Rand
	taken   space.Index[sown]
}

func (c *call) scatter(item *scatterItem) (scattered, error) {
	seedlings, err := c.seedlings(item.Entities)
	if err != nil {
		return scattered{}, err
	}
	s, err := c.sow(&item.sowingRules, seedlings)
	if err != nil {
		return scattered{}, err
	}
	var entities []*level.Entity
	for len(entities) < int(item.Count) && c.ctx.Err() == nil {
		entity := s.next(c.ctx)
		if entity == nil {
			break
		}
		entity.ID = c.nextID + level.EntityID(len(entities))
		entities = append(entities, entity)
	}
	if err := c.ctx.Err(); err != nil {
		return scattered{}, err
	}
	if len(entities) < int(min(or(item.AtLeast, item.Count), item.Count)) {
		return scattered{}, fmt.Errorf("only %d of %d fit: %s; loosen those rules, or set at_least", len(entities), item.Count, s.why())
	}
	if err := c.write(entities...); err != nil {
		return scattered{}, err
	}
	var answer scattered
	nodes := make([]*node, len(entities))
	for i, entity := range entities {
		nodes[i] = c.byID[entity.ID]
	}
	if answer.group = c.summary(nodes); len(nodes) > 0 {
		answer.IDRange = []level.EntityID{nodes[0].id, nodes[len(nodes)-1].id}
	}
	return answer, nil
}

// sow starts a sowing, of at least one seedling.
func (w *world) sow(rules *sowingRules, seedlings []seedling) (s *sowing, err error) {
	const stream = 0x5ca77e4
	s = &sowing{sowingRules: rules, random: rand.New(rand.NewPCG(uint64(rules.Seed), stream))}
	if scale := or(rules.Scale, pair{1, 1}); min(scale[0], scale[1]) < 0.001 {
		return nil, errors.New("scale is [least, most], both from 0.001")
	}
	total := float32(0)
	for _, next := range seedlings {
		n := w.place(next.entity)
		reach := n.footprint().Max.Max(n.footprint().Min.Scale(-1))
		total += next.weight
		s.choices = append(s.choices, choice{next.entity, max(reach[0], reach[2]), total})
	}
	largest := slices.MaxFunc(s.choices, func(a, b choice) int { return cmp.Compare(a.radius, b.radius) })
	s.taken.Finest = max(4*float32(or(rules.Spacing, length(largest.radius*or(rules.Scale, pair{1, 1})[1]))), 0.01)
	walkable := float32(90)
	if w.doc.Terrain != nil {
		walkable = w.doc.Terrain.MaxSlope
	}
	s.site, err = w.site(&rules.siteRules, walkable)
	return s, err
}

// why says which rules have refused the most places.
func (s *sowing) why() string { return s.site.why() }

func (c *call) seedlings(templates []template) (list []seedling, err error) {
	if len(templates) == 0 || len(templates) > maxPoints {
		return nil, fmt.Errorf(`entities lists 1 to %d to choose among, such as [{"model": "props/oak.glb"}]`, maxPoints)
	}
	list = make([]seedling, len(templates))
	for i, fields := range templates {
		if list[i], err = c.seedling(level.Fields(fields)); err != nil {
			return nil, fmt.Errorf("entities[%d]: %w", i, err)
		}
	}
	return list, nil
}

func (c *call) seedling(fields level.Fields) (seedling, error) {
	weight := float32(1)
	if err := take(c, fields, "weight", &weight); err != nil || weight <= 0 || weight > maxCoordinate {
		return seedling{}, fmt.Errorf("a weight is a number above 0, up to %.0f", maxCoordinate)
	}
	if fields["id"] != nil || fields["position"] != nil || fields["look_at"] != nil {
		return seedling{}, errors.New("scatter chooses the id and the position, so leave out those and look_at")
	}
	entity, err := c.newEntity(fields)
	return seedling{entity: entity, weight: weight}, err
}

// next returns one more entity, or nil once the area is as good as full. It keeps
// to one choice while it looks, or small ones would take the share of large ones.
func (s *sowing) next(ctx context.Context) *level.Entity {
	const tries = 3000
	pick := float32(s.random.Float32() * s.choices[len(s.choices)-1].upTo)
	chosen := s.choices[slices.IndexFunc(s.choices, func(c choice) bool { return pick <= c.upTo })]
	size := s.between(or(s.Scale, pair{1, 1}))
	radius := float32(chosen.radius * size)
	for try := 0; try < tries && ctx.Err() == nil; try++ {
		p := s.site.shape.Propose(s.random, s.site.box)
		if p = (vec.Vec2{rounded(p[0]), rounded(p[1])}); !s.claim(p, radius) {
			continue
		}
		entity := *chosen.entity
		entity.Position, entity.OnGround = vec.Vec3{p[0], 0, p[1]}, true
		if size != 1 {
			entity.Scale = shortened(cmp.Or(entity.Scale, vec.Vec3{1, 1, 1}).Scale(size))
		}
		turn(&entity, float32(math.Round(float64(s.between(or(s.Yaw, pair{0, 360}))*10))/10))
		return s.site.world.standing(new(s.site.world.place(&entity)))
	}
	return nil
}

// shortened rounds a scale for the file, where that changes it by under a percent.
func shortened(scale vec.Vec3) vec.Vec3 {
	for axis, x := range scale {
		if max(x, -x) >= 0.1 {
			scale[axis] = rounded(x)
		}
	}
	return scale
}

func (s *sowing) between(limits pair) float32 {
	return vec.MulAdd(s.random.Float32(), limits[1]-limits[0], limits[0])
}

// claim takes a place if it breaks no rule.
func (s *sowing) claim(p vec.Vec2, radius float32) bool {
	own := sown{p, radius}
	if s.Spacing != nil {
		own.radius = float32(*s.Spacing) / 2
	}
	site := s.site
	if !site.require(site.box.Gap(p) == 0 && site.shape.Touches(p, 0), outside) || !site.bears(p) || !site.require(s.isApart(own), crowded) || !site.hasRoom(p, radius) {
		return false
	}
	if own.radius > 0 {
		s.taken.Add(space.Column(p, own.radius), own)
	}
	return true
}

func (s *sowing) isApart(own sown) bool {
	for other := range s.taken.Overlapping(space.Column(own.at, own.radius)) {
		if space.Between(own.at, other.at) < own.radius+other.radius {
			return false
		}
	}
	return true
}

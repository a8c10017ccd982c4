package world

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
)

// SowingRules say how to scatter, as a caller gives them.
type SowingRules struct {
	Seed    int64         `json:"seed,omitempty" jsonschema:"the same seed on the same level gives the same result"`
	Spacing *param.Length `json:"spacing,omitempty" jsonschema:"the least distance between two of them; by default they just do not overlap"`
	Scale   *param.Pair   `json:"scale,omitempty" jsonschema:"[least, most] for a random factor on each one's scale"`
	Yaw     *param.Pair   `json:"yaw,omitempty" jsonschema:"[least, most] degrees to turn each by; default [0, 360]"`
	siteRules
}

// Seedling is an entity to sow copies of, and its share of them.
type Seedling struct {
	Entity *leveldoc.Entity
	Weight float32
}

// choice is a seedling, measured.
type choice struct {
	entity *leveldoc.Entity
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

// Sowing throws darts: a random place is kept if it breaks no rule.
type Sowing struct {
	*SowingRules
	site    *site
	choices []choice
	random  *rand.Rand
	taken   space.Index[sown]
}

// Sow starts a sowing, of at least one seedling.
func (w *World) Sow(rules *SowingRules, seedlings []Seedling) (s *Sowing, err error) {
	const stream = 0x5ca77e4
	s = &Sowing{SowingRules: rules, random: rand.New(rand.NewPCG(uint64(rules.Seed), stream))}
	if scale := param.Or(rules.Scale, param.Pair{1, 1}); min(scale[0], scale[1]) < 0.001 {
		return nil, errors.New("scale is [least, most], both from 0.001")
	}
	total := float32(0)
	for _, next := range seedlings {
		n := w.place(next.Entity)
		reach := n.footprint().Max.Max(n.footprint().Min.Scale(-1))
		total += next.Weight
		s.choices = append(s.choices, choice{next.Entity, max(reach[0], reach[2]), total})
	}
	largest := slices.MaxFunc(s.choices, func(a, b choice) int { return cmp.Compare(a.radius, b.radius) })
	s.taken.Finest = max(4*float32(param.Or(rules.Spacing, param.Length(largest.radius*param.Or(rules.Scale, param.Pair{1, 1})[1]))), 0.01)
	walkable := float32(90)
	if w.Doc.Terrain != nil {
		walkable = w.Doc.Terrain.MaxSlope
	}
	s.site, err = w.site(&rules.siteRules, walkable)
	return s, err
}

// Why says which rules have refused the most places.
func (s *Sowing) Why() string { return s.site.why() }

// Next returns one more entity, or nil once the area is as good as full. It keeps
// to one choice while it looks, or small ones would take the share of large ones.
func (s *Sowing) Next(ctx context.Context) *leveldoc.Entity {
	const tries = 3000
	pick := float32(s.random.Float32() * s.choices[len(s.choices)-1].upTo)
	chosen := s.choices[slices.IndexFunc(s.choices, func(c choice) bool { return pick <= c.upTo })]
	size := s.between(param.Or(s.Scale, param.Pair{1, 1}))
	radius := float32(chosen.radius * size)
	for try := 0; try < tries && ctx.Err() == nil; try++ {
		p := s.site.shape.Propose(s.random, s.site.box)
		p = (vec.Vec2{space.Rounded(p[0]), space.Rounded(p[1])})
		if !s.claim(p, radius) {
			continue
		}
		entity := *chosen.entity
		entity.Position, entity.OnGround = vec.Vec3{p[0], 0, p[1]}, true
		if size != 1 {
			entity.Scale = shortened(cmp.Or(entity.Scale, vec.Vec3{1, 1, 1}).Scale(size))
		}
		Turn(&entity, float32(math.Round(float64(s.between(param.Or(s.Yaw, param.Pair{0, 360}))*10))/10))
		return s.site.world.Standing(new(s.site.world.place(&entity)))
	}
	return nil
}

// shortened rounds a scale for the file, where that changes it by under a percent.
func shortened(scale vec.Vec3) vec.Vec3 {
	for axis, x := range scale {
		if max(x, -x) >= 0.1 {
			scale[axis] = space.Rounded(x)
		}
	}
	return scale
}

func (s *Sowing) between(limits param.Pair) float32 {
	return vec.MulAdd(s.random.Float32(), limits[1]-limits[0], limits[0])
}

// claim takes a place if it breaks no rule.
func (s *Sowing) claim(p vec.Vec2, radius float32) bool {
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

func (s *Sowing) isApart(own sown) bool {
	for other := range s.taken.Overlapping(space.Column(own.at, own.radius)) {
		if space.Between(own.at, other.at) < own.radius+other.radius {
			return false
		}
	}
	return true
}

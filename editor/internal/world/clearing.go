package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/grid"
	"github.com/galley/galley/formats/vec"
)

// PatchRules say what patches to find, as a caller gives them.
type PatchRules struct {
	Radius param.Length `json:"radius" jsonschema:"of the circle that must be clear and flat"`
	Near   *param.Place `json:"near,omitempty" jsonschema:"where to start looking; by default, the middle of the area"`
	Count  uint8        `json:"count,omitempty" jsonschema:"how many that do not overlap; default 1"`
	siteRules
}

// Patch is a circle of ground that is clear and flat.
type Patch struct {
	Center vec.Vec2 `json:"center"`
	Radius float32  `json:"radius"`
	// Height is that of the centre, Rise is from the lowest point to the highest, and Slope is the steepest.
	Height float32 `json:"height"`
	Rise   float32 `json:"rise"`
	Slope  float32 `json:"slope"`
}

// clearing is a search for patches. It tries the points of a lattice around start, ring by ring.
type clearing struct {
	*site
	start        vec.Vec2
	radius, step float32
	found        []Patch
}

// FindPatches returns the nearest. If they are fewer than were asked for, shortfall says why.
func (w *World) FindPatches(ctx context.Context, rules *PatchRules) (found []Patch, shortfall string, err error) {
	if rules.Radius == 0 {
		return nil, "", errors.New("the radius must be more than 0")
	}
	if rules.Area == nil && w.Doc.Terrain == nil {
		rules.Area = &Area{Center: new(param.Or(rules.Near, param.Place{})), Radius: rules.Radius + grid.MaxSize/2}
	}
	s, err := w.site(&rules.siteRules, 10)
	if err != nil {
		return nil, "", err
	}
	size, wanted := s.box.Size(), int(cmp.Or(rules.Count, 1))
	search := clearing{site: s, start: param.Or(rules.Near, param.Place{Vec3: s.box.Middle()}).Plan(), radius: float32(rules.Radius), found: []Patch{}}
	search.step = float32(math.Ceil(float64(max(search.radius/8, max(size[0], size[2])/grid.MaxSize))))
	nearest := s.box.Gap(search.start)
	farthest := nearest + space.Between(space.Plan(size), vec.Vec2{})
	for inner, width := nearest, 8*search.step; inner <= farthest && len(search.found) < wanted && ctx.Err() == nil; inner, width = inner+width, width*1.5 {
		for _, p := range search.ring(ctx, inner, inner+width) {
			if len(search.found) < wanted && ctx.Err() == nil {
				search.try(p)
			}
		}
	}
	if len(search.found) < wanted {
		shortfall = fmt.Sprintf("found %d of %d patches; %s", len(search.found), wanted, s.why())
	}
	return search.found, shortfall, ctx.Err()
}

// ring returns the lattice points between two distances that pass the quick tests, nearest first.
func (s *clearing) ring(ctx context.Context, inner, outer float32) []vec.Vec2 {
	box, land := s.box.Clip(space.Column(s.start, outer)), space.Block(s.box)
	first := func(axis int, low float32) int { return int(math.Ceil(float64((low - s.start[axis]) / s.step))) }
	var points []vec.Vec2
	for j := first(1, box.Min[2]); j <= first(1, box.Max[2]) && ctx.Err() == nil; j++ {
		for i, last := first(0, box.Min[0]), first(0, box.Max[0]); i <= last; i++ {
			p := vec.Vec2{space.Rounded(s.start[0] + float32(i)*s.step), space.Rounded(s.start[1] + float32(j)*s.step)}
			if distance := space.Between(p, s.start); distance < inner || distance >= outer {
				continue
			}
			if blocked := s.blockedFor(p); blocked >= 0 {
				skipped := int(min(blocked, box.Max[0]-p[0]+s.step) / s.step)
				i, s.refusals[occupied] = i+skipped, s.refusals[occupied]+skipped+1
			} else if s.require(land.Holds(p, s.radius) && s.shape.Holds(p, s.radius), outside) && s.bears(p) && s.hasRoom(p, s.radius) {
				points = append(points, p)
			}
		}
	}
	slices.SortStableFunc(points, func(a, b vec.Vec2) int { return cmp.Compare(space.Between(a, s.start), space.Between(b, s.start)) })
	return points
}

// blockedFor returns how far along +X from a place the circle goes on touching
// an entity that it touches there, or -1. A forest is then crossed in strides.
func (s *clearing) blockedFor(p vec.Vec2) float32 {
	farthest := float32(-1)
	if s.OverEntities {
		return farthest
	}
	for n := range s.world.Index.Overlapping(space.Column(p, s.radius)) {
		if box := n.footprint(); n.isSolid() && box.Gap(p) <= s.radius {
			aside := box.Gap(vec.Vec2{box.Max[0], p[1]})
			farthest = max(farthest, box.Max[0]+vec.Sqrt(s.radius*s.radius-aside*aside)-p[0], 0)
			if farthest > s.radius {
				break
			}
		}
	}
	return farthest
}

func (s *clearing) try(middle vec.Vec2) {
	if !s.require(!slices.ContainsFunc(s.found, func(p Patch) bool { return space.Between(p.Center, middle) < 2*s.radius }), crowded) {
		return
	}
	heights, steepest := NewExtremes(), middle
	height, leastUp := heights.See(s.world, middle), s.world.NormalAt(middle)[1]
	for p := range s.world.Corners(space.Column(middle, s.radius)) {
		if space.Between(p, middle) > s.radius {
			continue
		}
		if !s.bears(p) {
			return
		}
		if up := s.world.NormalAt(p)[1]; up < leastUp {
			leastUp, steepest = up, p
		}
		heights.See(s.world, p)
	}
	s.found = append(s.found, Patch{middle, s.radius, space.Rounded(height), space.Rounded(heights.High[1] - heights.Low[1]), space.Rounded(s.world.SlopeAt(steepest))})
}

package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/suggest"
)

// siteRules say where something may go, as a caller gives them.
type siteRules struct {
	Area         *Area    `json:"area,omitempty" jsonschema:"by default, all of the terrain"`
	Exclude      []Area   `json:"exclude,omitempty" jsonschema:"areas to keep wholly out of"`
	MaxSlope     *float32 `json:"max_slope,omitempty" jsonschema:"in degrees; by default 10 to find a patch, and what can be walked to scatter"`
	Grounds      []string `json:"grounds,omitempty" jsonschema:"the only types of terrain to use; status lists them"`
	InWater      bool     `json:"in_water,omitempty" jsonschema:"also use ground that is under water"`
	OverEntities bool     `json:"over_entities,omitempty" jsonschema:"take no notice of the entities that are there"`
}

// site is siteRules, ready to test places.
type site struct {
	*siteRules
	world    *World
	shape    *space.Area
	box      space.Box
	excluded []*space.Area
	// leastUp is the y of the normal at the steepest slope.
	leastUp float32
	// refusals counts the places that each rule has refused.
	refusals [len(refusalNames)]int
}

type refusal int

const (
	outside refusal = iota
	flooded
	wrongGround
	steep
	excluded
	occupied
	crowded
)

var refusalNames = [...]string{"outside the area or the terrain", "under water", "on other ground", "too steep", "excluded", "taken by other entities", "too near each other"}

func (w *World) site(rules *siteRules, usualSlope float32) (s *site, err error) {
	slope := param.Or(rules.MaxSlope, usualSlope)
	if slope < 0 || slope > 90 {
		return nil, errors.New("max_slope is from 0 to 90 degrees")
	}
	if len(rules.Exclude) > MaxPoints {
		return nil, fmt.Errorf("exclude has at most %d areas", MaxPoints)
	}
	s = &site{siteRules: rules, world: w, leastUp: float32(math.Cos(float64(slope) * degree))}
	if s.shape, s.box, err = w.Region(rules.Area); err != nil {
		return nil, err
	}
	for i := range rules.Exclude {
		shape, err := rules.Exclude[i].shape()
		if err != nil {
			return nil, fmt.Errorf("exclude[%d]: %w", i, err)
		}
		s.excluded = append(s.excluded, shape)
	}
	for _, name := range rules.Grounds {
		if known := w.GroundNames(); !slices.Contains(known, name) {
			return nil, fmt.Errorf("the terrain has no ground %.100q%s", name, suggest.Among(name, known))
		}
	}
	return s, nil
}

// require counts a refusal unless a rule holds.
func (s *site) require(holds bool, otherwise refusal) bool {
	if !holds {
		s.refusals[otherwise]++
	}
	return holds
}

// bears tests the ground at one point.
func (s *site) bears(p vec.Vec2) bool {
	return s.require(s.InWater || !s.world.IsFlooded(p), flooded) &&
		s.require(len(s.Grounds) == 0 || slices.Contains(s.Grounds, s.world.GroundAt(p)), wrongGround) &&
		s.require(s.world.NormalAt(p)[1] >= s.leastUp, steep)
}

// hasRoom tests a circle against the exclusions and the entities.
func (s *site) hasRoom(p vec.Vec2, radius float32) bool {
	return s.require(!slices.ContainsFunc(s.excluded, func(a *space.Area) bool { return a.Touches(p, radius) }), excluded) &&
		s.require(s.OverEntities || s.world.isClear(p, radius), occupied)
}

// why says which rules refused the most, so that a caller knows which to loosen.
func (s *site) why() string {
	var rules []int
	total := 0
	for rule, count := range s.refusals {
		rules, total = append(rules, rule), total+count
	}
	if total == 0 {
		return "the area is too small"
	}
	slices.SortStableFunc(rules, func(a, b int) int { return cmp.Compare(s.refusals[b], s.refusals[a]) })
	var shares []string
	for _, rule := range rules {
		if share := 100 * s.refusals[rule] / total; share > 0 {
			shares = append(shares, fmt.Sprintf("%d%% %s", share, refusalNames[rule]))
		}
	}
	return "the places refused were " + strings.Join(shares, ", ")
}

package editor

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/vec"
)

type heightsItem struct {
	At   *param.Place `json:"at,omitempty" jsonschema:"one point"`
	Area *world.Area  `json:"area,omitempty" jsonschema:"by default, all of the terrain"`
	Step param.Length `json:"step,omitempty" jsonschema:"between samples; by default there are about 16 along the longer side"`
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
	p := item.At.Plan()
	if c.Land().Gap(p) > 0 {
		c.warnings.add("a point is outside the terrain, and has the height of the nearest edge")
	}
	return json.Marshal(spot{space.RoundedVector(vec.Vec3{p[0], c.HeightAt(p), p[1]}), space.Rounded(c.SlopeAt(p)), c.GroundAt(p), c.IsFlooded(p)})
}

func (c *call) survey(item *heightsItem) (relief, error) {
	shape, box, err := c.Region(item.Area)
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
	extremes := world.NewExtremes()
	for j := range r.Rows {
		r.Rows[j] = make([]*float32, count(size[0]))
		for i := range r.Rows[j] {
			if p := (vec.Vec2{r.Origin[0] + float32(i)*step, r.Origin[1] + float32(j)*step}); shape.Touches(p, 1e-3) {
				r.Rows[j][i] = new(space.Rounded(extremes.See(c.World, p)))
			}
		}
	}
	for p := range c.Corners(box) {
		if err := c.ctx.Err(); err != nil {
			return relief{}, err
		}
		if shape.Touches(p, 0) {
			extremes.See(c.World, p)
		}
	}
	if extremes.Low[1] > extremes.High[1] {
		return relief{}, errors.New("no sample is in the area; take a shorter step")
	}
	r.Lowest, r.Highest = space.RoundedVector(extremes.Low), space.RoundedVector(extremes.High)
	return r, nil
}

type patches struct {
	Patches []world.Patch `json:"patches"`
}

func (c *call) findClear(item *world.PatchRules) (patches, error) {
	found, shortfall, err := c.FindPatches(c.ctx, item)
	if shortfall != "" {
		c.warnings.add(shortfall)
	}
	return patches{found}, err
}

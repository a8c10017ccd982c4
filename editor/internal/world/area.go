package world

import (
	"errors"
	"fmt"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/vec"
)

// MaxPoints bounds an outline, a path, and a list of areas.
const MaxPoints = 1024

// Area is a part of the ground, as a caller gives it.
type Area struct {
	Min     *param.Place  `json:"min,omitempty" jsonschema:"with max, a box"`
	Max     *param.Place  `json:"max,omitempty"`
	Center  *param.Place  `json:"center,omitempty" jsonschema:"with radius, a circle"`
	Radius  param.Length  `json:"radius,omitempty"`
	Path    []param.Place `json:"path,omitempty" jsonschema:"with width, a strip along a line"`
	Width   param.Length  `json:"width,omitempty"`
	Polygon []param.Place `json:"polygon,omitempty" jsonschema:"an outline"`
}

// shape returns the area, or all of the ground for nil.
func (a *Area) shape() (*space.Area, error) {
	if a == nil {
		return space.Block(space.Everything), nil
	}
	keys := param.Given(a.Min != nil, a.Max != nil, a.Center != nil, a.Radius > 0, a.Path != nil, a.Width > 0, a.Polygon != nil)
	switch {
	case len(a.Path) > MaxPoints || len(a.Polygon) > MaxPoints:
		return nil, fmt.Errorf("an area has at most %d points", MaxPoints)
	case keys == 2 && a.Min != nil && a.Max != nil:
		box := space.Around(a.Min.Vec3).Union(space.Around(a.Max.Vec3))
		if a.Min.OnGround || a.Max.OnGround {
			box.Min[1], box.Max[1] = -space.Far, space.Far
		}
		return space.Block(box), nil
	case keys == 2 && a.Center != nil && a.Radius > 0:
		return space.Path([]vec.Vec2{a.Center.Plan()}, float32(a.Radius)), nil
	case keys == 2 && len(a.Path) >= 2 && a.Width > 0:
		return space.Path(plans(a.Path), float32(a.Width)/2), nil
	case keys == 1 && len(a.Polygon) >= 3:
		return space.Polygon(plans(a.Polygon)), nil
	}
	return nil, errors.New("an area is one of {min, max}, {center, radius}, {path, width} with 2 points or more, and {polygon} with 3 or more")
}

func plans(places []param.Place) []vec.Vec2 {
	points := make([]vec.Vec2, len(places))
	for i, p := range places {
		points[i] = p.Plan()
	}
	return points
}

// Region returns an area with the part of its bounds that is on the terrain.
func (w *World) Region(a *Area) (*space.Area, space.Box, error) {
	shape, err := a.shape()
	if err != nil {
		return nil, space.Box{}, err
	}
	box := shape.Bounds.Clip(w.Land())
	switch {
	case box.IsEmpty():
		err = fmt.Errorf("the area is outside the terrain, which covers [0, 0] to [%d, %d]", w.Terrain.Width, w.Terrain.Depth)
	case a == nil && w.Doc.Terrain == nil:
		err = errors.New(`the level has no terrain, so give an "area"`)
	}
	return shape, box, err
}

package fbx

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/polygons"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/record"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/formats/vec"
)

// blendChannel is one slider, from 0 to 100, which passes through its shapes in
// turn. Each shape is a morph target.
type blendChannel struct {
	// object is nil in FBX 2011.
	object *scene.Object
	names  []string
	// stops has the percent at which each shape is reached. They rise.
	stops []float32
	rest  float32
}

// fullPercent is where a slider reaches its only shape.
const fullPercent = 100

func (s *shape) readBlendShapes(m *polygons.Mesh) error {
	for deformer := range s.geometry.Linked("Deformer", "BlendShape") {
		for o := range deformer.Linked("Deformer", "BlendShapeChannel") {
			if err := s.readChannel(m, o); err != nil {
				return err
			}
		}
	}
	// FBX 2011 keeps shapes inside their mesh, with a property of the same name for each.
	for r := range s.geometry.Children() {
		if !r.Is("Shape") {
			continue
		}
		name := r.Values().Text()
		s.channels = append(s.channels, blendChannel{names: []string{name}, stops: []float32{fullPercent}, rest: float32(s.geometry.Number(name, 0))})
		if err := m.Morph(s.parts, r, nil); err != nil {
			return err
		}
	}
	return nil
}

func (s *shape) readChannel(m *polygons.Mesh, o *scene.Object) error {
	shapes := slices.Collect(o.Linked("Geometry", "Shape"))
	if len(shapes) == 0 {
		return nil
	}
	c := blendChannel{object: o, rest: float32(o.Child("DeformPercent").Values().Float())}
	if own := o.Own("DeformPercent"); own != nil {
		c.rest = float32(own.Value().Float())
	}
	var perPoint []float32
	stops := record.Array[float32](o.Child("FullWeights"))
	if m.Scene.Blender {
		// Blender has no shapes in between, and lists how far each point goes.
		perPoint, stops = stops, nil
	}
	if len(stops) != len(shapes) || !vec.Finite(stops...) {
		stops = make([]float32, len(shapes))
		for i := range stops {
			stops[i] = fullPercent * float32(i+1) / float32(len(shapes))
		}
	}
	order := mesh.Sequence(len(shapes))
	slices.SortStableFunc(order, func(a, b uint32) int { return cmp.Compare(stops[a], stops[b]) })
	name := cmp.Or(o.Label(), shapes[len(shapes)-1].Label())
	for _, i := range order {
		c.stops = append(c.stops, stops[i])
		c.names = append(c.names, fmt.Sprintf("%s@%.4g", name, stops[i]))
		if err := m.Morph(s.parts, shapes[i].Record, perPoint); err != nil {
			return err
		}
	}
	c.names[len(shapes)-1] = name
	s.channels = append(s.channels, c)
	return nil
}

// weight returns that of one target at a percent. The slider is between two stops,
// of which one may be the mesh itself at zero, and goes on past the outermost pair.
func (c *blendChannel) weight(target int, percent float32) float32 {
	base, _ := slices.BinarySearch(c.stops, 0)
	stop := func(i int) float32 {
		switch {
		case i < base:
			return c.stops[i]
		case i == base:
			return 0
		}
		return c.stops[i-1]
	}
	if target >= base {
		target++
	}
	upper := 1
	for upper < len(c.stops) && percent > stop(upper) {
		upper++
	}
	share := float32(1)
	if span := stop(upper) - stop(upper-1); span > 0 {
		share = (percent - stop(upper-1)) / span
	}
	switch target {
	case upper:
		return share
	case upper - 1:
		return 1 - share
	}
	return 0
}

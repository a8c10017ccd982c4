// Package polygons turns an FBX mesh, whose attributes may belong to its points,
// its polygons or their corners, into triangles over vertices.
package polygons

import (
	"fmt"
	"math"

	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/record"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/vec"
)

// Mesh is a Geometry with its arrays read.
type Mesh struct {
	// Points are in metres, measured from Origin.
	Points []vec.Vec3
	// Origin is zero unless the points lie too far off for floats. It is a node's translation.
	Origin vec.Vec3
	// Rounding is the farthest that a float moved a point.
	Rounding float32

	Options
	object *scene.Object
	// corners has the point of each, and starts the first corner of each polygon and then their count.
	corners, starts []int32
	normals         layer[vec.Vec3]
	uvs             []layer[vec.Vec2]
	colors          []layer[vec.Vec4]
	// slots has each polygon's place among its node's materials, and is nil if all have the first.
	slots []int32
	// targets counts the calls of Morph.
	targets int
}

// Options steer Read.
type Options struct {
	Scene *scene.Scene
	// Unit is the metres in one of the mesh's own.
	Unit float64
	// Build is nil if the points must stay about their own origin.
	Build *modelbuild.Options
	Warn  func(code problem.Code, cause string)
}

// Read decodes a Geometry of the kind Mesh.
func Read(o *scene.Object, options Options) (*Mesh, error) {
	m := &Mesh{Options: options, object: o}
	m.readPoints(record.Array[float64](o.Child("Vertices")))
	if err := m.readPolygons(); err != nil {
		return nil, err
	}
	if len(m.corners) == 0 {
		return m, nil
	}
	m.readLayers()
	if m.normals.values == nil {
		m.makeNormals()
	}
	return m, nil
}

func (m *Mesh) readPoints(numbers []float64) {
	m.Points = make([]vec.Vec3, len(numbers)/3)
	var origin modelbuild.Exact
	largest := m.narrowPoints(numbers, origin)
	// Nothing this near the origin loses digits that count.
	const near = 16
	if largest > near && m.Build != nil {
		low, high := bounds(numbers, m.Unit)
		if float64(largest) > m.Build.Reach(max(high[0]-low[0], high[1]-low[1], high[2]-low[2])) {
			for axis := range origin {
				origin[axis] = (low[axis] + high[axis]) / 2
			}
			m.Origin, origin = m.Build.Offset(origin)
			largest = m.narrowPoints(numbers, origin)
		}
	}
	m.Rounding = modelbuild.RoundingError(largest)
}

// narrowPoints returns the size of the largest coordinate.
func (m *Mesh) narrowPoints(numbers []float64, origin modelbuild.Exact) (largest float32) {
	for i := range m.Points {
		for axis, x := range numbers[3*i:][:3] {
			narrow := float32(float64(x*m.Unit) - origin[axis])
			m.Points[i][axis] = narrow
			if narrow > largest || -narrow > largest {
				largest = max(narrow, -narrow)
			}
		}
	}
	return largest
}

func bounds(numbers []float64, unit float64) (low, high modelbuild.Exact) {
	low = modelbuild.Exact{math.MaxFloat64, math.MaxFloat64, math.MaxFloat64}
	high = modelbuild.Exact{-math.MaxFloat64, -math.MaxFloat64, -math.MaxFloat64}
	for i, x := range numbers {
		low[i%3] = min(low[i%3], x*unit)
		high[i%3] = max(high[i%3], x*unit)
	}
	return low, high
}

// readPolygons reads a list of points, in which the last of each polygon has its bits flipped.
func (m *Mesh) readPolygons() error {
	m.corners = record.Array[int32](m.object.Child("PolygonVertexIndex"))
	m.starts = make([]int32, 1, len(m.corners)/3+2)
	for i, point := range m.corners {
		if point < 0 || i == len(m.corners)-1 {
			m.starts = append(m.starts, int32(i+1))
		}
		if point < 0 {
			point = ^point
			m.corners[i] = point
		}
		if int(point) >= len(m.Points) {
			return fmt.Errorf("a polygon uses point %d, and there are %d", point, len(m.Points))
		}
	}
	return nil
}

func (m *Mesh) polygons() int { return len(m.starts) - 1 }

// UVSets returns the names of a Geometry's, in order.
func UVSets(o *scene.Object) (names []string) {
	for element := range o.Children() {
		if element.Is("LayerElementUV") {
			names = append(names, element.Child("Name").Values().Text())
		}
	}
	return names
}

package space

import (
	"slices"

	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
)

// maxTriangles is the most that a Shape holds.
const maxTriangles = 1 << 21

// runLength is how many triangles share a box. The cooker's order keeps neighbours together.
const runLength = 8

// Shape is a model's triangles at rest, in the model's space.
type Shape struct {
	triangles [][3]vec.Vec3
	runs      Tree
}

// NewShape decodes a model at the finest level of detail that fits. One that is
// skinned, or has no such level, is taken to be its box.
func NewShape(m *model.Model) *Shape { return newShape(m, maxTriangles) }

func newShape(m *model.Model, most int) *Shape {
	s := &Shape{}
	if level, fits := finestWithin(m, most); fits && len(m.Skins) == 0 {
		s.addNodes(m, level)
	} else {
		s.addBox(Box(m.Bounds))
	}
	var runs []Box
	for run := range slices.Chunk(s.triangles, runLength) {
		box := Nothing
		for _, t := range run {
			box = box.Union(Box{t[0].Min(t[1]).Min(t[2]), t[0].Max(t[1]).Max(t[2])})
		}
		runs = append(runs, box)
	}
	s.runs = NewTree(runs)
	return s
}

func finestWithin(m *model.Model, most int) (level int, fits bool) {
	for level := range m.Levels() {
		if count, _ := m.Drawn(level); count <= most {
			return level, true
		}
	}
	return 0, false
}

func (s *Shape) addBox(b Box) {
	for axis := range 3 {
		for _, side := range [...]float32{b.Min[axis], b.Max[axis]} {
			low, high := b.Min, b.Max
			low[axis], high[axis] = side, side
			left, right := low, low
			left[(axis+1)%3], right[(axis+2)%3] = high[(axis+1)%3], high[(axis+2)%3]
			s.triangles = append(s.triangles, [3]vec.Vec3{low, left, high}, [3]vec.Vec3{low, high, right})
		}
	}
}

func (s *Shape) addNodes(m *model.Model, level int) {
	world := make([]vec.Mat4, len(m.Nodes))
	vec.Compose(world, m.Rest, m.Parents)
	for i, node := range m.Nodes {
		if node.Mesh == model.None {
			continue
		}
		instances := model.Slice(m.Instances, node.Instances)
		if len(instances) == 0 {
			instances = []vec.Transform{vec.Identity()}
		}
		for _, instance := range instances {
			local := instance.Matrix()
			s.addMesh(m, &m.Meshes[node.Mesh], level, world[i].Mul(&local))
		}
	}
}

func (s *Shape) addMesh(m *model.Model, mesh *model.Mesh, level int, place vec.Mat4) {
	for _, p := range model.Slice(m.Primitives, mesh.Primitives) {
		if p.Topology != model.Triangles {
			continue
		}
		vertices := m.Vertices(&p)
		for corners := range slices.Chunk(m.AppendIndices(nil, &p, m.LOD(&p, level)), 3) {
			var t [3]vec.Vec3
			for i, corner := range corners {
				t[i] = place.Point(vertices.Position(int(corner)))
			}
			s.triangles = append(s.triangles, t)
		}
	}
}

// Hit returns the distance at which a ray first meets the shape in a place, if
// that is under length, and the normal on the ray's side.
func (s *Shape) Hit(ray scene.Ray, place *vec.Mat4, length float32) (distance float32, normal vec.Vec3, hit bool) {
	inverse, invertible := place.Inverse()
	if !invertible {
		return 0, normal, false
	}
	// The direction is not normalised again, so distances stay the world's.
	local := scene.Ray{Origin: inverse.Point(ray.Origin), Direction: inverse.Direction(ray.Direction)}
	s.runs.Cast(local, &length, func(run int) {
		for _, t := range s.triangles[run*runLength : min((run+1)*runLength, len(s.triangles))] {
			if at, meets := crossing(local, &t); meets && at < length {
				length, hit = at, true
				normal = place.Direction(t[1].Sub(t[0])).Cross(place.Direction(t[2].Sub(t[0]))).Normalize()
			}
		}
	})
	if normal.Dot(ray.Direction) > 0 {
		normal = normal.Scale(-1)
	}
	return length, normal, hit
}

// crossing is Möller and Trumbore's "Fast, Minimum Storage Ray/Triangle
// Intersection" (1997), for both faces. The slack closes the cracks along edges.
func crossing(ray scene.Ray, t *[3]vec.Vec3) (float32, bool) {
	const slack = 1e-5
	first, second, offset := t[1].Sub(t[0]), t[2].Sub(t[0]), ray.Origin.Sub(t[0])
	across, up := ray.Direction.Cross(second), offset.Cross(first)
	determinant := first.Dot(across)
	u, v, distance := offset.Dot(across)/determinant, ray.Direction.Dot(up)/determinant, second.Dot(up)/determinant
	return distance, u >= -slack && v >= -slack && u+v <= 1+slack && distance >= 0
}

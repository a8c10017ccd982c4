package modelbuild

import (
	"cmp"
	"math"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// Exact is a point as a text states it, with more digits than a float32 holds.
type Exact [3]float64

// roundingShare is the most that a float32 moves a point, as a share of its largest coordinate.
const roundingShare = 1.7320509 / (1 << 24)

// Reach returns how far from its origin, in the source's units, a float32 holds
// a point of a model with that longest side well within the budget.
func (o Options) Reach(extent float64) float64 {
	return min(float64(o.MaxError/o.Scale), extent*extentShare) * (1 << 22)
}

// RoundingError returns the Model.ReadError of coordinates up to that size.
func RoundingError(largest float32) float32 { return float32(largest * roundingShare) }

// Offset returns a node's translation near a point, and the place in the source
// that it stands for once Build has scaled it. What is measured from that place
// loses nothing to the translation's own rounding.
func (o Options) Offset(near Exact) (translation vec.Vec3, place Exact) {
	for axis, x := range near {
		translation[axis] = float32(x)
		place[axis] = float64(translation[axis]*o.Scale) / cmp.Or(o.exactScale, float64(o.Scale))
	}
	return translation, place
}

// exactPoint returns where a matrix takes a point, with next to no rounding, if its translation is another.
func exactPoint(m *vec.Mat4, point vec.Vec3, translation Exact) Exact {
	for axis := range translation {
		translation[axis] += float64(float64(m[axis])*float64(point[0])) + float64(float64(m[4+axis])*float64(point[1])) + float64(float64(m[8+axis])*float64(point[2]))
	}
	return translation
}

// moveOrigin has a model that lies far off measured about a point of its own. In
// map coordinates a float32 would misjudge its size by half a metre.
func (b *builder) moveOrigin() {
	const far = 1024
	places, all := make([]Exact, len(b.Nodes)), emptyHull()
	for i, node := range b.Nodes {
		above, from := vec.IdentityMatrix(), Exact{}
		if node.Parent != model.None {
			above, from = b.world[node.Parent], places[node.Parent]
		}
		places[i] = exactPoint(&above, node.Rest.Translation, from)
		if node.Mesh == model.None {
			continue
		}
		if node.Skin != model.None || len(node.Instances) > 0 {
			all.merge(hull{})
		}
		for _, p := range b.shapeOf[node.Mesh].parts {
			all.merge(p.hull.placed(&b.world[i]))
		}
	}
	box := all.box()
	if middle := box.Min.Lerp(box.Max, 0.5); largestLane(middle) > max(far, 2*box.Extent()) {
		b.origin = middle
		for i, place := range places {
			for axis, x := range place {
				b.world[i][12+axis] = float32(x - float64(middle[axis]))
			}
		}
	}
}

// inModelSpace undoes moveOrigin, and rounds outwards.
func (b *builder) inModelSpace(box model.Box) model.Box {
	for axis, origin := range b.origin {
		low, high := float64(box.Min[axis])+float64(origin), float64(box.Max[axis])+float64(origin)
		box.Min[axis], box.Max[axis] = float32(low), float32(high)
		if float64(box.Min[axis]) > low {
			box.Min[axis] = math.Nextafter32(box.Min[axis], -math.MaxFloat32)
		}
		if float64(box.Max[axis]) < high {
			box.Max[axis] = math.Nextafter32(box.Max[axis], math.MaxFloat32)
		}
	}
	return box
}

// readError returns how far reading and scaling have moved a mesh's vertices, in its own units.
func (b *builder) readError(s *shape) float32 {
	moved := float32(b.ReadError * b.options.Scale)
	if !b.options.scalesExactly() {
		// Both the scale and the product are rounded.
		moved += RoundingError(2 * max(largestLane(s.box.Min), largestLane(s.box.Max)))
	}
	return moved
}

// noteMisplacement adds to each mesh's error how far reading has moved the nodes that place it.
func (b *builder) noteMisplacement() {
	moved := make([]float32, len(b.Nodes))
	for i, node := range b.Nodes {
		moved[i] = node.ReadError * b.options.Scale
		if node.Parent != model.None {
			moved[i] = vec.MulAdd(moved[i], mesh.Stretch(&b.world[node.Parent]), moved[node.Parent])
		}
	}
	for _, s := range b.shapes {
		var most float32
		for _, at := range s.placements {
			most = max(most, moved[at.node])
			for j := 0; at.skin != nil && j < len(at.skin.Joints); j++ {
				most = max(most, moved[at.skin.Joints[j]])
			}
		}
		// Less is what floats do to any transform, which no figure counts.
		if most > b.options.MaxError/64 {
			s.positionError += most
		}
	}
}

package modelbuild

import (
	"cmp"
	"slices"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// The most further copies of meshes whose relations are looked for, and their indices.
const (
	maxCopies        = 1 << 16
	maxCopiedIndices = 3 << 20
)

// meshCopy is a mesh in one of the places where it is drawn. A skinned one is
// in the pose that it was bound in.
type meshCopy struct {
	*shape
	matrix vec.Mat4
	hull   hull
	// wanted says that it is its mesh's first, or touches another.
	wanted bool
}

// copies lists those that may have relations. If there are too many, it lists
// the first of each mesh, and says so.
func (b *builder) copies(margin float32) (copies []*meshCopy, all bool) {
	var firsts []*meshCopy
	for _, s := range b.shapes {
		first := len(copies)
		for i := 0; i < len(s.placements) && len(s.parts) > 0; i++ {
			at := s.placements[i]
			if at.skins(s.parts[0]) {
				at.world = &at.skin.rest[0]
			}
			for matrix := range at.matrices {
				if len(copies) > first && len(copies) > maxCopies+len(firsts) {
					break
				}
				copies = append(copies, &meshCopy{s, matrix, (*hull)(&s.box).placed(&matrix), len(copies) == first})
			}
		}
		firsts = append(firsts, copies[first:min(first+1, len(copies))]...)
	}
	if len(copies) > maxCopies+len(firsts) {
		return firsts, false
	}
	if len(copies) > len(firsts) {
		markTouching(slices.Clone(copies), margin)
		copies = slices.DeleteFunc(copies, func(c *meshCopy) bool { return !c.wanted })
	}
	if indexCount(copies)-indexCount(firsts) > maxCopiedIndices {
		return firsts, false
	}
	return copies, true
}

func indexCount(copies []*meshCopy) (count int) {
	for _, c := range copies {
		for _, p := range c.parts {
			count += len(p.Indices)
		}
	}
	return count
}

// markTouching sweeps along X. Where that meets a crowd, it takes them all to touch.
func markTouching(copies []*meshCopy, margin float32) {
	const crowd = 256
	slices.SortStableFunc(copies, func(a, b *meshCopy) int { return cmp.Compare(a.hull.Min[0], b.hull.Min[0]) })
	crowdedUpTo := -float32(1e38)
	for i, a := range copies {
		low, high := a.hull.Min.Sub(vec.Vec3{margin, margin, margin}), a.hull.Max.Add(vec.Vec3{margin, margin, margin})
		a.wanted = a.wanted || a.hull.Min[0] <= crowdedUpTo
		for j, b := range copies[i+1:] {
			if b.hull.Min[0] > high[0] {
				break
			}
			if j == crowd {
				a.wanted, crowdedUpTo = true, max(crowdedUpTo, high[0])
				break
			}
			if b.hull.Min[1] <= high[1] && b.hull.Max[1] >= low[1] && b.hull.Min[2] <= high[2] && b.hull.Max[2] >= low[2] {
				a.wanted, b.wanted = true, true
			}
		}
	}
}

// exact returns where a point of the mesh is in model space, with next to no rounding.
func (c *meshCopy) exact(point vec.Vec3) Exact {
	m := &c.matrix
	return exactPoint(m, point, Exact{float64(m[12]), float64(m[13]), float64(m[14])})
}

// scenery is a model's primitives as the searches for relations take them.
type scenery struct {
	pieces []mesh.Piece
	// copyOf and partOf have an element for each piece.
	copyOf []*meshCopy
	partOf []*part
}

// newScenery places the copies about a middle, where floats are finest.
func newScenery(copies []*meshCopy, middle vec.Vec3) (s scenery) {
	for i, c := range copies {
		matrix := c.matrix
		*(*vec.Vec3)(matrix[12:15]) = matrix.Column(3).Sub(middle)
		for _, p := range c.parts {
			piece := mesh.Piece{Points: p.Positions, Mirrored: matrix.Determinant() < 0, Copy: i}
			if matrix != vec.IdentityMatrix() {
				piece.Points = make([]vec.Vec3, len(p.Positions))
				for v, point := range p.Positions {
					piece.Points[v] = matrix.Point(point)
				}
			}
			if p.Topology == mesh.Triangles {
				piece.Triangles = p.Indices
			}
			if matrix == vec.IdentityMatrix() || finite(piece.Points) {
				s.pieces, s.copyOf, s.partOf = append(s.pieces, piece), append(s.copyOf, c), append(s.partOf, p)
			}
		}
	}
	return s
}

// middleOf returns the origin for a model that is near it, so that most need no copy of their vertices.
func middleOf(copies []*meshCopy) (middle vec.Vec3, extent float32) {
	all := emptyHull()
	for _, c := range copies {
		all.merge(c.hull)
	}
	middle, extent = all.Min.Lerp(all.Max, 0.5), model.Box(all).Extent()
	if largestLane(middle) <= extent {
		return vec.Vec3{}, extent
	}
	return middle, extent
}

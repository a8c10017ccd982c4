package modelbuild

import (
	"cmp"
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// weightFormats are tried in turn. In each, a weight is a whole number of
// 1/levels, so that the sum is exact; for floats, in any order of adding.
var weightFormats = []struct {
	format model.Format
	levels float32
}{
	{model.Unorm8, math.MaxUint8},
	{model.Unorm16, math.MaxUint16},
	{model.Float32, 1 << 23},
}

// quantizeWeights gives each part the narrowest weights that are within the
// budget. Parts that share a vertex take the wider of their formats, or the vertex
// would be rounded two ways and a pose would open the seam.
func (b *builder) quantizeWeights(allowed budget) {
	var choices []rounding
	for _, p := range b.parts {
		if len(p.Weights) > 0 && len(p.Indices) > 0 {
			choices = append(choices, rounding{part: p})
		}
	}
	b.each(len(choices), func(i int) { choices[i].widen(0, allowed) })
	if slices.ContainsFunc(choices, func(r rounding) bool { return r.format != choices[0].format }) {
		matchFormats(choices, allowed)
	}
	for _, r := range choices {
		r.Weights, r.weights = r.rounded, weightFormats[r.format].format
		r.shape.positionError = max(r.shape.positionError, r.atRest)
		for _, at := range r.shape.placements {
			if at.skin != nil {
				r.weightError = max(r.weightError, max(r.atRest, r.posed)/at.skin.unit())
			}
		}
	}
}

// widen takes the first format, from that one on, that is within the budget.
func (r *rounding) widen(from int, allowed budget) {
	for format := from; format < len(weightFormats); format++ {
		r.format, r.rounded = format, roundWeights(r.Weights, r.Joints, weightFormats[format].levels)
		r.atRest, r.posed = r.errorAtRest(), r.errorPosed()
		if r.atRest <= allowed.atRest && r.posed <= allowed.posed {
			return
		}
	}
}

func matchFormats(choices []rounding, allowed budget) {
	pieces, size := make([]mesh.Piece, len(choices)), float32(1e-12)
	for i, r := range choices {
		pieces[i], size = mesh.Piece{Points: r.Positions, Copy: i}, max(size, largestLane(r.hull.Min), largestLane(r.hull.Max))
	}
	groups := mesh.SharedVertices(pieces, size*noiseShare)
	for widened := true; widened; {
		widened = false
		for _, group := range groups {
			widest := 0
			for _, v := range group {
				widest = max(widest, choices[v.Piece].format)
			}
			for _, v := range group {
				if r := &choices[v.Piece]; r.format < widest {
					r.widen(widest, allowed)
					widened = true
				}
			}
		}
	}
}

// roundWeights rounds each weight down to a level, and hands the levels that
// are left over to those that lost the most. A tie goes to the lower joint,
// so that the order in which a vertex lists them does not matter.
func roundWeights(weights [][]vec.Vec4, joints [][][4]uint16, levels float32) [][]vec.Vec4 {
	rounded := cloneSets(weights)
	var lost [4 * model.MaxSets]float32
	for i := range weights[0] {
		spare := levels
		for set := range weights {
			for lane, weight := range weights[set][i] {
				exact := float32(weight * levels)
				whole := min(float32(int32(exact)), spare)
				rounded[set][i][lane], lost[4*set+lane] = whole, exact-whole
				spare -= whole
				if weight == 0 {
					lost[4*set+lane] = -math.MaxFloat32
				}
			}
		}
		for ; spare > 0; spare-- {
			most := 0
			for k := range 4 * len(weights) {
				if lost[k] > lost[most] || lost[k] == lost[most] && joints[k/4][i][k%4] < joints[most/4][i][most%4] {
					most = k
				}
			}
			rounded[most/4][i][most%4]++
			lost[most]--
		}
		for set := range rounded {
			for lane := range 4 {
				rounded[set][i][lane] /= levels
			}
		}
	}
	return rounded
}

// rounding is one choice of weights for a part.
type rounding struct {
	*part
	rounded [][]vec.Vec4
	// format is a place in weightFormats.
	format int
	// atRest and posed are the farthest that it moves a vertex. The first is next
	// to nothing unless the skeleton rests in another pose than it was bound in.
	atRest, posed float32
}

func (r rounding) errorAtRest() float32 {
	var shifts []shift
	var worst float32
	for i := range r.shape.placements {
		if at := &r.shape.placements[i]; at.skins(r.part) {
			for vertex, point := range at.morphed(r.part) {
				shifts = r.appendShifts(shifts[:0], vertex)
				worst = max(worst, squareError(shifts, &point, at.skin.rest))
			}
		}
	}
	return vec.Sqrt(worst)
}

func (r rounding) errorPosed() float32 {
	const mostPlacements = 8
	var worst float32
	for _, at := range r.shape.placements[:min(len(r.shape.placements), mostPlacements)] {
		if at.skin == nil || len(at.skin.posed) == 0 {
			continue
		}
		for _, suspect := range r.suspects(at.skin.Skin) {
			shifts := r.appendShifts(nil, suspect.vertex)
			for _, pose := range at.skin.posed {
				worst = max(worst, squareError(shifts, &r.Positions[suspect.vertex], pose))
			}
		}
	}
	return vec.Sqrt(worst)
}

type suspect struct {
	vertex   int
	leverage float32
}

// suspects finds, for each joint that gains weight from another, the vertex
// that this would move the most: the change times its distance from them.
func (r rounding) suspects(skin *Skin) map[[2]uint16]suspect {
	suspects := map[[2]uint16]suspect{}
	var shifts []shift
	for vertex, point := range r.Positions {
		shifts = r.appendShifts(shifts[:0], vertex)
		if len(shifts) < 2 {
			continue
		}
		byChange := func(a, b shift) int { return cmp.Compare(a.change, b.change) }
		gain, loss := slices.MaxFunc(shifts, byChange), slices.MinFunc(shifts, byChange)
		joints := [2]uint16{gain.joint, loss.joint}
		distance := skin.InverseBinds[joints[0]].Point(point).Length() + skin.InverseBinds[joints[1]].Point(point).Length()
		if leverage := (gain.change - loss.change) * distance; leverage > suspects[joints].leverage {
			suspects[joints] = suspect{vertex, leverage}
		}
	}
	return suspects
}

// shift is a change to the weight of one joint.
type shift struct {
	joint  uint16
	change float32
}

func (r rounding) appendShifts(shifts []shift, vertex int) []shift {
	for set, weights := range r.Weights {
		for lane := range 4 {
			if change := r.rounded[set][vertex][lane] - weights[vertex][lane]; change != 0 {
				shifts = append(shifts, shift{r.Joints[set][vertex][lane], change})
			}
		}
	}
	return shifts
}

// squareError returns the square of how far shifts move a point in one pose.
// They sum to zero, so it is measured from where the first one's joint puts it.
func squareError(shifts []shift, point *vec.Vec3, skin []vec.Mat4) float32 {
	if len(shifts) < 2 {
		return 0
	}
	var square float32
	first := &skin[shifts[0].joint]
	for axis := range 3 {
		var moved float32
		for _, s := range shifts[1:] {
			m := &skin[s.joint]
			apart := float32((m[axis]-first[axis])*point[0]) + float32((m[4+axis]-first[4+axis])*point[1]) +
				float32((m[8+axis]-first[8+axis])*point[2]) + (m[12+axis] - first[12+axis])
			moved = vec.MulAdd(apart, s.change, moved)
		}
		square = vec.MulAdd(moved, moved, square)
	}
	return square
}

package modelbuild

import (
	"cmp"
	"math"
	"slices"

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

// quantizeWeights takes the narrowest weights that are within the budget, and
// returns the farthest that they move a vertex at rest. That is next to nothing
// unless the skeleton rests in another pose than it was bound in.
func (p *part) quantizeWeights(allowed budget) float32 {
	if len(p.Weights) == 0 {
		return 0
	}
	var r rounding
	var atRest, posed float32
	for _, choice := range weightFormats {
		p.weights, r = choice.format, rounding{p, roundWeights(p.Weights, choice.levels)}
		atRest, posed = r.errorAtRest(), r.errorPosed()
		if atRest <= allowed.atRest && posed <= allowed.posed {
			break
		}
	}
	p.Weights = r.rounded
	for _, at := range p.shape.placements {
		if at.skin != nil {
			p.weightError = max(p.weightError, max(atRest, posed)/at.skin.unit())
		}
	}
	return atRest
}

// roundWeights rounds each weight down to a level, and hands the levels that
// are left over to those that lost the most.
func roundWeights(weights [][]vec.Vec4, levels float32) [][]vec.Vec4 {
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
				if lost[k] > lost[most] {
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

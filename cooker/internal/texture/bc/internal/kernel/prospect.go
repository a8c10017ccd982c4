package kernel

import (
	"math"

	"github.com/galley/galley/internal/lane"
)

const choiceMask = 63

// prospect is the bits of an estimate of a block's error, with a choice in the
// lowest, so that the least prospect carries the best choice.
func prospect(estimate lane.Float, choice int) lane.Int {
	return estimate.AsInt().And(lane.I(math.MaxInt32 &^ choiceMask)).Or(lane.I(choice))
}

// Choice returns what a prospect is for: a partition's number, or four times a
// form of modes 4 and 5 plus a rotation.
func Choice(prospect int32) int { return int(prospect & choiceMask) }

// Ceiling returns a number that just the prospects of less error are less than.
func Ceiling(estimate float32) int32 { return int32(math.Float32bits(estimate)) }

// These set Batch.Planes, after FitWhole and after FitWholeAlpha.
var (
	EstimatePlanes      = lane.Define("EstimatePlanes", estimatePlanes(3))
	EstimatePlanesAlpha = lane.Define("EstimatePlanesAlpha", estimatePlanes(4))
)

// The share of a line's scatter that is lost to indices of two and three bits.
const (
	coarseLoss = 0.06
	fineLoss   = 0.014
)

// tiny keeps a divisor from zero.
const tiny = 1.0 / 64

// estimatePlanes tries each channel as the scalar. What the best line leaves of
// a scatter matrix is about the sum of its 2x2 principal minors over its trace.
func estimatePlanes(channels int) func(lane.Lane, *Work, *Batch) {
	rounding5, rounding4 := 2*float32(channels-1), 30*float32(channels-1)+10
	modes := [3]struct{ vector, scalar, rounding float32 }{
		{coarseLoss, coarseLoss, rounding5},
		{coarseLoss, fineLoss, rounding4},
		{fineLoss, coarseLoss, rounding4},
	}
	return func(l lane.Lane, w *Work, batch *Batch) {
		var scatter matrix // times the 16 texels
		scatter.load(l, &w.Lines[Block].subsets[0].scatter, channels)
		best := [3]lane.Int{lane.I(-1), lane.I(-1), lane.I(-1)}
		for lone := range channels {
			trace, minors := scatter.without(lone, channels)
			residual := minors.Div(trace).Mul(lane.F(1.0 / 16))
			for i, mode := range modes {
				steps := trace.Mul(lane.F(mode.vector / 16)).Add(scatter[lone][lone].Mul(lane.F(mode.scalar / 16)))
				best[i] = best[i].Min(prospect(residual.Add(steps).Add(lane.F(mode.rounding)), 4*i+(lone+1)%4))
			}
		}
		for i := range best {
			l.SetInt(&batch.Planes[i], best[i])
		}
		l.SetInt(&batch.Planes[3], best[0].Min(best[1]).Min(best[2]))
	}
}

// without returns the trace and the summed minors of all channels but one.
func (s *matrix) without(lone, channels int) (trace, minors lane.Float) {
	trace = lane.F(tiny)
	for c := range channels {
		for d := range c + 1 {
			switch {
			case c == lone || d == lone:
			case c == d:
				trace = trace.Add(s[c][c])
			default:
				minors = minors.Add(s[c][c].Mul(s[d][d]).Sub(s[c][d].Mul(s[c][d])))
			}
		}
	}
	return trace, minors
}

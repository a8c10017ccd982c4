package kernel

import (
	"math"

	"github.com/galley/galley/internal/lane"
)

// A prospect is an estimate of a block's error together with the choice that
// would give it, in one integer, so that a single Min over prospects finds both
// the least estimate and its choice. The bits of a positive float order as its
// value does. The choice replaces the lowest six, which moves the estimate by
// under a part in 100,000.
const choiceMask = 63

func prospect(estimate lane.Float, choice lane.Int) lane.Int {
	return estimate.AsInt().And(lane.I(math.MaxInt32 &^ choiceMask)).Or(choice)
}

// PartitionNumber returns the choice in the prospect of a partition.
func PartitionNumber(prospect int32) int { return int(prospect & choiceMask) }

// rotations is how many channels can be the scalar of modes 4 and 5.
const rotations = 4

// FormAndRotation returns the choice in one of Batch.Planes.
func FormAndRotation(prospect int32) (form, rotation int32) {
	choice := prospect & choiceMask
	return choice / rotations, choice % rotations
}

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
				estimate := residual.Add(steps).Add(lane.F(mode.rounding))
				rotation := (lone + 1) % rotations
				best[i] = best[i].Min(prospect(estimate, lane.I(rotations*i+rotation)))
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

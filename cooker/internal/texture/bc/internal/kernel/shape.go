package kernel

import "github.com/galley/galley/internal/lane"

// Fit is the two kernels that fit lines of one shape. Seed finds rough indices.
// Refine solves for the endpoints that suit the indices, rounds them, and finds
// new indices and their exact error; it may be repeated.
type Fit struct {
	Seed, Refine *lane.Kernel[Line, Precision]
}

// The fits for the planes of modes 4 and 5.
var (
	FitScalar       = shape{channels: 1, subsets: 1}.define("FitScalar")
	FitScalarAlpha  = shape{channels: 1, subsets: 1, alpha: true}.define("FitScalarAlpha")
	FitVector       = shape{channels: 2, subsets: 1}.define("FitVector")
	FitVectorAlpha  = shape{channels: 3, subsets: 1, alpha: true}.define("FitVectorAlpha")
	FitVectorCutout = shape{channels: 3, subsets: 1, cutout: true}.define("FitVectorCutout")
)

// The fits for mode 6.
var (
	FitWhole       = shape{channels: 3, subsets: 1, pBits: true}.define("FitWhole")
	FitWholeAlpha  = shape{channels: 4, subsets: 1, pBits: true, alpha: true}.define("FitWholeAlpha")
	FitWholeCutout = shape{channels: 4, subsets: 1, pBits: true, alpha: true, cutout: true}.define("FitWholeCutout")
)

// The fits for two subsets, and for three with and without p-bits.
var (
	FitSplit       = shape{channels: 3, subsets: 2, pBits: true}.define("FitSplit")
	FitSplitAlpha  = shape{channels: 4, subsets: 2, pBits: true, alpha: true}.define("FitSplitAlpha")
	FitSplitCutout = shape{channels: 4, subsets: 2, pBits: true, alpha: true, cutout: true}.define("FitSplitCutout")
	FitThreePBits  = shape{channels: 3, subsets: 3, pBits: true}.define("FitThreePBits")
	FitThree       = shape{channels: 3, subsets: 3}.define("FitThree")
)

// shape is what a Fit is specialised for.
type shape struct {
	channels, subsets int
	pBits             bool
	// alpha says that the last channel is alpha, whose 0 and 255 must survive.
	alpha bool
	// cutout says that texels of alpha 0 are invisible, and that some are not.
	cutout bool
}

func (s shape) define(name string) Fit {
	return Fit{lane.Define(name+".Seed", s.seed), lane.Define(name+".Refine", s.refine)}
}

func (s shape) mode6() bool { return s.pBits && s.subsets == 1 }

// perSubset is a value for each subset.
type perSubset [maxSubsets]lane.Pair

// membership masks those of a pair's texels that are in each subset after the first.
type membership [maxSubsets - 1]lane.Pair

func (s shape) membership(l lane.Lane, line *Line, pair int) (m membership) {
	for later := range s.subsets - 1 {
		m[later] = l.Pair(&line.later[later][pair])
	}
	return m
}

// at returns the value for each of a pair's texels.
func (v *perSubset) at(s shape, m membership) lane.Pair {
	value := v[0]
	for later := range s.subsets - 1 {
		value = value.Xor(v[0].Xor(v[later+1]).And(m[later]))
	}
	return value
}

// within clears the values of the texels outside a subset.
func (s shape) within(m membership, subset int, values lane.Pair) lane.Pair {
	if subset > 0 {
		return values.And(m[subset-1])
	}
	first := values
	for later := range s.subsets - 1 {
		first = first.Xor(values.And(m[later]))
	}
	return first
}

// outside masks the texels that are not in a subset.
func (s shape) outside(m membership, subset int) (mask lane.Pair) {
	if subset > 0 {
		return not(m[subset-1])
	}
	for later := range s.subsets - 1 {
		mask = mask.Or(m[later])
	}
	return mask
}

// extremes returns each subset's least and greatest value, in both halves. The
// values are not negative. Ignored texels count only in a line with alpha,
// which has to reach them.
func (s shape) extremes(l lane.Lane, line *Line, values *[pairs]lane.Pair) (low, high perSubset) {
	skipIgnored := s.cutout && !s.alpha
	for subset := range s.subsets {
		for i, value := range values {
			forLow, forHigh := value, value
			if s.subsets > 1 || skipIgnored {
				skipped := s.outside(s.membership(l, line, i), subset)
				if skipIgnored {
					skipped = skipped.Or(l.Pair(&line.ignored[i]))
				}
				forLow, forHigh = value.Or(skipped.Shr(1)), value.Or(skipped)
			}
			if i > 0 {
				forLow, forHigh = forLow.Min(low[subset]), forHigh.Max(high[subset])
			}
			low[subset], high[subset] = forLow, forHigh
		}
		low[subset] = low[subset].Min(low[subset].Swap())
		high[subset] = high[subset].Max(high[subset].Swap())
	}
	return low, high
}

package kernel

import "github.com/galley/galley/internal/lane"

// Line is the fit of a line segment to each subset of a block's texels. It
// serves every BC7 mode.
type Line struct {
	texels [4][pairs]lane.Pairs
	// second masks the texels of the second subset.
	second [pairs]lane.Pairs
	// notAlpha masks the lanes whose last channel is a colour after all.
	notAlpha lane.Pairs

	subsets [2]subset
	indices [pairs]lane.Pairs
	// error covers all channels, and alphaError the last where it is alpha.
	error, alphaError lane.Ints
}

// subset holds its two endpoints as the halves of a pair.
type subset struct {
	count lane.Floats
	sums  [4]lane.Floats
	// scatter is noted for mode 6 only, for the estimate of other modes.
	scatter [4][4]lane.Floats
	// toClear and toOpaque mask the endpoints whose alpha must be 0, and 255.
	toClear, toOpaque lane.Pairs

	fields [4]lane.Pairs
	pBits  lane.Pairs
}

// Precision is how finely a mode stores a line.
type Precision struct {
	steps     lane.Floats
	lastIndex lane.Pairs
	// perStep is the reciprocal of steps, for MulRound.
	perStep lane.Pairs
	// scale takes 0..255 to the range of an endpoint with its p-bit, for MulRound.
	scale     lane.Pairs
	lastField lane.Pairs
	// justify and repeat widen an endpoint to 8 bits.
	justify, repeat lane.Pairs
	// shared masks all lanes if both endpoints have one p-bit, and favor is
	// added to the case for a p-bit of 1.
	shared, favor lane.Pairs
}

// PBits is a rule for choosing p-bits.
type PBits uint8

// The rules.
const (
	NoPBits PBits = iota
	SharedPBit
	OwnPBits
	// OddPBits are always 1, which keeps alpha at 255.
	OddPBits
)

// decisive outweighs any rounding error in the choice of a p-bit.
const decisive = 1 << 12

// NewPrecision describes endpoints with so many bits, p-bit aside, and indices.
func NewPrecision(fieldBits, indexBits int, rule PBits) *Precision {
	p, bits, steps := new(Precision), fieldBits, 1<<indexBits-1
	if rule != NoPBits {
		bits++
	}
	p.steps.Fill(float32(steps))
	p.lastIndex.Fill(steps)
	p.perStep.Fill((1<<15 + steps/2) / steps)
	p.scale.Fill(min((1<<bits-1)<<15/255, 1<<15-1))
	p.lastField.Fill(1<<fieldBits - 1)
	p.justify.Fill(1 << (8 - bits))
	p.repeat.Fill(1 << (16 - bits))
	switch rule {
	case SharedPBit:
		p.shared.Fill(-1)
	case OddPBits:
		p.favor.Fill(decisive)
	}
	return p
}

// Fit is the two kernels that fit lines of one shape. Seed finds rough indices.
// Refine solves for the endpoints that suit the indices, rounds them, and finds
// new indices and their exact error; it may be repeated.
type Fit struct {
	Seed, Refine *lane.Kernel[Line, Precision]
}

// shape is what a pair of kernels is specialised for.
type shape struct {
	channels, subsets int
	pBits             bool
	// alpha says that the last channel is alpha, whose 0 and 255 must survive.
	alpha bool
}

func (s shape) mode6() bool { return s.pBits && s.subsets == 1 }

var (
	scalar      = shape{channels: 1, subsets: 1}
	scalarAlpha = shape{channels: 1, subsets: 1, alpha: true}
	vector      = shape{channels: 2, subsets: 1}
	vectorAlpha = shape{channels: 3, subsets: 1, alpha: true}
	whole       = shape{channels: 3, subsets: 1, pBits: true}
	wholeAlpha  = shape{channels: 4, subsets: 1, pBits: true, alpha: true}
	split       = shape{channels: 3, subsets: 2, pBits: true}
	splitAlpha  = shape{channels: 4, subsets: 2, pBits: true, alpha: true}
)

// The fits for the planes of modes 4 and 5, for mode 6, and for two subsets.
var (
	FitScalar      = Fit{lane.Define("FitScalar.Seed", scalar.seed), lane.Define("FitScalar.Refine", scalar.refine)}
	FitScalarAlpha = Fit{lane.Define("FitScalarAlpha.Seed", scalarAlpha.seed), lane.Define("FitScalarAlpha.Refine", scalarAlpha.refine)}
	FitVector      = Fit{lane.Define("FitVector.Seed", vector.seed), lane.Define("FitVector.Refine", vector.refine)}
	FitVectorAlpha = Fit{lane.Define("FitVectorAlpha.Seed", vectorAlpha.seed), lane.Define("FitVectorAlpha.Refine", vectorAlpha.refine)}
	FitWhole       = Fit{lane.Define("FitWhole.Seed", whole.seed), lane.Define("FitWhole.Refine", whole.refine)}
	FitWholeAlpha  = Fit{lane.Define("FitWholeAlpha.Seed", wholeAlpha.seed), lane.Define("FitWholeAlpha.Refine", wholeAlpha.refine)}
	FitSplit       = Fit{lane.Define("FitSplit.Seed", split.seed), lane.Define("FitSplit.Refine", split.refine)}
	FitSplitAlpha  = Fit{lane.Define("FitSplitAlpha.Seed", splitAlpha.seed), lane.Define("FitSplitAlpha.Refine", splitAlpha.refine)}
)

// perSubset is a value for each subset.
type perSubset [2]lane.Pair

// at returns the value for each of a pair's texels, given their mask in Line.second.
func (v *perSubset) at(s shape, second lane.Pair) lane.Pair {
	if s.subsets == 1 {
		return v[0]
	}
	return v[0].Xor(v[0].Xor(v[1]).And(second))
}

// extremes returns each subset's least and greatest value, in both halves. The
// values are not negative.
func (s shape) extremes(l lane.Lane, line *Line, values *[pairs]lane.Pair) (low, high perSubset) {
	for subset := range s.subsets {
		for i, value := range values {
			forLow, forHigh := value, value
			if s.subsets == 2 {
				outside := l.Pair(&line.second[i])
				if subset == 1 {
					outside = outside.Xor(lane.P(-1))
				}
				forLow, forHigh = value.Or(outside.Shr(1)), value.Or(outside)
			}
			if i > 0 {
				forLow, forHigh = forLow.Min(low[subset]), forHigh.Max(high[subset])
			}
			low[subset], high[subset] = forLow, forHigh
		}
		low[subset], high[subset] = low[subset].Min(low[subset].Swap()), high[subset].Max(high[subset].Swap())
	}
	return low, high
}

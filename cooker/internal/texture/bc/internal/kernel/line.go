package kernel

import "github.com/galley/galley/internal/lane"

const maxSubsets = 3

// Line is the fit of a line segment to each subset of a block's texels. It
// serves every BC7 mode.
type Line struct {
	texels [4][pairs]lane.Pairs
	// later masks the texels of the second subset, and of the third.
	later [maxSubsets - 1][pairs]lane.Pairs
	// ignored masks the texels of a cut-out that have no say in the endpoints.
	ignored [pairs]lane.Pairs
	// notAlpha masks the lanes whose last channel is a colour after all.
	notAlpha lane.Pairs

	subsets [maxSubsets]subset
	indices [pairs]lane.Pairs
	// error covers all channels, and alphaError the last where it is alpha. In a
	// cut-out, invisible texels count only for their fringe.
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
	p := new(Precision)
	steps := 1<<indexBits - 1
	bits := fieldBits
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

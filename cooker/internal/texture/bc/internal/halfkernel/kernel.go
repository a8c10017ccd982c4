// Package halfkernel holds the arithmetic of the BC6H encoder, for eight blocks
// at a time, one in each lane.
//
// BC6H interpolates the bits of half floats, which rise about as the logarithm
// of light does. So a texel here is those bits, stretched to the endpoints' range
// of 0 to 65535, and an error is the same share of the light at any brightness.
package halfkernel

//go:generate go -C ../../../../../../tools run -tags lanetrace ./lanegen

import "github.com/galley/galley/internal/lane"

const (
	texels = 16
	colors = 3
	// stretch undoes the decoder's last step, which is times 31, over 64, rounded down.
	stretch = 64.0 / 31
	// largestHalf is the bits of the largest finite half float.
	largestHalf = 0x7bff
)

// Candidates is how many partitions Rank finds.
const Candidates = 4

// Batch names the blocks that a kernel works on.
type Batch struct {
	// Offsets locates each block in Work.Rows.
	Offsets lane.Offsets
	// Members has a bit for each texel of the second subset, and Anchor is that subset's anchor texel.
	Members, Anchor lane.Ints
}

// Work is the memory through which kernels pass their results.
type Work struct {
	texels [texels][colors]lane.Floats
	// Ranked has the likeliest partitions in its PartitionMask, best first.
	Ranked [Candidates]lane.Ints
	Fit    Fit
	// Rows is the image, as RGBA16F, from each of its first four rows on: from the
	// first pixel, and from the third.
	Rows [4][2][]byte
}

// Fit is the fields of a bcn.HalfBlock.
type Fit struct {
	Mode lane.Ints
	Ends [4][colors]lane.Ints
	// Indices has those of eight texels each.
	Indices [2]lane.Ints
	// Error is the summed squares of what the decoded bits miss by.
	Error lane.Floats
}

// Step is a kernel that works on a batch.
type Step = *lane.Kernel[Work, Batch]

// Gather loads each block. What BC6H cannot hold is clamped. Texels are whole numbers,
// so that their sums are exact, and so is a flat block.
var Gather = lane.Define("Gather", func(l lane.Lane, w *Work, batch *Batch) {
	for i := 0; i < texels; i += 2 {
		// Each pair has one byte of red and of blue, or of green and of alpha.
		bytes := l.Pixels(&w.Rows[i/4][i%4/2], &batch.Offsets)
		for pixel := range 2 {
			halves := func(low int) lane.Int {
				return bytes[low][pixel].Or(bytes[low+1][pixel].Shl(8)).Max(lane.P(0)).Min(lane.P(largestHalf)).AsInt()
			}
			redBlue, green := halves(0), halves(2)
			for c, half := range [colors]lane.Int{redBlue.And(lane.I(0xffff)), green.And(lane.I(0xffff)), redBlue.Shr(16)} {
				l.SetFloat(&w.texels[i+pixel][c], whole(half.Float().Add(lane.F(0.75)).Mul(lane.F(stretch))))
			}
		}
	}
})

func (w *Work) texel(l lane.Lane, i int) color {
	return each(func(c int) lane.Float { return l.Float(&w.texels[i][c]) })
}

// Package kernel holds the arithmetic of the block encoders, for eight blocks
// at a time, one in each lane. Which kernels a block goes through is up to bc.
package kernel

//go:generate go -C ../../../../../../tools run -tags lanetrace ./lanegen

import "github.com/galley/galley/internal/lane"

// pairs is how many lane.Pair hold one channel of a block. Pair i is texels 2i and 2i+1.
const pairs = 8

// There are three channels of colour, and then alpha.
const (
	colors = 3
	alpha  = 3
)

// Batch names the blocks that a kernel works on.
type Batch struct {
	// Offsets locates each block in Work.Rows.
	Offsets lane.Offsets
	// Choice is a block's rotation in modes 4 and 5, or its Partition.
	Choice lane.Ints
	// third has a bit for each texel of the third subset. See FindThirds.
	third lane.Ints
	// Planes is the prospect of mode 5, of mode 4 and of its fine form,
	// and last the best of them.
	Planes [4]lane.Ints
}

// The uses of Work.Lines. Block has the texels as gathered, and Vector and
// Scalar are its two planes in modes 4 and 5.
const (
	Block = iota
	Vector
	Scalar
)

// Work is the memory through which kernels pass their results.
type Work struct {
	Lines   [3]Line
	Ramps   [2]Ramp
	Survey  Survey
	Ranking Ranking
	Packed  Packed
	// Rows is the image from each of its first four rows on.
	Rows [4][]byte
}

// Packed is finished blocks.
type Packed struct {
	Words [4]lane.Ints
	// Error is the summed squared error of all channels, AlphaError included.
	Error, AlphaError lane.Ints
}

// Step is a kernel that works on a batch.
type Step = *lane.Kernel[Work, Batch]

// The gathers load the first channels of each block into the Block line.
var (
	GatherR    = lane.Define("GatherR", gather(1))
	GatherRG   = lane.Define("GatherRG", gather(2))
	GatherRGB  = lane.Define("GatherRGB", gather(3))
	GatherRGBA = lane.Define("GatherRGBA", gather(4))
)

func gather(channels int) func(lane.Lane, *Work, *Batch) {
	return func(l lane.Lane, w *Work, batch *Batch) {
		for y := range w.Rows {
			row := l.Pixels(&w.Rows[y], &batch.Offsets)
			for c := range channels {
				l.SetPair(&w.Lines[Block].texels[c][2*y], row[c][0])
				l.SetPair(&w.Lines[Block].texels[c][2*y+1], row[c][1])
			}
		}
	}
}

// total adds a pair's halves.
func total(p lane.Pair) lane.Float { return p.Dot(lane.P(1)).Float() }

// both puts a number, less its fraction, in both halves of a pair.
func both(f lane.Float) lane.Pair { return f.Int().AsPair().Low() }

// join puts two numbers that are not negative, less their fractions, in a pair.
func join(low, high lane.Float) lane.Pair { return low.Int().Or(high.Int().Shl(16)).AsPair() }

func not(mask lane.Pair) lane.Pair { return mask.Xor(lane.P(-1)) }

func abs(f lane.Float) lane.Float { return f.AsInt().And(lane.I(1<<31 - 1)).AsFloat() }

func clamp(f lane.Float, low, high float32) lane.Float {
	return f.Max(lane.F(low)).Min(lane.F(high))
}

// extremes returns the least and the greatest of a channel's texels, in both halves.
func extremes(l lane.Lane, texels *[pairs]lane.Pairs) (low, high lane.Pair) {
	low, high = l.Pair(&texels[0]), l.Pair(&texels[0])
	for i := 1; i < pairs; i++ {
		low, high = low.Min(l.Pair(&texels[i])), high.Max(l.Pair(&texels[i]))
	}
	return low.Min(low.Swap()), high.Max(high.Swap())
}

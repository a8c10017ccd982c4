package kernel

import (
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

// These prepare gathered blocks for a fit, as Batch.Choice says.
var (
	// Split marks the texels of the Block line that are in the second subset.
	Split = lane.Define("Split", markSubsets)
	// Rotate and RotateAlpha deal the channels to the Vector line and the Scalar line.
	Rotate      = lane.Define("Rotate", rotate(false))
	RotateAlpha = lane.Define("RotateAlpha", rotate(true))
)

// Partition returns the Batch.Choice for a two-subset partition.
func Partition(number int) int32 {
	return int32(number) | int32(bcn.Anchors2[number])<<8 | int32(bcn.Partitions2[number])<<16
}

func markSubsets(l lane.Lane, w *Work, batch *Batch) {
	members := l.Int(&batch.Choice).AsPair().High()
	for i := range pairs {
		bits := lane.Halves(1<<(2*i), 2<<(2*i))
		l.SetPair(&w.Lines[Block].second[i], members.And(bits).Equal(bits))
	}
}

// rotated masks the lanes that have one rotation.
func rotated(l lane.Lane, batch *Batch, rotation int) lane.Pair {
	return l.Int(&batch.Choice).Equal(lane.I(rotation)).AsPair()
}

// rotate keeps the vector's alpha last, where an opaque block can do without
// it. The third colour takes the place of the one that went to the scalar.
// An opaque block cannot have rotation 0.
func rotate(withAlpha bool) func(lane.Lane, *Work, *Batch) {
	return func(l lane.Lane, w *Work, batch *Batch) {
		none, red, green := rotated(l, batch, 0), rotated(l, batch, 1), rotated(l, batch, 2)
		for i := range pairs {
			r, g, b := l.Pair(&w.Lines[Block].texels[0][i]), l.Pair(&w.Lines[Block].texels[1][i]), l.Pair(&w.Lines[Block].texels[2][i])
			l.SetPair(&w.Lines[Vector].texels[0][i], red.Select(b, r))
			l.SetPair(&w.Lines[Vector].texels[1][i], green.Select(b, g))
			lone := red.Select(r, green.Select(g, b))
			if withAlpha {
				a := l.Pair(&w.Lines[Block].texels[alpha][i])
				l.SetPair(&w.Lines[Vector].texels[2][i], none.Select(b, a))
				lone = none.Select(a, lone)
			}
			l.SetPair(&w.Lines[Scalar].texels[0][i], lone)
		}
		if withAlpha {
			l.SetPair(&w.Lines[Vector].notAlpha, none)
			l.SetPair(&w.Lines[Scalar].notAlpha, none.Xor(lane.P(-1)))
		}
	}
}

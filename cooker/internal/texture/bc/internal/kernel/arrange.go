package kernel

import (
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

// These prepare gathered blocks for a fit, as Batch.Choice says.
var (
	// SplitInTwo and SplitInThree mark the subsets of the Block line.
	SplitInTwo   = lane.Define("SplitInTwo", markSubsets(2))
	SplitInThree = lane.Define("SplitInThree", markSubsets(3))
	// Rotate and RotateAlpha deal the channels to the Vector line and the Scalar line.
	Rotate      = lane.Define("Rotate", rotate(false))
	RotateAlpha = lane.Define("RotateAlpha", rotate(true))
)

// The fields of a Batch.Choice that is a partition, by their lowest bit: its
// number, the anchors of the subsets after the first, and a bit for each texel
// of the second subset.
const (
	anchorsShift = 8
	anchorBits   = 4
	membersShift = 16
)

// Partition returns the Batch.Choice for a partition into two or three subsets.
func Partition(subsets, number int) int32 {
	if subsets == 2 {
		return int32(number) | int32(bcn.Anchors2[number])<<anchorsShift | int32(bcn.Partitions2[number])<<membersShift
	}
	anchors := int32(bcn.Anchors3[number][0]) | int32(bcn.Anchors3[number][1])<<anchorBits
	return int32(number) | anchors<<anchorsShift | int32(laterSubsets[number][0])<<membersShift
}

// laterSubsets has, for each partition into three, a bit for each texel of the
// second subset and of the third.
var laterSubsets = func() (members [64][2]uint16) {
	for number, subsets := range bcn.Partitions3 {
		for texel := range 16 {
			if subset := subsets >> (2 * texel) & 3; subset > 0 {
				members[number][subset-1] |= 1 << texel
			}
		}
	}
	return members
}()

// FindThirds looks up the third subsets, for which Choice has no room. It comes
// before SplitInThree.
func (b *Batch) FindThirds() {
	for l, choice := range b.Choice {
		b.third[l] = int32(laterSubsets[choice&choiceMask][1])
	}
}

// texelMask has a mask for each texel of a block.
type texelMask [pairs]lane.Pair

// maskOf spreads out a bit for each texel, given in both halves.
func maskOf(texels lane.Pair) (mask texelMask) {
	for i := range mask {
		bits := lane.Halves(1<<(2*i), 2<<(2*i))
		mask[i] = texels.And(bits).Equal(bits)
	}
	return mask
}

func markSubsets(subsets int) func(lane.Lane, *Work, *Batch) {
	return func(l lane.Lane, w *Work, batch *Batch) {
		members := [2]lane.Pair{l.Int(&batch.Choice).AsPair().High(), l.Int(&batch.third).AsPair().Low()}
		for later := range subsets - 1 {
			for i, mask := range maskOf(members[later]) {
				l.SetPair(&w.Lines[Block].later[later][i], mask)
			}
		}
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
			texels := &w.Lines[Block].texels
			r, g, b := l.Pair(&texels[0][i]), l.Pair(&texels[1][i]), l.Pair(&texels[2][i])
			l.SetPair(&w.Lines[Vector].texels[0][i], red.Select(b, r))
			l.SetPair(&w.Lines[Vector].texels[1][i], green.Select(b, g))
			lone := red.Select(r, green.Select(g, b))
			if withAlpha {
				a := l.Pair(&texels[alpha][i])
				l.SetPair(&w.Lines[Vector].texels[2][i], none.Select(b, a))
				l.SetPair(&w.Lines[Vector].texels[alpha][i], a) // which tells the invisible texels
				lone = none.Select(a, lone)
			}
			l.SetPair(&w.Lines[Scalar].texels[0][i], lone)
		}
		if withAlpha {
			l.SetPair(&w.Lines[Vector].notAlpha, none)
			l.SetPair(&w.Lines[Scalar].notAlpha, not(none))
		}
	}
}

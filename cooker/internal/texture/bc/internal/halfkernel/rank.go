package halfkernel

import (
	"math"
	"math/bits"

	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

// BC6H has the first 32 of BC7's partitions into two.
const (
	partitions = 32
	// PartitionMask has the bits of Work.Ranked that number the partition.
	PartitionMask = partitions - 1
)

// Rank fills in Work.Ranked for a gathered block.
//
// It projects the texels on the plane of their two main axes, where a subset's
// spread along its best line, and across it, have a closed form. What lies across
// is lost. So is a small share of what lies along, to the steps between indices.
var Rank = lane.Define("Rank", func(l lane.Lane, w *Work, _ *Batch) {
	points := project(l, w)
	var all moments
	for _, point := range points {
		all = all.add(point)
	}
	var best [Candidates]lane.Int
	for i := range best {
		best[i] = lane.I(math.MaxInt32)
	}
	for number, members := range bcn.Partitions2[:partitions] {
		if bits.OnesCount16(members) > texels/2 {
			members = ^members // The smaller subset has fewer sums.
		}
		some := points[bits.TrailingZeros16(members)]
		for rest := members & (members - 1); rest != 0; rest &= rest - 1 {
			some = some.add(points[bits.TrailingZeros16(rest)])
		}
		count := bits.OnesCount16(members)
		cost := some.cost(count).Add(all.sub(some).cost(texels - count)).Max(lane.F(0))
		// Floats that are not negative order as their bits do, and the lowest bits matter least.
		score := cost.AsInt().And(lane.I(^PartitionMask)).Or(lane.I(number))
		for i, held := range best {
			best[i] = held.Min(score)
			score = score.Xor(held).Xor(best[i])
		}
	}
	for i, score := range best {
		l.SetInt(&w.Ranked[i], score)
	}
})

// moments sums x, y, xx, xy and yy over points of a plane.
type moments [5]lane.Float

func (m moments) add(other moments) moments {
	for i := range m {
		m[i] = m[i].Add(other[i])
	}
	return m
}

func (m moments) sub(other moments) moments {
	for i := range m {
		m[i] = m[i].Sub(other[i])
	}
	return m
}

// cost returns twice the error that a line through so many points is likely to leave.
func (m moments) cost(count int) lane.Float {
	const stepShare = 0.02
	perPoint := lane.F(1 / float32(count))
	meanX, meanY := m[0].Mul(perPoint), m[1].Mul(perPoint)
	xx, xy, yy := m[2].Sub(m[0].Mul(meanX)), m[3].Sub(m[0].Mul(meanY)), m[4].Sub(m[1].Mul(meanY))
	skew, twist := xx.Sub(yy), xy.Add(xy)
	gap := skew.Mul(skew).Add(twist.Mul(twist)).Sqrt()
	return xx.Add(yy).Sub(gap.Mul(lane.F(1 - stepShare)))
}

func project(l lane.Lane, w *Work) (points [texels]moments) {
	var sum color
	for i := range texels {
		sum = sum.add(w.texel(l, i))
	}
	mean := sum.scale(lane.F(1.0 / texels))
	var spread, rest scatter
	for i := range texels {
		spread.include(w.texel(l, i).sub(mean))
	}
	first := spread.axis()
	for i := range points {
		offset := w.texel(l, i).sub(mean)
		points[i][0] = offset.dot(first)
		rest.include(offset.sub(first.scale(points[i][0])))
	}
	second := rest.axis()
	for i := range points {
		x := points[i][0]
		y := w.texel(l, i).sub(mean).sub(first.scale(x)).dot(second)
		points[i] = moments{x, y, x.Mul(x), x.Mul(y), y.Mul(y)}
	}
	return points
}

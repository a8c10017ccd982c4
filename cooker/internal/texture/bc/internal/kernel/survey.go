package kernel

import (
	"math"
	"math/bits"

	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

// Survey is the search for a two-subset partition.
type Survey struct {
	// Split is a prospect whose choice is a partition's number, and SplitSpread
	// has each partition's summed scatter about its subsets' means.
	Split       lane.Ints
	SplitSpread [64]lane.Floats

	// flat is each texel's place in the plane that fits the block best, about
	// their mean, and offPlane the scatter that this leaves out.
	flat     [16][2]lane.Floats
	offPlane lane.Floats
	splits   [64]lane.Ints
}

// The kernels that fill Work.Survey, in the order in which they run.
var (
	// Flatten and FlattenAlpha prepare the gathered blocks.
	Flatten      = lane.Define("Flatten", survey(3))
	FlattenAlpha = lane.Define("FlattenAlpha", survey(4))
	// ScoreCommon sets Split to the best of the first 32 partitions, and ScoreRare
	// goes on through the rest.
	ScoreCommon = lane.Define("ScoreCommon", scorePartitions(0))
	ScoreRare   = lane.Define("ScoreRare", scorePartitions(32))
	// NextSplit moves Split on to the next best of all 64.
	NextSplit = lane.Define("NextSplit", nextSplit)
)

// splitLoss is the share of the subsets' scatter that is lost to their indices.
const splitLoss = 0.004

func survey(channels int) func(lane.Lane, *Work, *Batch) {
	return func(l lane.Lane, w *Work, _ *Batch) {
		var m moments
		m.measure(l, &w.Lines[Block].texels, channels, nil)
		var scatter matrix
		scatter.scatter(&m, channels)
		w.flatten(l, &m, &scatter, channels)
	}
}

// flatten projects the texels on their two main axes, where a partition is cheap
// to score. It uses up the scatter matrix.
func (w *Work) flatten(l lane.Lane, m *moments, scatter *matrix, channels int) {
	const shift = fraction - 1 // a unit vector's taxicab length is up to 2
	for dimension := range 2 {
		axis := scatter.apply(scatter.axis(channels), channels)
		scale := lane.F(1).Div(dot(&axis, &axis, channels).Max(lane.F(1e-9)).Sqrt())
		var factors [4]lane.Pair
		for c := range channels {
			axis[c] = axis[c].Mul(scale)
			factors[c] = both(axis[c].Mul(lane.F(1<<15 - 2)))
		}
		mean := dot(&axis, &m.sums, channels).Mul(lane.F(1.0 / 16))
		for i := range pairs {
			var along lane.Pair
			for c := range channels {
				along = along.Add(l.Pair(&w.Lines[Block].texels[c][i]).Shl(shift).MulRound(factors[c]))
			}
			for half, pick := range [2]lane.Pair{lane.Halves(1, 0), lane.Halves(0, 1)} {
				l.SetFloat(&w.Survey.flat[2*i+half][dimension], along.Dot(pick).Float().Mul(lane.F(1.0/(1<<shift))).Sub(mean))
			}
		}
		scatter.deflate(&axis, channels)
	}
	l.SetFloat(&w.Survey.offPlane, scatter.trace(channels).Mul(lane.F(1.0/16)))
}

// deflate removes what lies along a unit vector.
func (s *matrix) deflate(axis *[4]lane.Float, channels int) {
	image := s.apply(*axis, channels)
	halfLength := dot(&image, axis, channels).Mul(lane.F(0.5))
	for c := range channels {
		image[c] = image[c].Sub(axis[c].Mul(halfLength))
	}
	for c := range channels {
		for d := c; d < channels; d++ {
			s[c][d] = s[c][d].Sub(image[c].Mul(axis[d])).Sub(axis[c].Mul(image[d]))
			s[d][c] = s[c][d]
		}
	}
}

// flatMoments are the sums over some texels of z = u+vi and of its square.
type flatMoments struct{ u, v, real, imaginary lane.Float }

func (m *flatMoments) sum(a, b *flatMoments) {
	*m = flatMoments{a.u.Add(b.u), a.v.Add(b.v), a.real.Add(b.real), a.imaginary.Add(b.imaginary)}
}

func (m *flatMoments) difference(a, b *flatMoments) {
	*m = flatMoments{a.u.Sub(b.u), a.v.Sub(b.v), a.real.Sub(b.real), a.imaginary.Sub(b.imaginary)}
}

// square returns the square of u+vi, and that of its magnitude.
func square(u, v lane.Float) (re, im, norm lane.Float) {
	uu, vv := u.Mul(u), v.Mul(v)
	return uu.Sub(vv), u.Add(u).Mul(v), uu.Add(vv)
}

// stop is a partition on a tour, and the texels to add and remove to have one
// of its subsets, starting from that of the stop before or from nothing.
type stop struct {
	partition, count int
	restart          bool
	add, remove      uint16
}

// tour orders 32 partitions so that each differs little from the last.
func tour(first int) []stop {
	var stops []stop
	var visited uint64
	var current uint16
	for range 32 {
		next := nearestStop(first, visited, current)
		if next.restart {
			current = 0
		}
		current ^= next.add | next.remove
		visited |= 1 << next.partition
		stops = append(stops, next)
	}
	return stops
}

// nearestStop returns the way to an unvisited partition that adds and removes
// the fewest texels.
func nearestStop(first int, visited uint64, current uint16) (nearest stop) {
	fewest := math.MaxInt
	for number := first; number < first+32; number++ {
		if visited>>number&1 != 0 {
			continue
		}
		for _, members := range []uint16{bcn.Partitions2[number], ^bcn.Partitions2[number]} {
			for _, from := range []uint16{current, 0} {
				changes := bits.OnesCount16(members ^ from)
				if changes < fewest {
					fewest = changes
					nearest = stop{
						partition: number, count: bits.OnesCount16(members),
						restart: from == 0, add: members &^ from, remove: from &^ members,
					}
				}
			}
		}
	}
	return nearest
}

func scorePartitions(first int) func(lane.Lane, *Work, *Batch) {
	stops := tour(first)
	return func(l lane.Lane, w *Work, _ *Batch) {
		var texels [16]flatMoments
		var all, part flatMoments
		var scatter lane.Float
		for i := range texels {
			u, v := l.Float(&w.Survey.flat[i][0]), l.Float(&w.Survey.flat[i][1])
			re, im, norm := square(u, v)
			texels[i] = flatMoments{u, v, re, im}
			scatter = scatter.Add(norm)
			all.sum(&all, &texels[i])
		}
		best := lane.I(-1)
		if first > 0 {
			best = l.Int(&w.Survey.Split)
		}
		for _, stop := range stops {
			if stop.restart {
				part = flatMoments{}
			}
			for rest := stop.add; rest != 0; rest &= rest - 1 {
				part.sum(&part, &texels[bits.TrailingZeros16(rest)])
			}
			for rest := stop.remove; rest != 0; rest &= rest - 1 {
				part.difference(&part, &texels[bits.TrailingZeros16(rest)])
			}
			estimate, spread := scoreSplit(&part, &all, scatter, stop.count)
			score := prospect(estimate.Add(l.Float(&w.Survey.offPlane)), lane.I(stop.partition))
			l.SetFloat(&w.Survey.SplitSpread[stop.partition], spread)
			l.SetInt(&w.Survey.splits[stop.partition], score)
			best = best.Min(score)
		}
		l.SetInt(&w.Survey.Split, best)
	}
}

// scoreSplit estimates the error of two lines, one through a part of the texels
// and one through the rest. With z measured from a subset's mean, its best line
// leaves half of the sum of |z|² less the magnitude of the sum of z². The
// texels' mean is zero, so the rest's sum of z is the part's negated.
func scoreSplit(part, all *flatMoments, scatter lane.Float, count int) (estimate, spread lane.Float) {
	re, im, norm := square(part.u, part.v)
	var rest flatMoments
	rest.difference(all, part)
	perCount := [2]float32{1 / float32(count), 1 / float32(16-count)}
	var lengths lane.Float
	for i, m := range [2]*flatMoments{part, &rest} {
		x, y := m.real.Sub(re.Mul(lane.F(perCount[i]))), m.imaginary.Sub(im.Mul(lane.F(perCount[i])))
		lengths = lengths.Add(x.Mul(x).Add(y.Mul(y)).Sqrt())
	}
	spread = scatter.Sub(norm.Mul(lane.F(perCount[0] + perCount[1])))
	return spread.Mul(lane.F(0.5 + splitLoss)).Sub(lengths.Mul(lane.F(0.5))), spread
}

func nextSplit(l lane.Lane, w *Work, _ *Batch) {
	// Taken from the next possible score, those already used wrap to the top.
	floor := l.Int(&w.Survey.Split).Add(lane.I(1))
	step := lane.I(-1)
	for i := range w.Survey.splits {
		step = step.Min(l.Int(&w.Survey.splits[i]).Sub(floor))
	}
	l.SetInt(&w.Survey.Split, floor.Add(step))
}

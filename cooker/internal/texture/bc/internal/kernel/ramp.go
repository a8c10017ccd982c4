package kernel

import (
	"math"

	"github.com/galley/galley/internal/lane"
)

// Ramp is the best BC4 block so far for one channel: eight values, evenly
// spaced from low to high.
type Ramp struct {
	// ends has low in its low half.
	ends lane.Pairs
	// error is in 49ths, against the real numbers that a GPU computes.
	error lane.Ints
}

// Attempt is a place to start the search for a ramp.
type Attempt struct {
	// inset moves each end from its extreme texel, by a share of their distance.
	inset lane.Pairs
}

// NewAttempt moves the low and the high end inward by so many 64ths.
func NewAttempt(low, high int) *Attempt {
	a := new(Attempt)
	for l := range a.inset {
		a.inset[l] = [2]int16{int16(low << 9), int16(-high << 9)}
	}
	return a
}

// The kernels for BC4, and with RG for BC5. Start fits Work.Ramps from the
// extreme texels, Try keeps the best fit of those that it is given to start
// from, and Pack sets Work.Packed.
var (
	StartRampR  = lane.Define("StartRampR", startRamps(1))
	StartRampRG = lane.Define("StartRampRG", startRamps(2))
	TryRampR    = lane.Define("TryRampR", tryRamps(1))
	TryRampRG   = lane.Define("TryRampRG", tryRamps(2))
	PackRampR   = lane.Define("PackRampR", packRamps(1))
	PackRampRG  = lane.Define("PackRampRG", packRamps(2))
)

const rampSteps = 7

// gauge finds the nearest step of a ramp.
type gauge struct{ low, high, span, perSpan lane.Pair }

func newGauge(ends lane.Pair) gauge {
	span := ends.Dot(lane.Halves(-1, 1)).Float().Max(lane.F(1))
	return gauge{ends.Low(), ends.High(), ends.High().Sub(ends.Low()), both(lane.F(rampSteps << 12).Div(span).Add(lane.F(0.5)))}
}

// step takes texels that lie between the ends, and a bias in 4096ths of a step.
func (g *gauge) step(texels, lean lane.Pair) lane.Pair {
	return lean.Add(texels.Sub(g.low).Mul(g.perSpan)).MulRound(lane.P(1 << 3))
}

func (g *gauge) clamp(texels lane.Pair) lane.Pair { return texels.Max(g.low).Min(g.high) }

func startRamps(channels int) func(lane.Lane, *Work, *Batch) {
	return func(l lane.Lane, w *Work, _ *Batch) {
		// Each stage waits long for a division, which the other channel's work fills.
		var fits [2]rampFit
		for c := range channels {
			fits[c].start(l, &w.Lines[Block].texels[c], nil)
		}
		for c := range channels {
			fits[c].solve(l, &w.Lines[Block].texels[c], nil)
		}
		for c := range channels {
			l.SetPair(&w.Ramps[c].ends, fits[c].ends())
			l.SetInt(&w.Ramps[c].error, lane.I(math.MaxInt32))
		}
	}
}

func tryRamps(channels int) func(lane.Lane, *Work, *Attempt) {
	return func(l lane.Lane, w *Work, attempt *Attempt) {
		for c := range channels {
			texels, ramp := &w.Lines[Block].texels[c], &w.Ramps[c]
			var fit rampFit
			fit.start(l, texels, attempt)
			fit.solve(l, texels, attempt)
			ends := fit.ends()
			g := newGauge(ends)
			var squares lane.Int
			for i := range texels {
				pair := l.Pair(&texels[i])
				miss := g.step(g.clamp(pair), lane.Pair{}).Mul(g.span).Sub(pair.Sub(g.low).Mul(lane.P(rampSteps)))
				squares = squares.Add(miss.Dot(miss))
			}
			l.SetPair(&ramp.ends, l.Int(&ramp.error).Greater(squares).AsPair().Select(ends, l.Pair(&ramp.ends)))
			l.SetInt(&ramp.error, squares.Min(l.Int(&ramp.error)))
		}
	}
}

// rampFit finds the best ends for the steps that texels have between their
// extremes, as moved by an attempt if there is one.
type rampFit struct {
	outer       lane.Pair
	gauge       gauge
	first, last lane.Float
}

func (f *rampFit) start(l lane.Lane, texels *[pairs]lane.Pairs, attempt *Attempt) {
	low, high := extremes(l, texels)
	f.outer = low.WithHigh(high)
	start := f.outer
	if attempt != nil {
		start = start.Add(high.Sub(low).MulRound(l.Pair(&attempt.inset)))
	}
	f.gauge = newGauge(start)
}

func (f *rampFit) solve(l lane.Lane, texels *[pairs]lane.Pairs, attempt *Attempt) {
	g := &f.gauge
	var steps, values lane.Pair
	var squares, products lane.Int
	for i := range texels {
		pair := l.Pair(&texels[i])
		within := pair
		if attempt != nil {
			within = g.clamp(pair)
		}
		step := g.step(within, lane.Pair{})
		steps, values = steps.Add(step), values.Add(pair)
		squares, products = squares.Add(step.Dot(step)), products.Add(step.Dot(pair))
	}
	fit := newRegression(lane.F(16), total(steps), squares.Float())
	f.first, f.last = fit.ends(total(values), products.Float(), lane.F(rampSteps))
}

func (f *rampFit) ends() lane.Pair {
	outer, low, span := f.outer, f.outer.Low(), f.outer.High().Sub(f.outer.Low())
	ends := join(f.first.Add(lane.F(0.5)), f.last.Add(lane.F(0.5)))
	// A mask's 0 and 255 stay exact, and so does whatever fits in steps of one.
	ends = outer.Equal(lane.Halves(0, 255)).Select(outer, ends)
	exact := low.Min(lane.P(255 - rampSteps)).Add(lane.Halves(0, rampSteps))
	return span.Greater(lane.P(rampSteps)).Select(ends, exact)
}

func packRamps(channels int) func(lane.Lane, *Work, *Batch) {
	return func(l lane.Lane, w *Work, _ *Batch) {
		var b bitWriter
		var squares lane.Int
		for c := range channels {
			ends := l.Pair(&w.Ramps[c].ends)
			g := newGauge(ends)
			var steps [pairs]lane.Pair
			for i := range steps {
				pair := l.Pair(&w.Lines[Block].texels[c][i])
				// Decoders to bytes round down and GPUs do not. Leaning an eighth of
				// a level upward gains much in the first and costs little in the second.
				steps[i] = g.step(g.clamp(pair), g.perSpan.Shr(3))
				miss := steps[i].Mul(g.span).MulHigh(lane.P(1<<16/rampSteps + 1)).Add(g.low).Sub(pair)
				squares = squares.Add(miss.Dot(miss))
			}
			b.put(ends.Dot(lane.Halves(1<<8, 1)), 16)
			for _, half := range joinIndices(&steps, 3).halves {
				b.put(rampIndices(half), 24)
			}
		}
		b.store(l, &w.Packed)
		l.SetInt(&w.Packed.Error, squares)
	}
}

// rampIndices turns eight steps of three bits into BC4's indices, which run
// 1, 7, 6, 5, 4, 3, 2, 0 from low to high: minus the step, with 0 and 1 exchanged.
func rampIndices(steps lane.Int) lane.Int {
	ones, fours := lane.I(0o11111111), lane.I(0o44444444)
	negated := fours.Sub(steps.And(lane.I(0o33333333))).Xor(steps.And(fours)).Xor(fours)
	return negated.Xor(negated.Shr(1).Or(negated.Shr(2)).And(ones).Xor(ones))
}

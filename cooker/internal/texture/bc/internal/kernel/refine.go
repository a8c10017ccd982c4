package kernel

import "github.com/galley/galley/internal/lane"

// segment is a pair of endpoints in each channel.
type segment [4]lane.Pair

func (s shape) refine(l lane.Lane, line *Line, p *Precision) {
	var ends [maxSubsets]segment
	s.solve(l, line, p, &ends)
	for subset := range s.subsets {
		if s.pBits {
			s.extend(&ends[subset])
		}
		s.round(l, &line.subsets[subset], p, &ends[subset])
	}
	s.assign(l, line, p, &ends)
}

// regression is the least-squares fit of values to their indices.
type regression struct {
	count, sum, perCount, perSpread lane.Float
}

// newRegression starts from the count of the indices, their sum, and the sum of their squares.
func newRegression(count, sum, squares lane.Float) regression {
	spread := count.Mul(squares).Sub(sum.Mul(sum)).Max(lane.F(1))
	return regression{count, sum, lane.F(1).Div(count), lane.F(1).Div(spread)}
}

// ends returns the values at the first and the last index, given the sum of the
// values and that of their products with the indices.
func (r *regression) ends(values, products, steps lane.Float) (first, last lane.Float) {
	slope := r.count.Mul(products).Sub(r.sum.Mul(values)).Mul(r.perSpread)
	first = values.Sub(slope.Mul(r.sum)).Mul(r.perCount)
	return clamp(first, 0, 255), clamp(first.Add(slope.Mul(steps)), 0, 255)
}

// solve finds the best endpoints for the indices, with fractional bits.
func (s shape) solve(l lane.Lane, line *Line, p *Precision, ends *[maxSubsets]segment) {
	var sums perSubset
	var squares [maxSubsets]lane.Int
	var products [maxSubsets][4]lane.Int
	for subset := range s.subsets {
		for i := range pairs {
			index := l.Pair(&line.indices[i])
			if s.cutout {
				index = index.And(not(l.Pair(&line.ignored[i])))
			}
			index = s.within(s.membership(l, line, i), subset, index)
			sums[subset] = sums[subset].Add(index)
			squares[subset] = squares[subset].Add(index.Dot(index))
			for c := range s.channels {
				products[subset][c] = products[subset][c].Add(index.Dot(l.Pair(&line.texels[c][i])))
			}
		}
	}
	for subset := range s.subsets {
		part := &line.subsets[subset]
		fit := newRegression(l.Float(&part.count), total(sums[subset]), squares[subset].Float())
		for c := range s.channels {
			first, last := fit.ends(l.Float(&part.sums[c]), products[subset][c].Float(), l.Float(&p.steps))
			ends[subset][c] = join(first.Mul(lane.F(1<<fraction)), last.Mul(lane.F(1<<fraction)))
		}
	}
}

// extend moves the endpoints a hair apart, so that ties round outward. Where a
// segment has more indices than levels, a longer one loses nothing and a shorter
// one clips; and a flat channel is reached from the numbers on either side.
func (s shape) extend(ends *segment) {
	const margin = 20 // of 1 << fraction
	for c := range s.channels {
		greater := ends[c].Sub(ends[c].Swap()).Greater(lane.Halves(0, -1))
		ends[c] = ends[c].Sub(lane.P(margin)).Add(greater.And(lane.P(2 * margin))).Max(lane.P(0)).Min(lane.P(255 << fraction))
	}
}

// round stores the nearest endpoints that the mode has, and replaces ends with
// what they decode to.
func (s shape) round(l lane.Lane, part *subset, p *Precision, ends *segment) {
	toClear, toOpaque := l.Pair(&part.toClear), l.Pair(&part.toOpaque)
	if s.alpha {
		ends[s.channels-1] = toClear.Or(toOpaque).Select(toOpaque.And(lane.P(255<<fraction)), ends[s.channels-1])
	}
	// A p-bit of 1 is better when the channels lie, on average, nearer to odd numbers.
	oddness := l.Pair(&p.favor).Sub(lane.P(s.channels << fraction / 2))
	for c := range s.channels {
		ends[c] = ends[c].MulRound(l.Pair(&p.scale))
		oddness = oddness.Add(ends[c].Add(lane.P(1 << fraction)).And(lane.P(2<<fraction - 1)).Sub(lane.P(1 << fraction)).Abs())
	}
	if s.alpha {
		oddness = oddness.Add(toClear.Sub(toOpaque).Mul(lane.P(decisive)))
	}
	pBits := oddness.Add(oddness.Swap().And(l.Pair(&p.shared))).Greater(lane.P(0)).Shr(15)
	for c := range s.channels {
		field := ends[c].MulRound(lane.P(1 << (15 - fraction)))
		value := field
		if s.pBits {
			field = ends[c].Sub(pBits.Shl(fraction)).MulRound(lane.P(1 << (14 - fraction))).Min(l.Pair(&p.lastField))
			value = field.Add(field).Or(pBits)
		}
		l.SetPair(&part.fields[c], field)
		value = value.Mul(l.Pair(&p.justify))
		ends[c] = value.Add(value.MulHigh(l.Pair(&p.repeat)))
	}
	if s.pBits {
		l.SetPair(&part.pBits, pBits)
	}
}

// ruler measures texels along each subset's segment.
type ruler struct {
	start, span [4]perSubset
	// A texel's index is its product with axis, times gain. Sixteen bits would
	// not serve both short and long segments in one factor.
	axis [4]perSubset
	gain perSubset
}

func (r *ruler) set(subset int, ends *segment, channels int, steps lane.Float) {
	var span [4]lane.Float
	for c := range channels {
		r.start[c][subset] = ends[c].Low()
		r.span[c][subset] = ends[c].High().Sub(ends[c].Low()).Shl(fraction)
		span[c] = ends[c].Dot(lane.Halves(-1, 1)).Float()
	}
	perLength := steps.Mul(lane.F(1 << (15 - fraction))).Div(dot(&span, &span, channels).Max(lane.F(1)))
	gain := taxicab(&span, channels).Mul(perLength).Int().Add(lane.I(1))
	scale := perLength.Mul(lane.F(1<<15 - 1)).Div(gain.Float())
	r.gain[subset] = gain.AsPair().Low()
	for c := range channels {
		r.axis[c][subset] = both(span[c].Mul(scale))
	}
}

// weight returns the share of the second endpoint, such that MulRound with a
// ruler's span rounds exactly as a decoder does.
func weight(l lane.Lane, p *Precision, index lane.Pair) lane.Pair {
	return index.Shl(6).MulRound(l.Pair(&p.perStep)).Shl(9 - fraction)
}

// probe is a pair of texels as measured against their segments.
type probe struct {
	offset, span [4]lane.Pair
	along, gain  lane.Pair
}

// miss returns how far a channel decodes from the texels.
func (t *probe) miss(c int, weight lane.Pair) lane.Pair {
	return weight.MulRound(t.span[c]).Sub(t.offset[c])
}

// nearest returns the indices that the texels project on. In mode 6 the steps
// are so fine that rounding matters, so both neighbours are decoded.
func (s shape) nearest(l lane.Lane, p *Precision, t *probe) lane.Pair {
	last := l.Pair(&p.lastIndex)
	if !s.mode6() {
		return t.along.MulRound(t.gain).Max(lane.P(0)).Min(last)
	}
	upper := t.along.MulHigh(t.gain.Shl(1)).Max(lane.P(0)).Add(lane.P(1)).Min(last)
	lower := upper.Sub(lane.P(1))
	lowerWeight, upperWeight := weight(l, p, lower), weight(l, p, upper)
	var rise lane.Pair
	for c := range s.channels {
		a, b := t.miss(c, lowerWeight), t.miss(c, upperWeight)
		rise = rise.Add(b.Sub(a).Mul(b.Add(a)))
	}
	return lower.Sub(lane.P(0).Greater(rise))
}

// keepAlpha sends a clear or opaque texel to its endpoint, unless its index
// gives the exact alpha already.
func (s shape) keepAlpha(l lane.Lane, p *Precision, t *probe, index, alphas lane.Pair) lane.Pair {
	exact := t.miss(s.channels-1, weight(l, p, index)).Equal(lane.P(0))
	pinned := alphas.Equal(lane.P(0)).Or(alphas.Equal(lane.P(255)))
	return exact.Greater(pinned).Select(alphas.And(l.Pair(&p.lastIndex)), index)
}

// assign gives each texel the index nearest to it, and sums the error.
func (s shape) assign(l lane.Lane, line *Line, p *Precision, ends *[maxSubsets]segment) {
	var r ruler
	for subset := range s.subsets {
		r.set(subset, &ends[subset], s.channels, l.Float(&p.steps))
	}
	last := s.channels - 1
	var others, ofLast, ofInvisible lane.Int
	var t probe
	for i := range pairs {
		m := s.membership(l, line, i)
		var along lane.Pair
		for c := range s.channels {
			t.offset[c] = l.Pair(&line.texels[c][i]).Sub(r.start[c].at(s, m))
			t.span[c] = r.span[c].at(s, m)
			along = along.Add(t.offset[c].Shl(fraction).MulRound(r.axis[c].at(s, m)))
		}
		t.along = along
		t.gain = r.gain.at(s, m)
		index := s.nearest(l, p, &t)
		if s.alpha {
			index = s.keepAlpha(l, p, &t, index, l.Pair(&line.texels[last][i]).Or(l.Pair(&line.notAlpha)))
		}
		l.SetPair(&line.indices[i], index)
		share := weight(l, p, index)
		for c := range s.channels {
			miss := t.miss(c, share)
			if s.cutout {
				unseen := miss.And(invisible(l, line, i))
				ofInvisible = ofInvisible.Add(fringe(unseen))
				miss = miss.Xor(unseen)
			}
			if c == last {
				ofLast = ofLast.Add(miss.Dot(miss))
			} else {
				others = others.Add(miss.Dot(miss))
			}
		}
	}
	if s.cutout {
		others = others.Add(s.fringeCost(ofInvisible))
	}
	l.SetInt(&line.error, others.Add(ofLast))
	if s.alpha {
		l.SetInt(&line.alphaError, l.Pair(&line.notAlpha).AsInt().Select(lane.I(0), ofLast))
	}
}

package kernel

import "github.com/galley/galley/internal/lane"

// fraction is the number of fractional bits in a texel while it is projected.
const fraction = 7

// seed projects each subset on its axis, and spreads the indices evenly from
// the lowest texel to the highest.
func (s shape) seed(l lane.Lane, line *Line, p *Precision) {
	if s.alpha {
		s.pinAlpha(l, line)
	}
	if s.cutout {
		s.ignoreInvisible(l, line)
	}
	axes, origin := s.axes(l, line)
	var along [pairs]lane.Pair
	for i := range along {
		if s.channels == 1 {
			along[i] = l.Pair(&line.texels[0][i]).Shl(fraction)
			continue
		}
		m := s.membership(l, line, i)
		along[i] = origin.at(s, m)
		for c := range s.channels {
			along[i] = along[i].Add(l.Pair(&line.texels[c][i]).Shl(fraction).MulRound(axes[c].at(s, m)))
		}
	}
	low, high := s.extremes(l, line, &along)
	var scale perSubset // from the subset's extent to 128
	for subset := range s.subsets {
		extent := high[subset].Sub(low[subset]).Dot(lane.Halves(1, 0)).Float()
		scale[subset] = both(lane.F(1 << 22).Div(extent.Max(lane.F(128.01))))
	}
	steps := l.Pair(&p.lastIndex).Shl(8)
	for i := range along {
		m := s.membership(l, line, i)
		l.SetPair(&line.indices[i], along[i].Sub(low.at(s, m)).MulRound(scale.at(s, m)).MulRound(steps))
	}
}

// axes returns each subset's axis for MulRound, and an origin that keeps every
// projection on it from being negative. It notes the sums that refine needs.
func (s shape) axes(l lane.Lane, line *Line) (axes [4]perSubset, origin perSubset) {
	var mask *texelMask
	if s.cutout {
		mask = new(heeded(l, line))
	}
	parts := s.measure(l, line, mask)
	s.noteSums(l, line, &parts)
	if s.cutout && s.alpha { // the axis has to lead to the ignored texels too
		parts = s.measure(l, line, nil)
	}
	for subset := range s.subsets {
		var scatter matrix
		scatter.scatter(&parts[subset], s.channels)
		if s.mode6() && !s.cutout {
			scatter.store(l, &line.subsets[0].scatter, s.channels)
		}
		axis := scatter.axis(s.channels)
		scale := lane.F(1<<15 - 1).Div(taxicab(&axis, s.channels).Max(lane.F(1)))
		if s.alpha { // point from clear to opaque, as pinAlpha expects
			scale = scale.AsInt().Or(axis[s.channels-1].AsInt().And(lane.I(-1 << 31))).AsFloat()
		}
		for c := range s.channels {
			axes[c][subset] = both(axis[c].Mul(scale))
			origin[subset] = origin[subset].Sub(axes[c][subset].Min(lane.P(0)).MulRound(lane.P(255 << fraction)))
		}
	}
	return axes, origin
}

// measure takes each subset's moments, of the texels under a mask or of all.
func (s shape) measure(l lane.Lane, line *Line, mask *texelMask) (parts [maxSubsets]moments) {
	parts[0].measure(l, &line.texels, s.channels, mask)
	for later := range s.subsets - 1 {
		var members texelMask
		for i := range members {
			members[i] = l.Pair(&line.later[later][i])
			if mask != nil {
				members[i] = members[i].And(mask[i])
			}
		}
		parts[later+1].measure(l, &line.texels, s.channels, &members)
		parts[0].remove(&parts[later+1], s.channels)
	}
	return parts
}

func (s shape) noteSums(l lane.Lane, line *Line, parts *[maxSubsets]moments) {
	for subset := range s.subsets {
		l.SetFloat(&line.subsets[subset].count, parts[subset].count)
		for c := range s.channels {
			l.SetFloat(&line.subsets[subset].sums[c], parts[subset].sums[c])
		}
	}
}

// pinAlpha decides which endpoints must be clear or opaque. A subset's clear
// texels use its first endpoint and its opaque texels the second, unless all
// its texels are alike, when both endpoints serve.
func (s shape) pinAlpha(l lane.Lane, line *Line) {
	var alphas [pairs]lane.Pair
	for i := range alphas {
		alphas[i] = l.Pair(&line.texels[s.channels-1][i])
	}
	low, high := s.extremes(l, line, &alphas)
	for subset := range s.subsets {
		ends := low[subset].WithHigh(high[subset]).Or(l.Pair(&line.notAlpha))
		l.SetPair(&line.subsets[subset].toClear, ends.Equal(lane.P(0)))
		l.SetPair(&line.subsets[subset].toOpaque, ends.Equal(lane.P(255)))
	}
}

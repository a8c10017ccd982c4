package kernel

import "github.com/galley/galley/internal/lane"

// A cut-out is a block with both visible and invisible texels. Its endpoints
// are solved for the visible ones alone. The invisible ones then take the
// nearest index, which in a plane of colour lies among the visible colours.
//
// A line with alpha is different: its clear end is wherever the visible texels
// point to, and may be any colour. Filtering would show that as a fringe, so an
// invisible texel that strays far adds to the error by which fits are compared.
const (
	// fringeTolerance is how far a channel may stray for nothing.
	fringeTolerance = 24
	// fringeShift divides the squares of the rest by a power of two.
	fringeShift = 4
	// planeFringe is the most that a plane of colour is charged. Its visible error
	// owes nothing to invisible texels, so no colour under them can cost the
	// visible ones more than this, which is under 2 in each channel.
	planeFringe = 128
)

func invisible(l lane.Lane, line *Line, pair int) lane.Pair {
	return l.Pair(&line.texels[alpha][pair]).Equal(lane.P(0))
}

// fringe returns the squares of what invisible texels miss by beyond the tolerance.
func fringe(miss lane.Pair) lane.Int {
	excess := miss.Abs().Sub(lane.P(fringeTolerance)).Max(lane.P(0))
	return excess.Dot(excess)
}

// fringeCost returns what a block's summed fringe adds to its error.
func (s shape) fringeCost(sum lane.Int) lane.Int {
	cost := sum.Shr(fringeShift)
	if s.alpha {
		return cost
	}
	return cost.Min(lane.I(planeFringe))
}

// ignoreInvisible sets Line.ignored. It spares a subset with alpha whose texels
// are all clear or opaque. Each kind has an endpoint to itself there, so the
// invisible texels can have their own colour at no cost.
func (s shape) ignoreInvisible(l lane.Lane, line *Line) {
	var blends perSubset
	for subset := range s.subsets {
		var between lane.Pair
		for i := range pairs {
			alphas := s.within(s.membership(l, line, i), subset, l.Pair(&line.texels[alpha][i]))
			between = between.Or(alphas.Add(lane.P(1)).And(lane.P(254))) // 0 for just 0 and 255
		}
		blends[subset] = between.Or(between.Swap()).Greater(lane.P(0))
	}
	for i := range pairs {
		ignored := invisible(l, line, i)
		if s.alpha {
			ignored = ignored.And(blends.at(s, s.membership(l, line, i)))
		}
		l.SetPair(&line.ignored[i], ignored)
	}
}

// heeded masks the texels that are not ignored.
func heeded(l lane.Lane, line *Line) (mask texelMask) {
	for i := range mask {
		mask[i] = not(l.Pair(&line.ignored[i]))
	}
	return mask
}

package halfkernel

import (
	"cmp"
	"slices"

	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

// FitOne and FitTwo fill in Work.Fit with a line through a gathered block, or
// through each of the Batch's two subsets.
var (
	FitOne = lane.Define("FitOne", fit(1))
	FitTwo = lane.Define("FitTwo", fit(2))
)

// line is the two endpoints of a subset.
type line [2]color

// fitter is a block that is being fitted.
type fitter struct {
	l       lane.Lane
	w       *Work
	subsets int
	// last is the highest index.
	last float32
	// second masks the texels of the second subset, and anchor is its anchor texel.
	second [texels]lane.Int
	anchor lane.Int
}

func fit(subsets int) func(lane.Lane, *Work, *Batch) {
	modes := modesOf(subsets)
	return func(l lane.Lane, w *Work, batch *Batch) {
		f := fitter{l: l, w: w, subsets: subsets, last: float32(int(1)<<bcn.HalfModes[modes[0]].IndexBits() - 1)}
		if subsets == 2 {
			f.anchor = l.Int(&batch.Anchor)
			for i := range f.second {
				f.second[i] = l.Int(&batch.Members).And(lane.I(1 << i)).Equal(lane.I(1 << i))
			}
		}
		var all [2]line
		lines := all[:subsets]
		for subset := range lines {
			lines[subset] = f.anchored(subset, f.solve(subset))
		}
		f.quantize(lines, modes)
		f.finish(lines)
	}
}

// within makes a value zero unless texel i is in the subset.
func (f *fitter) within(subset, i int, value lane.Float) lane.Float {
	switch {
	case f.subsets == 1:
		return value
	case subset == 0:
		return f.second[i].Xor(lane.I(-1)).And(value.AsInt()).AsFloat()
	}
	return f.second[i].And(value.AsInt()).AsFloat()
}

// solve spreads indices over the subset's extent along its main axis, and returns
// the endpoints that suit those indices best, by least squares.
func (f *fitter) solve(subset int) line {
	var count lane.Float
	var sum color
	for i := range texels {
		count = count.Add(f.within(subset, i, lane.F(1)))
		texel := f.w.texel(f.l, i)
		sum = sum.add(each(func(c int) lane.Float { return f.within(subset, i, texel[c]) }))
	}
	mean := each(func(c int) lane.Float { return sum[c].Div(count) })
	// The offsets of other texels are zero, which adds nothing to any sum and lies within the extent.
	var offsets [texels]color
	var spread scatter
	for i := range offsets {
		offset := f.w.texel(f.l, i).sub(mean)
		offsets[i] = each(func(c int) lane.Float { return f.within(subset, i, offset[c]) })
		spread.include(offsets[i])
	}
	axis := spread.axis()
	var places [texels]lane.Float
	var low, high lane.Float
	for i, offset := range offsets {
		places[i] = offset.dot(axis)
		low, high = low.Min(places[i]), high.Max(places[i])
	}
	scale := lane.F(f.last).Div(high.Sub(low).Add(lane.F(tiny)))
	shift := lane.F(0.5).Sub(low.Mul(scale))
	var indexSum, indexSquares lane.Float
	var moment color
	for i, offset := range offsets {
		index := f.within(subset, i, whole(places[i].Mul(scale).Add(shift)))
		indexSum = indexSum.Add(index)
		indexSquares = indexSquares.Add(index.Mul(index))
		moment = moment.add(offset.scale(index))
	}
	meanIndex := indexSum.Div(count)
	// Indices that are not all equal vary by at least a half.
	slope := moment.scale(lane.F(1).Div(indexSquares.Sub(indexSum.Mul(meanIndex)).Max(lane.F(0.5))))
	first := mean.sub(slope.scale(meanIndex))
	return line{inRange(first), inRange(first.add(slope.scale(lane.F(f.last))))}
}

func inRange(end color) color {
	return each(func(c int) lane.Float { return end[c].Max(lane.F(0)).Min(lane.F(65535)) })
}

// laterAnchors has each texel that anchors a second subset in BC6H.
var laterAnchors = slices.Compact(slices.Sorted(slices.Values(bcn.Anchors2[:partitions])))

// anchored turns a line so that the subset's anchor texel is nearer its first end,
// since the top bit of that texel's index is not stored.
func (f *fitter) anchored(subset int, ends line) line {
	anchor := f.w.texel(f.l, 0)
	if subset == 1 {
		for _, i := range laterAnchors {
			anchor = pickColor(f.anchor.Equal(lane.I(int(i))), f.w.texel(f.l, int(i)), anchor)
		}
	}
	first, second := anchor.sub(ends[0]), anchor.sub(ends[1])
	backward := exceeds(first.dot(first), second.dot(second))
	return line{pickColor(backward, ends[1], ends[0]), pickColor(backward, ends[0], ends[1])}
}

// modesOf lists the modes that have so many subsets, coarsest first.
func modesOf(subsets int) (modes []int) {
	for number, mode := range bcn.HalfModes {
		if mode.Subsets == subsets {
			modes = append(modes, number)
		}
	}
	slices.SortStableFunc(modes, func(a, b int) int { return cmp.Compare(bcn.HalfModes[a].EndBits, bcn.HalfModes[b].EndBits) })
	return modes
}

// quantize takes the finest mode whose differences reach from the first endpoint to
// all others, as the coarsest always does. It leaves in lines what the endpoints decode to.
func (f *fitter) quantize(lines []line, modes []int) {
	var reach color
	for i := 1; i < 2*len(lines); i++ {
		difference := lines[i/2][i%2].sub(lines[0][0])
		reach = each(func(c int) lane.Float { return reach[c].Max(abs(difference[c])) })
	}
	stepOf := func(mode int) float32 { return float32(int(1) << (16 - bcn.HalfModes[mode].EndBits)) }
	chosen, step := lane.I(modes[0]), lane.F(stepOf(modes[0]))
	for _, mode := range modes[1:] {
		fits := lane.I(-1)
		for c, bits := range bcn.HalfModes[mode].DifferenceBits {
			fits = fits.And(exceeds(lane.F(float32(int(1)<<(bits-1)-1)*stepOf(mode)), reach[c]))
		}
		chosen = fits.Select(lane.I(mode), chosen)
		step = pick(fits, lane.F(stepOf(mode)), step)
	}
	f.l.SetInt(&f.w.Fit.Mode, chosen)
	perStep := lane.F(1).Div(step)
	highest := lane.F(65535).Mul(perStep).Int()
	for i := range 2 * len(lines) {
		end := &lines[i/2][i%2]
		for c := range end {
			code := end[c].Mul(perStep).Int()
			f.l.SetInt(&f.w.Fit.Ends[i][c], code)
			// A code stands for the middle of its step, but the outermost ones for the limits.
			middle := whole(code.Float().Add(lane.F(0.5)).Mul(step))
			end[c] = pick(code.Equal(highest), lane.F(65535), code.Greater(lane.I(0)).And(middle.AsInt()).AsFloat())
		}
	}
}

// finish gives each texel the index of its place along its line, and measures what
// the decoder will make of it. Each product is under 2^24, and so exact.
func (f *fitter) finish(lines []line) {
	var spans, rulers [2]color
	for subset, ends := range lines {
		span := ends[1].sub(ends[0])
		spans[subset] = span.scale(lane.F(1.0 / 64))
		rulers[subset] = span.scale(lane.F(f.last).Div(span.dot(span).Add(lane.F(tiny))))
	}
	var indices [2]lane.Int
	var total lane.Float
	for i := range texels {
		start, span, ruler := lines[0][0], spans[0], rulers[0]
		if f.subsets == 2 {
			start = pickColor(f.second[i], lines[1][0], start)
			span = pickColor(f.second[i], spans[1], span)
			ruler = pickColor(f.second[i], rulers[1], ruler)
		}
		texel := f.w.texel(f.l, i)
		index := texel.sub(start).dot(ruler).Add(lane.F(0.5)).Max(lane.F(0)).Min(f.highestIndex(i)).Int()
		indices[i/8] = indices[i/8].Or(index.Shl(i % 8 * (5 - f.subsets)))
		weight := whole(index.Float().Mul(lane.F(64 / f.last)).Add(lane.F(0.5)))
		miss := each(func(c int) lane.Float {
			decoded := whole(start[c].Add(span[c].Mul(weight)).Add(lane.F(0.5)))
			return decoded.Mul(lane.F(1 / stretch)).Int().Sub(texel[c].Mul(lane.F(1 / stretch)).Int()).Float()
		})
		total = total.Add(miss.dot(miss))
	}
	f.l.SetInt(&f.w.Fit.Indices[0], indices[0])
	f.l.SetInt(&f.w.Fit.Indices[1], indices[1])
	f.l.SetFloat(&f.w.Fit.Error, total)
}

// highestIndex keeps an anchor's top bit clear.
func (f *fitter) highestIndex(i int) lane.Float {
	ofAnchor := lane.F((f.last - 1) / 2)
	switch {
	case i == 0:
		return ofAnchor
	case f.subsets == 2 && slices.Contains(laterAnchors, uint8(i)):
		return pick(f.anchor.Equal(lane.I(i)), ofAnchor, lane.F(f.last))
	}
	return lane.F(f.last)
}

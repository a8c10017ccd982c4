package mip

import (
	"bytes"
	"image"
	"slices"
	"sync"
)

// texel is four channels in the space where they are averaged.
type texel [4]float32

// slackTexels is the capacity past its length that each row has, so that
// vector kernels need no tail.
const slackTexels = 8

// The two filters. Sharp has negative lobes, so where little alpha is left
// its alpha-weighted colour is a ratio of two sums near zero. Soft has none,
// and gives the colour there.
const (
	sharp = iota
	soft
	filters
)

// reducer scales one level to the next: across each row, and then down.
type reducer struct {
	content      Content
	across, down axis
	// starts and weights are the filters across. Starts count from the first
	// texel that any result reads.
	prepare sync.Once
	starts  []int32
	weights [filters][]float32
}

func newReducer(c Chain, from, to image.Point) *reducer {
	return &reducer{content: c.Content, across: newAxis(from.X, to.X, c.RepeatU), down: newAxis(from.Y, to.Y, c.RepeatV)}
}

func (r *reducer) tabulate() {
	a := r.across
	r.starts = make([]int32, a.to)
	for x, first := 0, a.start(0); x < a.to; x++ {
		r.starts[x] = int32(a.start(x) - first)
	}
	size := a.phases * a.taps
	both := make([]float32, filters*size)
	r.weights = [filters][]float32{both[:size], both[size:]}
	for x := range a.phases {
		a.weights(r.weights[sharp][x*a.taps:], r.weights[soft][x*a.taps:], x)
	}
}

// scratch is the rows that one band is filtered through.
type scratch struct {
	texels []texel
	// content is how the band is averaged, and used counts the filters that takes.
	content Content
	used    int
	// last is the newest source row, and equal how many in a row were the same.
	last  []byte
	equal int
	// line is a source row with its margins.
	line []texel
	// ring lists twice over the rows under the filter, already scaled across,
	// so that they stand in order from top on.
	ring    [filters][][]texel
	top     int
	weights [filters][]float32
	result  [filters][]texel
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) carve(r *reducer) {
	lineSize, width, taps := int(r.starts[r.across.to-1])+r.across.taps, r.across.to, r.down.taps
	padded := func(size int) int { return (size + slackTexels + 3) &^ 3 }
	total := padded(lineSize) + s.used*(taps+1)*padded(width)
	s.texels = slices.Grow(s.texels[:0], total)
	rest := s.texels[:total]
	take := func(size int) []texel {
		row := rest[:size]
		rest = rest[padded(size):]
		return row
	}
	s.line = take(lineSize)
	for f := range filters {
		s.weights[f] = slices.Grow(s.weights[f][:0], taps)[:taps]
	}
	for f := range s.used {
		s.ring[f], s.result[f] = s.ring[f][:0], take(width)
		for range taps {
			s.ring[f] = append(s.ring[f], take(width))
		}
		s.ring[f] = append(s.ring[f], s.ring[f]...)
	}
}

// reduce fills a band, given the rows of the level above. If opaque, none of
// those has any alpha.
func (r *reducer) reduce(band Band, opaque bool, row func(y int) []byte) {
	r.prepare.Do(r.tabulate)
	s := scratches.Get().(*scratch)
	s.last, s.top = nil, 0
	s.content, s.used = r.content, 1
	switch {
	case r.content == Color && !opaque:
		s.used = filters
	case r.content == ColorAndData && opaque:
		s.content = Color // which has vector kernels
	}
	s.carve(r)
	next, stride := r.down.start(band.Y), 4*band.Width
	for y := range band.Height {
		first := next
		for end := r.down.start(band.Y+y) + r.down.taps; next < end; next++ {
			r.slide(s, row(r.down.texel(next)))
		}
		pixels := band.Pixels[y*stride:][:stride]
		if r.down.phases == 1 && s.equal >= r.down.taps+next-first {
			copy(pixels, band.Pixels[(y-1)*stride:])
			continue
		}
		if y == 0 || r.down.phases > 1 {
			r.down.weights(s.weights[sharp], s.weights[soft], band.Y+y)
		}
		for f := range s.used {
			kernels.down(s.result[f], s.ring[f][s.top:], s.weights[f])
		}
		s.content.store(pixels, s.result[sharp], s.result[s.used-1])
	}
	scratches.Put(s)
}

// slide moves the filter down by one row. Palettes, labels and margins repeat
// their rows, which then cost only a copy.
func (r *reducer) slide(s *scratch, pixels []byte) {
	if !bytes.Equal(pixels, s.last) {
		s.equal = 0
		r.loadLine(s, pixels)
	}
	s.last, s.equal = pixels, s.equal+1
	for f, ring := range s.ring[:s.used] {
		oldest, newest := ring[s.top], ring[s.top+r.down.taps-1]
		if s.equal == 1 {
			kernels.across(oldest, s.line, r.starts, r.weights[f], r.across.taps)
		} else if s.equal <= r.down.taps {
			copy(oldest, newest)
		}
	}
	s.top++
	if s.top == r.down.taps {
		s.top = 0
	}
}

// loadLine converts a row, and fills the margins that the filter reads.
func (r *reducer) loadLine(s *scratch, pixels []byte) {
	line := s.line
	left := -r.across.start(0)
	inside := line[left:][:r.across.from]
	s.content.load(inside, pixels)
	for x := range left {
		line[x] = inside[r.across.texel(x-left)]
	}
	for x := left + len(inside); x < len(line); x++ {
		line[x] = inside[r.across.texel(x-left)]
	}
}

func (c Content) load(texels []texel, pixels []byte) {
	switch c {
	case Color:
		kernels.loadColor(texels, pixels, colorTables())
	case ColorAndData:
		loadColorAndData(texels, pixels, colorTables())
	case Normal:
		kernels.loadNormal(texels, pixels)
	case Gray16:
		loadGray16(texels, pixels)
	default:
		kernels.loadData(texels, pixels)
	}
}

func (c Content) store(pixels []byte, sharp, soft []texel) {
	switch c {
	case Color:
		kernels.storeColor(pixels, sharp, soft, colorTables())
	case ColorAndData:
		storeColorAndData(pixels, sharp, colorTables())
	case Normal:
		kernels.storeNormal(pixels, sharp)
	case Gray16:
		storeGray16(pixels, sharp)
	default:
		kernels.storeData(pixels, sharp)
	}
}

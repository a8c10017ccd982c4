package obj

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/vec"
)

// origin is where the positions of some objects are measured from.
type origin struct {
	translation vec.Vec3
	place       modelbuild.Exact
}

// placing is what became of a file's coordinates.
type placing struct {
	// origins is empty, or has one for each object.
	origins []origin
	// moved is the farthest that reading took a vertex, in the file's units.
	moved float32
}

// box is inside out while it is empty.
type box struct{ low, high modelbuild.Exact }

func emptyBox() box {
	far := math.Inf(1)
	return box{modelbuild.Exact{far, far, far}, modelbuild.Exact{-far, -far, -far}}
}

func (b *box) add(point modelbuild.Exact) {
	for axis, x := range point {
		b.low[axis], b.high[axis] = min(b.low[axis], x), max(b.high[axis], x)
	}
}

func (b *box) extent() float64 {
	return max(b.high[0]-b.low[0], b.high[1]-b.low[1], b.high[2]-b.low[2])
}

// farthest returns the box's largest coordinate about a point.
func (b *box) farthest(from modelbuild.Exact) (most float64) {
	for axis, x := range from {
		most = max(most, b.high[axis]-x, x-b.low[axis])
	}
	return most
}

// origin returns the middle of the box, but zero on the axes where that is within reach.
func (b *box) origin(options modelbuild.Options, reach float64) (o origin) {
	var middle modelbuild.Exact
	for axis := range middle {
		if max(b.high[axis], -b.low[axis]) > reach {
			middle[axis] = (b.low[axis] + b.high[axis]) / 2
		}
	}
	o.translation, o.place = options.Offset(middle)
	return o
}

// place leaves the positions as they are if a float32 holds them. A scan in map
// coordinates would move by up to a quarter of a metre, so such a file's are read
// again with all their digits, and each object's measured from an origin near it.
func (f *file) place(p *pools, options modelbuild.Options) placing {
	rough := modelbuild.BoxOf(p.positions[1:])
	largest := max(slices.Max(rough.Max[:]), -slices.Min(rough.Min[:]))
	if float64(largest) <= options.Reach(float64(rough.Extent())) {
		return placing{moved: modelbuild.RoundingError(largest)}
	}
	exact := f.exactPositions()
	all, boxes := emptyBox(), slices.Repeat([]box{emptyBox()}, len(f.objects))
	f.eachCorner(func(object int32, c *corner) { boxes[object].add(exact[c[position]]) })
	isCloud := !slices.ContainsFunc(boxes, func(b box) bool { return b != emptyBox() })
	for i := 1; i < len(exact) && isCloud; i++ {
		boxes[0].add(exact[i])
	}
	for _, b := range boxes {
		if b != emptyBox() {
			all.add(b.low)
			all.add(b.high)
		}
	}
	// Objects share one origin where they can, so that they are rounded alike.
	reach := options.Reach(all.extent())
	shared, origins := all.origin(options, reach), make([]origin, len(boxes))
	for i, b := range boxes {
		origins[i] = shared
		if b.farthest(shared.place) > reach {
			origins[i] = b.origin(options, reach)
		}
	}
	m := measurer{pools: p, exact: exact, origins: origins, from: make([]*origin, len(exact))}
	if slices.ContainsFunc(origins, func(o origin) bool { return o != origins[0] }) {
		_, exponent := math.Frexp(reach)
		m.step = math.Ldexp(1, exponent-24)
	}
	f.eachCorner(m.measure)
	for i := 1; i < len(exact) && isCloud; i++ {
		m.measure(0, &corner{position: uint32(i)})
	}
	return placing{origins, float32(math.Sqrt(m.worst))}
}

func (f *file) eachCorner(visit func(object int32, c *corner)) {
	for i := range f.chunks {
		c := &f.chunks[i]
		for _, r := range c.runs {
			if r.end > r.first {
				corners := c.cornersOf(r.first, r.end)
				for j := range corners {
					visit(r.state.object, &corners[j])
				}
			}
		}
	}
}

// exactPositions reads the lines that parse has found sound.
func (f *file) exactPositions() []modelbuild.Exact {
	exact := make([]modelbuild.Exact, 1+f.totals[position])
	f.source.Pool.For(len(f.chunks), func(i int) {
		c := &f.chunks[i]
		index := c.countsBefore[position]
		for at := 0; at < c.size; at++ {
			var line kind
			line, at = classify(c.text, at)
			if line == position {
				index++
				for axis := range exact[index] {
					at = skipBlanks(c.text, at)
					word := wordAt(c.text, at)
					exact[index][axis], _ = strconv.ParseFloat(word, 64)
					at += len(word)
				}
			}
			at += bytes.IndexByte(c.text[at:], '\n')
		}
	})
	return exact
}

// measurer puts positions in the pools that are measured from their objects' origins.
type measurer struct {
	pools   *pools
	exact   []modelbuild.Exact
	origins []origin
	// step, unless zero, is that of a grid which a float32 holds about every origin.
	// On it, a point is the same whichever it is measured from.
	step float64
	// from has the origin of each position that is done.
	from []*origin
	// copies has the positions that objects with other origins use too.
	copies map[positionCopy]uint32
	// worst is the square of the farthest that one has moved.
	worst float64
}

type positionCopy struct {
	position uint32
	from     vec.Vec3
}

func (m *measurer) measure(object int32, c *corner) {
	p, o, index := m.pools, &m.origins[object], c[position]
	switch done := m.from[index]; {
	case done == nil:
		m.from[index], p.positions[index] = o, m.local(index, o)
	case done.translation != o.translation:
		key := positionCopy{index, o.translation}
		if m.copies[key] == 0 {
			if m.copies == nil {
				m.copies = map[positionCopy]uint32{}
			}
			m.copies[key], p.positions = uint32(len(p.positions)), append(p.positions, m.local(index, o))
			if len(p.colors) > 0 {
				p.colors = append(p.colors, p.colors[index])
			}
		}
		c[position] = m.copies[key]
	}
}

func (m *measurer) local(index uint32, o *origin) (point vec.Vec3) {
	var square float64
	for axis, x := range m.exact[index] {
		kept := x
		if m.step > 0 {
			kept = float64(math.RoundToEven(x/m.step) * m.step)
		}
		point[axis] = float32(kept - o.place[axis])
		moved := float64(point[axis]) - (x - o.place[axis])
		square += float64(moved * moved)
	}
	m.worst = max(m.worst, square)
	return point
}

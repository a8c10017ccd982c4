package modelbuild

import (
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/formats/vec"
)

// These are shares of a model's longest side.
const (
	// noiseShare is what exporters' rounding leaves between points that are meant to be one.
	noiseShare = 1.0 / (1 << 20)
	// sheetShare is the widest gap under an open sheet that LODs keep.
	sheetShare = 1.0 / 256
)

// relation is something that holds between vertices of the source, and must hold once they are rounded.
type relation interface {
	holds() bool
	// mend makes exceptions, which cost more bits at each attempt. From lastAttempt
	// on they pin the vertices where the source has them, and then it holds for good.
	mend(attempt int)
}

const lastAttempt = 2

// exception is where a vertex lands instead of its mesh's grid.
type exception struct {
	to     vec.Vec3
	pinned bool
}

// pointKey is a point's bits, which hash far sooner than floats.
type pointKey [3]uint32

// keyOf takes negative zero for zero.
func keyOf(point vec.Vec3) pointKey {
	return pointKey{math.Float32bits(point[0] + 0), math.Float32bits(point[1] + 0), math.Float32bits(point[2] + 0)}
}

// lands returns where a point of the source is once it is cooked.
func (s *shape) lands(point vec.Vec3) vec.Vec3 {
	if e, found := s.exceptionAt(&point); found {
		return e.to
	}
	return s.grid.snap(point)
}

// exceptionFilter has a bit set for a hash of each exception, which spares most
// vertices a look in the map.
type exceptionFilter [64]uint64

func (f *exceptionFilter) bit(point *vec.Vec3) (word *uint64, bit uint64) {
	x, y, z := math.Float32bits(point[0]+0), math.Float32bits(point[1]+0), math.Float32bits(point[2]+0)
	hash := (x*0x9e3779b1 + y*0x85ebca77 + z) * 0xc2b2ae3d
	return &f[hash>>26], 1 << (hash >> 20 % 64)
}

func (s *shape) exceptionAt(point *vec.Vec3) (e exception, found bool) {
	if s.excepted == nil {
		return e, false
	}
	if word, bit := s.excepted.bit(point); *word&bit != 0 {
		e, found = s.exceptions[keyOf(*point)]
	}
	return e, found
}

// send makes a point land elsewhere, unless it is pinned or that is over the budget.
func (s *shape) send(point, to vec.Vec3) {
	if !s.exceptions[keyOf(point)].pinned && to.Sub(point).Length() <= s.slack {
		s.except(point, exception{to: to})
	}
}

func (s *shape) pin(point vec.Vec3) { s.except(point, exception{point, true}) }

func (s *shape) except(point vec.Vec3, e exception) {
	if s.exceptions == nil {
		s.exceptions, s.excepted = map[pointKey]exception{}, new(exceptionFilter)
	}
	word, bit := s.excepted.bit(&point)
	*word |= bit
	s.exceptions[keyOf(point)] = e
}

// keepRelations finds a model's relations, and makes the exceptions and anchors
// that they need. Where there are too many to find, it rounds no position.
func (b *builder) keepRelations(allowed float32) {
	if !slices.ContainsFunc(b.shapes, (*shape).changes) {
		return
	}
	relations, complete := b.findRelations(allowed)
	if !complete {
		for _, s := range b.shapes {
			s.grid, s.moved = unrounded, 0
		}
		return
	}
	// Mending one can break another, which is rare and soon ends. If not, all are pinned.
	const mostRounds = 16
	attempts := make([]int, len(relations))
	for range mostRounds {
		mended := false
		for i, r := range relations {
			if !r.holds() {
				r.mend(attempts[i])
				attempts[i]++
				mended = true
			}
		}
		if !mended {
			return
		}
	}
	for _, r := range relations {
		r.mend(lastAttempt)
	}
}

// changes reports whether rounding moves a vertex of the mesh, or a LOD may drop one.
func (s *shape) changes() bool {
	return s.moved > 0 || slices.ContainsFunc(s.parts, func(p *part) bool { return p.awaitsLevels })
}

func (b *builder) findRelations(allowed float32) (relations []relation, complete bool) {
	// Two surfaces that each move by the budget can halve a gap of four times that.
	near := 4 * allowed
	copies, allCopies := b.copies(near)
	middle, extent := middleOf(copies)
	if !(allowed > 0 && extent > 1e-12 && isFinite(extent)) {
		return nil, true
	}
	s := newScenery(copies, middle)
	gaps := mesh.Gaps{Noise: max(min(extent*noiseShare*4, near/64), extent*noiseShare/8), Near: near}
	if slices.ContainsFunc(b.parts, func(p *part) bool { return p.awaitsLevels }) {
		gaps.Sheet = extent * sheetShare
	}
	layers, allLayers := mesh.Layers(s.pieces, gaps, b.options.Pool)
	for _, found := range layers {
		l := &layer{s.triangle(found.Upper), s.triangle(found.Lower), found.Normal, found.Gap}
		l.upper.anchor(s.partOf[found.Upper.Piece])
		l.lower.anchor(s.partOf[found.Lower.Piece])
		if found.Gap <= near {
			relations = append(relations, l)
		}
	}
	// Equal points on one grid in one space land alike, unless a layer moves one.
	differs := func(c *meshCopy) bool { return c.matrix != copies[0].matrix || c.grid.step != copies[0].grid.step }
	if len(copies) > 1 && (len(relations) > 0 || slices.ContainsFunc(copies, differs)) {
		tolerance := max(min((extent+largestLane(middle))*noiseShare, allowed), extent*noiseShare/4)
		for _, group := range mesh.SharedVertices(s.pieces, tolerance) {
			relations = append(relations, s.weld(group))
		}
	}
	return relations, allCopies && allLayers
}

// weld is vertices of several meshes that are in one place.
type weld []placedPoint

type placedPoint struct {
	*meshCopy
	point vec.Vec3
}

func (s *scenery) weld(vertices []mesh.Element) (w weld) {
	for _, v := range vertices {
		w = append(w, placedPoint{s.copyOf[v.Piece], s.partOf[v.Piece].Positions[v.Number]})
	}
	return w
}

// holds allows no gap that the source lacks, but for what placing two points
// by different matrices would round away.
func (w weld) holds() bool {
	first := w[0]
	was, is := first.exact(first.point), first.exact(first.lands(first.point))
	for _, other := range w[1:] {
		otherWas, otherIs := other.exact(other.point), other.exact(other.lands(other.point))
		var rounding float64
		if other.matrix != first.matrix {
			rounding = float64(float64(first.box.Extent()*first.matrix.MaxScale()) * 0x1p-23)
		}
		for axis := range was {
			if math.Abs(is[axis]-otherIs[axis]) > math.Abs(was[axis]-otherWas[axis])+rounding {
				return false
			}
		}
	}
	return true
}

// mend first tries the coarsest of their grids, whose lines the others have too.
func (w weld) mend(attempt int) {
	var coarsest grid
	for _, v := range w {
		coarsest.step = max(coarsest.step, v.grid.step)
	}
	for _, v := range w {
		if attempt == 0 {
			v.send(v.point, coarsest.snap(v.point))
		} else {
			v.pin(v.point)
		}
	}
}

// layer is a triangle of a decal, and one of the wall behind it.
type layer struct {
	upper, lower placedTriangle
	normal       vec.Vec3
	gap          float32
}

type placedTriangle struct {
	*meshCopy
	corners [3]vec.Vec3
}

func (s *scenery) triangle(e mesh.Element) placedTriangle {
	t, p := placedTriangle{meshCopy: s.copyOf[e.Piece]}, s.partOf[e.Piece]
	for k := range t.corners {
		t.corners[k] = p.Positions[p.Indices[3*int(e.Number)+k]]
	}
	return t
}

// anchor keeps the triangle in every LOD of its part.
func (t *placedTriangle) anchor(p *part) {
	if p.Anchors == nil {
		p.Anchors = map[vec.Vec3]bool{}
	}
	for _, corner := range t.corners {
		p.Anchors[corner] = true
	}
}

// rises returns the least and the most that rounding moves a corner along a direction.
func (t *placedTriangle) rises(normal vec.Vec3) span {
	rises := emptySpan()
	for _, corner := range t.corners {
		rises = rises.with(t.matrix.Direction(t.lands(corner).Sub(corner)).Dot(normal))
	}
	return rises
}

// holds asks that at least half of the gap is left.
func (l *layer) holds() bool {
	return l.lower.rises(l.normal).high-l.upper.rises(l.normal).low <= l.gap/2
}

// mend first moves the decal as its wall moves, so that the wall stays on the grid
// that it shares with other pieces: to a finer grid, and then to none.
func (l *layer) mend(attempt int) {
	back, invertible := l.upper.matrix.Inverse()
	if attempt >= lastAttempt || !invertible {
		for k := range l.upper.corners {
			l.upper.pin(l.upper.corners[k])
			l.lower.pin(l.lower.corners[k])
		}
		return
	}
	rise, up, onto := l.lower.rises(l.normal).high, back.Direction(l.normal), unrounded
	if attempt == 0 {
		onto = finestGrid(l.upper.box)
	}
	for _, corner := range l.upper.corners {
		to := corner.Add(up.Scale(rise))
		if l.upper.matrix.Direction(onto.snap(to).Sub(to)).Dot(l.normal) < -l.gap/2 {
			to = to.Add(up.Normalize().Scale(float32(onto.step)))
		}
		l.upper.send(corner, onto.snap(to))
	}
}

package modelbuild

import (
	"math"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

const (
	// Meshes from smallestShared to largestShared metres lie on one grid, so
	// that equal positions in two modular pieces stay equal.
	sharedStep     = 1.0 / 4096
	smallestShared = 0.5
	largestShared  = 16

	// weightShare is the part of the budget that skin weights may use. At the
	// default budget, the rest covers the shared grid's worst case.
	weightShare = 1.0 / 8

	// widestUVRange is the most that 16 bits cover.
	widestUVRange = 8
)

var unit = vec.Vec4{1, 1, 1, 1}

// quantize chooses the meshes' formats, and replaces their positions and weights
// with the values that they will decode to.
func (b *builder) quantize(allowed budget) {
	// In a pose, weights have what positions leave, and at least half.
	b.quantizeWeights(budget{atRest: allowed.atRest * weightShare, posed: allowed.posed - min(allowed.atRest, allowed.posed/2)})
	b.noteMisplacement()
	b.each(len(b.shapes), func(i int) {
		s := b.shapes[i]
		s.readError = b.readError(s)
		s.positionError += float32(s.readError * s.stretch())
		s.chooseGrid(allowed.atRest-s.positionError, b.options.Pool)
	})
	b.keepRelations(allowed.atRest)
	b.each(len(b.parts), func(i int) { b.finishLevels(b.parts[i]) })
	b.each(len(b.shapes), func(i int) {
		if s := b.shapes[i]; len(s.parts) > 0 {
			s.roundPositions(b.options.Pool)
			s.chooseUVs()
		}
	})
}

// grid is a way to store positions. Its step is a power of two and it passes
// through the origin, so a decoded position is exact.
type grid struct {
	step   float64
	format model.Format
}

// unrounded leaves positions as they are.
var unrounded = grid{format: model.Float32}

// finestGrid returns the finest whose 16 bits hold a box.
func finestGrid(box model.Box) grid {
	_, exponent := math.Frexp(max(float64(box.Extent()), 0x1p-64))
	finest := grid{math.Ldexp(1, exponent-16), model.Uint16}
	for !finest.holds(box) {
		finest.step *= 2
	}
	return finest
}

// grids lists the grids to try, best first.
func (s *shape) grids() []grid {
	extent, finest := s.box.Extent(), finestGrid(s.box)
	switch {
	case extent < smallestShared:
		return []grid{finest}
	case finest.step <= sharedStep:
		return []grid{{sharedStep, model.Uint16}, finest}
	case extent <= largestShared:
		// A side of 16 m has one more grid line than 16 bits can number.
		return []grid{{sharedStep, model.Float32}}
	}
	return []grid{finest, {sharedStep, model.Float32}}
}

func (g grid) holds(box model.Box) bool {
	return float64(model.Box{Min: g.snap(box.Min), Max: g.snap(box.Max)}.Extent()) <= math.MaxUint16*g.step || g.step > math.MaxFloat32
}

// wholeRounder, times a power of two, is a number whose last bit is worth that
// power. Adding it and taking it away rounds to the nearest multiple. Ties go to
// even, so that a mirrored piece lands on mirrored lines, and no zero is negative.
const wholeRounder = 0x1.8p52

func (g grid) snap(point vec.Vec3) vec.Vec3 {
	snapped := [1]vec.Vec3{point}
	g.snapAll(snapped[:])
	return snapped[0]
}

// snapAll moves points to the grid.
func (g grid) snapAll(points []vec.Vec3) {
	numbers, rounder := lanes(points), wholeRounder*g.step
	for i, x := range numbers {
		numbers[i] = rounded(x, rounder)
	}
}

func rounded(x float32, rounder float64) float32 { return float32(float64(x) + rounder - rounder) }

// farthestMove returns the most that snapping would move one of the points.
func (g grid) farthestMove(points []vec.Vec3) float32 {
	rounder := wholeRounder * g.step
	var worst float32
	for i := range points {
		from := &points[i]
		x, y, z := rounded(from[0], rounder)-from[0], rounded(from[1], rounder)-from[1], rounded(from[2], rounder)-from[2]
		if square := squareOf(x, y, z); square > worst {
			worst = square
		}
	}
	return vec.Sqrt(worst)
}

// chooseGrid takes the first grid that is within the budget in model space, or
// else none.
func (s *shape) chooseGrid(allowed float32, pool *work.Pool) {
	stretch := s.stretch()
	s.grid, s.slack = unrounded, allowed/stretch
	for _, g := range s.grids() {
		var moved greatest
		for _, p := range s.parts {
			pool.Ranges(len(p.Positions), blockVertices, func(first, end int) { moved.note(g.farthestMove(p.Positions[first:end])) })
		}
		if moved.value()*stretch <= allowed {
			s.grid, s.moved = g, moved.value()
			return
		}
	}
}

// roundPositions moves each vertex to where it lands, and chooses how they are stored.
func (s *shape) roundPositions(pool *work.Pool) {
	landed := emptyHull()
	if len(s.exceptions) > 0 {
		s.moved = 0
	}
	for _, p := range s.parts {
		// Optimize left the part with positions of its own.
		if len(s.exceptions) == 0 {
			pool.Ranges(len(p.Positions), blockVertices, func(first, end int) { s.grid.snapAll(p.Positions[first:end]) })
			p.hull = hull{s.grid.snap(p.hull.Min), s.grid.snap(p.hull.Max)}
		} else {
			s.moved = max(s.moved, s.landAll(p.Positions))
			p.hull = hullOf(p.Positions)
		}
		landed.merge(p.hull)
	}
	position := s.storage(landed.box()).attribute(landed.box())
	for _, p := range s.parts {
		p.position = position
		p.allowForRounding(s.moved + s.readError)
	}
	s.positionError += float32(s.moved * s.stretch())
}

// landAll moves points to where they land, and returns the farthest that one went.
func (s *shape) landAll(points []vec.Vec3) float32 {
	rounder := wholeRounder * s.grid.step
	var worst float32
	for i := range points {
		from := &points[i]
		x, y, z := rounded(from[0], rounder), rounded(from[1], rounder), rounded(from[2], rounder)
		if e, found := s.exceptionAt(from); found {
			x, y, z = e.to[0], e.to[1], e.to[2]
		}
		if square := squareOf(x-from[0], y-from[1], z-from[2]); square > worst {
			worst = square
		}
		from[0], from[1], from[2] = x, y, z
	}
	return vec.Sqrt(worst)
}

func squareOf(x, y, z float32) float32 { return float32(x*x) + float32(y*y) + float32(z*z) }

// storage returns the mesh's own grid, or a finer one if that lacks a line for an exception.
func (s *shape) storage(box model.Box) grid {
	for _, g := range []grid{s.grid, finestGrid(box)} {
		fits := g.format == model.Uint16 && g.step <= s.grid.step && g.holds(box)
		for _, e := range s.exceptions {
			fits = fits && g.snap(e.to) == e.to
		}
		if fits {
			return g
		}
	}
	return unrounded
}

func (g grid) attribute(box model.Box) model.Attribute {
	attribute := model.Attribute{Semantic: model.Position, Format: g.format, Lanes: 3, Scale: unit}
	if g.format == model.Uint16 {
		origin, step := g.snap(box.Min), float32(g.step)
		attribute.Bias, attribute.Scale = vec.Vec4{origin[0], origin[1], origin[2]}, vec.Vec4{step, step, step, 1}
	}
	return attribute
}

// chooseUVs gives each set of texture coordinates one range over the whole mesh.
func (s *shape) chooseUVs() {
	sets := 0
	for _, p := range s.parts {
		sets = max(sets, len(p.UVs))
	}
	for set := range sets {
		ranges := emptyHull()
		for _, p := range s.parts {
			if set < len(p.UVs) {
				ranges.merge(p.uvHulls[set])
			}
		}
		box := ranges.box()
		attribute := model.Attribute{Semantic: model.UV, Set: uint8(set), Format: model.Float32, Lanes: 2, Scale: unit}
		if size := box.Max.Sub(box.Min); box.Extent() <= widestUVRange {
			attribute.Format, attribute.Bias, attribute.Scale = model.Unorm16, vec.Vec4{box.Min[0], box.Min[1]}, vec.Vec4{size[0], size[1], 1, 1}
		}
		for _, p := range s.parts {
			if set < len(p.UVs) {
				p.uvs = append(p.uvs, attribute)
			}
		}
	}
}

// colorFormat keeps 8 bits only for colours that have no more, since 8 bits of
// a linear colour show bands in the dark.
func colorFormat(colors []vec.Vec4) model.Format {
	format := model.Unorm8
	for _, x := range lanes(colors) {
		if x < 0 || x > 1 {
			return model.Float32
		}
		if level := float32(x * math.MaxUint8); abs(level-float32(int32(level+0.5))) > 1.0/512 {
			format = model.Unorm16
		}
	}
	return format
}

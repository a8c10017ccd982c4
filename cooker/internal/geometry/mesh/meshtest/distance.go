package meshtest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/galley/galley/formats/vec"
)

// Gap is how far one surface lies from another.
type Gap struct {
	// Max is the largest distance, and RMS the root of the mean square by area.
	Max, RMS float64
}

// Distance samples the triangles of from at their vertices and at random points,
// and finds the exact distance of each sample to the triangles of to.
func Distance(positions []vec.Vec3, from, to []uint32) Gap {
	root, random := newTree(triangles(positions, to)), rand.New(rand.NewPCG(1, 2))
	seen := make([]bool, len(positions))
	samples := min(1+30_000/len(from), 4)
	var farthest, sum, area float64
	for i, t := range triangles(positions, from) {
		for corner, v := range from[3*i : 3*i+3] {
			if !seen[v] {
				seen[v], farthest = true, max(farthest, root.nearest(t[corner]))
			}
		}
		weight := math.Sqrt(t.normal().dot(t.normal()))
		for range samples {
			along, across := math.Sqrt(random.Float64()), random.Float64()
			square := root.nearest(t[0].times(1 - along).plus(t[1].times(along * across)).plus(t[2].times(along - along*across)))
			farthest, sum, area = max(farthest, square), sum+square*weight, area+weight
		}
	}
	return Gap{math.Sqrt(farthest), math.Sqrt(sum / area)}
}

// Between returns the larger of the distances each way.
func Between(positions []vec.Vec3, a, b []uint32) Gap {
	there, back := Distance(positions, a, b), Distance(positions, b, a)
	return Gap{max(there.Max, back.Max), max(there.RMS, back.RMS)}
}

type vector struct{ x, y, z float64 }

func (a vector) plus(b vector) vector   { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) minus(b vector) vector  { return a.plus(b.times(-1)) }
func (a vector) times(s float64) vector { return vector{a.x * s, a.y * s, a.z * s} }
func (a vector) dot(b vector) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vector) low(b vector) vector    { return vector{min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)} }
func (a vector) high(b vector) vector   { return vector{max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)} }
func (a vector) narrow() vec.Vec3       { return vec.Vec3{float32(a.x), float32(a.y), float32(a.z)} }
func (a vector) cross(b vector) vector {
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

type triangle [3]vector

func triangles(positions []vec.Vec3, indices []uint32) []triangle {
	all := make([]triangle, len(indices)/3)
	for i, v := range indices {
		all[i/3][i%3] = vector{float64(positions[v][0]), float64(positions[v][1]), float64(positions[v][2])}
	}
	return all
}

func (t *triangle) normal() vector { return t[1].minus(t[0]).cross(t[2].minus(t[0])) }

// squareTo returns the squared distance to a point.
func (t *triangle) squareTo(p vector) float64 {
	normal, square, inside := t.normal(), math.Inf(1), true
	for i := range t {
		side, offset := t[(i+1)%3].minus(t[i]), p.minus(t[i])
		inside = inside && side.cross(offset).dot(normal) > 0
		rest := offset.minus(side.times(min(max(offset.dot(side)/(side.dot(side)+1e-300), 0), 1)))
		square = min(square, rest.dot(rest))
	}
	if height := p.minus(t[0]).dot(normal); inside {
		return height * height / normal.dot(normal)
	}
	return square
}

// tree is a hierarchy of bounding boxes.
type tree struct {
	low, high   vector
	leaves      []triangle
	left, right *tree
}

func newTree(all []triangle) *tree {
	t := &tree{low: all[0][0], high: all[0][0]}
	for _, one := range all {
		t.low, t.high = t.low.low(one[0]).low(one[1]).low(one[2]), t.high.high(one[0]).high(one[1]).high(one[2])
	}
	if len(all) <= 2 {
		t.leaves = all
		return t
	}
	size, axis := t.high.minus(t.low), vector{z: 1}
	if size.x >= max(size.y, size.z) {
		axis = vector{x: 1}
	} else if size.y >= size.z {
		axis = vector{y: 1}
	}
	slices.SortFunc(all, func(a, b triangle) int {
		return cmp.Compare(a[0].plus(a[1]).plus(a[2]).dot(axis), b[0].plus(b[1]).plus(b[2]).dot(axis))
	})
	t.left, t.right = newTree(all[:len(all)/2]), newTree(all[len(all)/2:])
	return t
}

func (t *tree) squareTo(p vector) float64 {
	past := func(x, low, high float64) float64 { return (math.Abs(x-low) + math.Abs(x-high) - (high - low)) / 2 }
	outside := vector{past(p.x, t.low.x, t.high.x), past(p.y, t.low.y, t.high.y), past(p.z, t.low.z, t.high.z)}
	return outside.dot(outside)
}

// nearest returns the squared distance to the nearest triangle.
func (t *tree) nearest(p vector) float64 { return t.closest(p, math.Inf(1), new(*triangle)) }

// closest is nearest, or best if that is less. It notes a triangle that beats best.
func (t *tree) closest(p vector, best float64, found **triangle) float64 {
	if t.left == nil {
		for i := range t.leaves {
			if square := t.leaves[i].squareTo(p); square < best {
				best, *found = square, &t.leaves[i]
			}
		}
		return best
	}
	near, far, toNear, toFar := t.left, t.right, t.left.squareTo(p), t.right.squareTo(p)
	if toFar < toNear {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	if toNear < best {
		best = near.closest(p, best, found)
	}
	if toFar < best {
		best = far.closest(p, best, found)
	}
	return best
}

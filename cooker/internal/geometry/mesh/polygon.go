package mesh

import (
	"math"
	"math/bits"

	"github.com/galley/galley/formats/vec"
)

// PolygonNormal returns the unit normal of a polygon, which need not be flat or convex.
func PolygonNormal(polygon []uint32, positions []vec.Vec3) vec.Vec3 {
	origin := pointOf(&positions[polygon[0]])
	var sum, previous point
	for _, v := range polygon[1:] {
		spoke := pointOf(&positions[v]).sub(origin)
		sum, previous = sum.add(previous.cross(spoke)), spoke
	}
	return unitOrUp(sum)
}

// Triangulate appends to indices the n-2 triangles of a polygon of n vertices,
// n being at least 3, wound as it is. The polygon may be concave, and may touch
// itself to enclose a hole. One that crosses itself is covered approximately.
//
// It clips ears (Meisters, "Polygons Have Ears", 1975) in the polygon's plane.
func Triangulate(indices, polygon []uint32, positions []vec.Vec3) []uint32 {
	switch len(polygon) {
	case 3:
		return append(indices, polygon[0], polygon[1], polygon[2])
	case 4:
		a, b, c, d := polygon[0], polygon[1], polygon[2], polygon[3]
		p, q, r, s := pointOf(&positions[a]), pointOf(&positions[b]), pointOf(&positions[c]), pointOf(&positions[d])
		if !divides(p, q, r, s) && divides(q, r, s, p) {
			return append(indices, b, c, d, b, d, a)
		}
		return append(indices, a, b, c, a, c, d)
	}
	clipper := newEarClipper(polygon, positions)
	return clipper.clip(indices)
}

// divides reports whether the diagonal from a to c lies inside a quadrilateral.
func divides(a, b, c, d point) bool {
	diagonal := c.sub(a)
	return b.sub(a).cross(diagonal).dot(diagonal.cross(d.sub(a))) > 0
}

type flatPoint struct{ x, y float64 }

// turn is positive if c lies to the left of the line from a to b.
func turn(a, b, c flatPoint) float64 {
	return float64((b.x-a.x)*(c.y-a.y)) - float64((b.y-a.y)*(c.x-a.x))
}

type outlineCorner struct {
	flatPoint
	vertex         uint32
	previous, next int32
	// Only a corner that is not convex can lie inside an ear.
	convex, clipped bool
	// queued is its latest place in the queue.
	queued int32
}

// bounds is a box around the corners of a run that are not convex.
type bounds struct {
	low, high flatPoint
	count     int32
}

// runCorners is how many corners share a leaf of the tree of bounds.
const runCorners = 8

type earClipper struct {
	corners []outlineCorner
	// tree is a binary heap over runs of the outline, with its root at 1.
	tree []bounds
}

func newEarClipper(polygon []uint32, positions []vec.Vec3) earClipper {
	normal := PolygonNormal(polygon, positions)
	axis := 0
	for other := range normal {
		if abs(normal[other]) > abs(normal[axis]) {
			axis = other
		}
	}
	x, y := (axis+1)%3, (axis+2)%3
	if normal[axis] < 0 {
		x, y = y, x
	}
	count := int32(len(polygon))
	e := earClipper{corners: make([]outlineCorner, count)}
	for i := range count {
		p := &positions[polygon[i]]
		e.corners[i] = outlineCorner{flatPoint: flatPoint{float64(p[x]), float64(p[y])}, vertex: polygon[i], previous: (i + count - 1) % count, next: (i + 1) % count}
	}
	far := math.Inf(1)
	e.tree = filled(2<<bits.Len32(uint32(count-1)/runCorners), bounds{low: flatPoint{far, far}, high: flatPoint{-far, -far}})
	for i := range count {
		e.corners[i].convex = true
		e.setConvex(i, e.turnAt(i) > 0)
	}
	return e
}

func (e *earClipper) turnAt(i int32) float64 {
	c := &e.corners[i]
	return turn(e.corners[c.previous].flatPoint, c.flatPoint, e.corners[c.next].flatPoint)
}

func (e *earClipper) setConvex(i int32, convex bool) {
	c := &e.corners[i]
	if c.convex == convex {
		return
	}
	c.convex = convex
	for at := len(e.tree)/2 + int(i)/runCorners; at > 0; at /= 2 {
		if b := &e.tree[at]; convex {
			b.count--
		} else {
			*b = bounds{flatPoint{min(b.low.x, c.x), min(b.low.y, c.y)}, flatPoint{max(b.high.x, c.x), max(b.high.y, c.y)}, b.count + 1}
		}
	}
}

// The kinds of corner that may be clipped. Each is tried once none of the kind
// before is left, which for a simple polygon is never.
const (
	trueEars = iota
	straightCorners
	convexCorners
	anyCorners
)

func (e *earClipper) clip(indices []uint32) []uint32 {
	left := len(e.corners)
	queue := make([]int32, 0, 3*left)
	enqueue := func(i int32) {
		e.corners[i].queued, queue = int32(len(queue)), append(queue, i)
	}
	for allowed := trueEars; left > 2; allowed++ {
		queue = queue[:0]
		for i := range e.corners {
			enqueue(int32((i + 1) % len(e.corners)))
		}
		for at := 0; at < len(queue) && left > 2; at++ {
			i := queue[at]
			c := &e.corners[i]
			if c.clipped || int(c.queued) != at || !e.mayClip(i, allowed) {
				continue
			}
			indices = append(indices, e.corners[c.previous].vertex, c.vertex, e.corners[c.next].vertex)
			e.corners[c.previous].next, e.corners[c.next].previous, c.clipped = c.next, c.previous, true
			e.setConvex(i, true)
			left--
			for _, neighbour := range [2]int32{c.previous, c.next} {
				e.setConvex(neighbour, e.turnAt(neighbour) > 0)
				enqueue(neighbour)
			}
		}
	}
	return indices
}

func (e *earClipper) mayClip(i int32, allowed int) bool {
	c := &e.corners[i]
	ear := [3]flatPoint{e.corners[c.previous].flatPoint, c.flatPoint, e.corners[c.next].flatPoint}
	if !c.convex {
		repeated := ear[0] == ear[1] || ear[1] == ear[2] || ear[2] == ear[0]
		return repeated || allowed == anyCorners || allowed >= straightCorners && e.turnAt(i) == 0
	}
	return allowed >= convexCorners || !e.intrudes(1, &ear)
}

// intrudes reports whether a corner under a node of the tree lies in or on an ear.
func (e *earClipper) intrudes(at int, ear *[3]flatPoint) bool {
	if b := &e.tree[at]; b.count == 0 || !b.meets(ear) {
		return false
	}
	if at < len(e.tree)/2 {
		return e.intrudes(2*at, ear) || e.intrudes(2*at+1, ear)
	}
	first := (at - len(e.tree)/2) * runCorners
	for _, c := range e.corners[first:min(first+runCorners, len(e.corners))] {
		if p := c.flatPoint; !c.convex && p != ear[0] && p != ear[1] && p != ear[2] && (&bounds{low: p, high: p}).meets(ear) {
			return true
		}
	}
	return false
}

// meets reports whether no side of the box or of the triangle separates the two.
func (b *bounds) meets(t *[3]flatPoint) bool {
	if max(t[0].x, t[1].x, t[2].x) < b.low.x || min(t[0].x, t[1].x, t[2].x) > b.high.x ||
		max(t[0].y, t[1].y, t[2].y) < b.low.y || min(t[0].y, t[1].y, t[2].y) > b.high.y {
		return false
	}
	for i, from := range t {
		to, leftmost := t[(i+1)%3], b.low
		if to.y < from.y {
			leftmost.x = b.high.x
		}
		if to.x > from.x {
			leftmost.y = b.high.y
		}
		if turn(from, to, leftmost) < 0 {
			return false
		}
	}
	return true
}

package mesh

import "github.com/galley/galley/formats/vec"

// flood is a quick way for cover to be done with a triangle that has smooth
// ground under it. It needs no cuts, and gives up at the first difficulty.
//
// It looks at the faces along the triangle's normal, starts at the one under the
// middle, and crosses every edge that passes under the triangle. If each such edge
// has a face beyond it and none is seen from behind, the faces leave no hole. So
// every point of the triangle has one of them under it, and it is enough that
// they are not too far down.
type flood struct {
	plate
	// up is the normal, at a length that makes the distance to prove a height of one.
	up      point
	pending []crossing
	// seen has the faces that were met for this triangle, by a hash of their
	// numbers, each above its turn. One that is pushed out may be met again.
	seen [256]uint64
	turn uint32
}

// A view is where a node is seen: x and y are its second and third shares of the
// triangle, and z its height.
func (fl *flood) view(position point) point {
	offset := position.sub(fl.origin)
	return point{offset.dot(fl.perSecond), offset.dot(fl.perThird), offset.dot(fl.up)}
}

// crossing is the way into a face, over its edge from one node to the next.
type crossing struct {
	from, to point
	// fromSides and toSides are what sidesPast says of them.
	fromSides, toSides uint32
	// opposite is the face's other corner.
	opposite corner
}

// covers reports whether all of a triangle is within a squared distance of a
// surface. It counts its steps.
func (fl *flood) covers(onto *surface, a, b, c point, square float32, start uint32, steps *int) bool {
	const mostFaces = 1024
	fl.span(a, b.sub(a), c.sub(a))
	normal := fl.toSecond.cross(fl.toThird)
	// A needle's shares are mostly rounding.
	if normal.square() < 1e-6*fl.toSecond.square()*fl.toThird.square() || !(normal.square()*square > 1e-30) {
		return false
	}
	fl.up = normal.scale(1 / vec.Sqrt(normal.square()*square))
	fl.turn++
	fl.pending = fl.pending[:0]
	if !fl.begin(onto, start) {
		return false
	}
	for faces := 0; len(fl.pending) > 0; faces++ {
		in := fl.pending[len(fl.pending)-1]
		fl.pending = fl.pending[:len(fl.pending)-1]
		face, own := in.opposite&^3, in.opposite.own()
		apex := fl.view(onto.nodes[onto.faces[face.face()][own].node].position)
		*steps--
		sides := sidesPast(apex)
		if faces > mostFaces || !lowEnough(in.from, in.to, apex) ||
			in.toSides&sides == 0 && !fl.cross(onto, face+own.after(), in.to, apex, in.toSides, sides) ||
			in.fromSides&sides == 0 && !fl.cross(onto, face+own.before(), apex, in.from, sides, in.fromSides) {
			return false
		}
	}
	return true
}

// begin walks to the face under the middle.
func (fl *flood) begin(onto *surface, start uint32) bool {
	const mostSteps = 16
	middle := point{x: 1.0 / 3, y: 1.0 / 3}
	for range mostSteps {
		f, face := &onto.faces[start], corner(4*start)
		a, b, c := fl.view(onto.nodes[f[0].node].position), fl.view(onto.nodes[f[1].node].position), fl.view(onto.nodes[f[2].node].position)
		under := shares{areaOf(b, c, middle), areaOf(c, a, middle), areaOf(a, b, middle)}
		edge := under.lowest()
		if under[edge] >= 0 {
			fl.meet(start)
			pastA, pastB, pastC := sidesPast(a), sidesPast(b), sidesPast(c)
			return lowEnough(a, b, c) &&
				(pastB&pastC != 0 || fl.cross(onto, face, b, c, pastB, pastC)) &&
				(pastC&pastA != 0 || fl.cross(onto, face+1, c, a, pastC, pastA)) &&
				(pastA&pastB != 0 || fl.cross(onto, face+2, a, b, pastA, pastB))
		}
		next := onto.twins[face+corner(edge)]
		if next == noCorner || !(under[0]+under[1]+under[2] > 0) {
			break
		}
		start = uint32(next.face())
	}
	return false
}

// meet reports whether a face is new.
func (fl *flood) meet(face uint32) bool {
	slot, mark := &fl.seen[uint64(face)*golden>>56], uint64(face)<<32|uint64(fl.turn)
	fresh := *slot != mark
	*slot = mark
	return fresh
}

// An edge of the triangle itself lies on its outline, but for rounding. So the
// outline is drawn this far in, as a share.
const inset = 1.0 / (1 << 14)

// sidesPast has a bit for each side of the outline that a view lies beyond. An edge
// whose ends share one does not pass under the triangle.
func sidesPast(view point) uint32 {
	return sign(view.x-inset) | sign(view.y-inset)<<1 | sign(1-inset-view.x-view.y)<<2
}

// cross lists the face beyond the edge opposite a corner, if that edge passes
// under the triangle. Its ends are past no one side. It reports false if there
// should be a face and is none.
func (fl *flood) cross(onto *surface, opposite corner, from, to point, fromSides, toSides uint32) bool {
	// These say on which side of the edge each corner of the triangle is.
	first := areaOf(from, to, point{x: inset, y: inset})
	second, third := first-float32((to.y-from.y)*(1-3*inset)), first+float32((to.x-from.x)*(1-3*inset))
	if sameSign(first, second, third) {
		return true
	}
	twin := onto.twins[opposite]
	if twin != noCorner && fl.meet(uint32(twin.face())) {
		fl.pending = append(fl.pending, crossing{to, from, toSides, fromSides, twin})
	}
	return twin != noCorner
}

// areaOf is twice the area of a triangle of views, and negative from behind.
func areaOf(a, b, c point) float32 {
	return float32((b.x-a.x)*(c.y-a.y)) - float32((b.y-a.y)*(c.x-a.x))
}

// lowEnough reports whether a face is seen from the front, and is within a height
// of one where it is under the triangle. That holds if it does at the corners of either.
func lowEnough(a, b, c point) bool {
	normal := b.sub(a).cross(c.sub(a))
	if !(normal.z > 0) {
		return false
	}
	if max(magnitude(a.z), magnitude(b.z), magnitude(c.z)) <= magnitude(1) {
		return true
	}
	// The heights of its plane at the triangle's corners, times normal.z.
	first := normal.dot(a)
	if max(magnitude(first), magnitude(first-normal.x), magnitude(first-normal.y)) <= magnitude(normal.z) {
		return true
	}
	return clearOf(a, b, c, 1) && clearOf(a, b, c, -1)
}

// clearOf reports whether the part of a face that is beyond a height, of 1 or -1,
// lies wholly outside one edge of the triangle.
func clearOf(a, b, c point, height float32) bool {
	outside, from := uint32(7), c
	for _, to := range [3]point{a, b, c} {
		was, is := float32(from.z*height)-1, float32(to.z*height)-1
		if (was > 0) != (is > 0) {
			outside &= sidesOutside(from.add(to.sub(from).scale(was / (was - is))))
		}
		if is > 0 {
			outside &= sidesOutside(to)
		}
		from = to
	}
	return outside != 0
}

func sidesOutside(view point) uint32 {
	return sign(view.x) | sign(view.y)<<1 | sign(1-view.x-view.y)<<2
}

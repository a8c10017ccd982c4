package main

import (
	"math"

	"github.com/galley/galley/formats/vec"
)

// vertex is one corner of a flat face.
type vertex struct {
	position, normal vec.Vec3
	uv               vec.Vec2
	joint            joint
}

// surface is the triangles of one material.
type surface struct {
	vertices []vertex
	indices  []uint16
}

// drawing is a model in the making.
type drawing struct {
	painted, tinted surface
}

// pen adds solids to a drawing. Its methods return a changed copy, so a pen
// can be moved for one part and used again for the next.
type pen struct {
	drawing *drawing
	place   vec.Mat4
	paint   paint
	joint   joint
	// roughness is how far corners stray, in metres.
	roughness float32
}

func (d *drawing) pen() pen { return pen{drawing: d, place: vec.IdentityMatrix()} }

func (p pen) in(colour paint) pen {
	p.paint = colour
	return p
}

func (p pen) rough(metres float32) pen {
	p.roughness = metres
	return p
}

func (p pen) moved(by vec.Transform) pen {
	matrix := by.Matrix()
	p.place = p.place.Mul(&matrix)
	return p
}

func (p pen) at(x, y, z float32) pen {
	move := vec.Identity()
	move.Translation = vec.Vec3{x, y, z}
	return p.moved(move)
}

func (p pen) turn(x, y, z float32) pen {
	move := vec.Identity()
	move.Rotation = euler(vec.Vec3{x, y, z})
	return p.moved(move)
}

// around returns count pens, turned evenly about the pen's y axis.
func (p pen) around(count int) []pen {
	pens := make([]pen, count)
	for i := range pens {
		pens[i] = p.turn(0, float32(360*i)/float32(count), 0)
	}
	return pens
}

// euler turns about x, then z, then y, in degrees.
func euler(degrees vec.Vec3) vec.Quat {
	radians := degrees.Scale(math.Pi / 180)
	return vec.Exp(vec.Vec3{1: radians[1]}).Mul(vec.Exp(vec.Vec3{2: radians[2]})).Mul(vec.Exp(vec.Vec3{0: radians[0]}))
}

// outline is a convex shape one unit across, as x and z, anticlockwise from above.
type outline []vec.Vec2

var (
	square    = outline{{.5, .5}, {.5, -.5}, {-.5, -.5}, {-.5, .5}}
	chamfered = outline{{.32, .5}, {.5, .32}, {.5, -.32}, {.32, -.5}, {-.32, -.5}, {-.5, -.32}, {-.5, .32}, {-.32, .5}}
)

// polygon has a flat side toward +Z.
func polygon(sides int) outline {
	shape := make(outline, sides)
	for i := range shape {
		sin, cos := vec.SinCos(float32(2*i+1) * math.Pi / float32(sides))
		shape[i] = vec.Vec2{sin / 2, cos / 2}
	}
	return shape
}

// ring is an outline's height, width and depth at one level of a solid.
type ring [3]float32

// loft draws a closed solid through rings, listed from the bottom.
func (p pen) loft(shape outline, rings ...ring) {
	bottom, top := rings[0][0], rings[len(rings)-1][0]
	levels := make([][]vertex, len(rings))
	for level, r := range rings {
		for _, corner := range shape {
			levels[level] = append(levels[level], p.corner(vec.Vec3{corner[0] * r[1], r[0], corner[1] * r[2]}, (r[0]-bottom)/(top-bottom)))
		}
	}
	p.join(levels)
}

func (p pen) corner(point vec.Vec3, height float32) vertex {
	position := p.place.Point(point)
	centimetres := position.Scale(100)
	for axis := range position {
		stray := noise(201, axis, int(centimetres[0]), int(centimetres[1]), int(centimetres[2])) - 100
		position[axis] = vec.MulAdd(float32(stray)/100, p.roughness, position[axis])
	}
	return vertex{position: position, uv: p.paint.uv(height), joint: p.joint}
}

// join draws the faces between levels of corners, and closes both ends.
func (p pen) join(levels [][]vertex) {
	into := &p.drawing.painted
	if p.paint == team {
		into = &p.drawing.tinted
	}
	bottom, top := levels[0], levels[len(levels)-1]
	for i := 2; i < len(bottom); i++ {
		into.triangle(bottom[0], bottom[i], bottom[i-1])
		into.triangle(top[0], top[i-1], top[i])
	}
	for level, upper := range levels[1:] {
		for i, lower := 0, levels[level]; i < len(lower); i++ {
			next := (i + 1) % len(lower)
			into.triangle(lower[i], lower[next], upper[next])
			into.triangle(lower[i], upper[next], upper[i])
		}
	}
}

// triangle adds a flat triangle, unless it has no area. It shares corners with
// those just before it that lie in its plane.
func (s *surface) triangle(corners ...vertex) {
	const recent, samePlane = 12, 0.99999
	normal := corners[1].position.Sub(corners[0].position).Cross(corners[2].position.Sub(corners[0].position))
	if normal.Length() < 1e-7 {
		return
	}
	for _, corner := range corners {
		corner.normal = normal.Normalize()
		index := max(len(s.vertices)-recent, 0)
		for ; index < len(s.vertices); index++ {
			if old := s.vertices[index]; old.position == corner.position && old.uv == corner.uv && old.joint == corner.joint && old.normal.Dot(corner.normal) > samePlane {
				break
			}
		}
		if index == len(s.vertices) {
			s.vertices = append(s.vertices, corner)
		}
		s.indices = append(s.indices, uint16(index))
	}
}

// box stands on the pen.
func (p pen) box(width, height, depth float32) {
	p.loft(square, ring{0, width, depth}, ring{height, width, depth})
}

// pillow is a box with its edges taken off.
func (p pen) pillow(width, height, depth float32) {
	edge := float32(min(width, height, depth) * 0.3)
	p.loft(chamfered, ring{0, width - edge, depth - edge}, ring{edge / 2, width, depth},
		ring{vec.MulAdd(edge, -0.5, height), width, depth}, ring{height, width - edge, depth - edge})
}

// cone stands on the pen, and has two diameters.
func (p pen) cone(sides int, bottom, top, height float32) {
	p.loft(polygon(sides), ring{0, bottom, bottom}, ring{height, top, top})
}

// ball stands on the pen.
func (p pen) ball(width, height float32) {
	level := func(up, across float32) ring { return ring{up * height, across * width, across * width} }
	p.loft(polygon(7), level(0, .5), level(.28, 1), level(.66, .94), level(.92, .52), level(1, 0))
}

// strut is a square beam between two points.
func (p pen) strut(from, to vec.Vec3, thickness float32) {
	along := to.Sub(from)
	halfway := along.Normalize().Add(vec.Vec3{1: 1})
	axis := vec.Vec3{1: 1}.Cross(halfway)
	place := vec.Transform{Translation: from, Rotation: vec.Quat{axis[0], axis[1], axis[2], halfway[1]}.Normalize(), Scale: vec.Vec3{1, 1, 1}}
	p.moved(place).box(thickness, along.Length(), thickness)
}

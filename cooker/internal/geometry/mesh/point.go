package mesh

import (
	"math"

	"github.com/galley/galley/formats/vec"
)

// point is vec.Vec3 for inner loops: the compiler keeps a struct in registers,
// and an array in memory. As there, each product is rounded before it is added.
type point struct{ x, y, z float32 }

func pointOf(v *vec.Vec3) point { return point{v[0], v[1], v[2]} }

func (a point) vec() vec.Vec3 { return vec.Vec3{a.x, a.y, a.z} }

func (a point) add(b point) point { return point{a.x + b.x, a.y + b.y, a.z + b.z} }

func (a point) sub(b point) point { return point{a.x - b.x, a.y - b.y, a.z - b.z} }

func (a point) scale(s float32) point {
	return point{float32(a.x * s), float32(a.y * s), float32(a.z * s)}
}

func (a point) times(b point) point {
	return point{float32(a.x * b.x), float32(a.y * b.y), float32(a.z * b.z)}
}

func (a point) unsigned() point { return point{abs(a.x), abs(a.y), abs(a.z)} }

func (a point) rolled() point { return point{a.y, a.z, a.x} }

func (a point) dot(b point) float32 { return float32(a.x*b.x) + float32(a.y*b.y) + float32(a.z*b.z) }

func (a point) square() float32 { return a.dot(a) }

func (a point) cross(b point) point {
	return point{
		float32(a.y*b.z) - float32(a.z*b.y),
		float32(a.z*b.x) - float32(a.x*b.z),
		float32(a.x*b.y) - float32(a.y*b.x),
	}
}

// unit returns a at length one, or zero if it has no direction.
func (a point) unit() point {
	square := a.square()
	if square > 1e-30 && square < 1e30 {
		return a.scale(1 / vec.Sqrt(square))
	}
	return a.extremeUnit()
}

// extremeUnit is unit for a length whose square a float32 cannot hold.
func (a point) extremeUnit() point {
	x, y, z := float64(a.x), float64(a.y), float64(a.z)
	length := math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
	if length > 0 && length <= math.MaxFloat64 {
		return point{float32(x / length), float32(y / length), float32(z / length)}
	}
	return point{}
}

// across returns the part of a that is perpendicular to a unit normal.
func (a point) across(normal point) point { return a.sub(normal.scale(normal.dot(a))) }

func finite(x float32) bool { return x-x == 0 }

// squareToTriangle returns the squared distance from the origin to a triangle.
func squareToTriangle(a, b, c point) float32 {
	ab, bc, ca := b.sub(a), c.sub(b), a.sub(c)
	normal := ab.cross(bc)
	pastAB, pastBC, pastCA := a.cross(ab).dot(normal) <= 0, b.cross(bc).dot(normal) <= 0, c.cross(ca).dot(normal) <= 0
	if !pastAB && !pastBC && !pastCA {
		height := a.dot(normal)
		return height * height / normal.square()
	}
	nearest := float32(math.MaxFloat32)
	if pastAB {
		nearest = squareToSegment(a, ab)
	}
	if pastBC {
		nearest = min(nearest, squareToSegment(b, bc))
	}
	if pastCA {
		nearest = min(nearest, squareToSegment(c, ca))
	}
	return nearest
}

func squareToSegment(start, span point) float32 {
	along, length := -start.dot(span), span.square()
	switch {
	case along <= 0:
		return start.square()
	case along >= length:
		return start.add(span).square()
	}
	return start.add(span.scale(along / length)).square()
}

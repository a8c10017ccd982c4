package motion

import (
	"math"

	"github.com/galley/galley/formats/vec"
)

var noTurn = vec.Quat{3: 1}

// Euler returns the rotation about x, then y, then z.
func Euler(degrees Triple) vec.Quat { return euler(degrees, orders[0]) }

func euler(degrees Triple, order [3]int) vec.Quat {
	q := noTurn
	for _, axis := range order {
		if degrees[axis] == 0 {
			continue
		}
		// Whole turns come off first, as a float32 would lose a wheel's angle among them.
		angle := degrees[axis] - float64(360*math.RoundToEven(degrees[axis]/360))
		sin, cos := vec.SinCos(float32(angle * (math.Pi / 360)))
		if math.Abs(angle) == 180 {
			cos = 0 // Rounding would pick which way round a part of a half turn goes.
		}
		// This is the product with a turn about one axis, less its terms of zero.
		next, last := (axis+1)%3, (axis+2)%3
		was := q
		q[axis] = float32(cos*was[axis]) + float32(sin*was[3])
		q[next] = float32(cos*was[next]) - float32(sin*was[last])
		q[last] = float32(cos*was[last]) + float32(sin*was[next])
		q[3] = float32(cos*was[3]) - float32(sin*was[axis])
	}
	return q
}

// anglesOf undoes euler. The first axis gives the last two angles, and what is
// left when they are undone is a turn about it, even where two axes line up.
func anglesOf(q vec.Quat, order [3]int) (degrees Triple) {
	first, second, third := order[0], order[1], order[2]
	handed := float32(1)
	if second != (first+1)%3 {
		handed = -1
	}
	var axis vec.Vec3
	axis[first] = 1
	axis = q.Rotate(axis)
	degrees[third] = degreesOf(Arctangent(handed*axis[second], axis[first]))
	degrees[second] = degreesOf(Arctangent(-handed*axis[third], vec.Vec3{axis[first], axis[second]}.Length()))
	degrees[first] = degreesOf(euler(degrees, order).Conjugate().Mul(q).Log()[first])
	return degrees
}

func degreesOf(radians float32) float64 { return float64(float64(radians) * (180 / math.Pi)) }

// Arctangent returns the angle of a point from +x, in radians. Unlike math.Atan2 it
// is the same on every processor: it is the logarithm of the turn that ends there.
func Arctangent(y, x float32) float32 {
	length := vec.Vec3{x, y}.Length()
	if x < 0 {
		return float32(math.Copysign(math.Pi, float64(y))) - Arctangent(y, -x)
	}
	return vec.Quat{0: y, 3: length + x}.Normalize().Log()[0]
}

// rotated keeps all the digits of a point that is not turned.
func rotated(q vec.Quat, point Triple) Triple {
	if q == noTurn {
		return point
	}
	return widen(q.Rotate(Narrow(point)))
}

// Narrow rounds to float32.
func Narrow(t Triple) vec.Vec3 { return vec.Vec3{float32(t[0]), float32(t[1]), float32(t[2])} }

func widen(v vec.Vec3) Triple { return Triple{float64(v[0]), float64(v[1]), float64(v[2])} }

func sum(a, b Triple) Triple { return Triple{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

func difference(a, b Triple) Triple { return Triple{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// power raises the size of x to an exponent from 0 to 1, and keeps its sign.
// math.Pow differs by processor, so each bit of the exponent takes a square root.
func power(x, exponent float64) float64 {
	if exponent >= 1 {
		return x
	}
	const bits = 30
	result, root := math.Copysign(1, x), math.Abs(x)
	for range bits {
		root = math.Sqrt(root)
		exponent = float64(exponent * 2)
		if exponent >= 1 {
			result *= root
			exponent--
		}
	}
	return result
}

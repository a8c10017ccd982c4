package curve

import "math"

// cubicAt evaluates a span as a Bézier curve in time and value. Each handle has
// a slope, and reaches a third of the way along unless it has a weight.
func (c *Curve) cubicAt(key int, share float64) float64 {
	const weightUnit, halvings = 9999, 40
	flags, numbers := c.attributes(key)
	weights := math.Float32bits(numbers[2])
	start, end := 1.0/3, 1.0/3
	if flags&weightedStart != 0 {
		start = float64(weights&0xffff) / weightUnit
	}
	if flags&weightedEnd != 0 {
		end = float64(weights>>16) / weightUnit
	}
	along := share
	if flags&(weightedStart|weightedEnd) != 0 {
		low, high := 0.0, 1.0
		for range halvings {
			along = Lerp(low, high, 0.5)
			if bezier(0, start, 1-end, 1, along) < share {
				low = along
			} else {
				high = along
			}
		}
	}
	from, to := float64(c.values[key]), float64(c.values[key+1])
	seconds := c.seconds(key, key+1)
	rise := float64(c.slope(key, leaving) * start * seconds)
	fall := float64(c.slope(key+1, arriving) * end * seconds)
	return bezier(from, from+rise, to-fall, to, along)
}

// bezier is de Casteljau's construction.
func bezier(a, b, c, d, along float64) float64 {
	ab, bc, cd := Lerp(a, b, along), Lerp(b, c, along), Lerp(c, d, along)
	return Lerp(Lerp(ab, bc, along), Lerp(bc, cd, along), along)
}

func (c *Curve) seconds(from, to int) float64 {
	return float64(c.Times[to]-c.Times[from]) / c.ticksPerSecond
}

// secant returns the slope of the line between two keys, in units a second.
func (c *Curve) secant(from, to int) float64 {
	if c.Times[from] == c.Times[to] {
		return 0
	}
	return (float64(c.values[to]) - float64(c.values[from])) / c.seconds(from, to)
}

// side is one of a key's two handles.
type side bool

const arriving, leaving side = false, true

// slope returns that of a key's handle. The file holds only those that an artist
// set, both with the key that starts their span. The rest follow from the neighbours.
func (c *Curve) slope(key int, handle side) float64 {
	flags, numbers := c.attributes(key)
	switch {
	case flags&cubic != 0 && flags&tensioned != 0:
		return c.tensionedSlope(key, handle, numbers)
	case flags&cubic != 0 && flags&statedSlopes == 0:
		return c.automaticSlope(key, flags)
	case handle == leaving:
		return float64(numbers[0])
	}
	_, numbers = c.attributes(key - 1)
	return float64(numbers[1])
}

// automaticSlope is a Catmull-Rom spline's, with the limits that the flags ask for.
func (c *Curve) automaticSlope(key int, flags int32) float64 {
	previous, next := max(key-1, 0), min(key+1, len(c.Times)-1)
	in, out := c.secant(previous, key), c.secant(key, next)
	slope := c.secant(previous, next)
	atEnd := previous == key || next == key
	switch {
	case flags&neverOvershoots != 0 && in*out <= 0, flags&clamped != 0 && !atEnd && in*out == 0:
		return 0
	case flags&timeIndependent == 0 && !atEnd && slope != 0:
		// The nearer neighbour counts for more.
		nearer := Lerp(in, out, c.seconds(previous, key)/c.seconds(previous, next))
		slope = Lerp(slope, nearer, 0.5)
	}
	if flags&neverOvershoots != 0 {
		// Fritsch and Carlson's bound keeps both spans monotonic.
		return math.Copysign(min(math.Abs(slope), 3*math.Abs(in), 3*math.Abs(out)), slope)
	}
	return slope
}

// tensionedSlope is from Kochanek and Bartels, "Interpolating Splines with Local
// Tension, Continuity, and Bias Control" (1984).
func (c *Curve) tensionedSlope(key int, handle side, numbers [4]float32) float64 {
	tension, continuity, bias := float64(numbers[0]), float64(numbers[1]), float64(numbers[2])
	previous, next := max(key-1, 0), min(key+1, len(c.Times)-1)
	if handle == arriving {
		continuity = -continuity
	}
	in := float64((1 + continuity) * (1 + bias) * c.secant(previous, key))
	out := float64((1 - continuity) * (1 - bias) * c.secant(key, next))
	if previous == key || next == key {
		return (1 - tension) * (in + out)
	}
	return (1 - tension) * (in + out) / 2
}

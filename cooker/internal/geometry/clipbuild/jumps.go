package clipbuild

import (
	"math"
	"slices"
)

// Tools that have no steps key a cut as two keys, a moment apart. Those are a
// jump if the moment is this short, in seconds, and that many times shorter than
// the spans on both sides, which tells it from a source with many keys.
const (
	longestJump  = 1.0 / 480
	jumpContrast = 4
)

// justBefore returns the last time that is earlier than another.
func justBefore(time float32) float32 { return math.Nextafter32(time, -math.MaxFloat32) }

// isJump reports whether a key and the one before it are close enough to be a jump.
func isJump(times []float32, key int) bool {
	gap := times[key] - times[key-1]
	if gap > longestJump {
		return false
	}
	gap *= jumpContrast
	return (key == 1 || gap <= times[key-1]-times[key-2]) && (key == len(times)-1 || gap <= times[key+1]-times[key])
}

// hasJumps reports whether any keys are close enough to be a jump.
func hasJumps(times []float32) bool {
	for key := 1; key < len(times); key++ {
		if isJump(times, key) {
			return true
		}
	}
	return false
}

// withSteps returns the channel with a step for each jump: the value before it
// holds until the moment before the second key. If the channel does nothing
// but jump, it becomes a stepped one.
func (c Channel) withSteps() Channel {
	if c.Interpolation == Step {
		return c
	}
	lanes := c.Property.Lanes()
	size := lanes * c.Interpolation.ValuesPerKey()
	stepped := c
	stepped.Times, stepped.Values = slices.Clone(c.Times[:1]), slices.Clone(c.Values[:size])
	glides := c.Interpolation == CubicSpline
	for key := 1; key < len(c.Times); key++ {
		before, after := c.Values[(key-1)*size:][:size], c.Values[key*size:][:size]
		switch {
		case slices.Equal(before, after):
		case isJump(c.Times, key):
			stepped.holdUntil(c.Times[key])
		default:
			glides = true
		}
		stepped.Times = append(stepped.Times, c.Times[key])
		stepped.Values = append(stepped.Values, after...)
	}
	if !glides {
		c.Interpolation = Step
		return c
	}
	return stepped
}

// holdUntil repeats a channel's last key at a time.
func (c *Channel) holdUntil(time float32) {
	lanes := c.Property.Lanes()
	last := len(c.Values) - lanes*c.Interpolation.ValuesPerKey()
	if c.Interpolation == CubicSpline {
		clear(c.Values[last+2*lanes:])
	}
	c.Times = append(c.Times, time)
	c.Values = append(c.Values, c.Values[last:]...)
	if c.Interpolation == CubicSpline {
		clear(c.Values[last+3*lanes:][:lanes])
	}
}

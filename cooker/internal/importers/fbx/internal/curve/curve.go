// Package curve evaluates FBX animation curves. Each keys one number.
package curve

import (
	"math"
	"slices"
)

// The flags of a key, which describe the span from it to the next.
const (
	stepped = 0x2
	cubic   = 0x8
	// stepsAtOnce has a stepped span take the next key's value. A cubic span uses the bit for another thing.
	stepsAtOnce = 0x100

	tensioned       = 0x200
	statedSlopes    = 0x400
	clamped         = 0x1000
	timeIndependent = 0x2000
	neverOvershoots = 0x4000

	weightedStart = 0x1000000
	weightedEnd   = 0x2000000
	hasVelocity   = 0x30000000
)

// MaxTicks keeps sums and differences of times from overflowing. It is over a year.
const MaxTicks = 1 << 61

// Curve is a list of keys. One goroutine may use it at a time.
type Curve struct {
	// Times are in ticks, and never decrease.
	Times  []int64
	values []float32
	// Runs of keys share flags and four numbers. Each run ends before a key.
	flags, runEnds []int32
	numbers        []float32

	before, after  extension
	ticksPerSecond float64
	// last is the key at which the last search ended.
	last int
}

// attributes returns a key's flags and numbers. A key that has none is linear.
func (c *Curve) attributes(key int) (flags int32, numbers [4]float32) {
	run, _ := slices.BinarySearch(c.runEnds, int32(key+1))
	if run == len(c.runEnds) {
		return 0, numbers
	}
	return c.flags[run], [4]float32(c.numbers[4*run:])
}

// First returns the value of the first key.
func (c *Curve) First() float64 { return float64(c.values[0]) }

// Moves reports whether the curve has more than one value.
func (c *Curve) Moves() bool {
	if slices.ContainsFunc(c.values, func(value float32) bool { return value != c.values[0] }) {
		return true
	}
	for run := range c.runEnds {
		if c.flags[run]&(cubic|statedSlopes) == cubic|statedSlopes && (c.numbers[4*run] != 0 || c.numbers[4*run+1] != 0) {
			return len(c.values) > 1
		}
	}
	return false
}

// Approximate reports whether a key has what only MotionBuilder sets, and is passed
// over: a bias on an automatic handle, or a velocity.
func (c *Curve) Approximate() bool {
	for run := range c.runEnds {
		flags, numbers := c.flags[run], c.numbers[4*run:]
		biased := flags&(tensioned|statedSlopes) == 0 && (numbers[0] != 0 || numbers[1] != 0 && c.automaticAfter(run))
		if flags&cubic != 0 && (biased || flags&hasVelocity != 0 && math.Float32bits(numbers[3]) != 0) {
			return true
		}
	}
	return false
}

// automaticAfter reports whether the key after a run has automatic handles.
func (c *Curve) automaticAfter(run int) bool {
	flags, _ := c.attributes(int(c.runEnds[run]))
	return flags&(cubic|tensioned|statedSlopes) == cubic
}

// AppendSteps appends a time on the far side of each step from its key.
func (c *Curve) AppendSteps(times []int64) []int64 {
	if !slices.ContainsFunc(c.flags, func(flags int32) bool { return flags&stepped != 0 }) {
		return times
	}
	// The key's own value must last long enough to have a time of its own in a float.
	moment := int64(c.ticksPerSecond) / 2000
	for key := range len(c.Times) - 1 {
		switch flags, _ := c.attributes(key); {
		case flags&stepped == 0 || c.values[key] == c.values[key+1]:
		case flags&stepsAtOnce != 0:
			times = append(times, c.Times[key]+moment)
		default:
			times = append(times, c.Times[key+1]-1)
		}
	}
	return times
}

// At returns the value at a time.
func (c *Curve) At(time int64) float64 {
	if next := c.last + 1; next < len(c.Times) && c.Times[next] == time {
		c.last = next
		return float64(c.values[next])
	}
	switch last := len(c.Times) - 1; {
	case time < c.Times[0]:
		return c.beyond(time, c.before, 0)
	case time > c.Times[last]:
		return c.beyond(time, c.after, last)
	}
	after, _ := slices.BinarySearch(c.Times, time+1)
	c.last = after - 1
	return c.inSpan(c.last, time)
}

func (c *Curve) inSpan(key int, time int64) float64 {
	from := float64(c.values[key])
	if time == c.Times[key] {
		return from
	}
	to := float64(c.values[key+1])
	share := float64(time-c.Times[key]) / float64(c.Times[key+1]-c.Times[key])
	switch flags, _ := c.attributes(key); {
	case flags&stepped != 0 && flags&stepsAtOnce != 0:
		return to
	case flags&stepped != 0:
		return from
	case flags&cubic != 0:
		return c.cubicAt(key, share)
	}
	return Lerp(from, to, share)
}

// Lerp goes from one number to another in a straight line.
func Lerp(from, to, share float64) float64 { return from + float64((to-from)*share) }

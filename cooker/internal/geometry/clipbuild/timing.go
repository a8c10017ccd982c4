package clipbuild

import (
	"iter"
	"math"
	"slices"

	"github.com/galley/galley/formats/clip"
)

// timing is an animation, with the times at which its clip must be right.
type timing struct {
	Animation
	// keys are the times within the clip at which a channel that moves has a key,
	// or is about to jump. Jumps are those at which one that is not stepped lands.
	// Both are in order, with no repeats.
	keys, jumps []float32
	// moments are the keys, and the frames of the usual rate.
	moments []float32
}

// newTiming takes an animation whose channels have been checked.
func newTiming(animation *Animation) timing {
	t := timing{Animation: *animation}
	t.Channels = slices.Clone(t.Channels)
	var longest []float32
	for i := range t.Channels {
		c := &t.Channels[i]
		if c.constant() {
			continue
		}
		if hasJumps(c.Times) {
			*c = c.withSteps()
			t.addJumps(c)
		}
		// Most channels have the same times, or only the two ends.
		if slices.Equal(c.Times, longest) {
			continue
		}
		for _, time := range c.Times {
			if time > 0 && time < t.Duration {
				t.keys = append(t.keys, time)
			}
		}
		if len(c.Times) > len(longest) {
			longest = c.Times
		}
	}
	t.keys, t.jumps = t.within(t.keys), t.within(t.jumps)
	usual := t.atRate(clip.Rate)
	t.moments = frameTimes(&usual)
	if between := without(t.keys, t.moments); len(between) > 0 {
		t.moments = append(t.moments, between...)
		slices.Sort(t.moments)
	}
	return t
}

// addJumps notes each time at which a channel that is not stepped has two keys.
func (t *timing) addJumps(c *Channel) {
	for key := 1; key < len(c.Times) && c.Interpolation != Step; key++ {
		if time := c.Times[key]; time == c.Times[key-1] {
			t.keys = append(t.keys, justBefore(time))
			t.jumps = append(t.jumps, time)
		}
	}
}

// within sorts times, and leaves out repeats, and those that the clip does not reach.
func (t *timing) within(times []float32) []float32 {
	times = slices.DeleteFunc(times, func(time float32) bool { return time <= 0 || time > t.Duration })
	slices.Sort(times)
	return slices.Compact(times)
}

// atRate returns the header of a clip with that many frames in a second.
func (t *timing) atRate(rate int) clip.Clip {
	return clip.Clip{Header: clip.Header{Duration: t.Duration, Frames: uint32(clip.FrameCount(t.Duration, rate)), Rate: uint32(rate)}}
}

// schedules yields the ways to place a clip's frames, in the order that they are
// tried: at the usual rate, at one that lands on the keys, and at each of moments.
func (t *timing) schedules() iter.Seq[clip.Clip] {
	return func(yield func(clip.Clip) bool) {
		listed := t.atRate(clip.Rate)
		if !yield(listed) {
			return
		}
		if rate := t.landingRate(); rate != clip.Rate && !yield(t.atRate(rate)) {
			return
		}
		listed.Times, listed.Frames = t.moments, uint32(len(t.moments))
		yield(listed)
	}
}

// landingRate returns the lowest rate, from the usual one up, that lands on the
// keys: 72 for a source of 24 frames a second, and 75 for one of 25. If that takes
// over a quarter more frames than listing the moments would, it returns the usual one.
func (t *timing) landingRate() int {
	most := len(t.moments)*5/4 + 1
	for rate := clip.Rate; rate <= clip.MaxRate && clip.FrameCount(t.Duration, rate) <= most; rate++ {
		if t.landsOn(rate) {
			return rate
		}
	}
	return clip.Rate
}

// landsOn reports whether each key is at a frame of a rate, but for rounding.
func (t *timing) landsOn(rate int) bool {
	const rounding = 1.0 / 256 // of a frame
	return !slices.ContainsFunc(t.keys, func(key float32) bool {
		frame := float64(float64(key) * float64(rate))
		return math.Abs(frame-math.Round(frame)) > rounding
	})
}

func frameTimes(c *clip.Clip) []float32 {
	times := make([]float32, c.Frames)
	for frame := range times {
		times[frame] = c.FrameTime(frame)
	}
	return times
}

// without returns the times that others lacks. Both are in order.
func without(times, others []float32) (rest []float32) {
	for _, time := range times {
		for len(others) > 0 && others[0] < time {
			others = others[1:]
		}
		if len(others) == 0 || others[0] != time {
			rest = append(rest, time)
		}
	}
	return rest
}

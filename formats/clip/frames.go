package clip

import (
	"math"
	"sort"
)

// FrameCount returns the number of frames in a clip of that many seconds, at a
// rate. An end that only rounding has put after a frame replaces that frame.
func FrameCount(duration float32, rate int) int {
	const rounding = 1.0 / 256 // of a frame
	if duration == 0 {
		return 1
	}
	intervals := max(1, int(math.Ceil(float64(float64(duration)*float64(rate))-rounding)))
	// Late in a long clip, a frame's own time can be rounded by more than that.
	if float32(intervals-1)/float32(rate) >= duration {
		intervals--
	}
	return intervals + 1
}

// FrameRate returns the number of frames in a second. A clip with Times has others between those.
func (h *Header) FrameRate() int {
	if h.Rate == 0 {
		return Rate
	}
	return int(h.Rate)
}

// FrameTime returns the time of a frame, in seconds.
func (c *Clip) FrameTime(frame int) float32 {
	if frame+1 >= int(c.Frames) {
		return c.Duration
	}
	if len(c.Times) > 0 {
		return c.Times[frame]
	}
	return float32(frame) / float32(c.FrameRate())
}

// locate finds the frames around a time, and how far it is from one to the other.
func (c *Clip) locate(seconds float32) (from, to int, share float32) {
	last := int(c.Frames) - 1
	if seconds >= c.Duration {
		return last, last, 0
	}
	if started := seconds > 0; !started || last == 0 {
		return 0, 0, 0
	}
	if len(c.Times) > 0 {
		from = sort.Search(last-1, func(frame int) bool { return c.Times[frame+1] > seconds })
	} else {
		from = min(int(float64(seconds)*float64(c.FrameRate())), last-1)
	}
	start, end := c.FrameTime(from), c.FrameTime(from+1)
	// A frame's time may have been rounded down, and a step must not be missed.
	if seconds >= end {
		return from + 1, from + 1, 0
	}
	return from, from + 1, (seconds - start) / (end - start)
}

func (c *Clip) timesInOrder() bool {
	for frame := 1; frame < len(c.Times); frame++ {
		if later := c.Times[frame] > c.Times[frame-1]; !later {
			return false
		}
	}
	return len(c.Times) == 0 || c.Times[0] == 0 && c.Times[len(c.Times)-1] == c.Duration
}

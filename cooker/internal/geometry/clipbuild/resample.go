package clipbuild

import (
	"slices"

	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/clipkernel"
	"github.com/galley/galley/internal/lane"
)

// curve is a channel at a sampling's times, and the track chosen for it.
type curve struct {
	clip.Track
	// low and high bound each lane. Those that the property lacks are zero.
	low, high vec.Vec4
	// samples has the property's lanes at each of those times, one
	// whole lane after another. It is nil if the keys are all the same.
	samples []float32
	size    int
	// keyTimes are the channel's.
	keyTimes []float32
}

// lane returns one of the property's lanes at each of count times.
func (c *curve) lane(i, count int) []float32 { return c.samples[i*count:][:count] }

// load copies the samples from a frame on.
func (c *curve) load(into *clipkernel.Values, frame, count int) {
	for i := range c.Property.Lanes() {
		into[i] = lane.Floats(c.samples[i*count+frame:])
	}
}

// sampling is each channel of a source at a list of times.
type sampling struct {
	// times has count of its own. The last is repeated to fill the kernels'
	// lanes, and then once more, so that every one has a next.
	times   []float32
	count   int
	curves  []curve
	samples []float32
}

func (s *sampling) setTimes(times []float32) {
	s.count, s.times = len(times), append(s.times[:0], times...)
	for len(s.times) <= groupsOf(s.count)*lane.Count {
		s.times = append(s.times, times[s.count-1])
	}
}

// ValuesPerKey returns how many values a channel holds for each of its times.
func (i Interpolation) ValuesPerKey() int {
	if i == CubicSpline {
		return 3
	}
	return 1
}

func (b *builder) resample(s *sampling, times []float32, channels []Channel) {
	s.setTimes(times)
	for _, w := range b.workers {
		w.placedTimes = nil
	}
	s.curves = reuse(s.curves, len(channels))
	size := 0
	for i := range channels {
		channel, c := &channels[i], &s.curves[i]
		c.Property, c.Target = channel.Property, b.targets[i]
		if channel.Interpolation == Step {
			c.Mode, c.keyTimes = clip.Stepped, channel.Times
		}
		if channel.constant() {
			c.hold(channel)
		} else {
			c.size = c.Property.Lanes() * len(s.times)
			size += c.size
		}
	}
	if cap(s.samples) < size {
		s.samples = make([]float32, size)
	}
	spare := s.samples[:size]
	for i := range s.curves {
		if c := &s.curves[i]; c.size > 0 {
			c.samples, spare = spare[:c.size], spare[c.size:]
		}
	}
	b.each(len(channels), func(w *worker, i int) {
		if c := &s.curves[i]; c.size > 0 {
			w.sample(&channels[i], c, s.times)
		}
	})
}

// hold gives a curve the one value that all of a channel's keys have.
func (c *curve) hold(channel *Channel) {
	copy(c.low[:c.Property.Lanes()], channel.Values)
	if c.Property == clip.Rotation {
		c.low = vec.Vec4(vec.Quat(c.low).Normalize().Near(vec.Identity().Rotation))
	}
	c.high = c.low
}

func (w *worker) sample(channel *Channel, c *curve, times []float32) {
	w.evaluate(channel, c, times)
	if c.Property == clip.Rotation {
		c.unroll(len(times))
	}
	for i := range c.Property.Lanes() {
		c.low[i], c.high[i] = w.bounds(c.lane(i, len(times)))
	}
}

func (c *Channel) constant() bool {
	lanes := c.Property.Lanes()
	return c.Interpolation != CubicSpline && slices.Equal(c.Values[lanes:], c.Values[:len(c.Values)-lanes])
}

// place is where a frame falls among a channel's keys. Where a key holds, it
// is both from and to.
type place struct {
	from, to int32
	share    float32
}

// locate places each frame. Channels often share their times, and so the result.
func (w *worker) locate(c *Channel, times []float32) []place {
	stepped := c.Interpolation == Step
	if stepped == w.placedStepped && (sameTimes(c.Times, w.placedTimes) || slices.Equal(c.Times, w.placedTimes)) {
		return w.places
	}
	w.placedTimes, w.placedStepped, w.places = c.Times, stepped, reuse(w.places, len(times))
	key, last := int32(0), int32(len(c.Times)-1)
	for frame, time := range times {
		for key < last && c.Times[key+1] <= time {
			key++
		}
		if key == last || time <= c.Times[key] || stepped {
			w.places[frame] = place{from: key, to: key}
		} else {
			w.places[frame] = place{from: key, to: key + 1, share: (time - c.Times[key]) / (c.Times[key+1] - c.Times[key])}
		}
	}
	return w.places
}

// evaluate follows the glTF specification's appendix on interpolation.
func (w *worker) evaluate(channel *Channel, c *curve, times []float32) {
	places, lanes := w.locate(channel, times), c.Property.Lanes()
	switch {
	case channel.Interpolation == CubicSpline:
		for frame, at := range places {
			value := channel.spline(at)
			for i := range lanes {
				c.samples[i*len(places)+frame] = value[i]
			}
		}
	case c.Property == clip.Rotation:
		w.slerp(channel.Values, places, c)
	default:
		for i := range lanes {
			keys, samples := channel.Values[i:], c.lane(i, len(places))
			for frame, at := range places {
				from := keys[int(at.from)*lanes]
				samples[frame] = vec.MulAdd(keys[int(at.to)*lanes]-from, at.share, from)
			}
		}
	}
}

func (w *worker) slerp(keys []float32, places []place, c *curve) {
	count := len(places)
	for first := 0; first < count-1; first += blockFrames {
		spans := w.spans[:min(blockGroups, (count-first)/lane.Count)]
		for group := range spans {
			in := &spans[group]
			for l, at := range (*[lane.Count]place)(places[first+group*lane.Count:]) {
				from, to := (*[4]float32)(keys[4*at.from:]), (*[4]float32)(keys[4*at.to:])
				in.From[0][l], in.From[1][l], in.From[2][l], in.From[3][l] = from[0], from[1], from[2], from[3]
				in.To[0][l], in.To[1][l], in.To[2][l], in.To[3][l] = to[0], to[1], to[2], to[3]
				in.Share[l] = at.share
			}
		}
		for group := range spans {
			clipkernel.NearSlerp.Run(lane.Count, &spans[group], &w.values)
			if spans[group].Far != (lane.Ints{}) {
				clipkernel.Slerp.Run(lane.Count, &spans[group], &w.values)
			}
			for i := range w.values {
				*(*lane.Floats)(c.samples[i*count+first+group*lane.Count:]) = w.values[i]
			}
		}
	}
	for i := range w.values {
		c.samples[(i+1)*count-1] = c.samples[(i+1)*count-2]
	}
}

// spline evaluates a Hermite segment. Each key has a tangent in, a value and a
// tangent out.
func (c *Channel) spline(at place) (sum vec.Vec4) {
	lanes, t, span := c.Property.Lanes(), at.share, c.Times[at.to]-c.Times[at.from]
	from, to := c.Values[3*lanes*int(at.from):], c.Values[3*lanes*int(at.to):]
	arrival := float32(t * t * vec.MulAdd(-2, t, 3))
	leaving, entering := span*t*(1-t)*(1-t), span*t*t*(t-1)
	for i := range lanes {
		sum[i] = float32(from[lanes+i]*(1-arrival)) + float32(to[lanes+i]*arrival) + float32(from[2*lanes+i]*leaving) + float32(to[i]*entering)
	}
	if c.Property == clip.Rotation {
		return vec.Vec4(vec.Quat(sum).Normalize())
	}
	return sum
}

// unroll puts each rotation on the same side as the one before it, so that a
// straight line between frames goes the short way.
func (c *curve) unroll(count int) {
	xs, ys, zs, ws := c.lane(0, count), c.lane(1, count), c.lane(2, count), c.lane(3, count)
	var x, y, z, w float32 = 0, 0, 0, 1
	for i := range xs {
		if float32(x*xs[i])+float32(y*ys[i])+(float32(z*zs[i])+float32(w*ws[i])) < 0 {
			xs[i], ys[i], zs[i], ws[i] = -xs[i], -ys[i], -zs[i], -ws[i]
		}
		x, y, z, w = xs[i], ys[i], zs[i], ws[i]
	}
}

// bounds returns the least and the greatest sample. It skips the last, a repeat.
func (w *worker) bounds(samples []float32) (low, high float32) {
	all := lane.Ints{-1, -1, -1, -1, -1, -1, -1, -1}
	w.extremes = clipkernel.Extremes{Least: all, Most: all}
	for ; len(samples) >= lane.Count; samples = samples[lane.Count:] {
		clipkernel.Widen.Run(lane.Count, (*clipkernel.Samples)(samples), &w.extremes)
	}
	return w.extremes.Range()
}

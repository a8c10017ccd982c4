package clipbuild

import (
	"slices"

	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/internal/clipkernel"
	"github.com/galley/galley/internal/lane"
)

// shortestSpan, in seconds, keeps the velocities of the briefest clip finite.
const shortestSpan = 1e-9

// writeVelocities takes each velocity in a block from the source's samples: the
// change over the frames on both sides, or the one side that an end has. A
// stepped track stands still between its jumps.
func (w *worker) writeVelocities(kept []*curve, first, end int) {
	moving, count, groups := int(w.cooked.Moving), len(w.frames.times), w.neighbours[:groupsOf(end-first)]
	for i := range len(groups) * lane.Count {
		groups[i/lane.Count].PerSecond[i%lane.Count] = 1 / max(w.frames.times[first+i+1]-w.frames.times[max(first+i-1, 0)], shortestSpan)
	}
	for track, c := range kept[:moving] {
		if c.Mode == clip.Stepped {
			continue
		}
		kernel := clipkernel.Slide
		if c.Property == clip.Rotation {
			kernel = clipkernel.Spin
		}
		for group := range groups {
			in, frame := &groups[group], first+group*lane.Count
			if c.Property == clip.Weight {
				in.Before, in.After = clipkernel.Values{}, clipkernel.Values{}
			}
			c.loadBefore(&in.Before, frame, count)
			c.load(&in.At, frame, count)
			c.load(&in.After, frame+1, count)
		}
		for group := range groups {
			kernel.Run(lane.Count, &groups[group], &w.velocities)
			frame := first + group*lane.Count
			into := w.cooked.Velocities[frame*moving+track:]
			for l, packed := range w.velocities.Packed[:min(end-frame, lane.Count)] {
				into[l*moving] = clip.Velocity(packed)
			}
		}
	}
}

// loadBefore is load for the frames before, of which the first is its own.
func (c *curve) loadBefore(into *clipkernel.Values, frame, count int) {
	if frame > 0 {
		c.load(into, frame-1, count)
		return
	}
	for i := range c.Property.Lanes() {
		into[i][0] = c.samples[i*count]
		*(*[lane.Count - 1]float32)(into[i][1:]) = [lane.Count - 1]float32(c.samples[i*count:])
	}
}

// calmJumps mends the velocities on both sides of each jump, which took the jump
// for a burst of speed. Each side gets those of its own next frame.
func (b *builder) calmJumps(jumps []float32) {
	times, moving := b.frames.times[:b.frames.count], int(b.cooked.Moving)
	velocities := func(frame int) []clip.Velocity { return b.cooked.Velocities[frame*moving:][:moving] }
	// outward has the way out of a jump, for each frame beside one.
	outward := map[int]int{}
	for _, jump := range jumps {
		after, found := slices.BinarySearch(times, jump)
		if found && times[after-1] == justBefore(jump) {
			outward[after-1], outward[after] = -1, 1
		}
	}
	for frame, way := range outward {
		next := frame + way
		if _, jumping := outward[next]; jumping || next < 0 || next == len(times) {
			clear(velocities(frame))
		} else {
			copy(velocities(frame), velocities(next))
		}
	}
}

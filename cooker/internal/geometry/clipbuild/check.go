package clipbuild

import (
	"errors"
	"fmt"
	"slices"

	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
)

// checkAll refuses bad or oversized animations before any is resampled.
func (w *wholeRig) checkAll(animations []Animation) ([]timing, error) {
	var total int64
	timings := make([]timing, len(animations))
	for i := range animations {
		err := w.check(&animations[i])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", animations[i].Name, err)
		}
		timings[i] = newTiming(&animations[i])
		part := w.involved(animations[i].Channels)
		frames, targets := len(timings[i].moments), len(part.nodes)+len(part.weights)
		samples := int64(max(frames, minFrames)) * int64(targets)
		if samples > maxClipSamples {
			return nil, fmt.Errorf("%s: %d frames of %d nodes and weights is more than the limit of %d samples; split it", animations[i].Name, frames, targets, maxClipSamples)
		}
		total += samples
		if total > MaxModelSamples {
			return nil, fmt.Errorf("the clips have more than %d samples (frames times animated nodes and weights); split them between several files", MaxModelSamples)
		}
	}
	return timings, nil
}

func (w *wholeRig) check(animation *Animation) error {
	if timely := animation.Duration >= 0 && animation.Duration <= clip.MaxDuration; !timely {
		return fmt.Errorf("it lasts %g s, and the limit is %d s; look for a stray key, or split it", animation.Duration, clip.MaxDuration)
	}
	var sound []float32
	for i := range animation.Channels {
		c := &animation.Channels[i]
		if err := w.checkChannel(c); err != nil {
			return err
		}
		if !sameTimes(c.Times, sound) && (!vec.Finite(c.Times...) || !slices.IsSorted(c.Times)) {
			return errors.New("a channel's keys are not in order of time, or one is NaN or infinite")
		}
		sound = c.Times
	}
	return nil
}

func (w *wholeRig) checkChannel(c *Channel) error {
	targets := len(w.rest.Nodes)
	if c.Property == clip.Weight {
		targets = len(w.rest.Weights)
	}
	switch {
	case c.Property > clip.Weight || c.Interpolation > CubicSpline || c.Target < 0 || c.Target >= targets:
		return errors.New("a channel animates something that the model lacks")
	case len(c.Times) == 0 || len(c.Values) != len(c.Times)*c.Interpolation.ValuesPerKey()*c.Property.Lanes():
		return fmt.Errorf("a channel has %d keys and %d numbers", len(c.Times), len(c.Values))
	case !vec.Finite(c.Values...):
		return errors.New("a key is NaN or infinite")
	}
	return nil
}

// sameTimes reports whether two channels share one list of times, as most do.
func sameTimes(a, b []float32) bool { return len(a) == len(b) && len(a) > 0 && &a[0] == &b[0] }

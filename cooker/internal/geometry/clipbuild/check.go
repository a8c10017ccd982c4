package clipbuild

import (
	"errors"
	"fmt"
	"slices"

	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
)

// checkAll refuses bad or oversized animations before any is resampled.
func (w *wholeRig) checkAll(animations []Animation) error {
	var total int64
	for i := range animations {
		samples, err := w.check(&animations[i])
		if err != nil {
			return fmt.Errorf("%s: %w", animations[i].Name, err)
		}
		total += samples
		if total > MaxModelSamples {
			return fmt.Errorf("the clips have more than %d samples (frames times animated nodes and weights); split them between several files", MaxModelSamples)
		}
	}
	return nil
}

// check returns how many samples an animation has.
func (w *wholeRig) check(animation *Animation) (int64, error) {
	if timely := animation.Duration >= 0 && animation.Duration <= clip.MaxDuration; !timely {
		return 0, fmt.Errorf("it lasts %g s, and the limit is %d s; look for a stray key, or split it", animation.Duration, clip.MaxDuration)
	}
	var sound []float32
	for i := range animation.Channels {
		c := &animation.Channels[i]
		if err := w.checkChannel(c); err != nil {
			return 0, err
		}
		if !sameTimes(c.Times, sound) && (!vec.Finite(c.Times...) || !slices.IsSorted(c.Times)) {
			return 0, errors.New("a channel's keys are not in order of time, or one is NaN or infinite")
		}
		sound = c.Times
	}
	nodes, weights := w.involved(animation.Channels)
	frames := clip.FrameCount(animation.Duration)
	samples := int64(max(frames, minFrames)) * int64(len(nodes)+len(weights))
	if samples > maxClipSamples {
		return 0, fmt.Errorf("%d frames of %d nodes and weights is more than the limit of %d samples; split it", frames, len(nodes)+len(weights), maxClipSamples)
	}
	return samples, nil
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

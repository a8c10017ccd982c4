package fbx

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/clipbuild"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/choose"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/motion"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
)

// sampledTake is a take that is kept.
type sampledTake struct {
	*motion.Take
	place   string
	motions []nodeMotion
}

type nodeMotion struct {
	node *node
	motion.Motion
}

const droppedAnimation = "animation of anything but a node's transform or its blend shapes is dropped"

func takePlace(stack *scene.Object) string { return fmt.Sprintf("take %.80q", stack.Label()) }

// chooseClips lists the takes to cook. No other is read.
func (f *file) chooseClips() (err error) {
	f.takes = motion.FindTakes(f.scene)
	for _, stack := range f.takes.Others {
		f.warnings.Add(codes.DroppedChannel, droppedAnimation, takePlace(stack))
	}
	names := make([]string, len(f.takes.Stacks))
	for i, stack := range f.takes.Stacks {
		names[i] = stack.Label()
	}
	f.kept, err = choose.Clips(f.source.Settings, names, &f.warnings)
	for _, kept := range f.kept {
		f.raw.Clips = append(f.raw.Clips, kept.Name)
	}
	return err
}

// eachClip works in parallel, and returns the first clip's error.
func (f *file) eachClip(work func(i int, c *sampledTake) error) error {
	errs := make([]error, len(f.clips))
	f.source.Pool.For(len(f.clips), func(i int) {
		if err := work(i, &f.clips[i]); err != nil {
			errs[i] = fmt.Errorf("%s: %w", f.clips[i].place, err)
		}
	})
	return cmp.Or(errs...)
}

func (f *file) openTakes() error {
	f.clips = make([]sampledTake, len(f.kept))
	return f.eachClip(func(i int, c *sampledTake) (err error) {
		stack := f.takes.Stacks[f.kept[i].Index]
		c.place = takePlace(stack)
		c.Take, err = f.takes.Open(stack)
		if err != nil {
			return err
		}
		if c.Dropped {
			f.warnings.Add(codes.DroppedChannel, droppedAnimation, c.place)
		}
		if c.Approximate {
			f.warnings.Add(codes.UnknownValue, "keys with a bias or a velocity are read as plain cubic ones; bake the animation to keep them", c.place)
		}
		return nil
	})
}

// sampleTakes comes before the nodes are cooked, since a node takes two if it ever shears.
func (f *file) sampleTakes() error {
	err := f.eachClip(func(_ int, c *sampledTake) error {
		if !f.scene.Spend(int64(len(f.nodes))) {
			return f.scene.Err()
		}
		for _, n := range f.nodes {
			if m := c.Move(n.Node); len(m.Times) > 0 {
				c.motions = append(c.motions, nodeMotion{n, m})
			}
		}
		return nil
	})
	for _, c := range f.clips {
		for _, m := range c.motions {
			m.node.travels = true
			for i := 0; i < len(m.Places) && !m.node.shears; i++ {
				m.node.shears = m.Places[i].Shears()
			}
		}
	}
	return err
}

func (f *file) cookClips(ctx context.Context, rig *modelbuild.Rig) ([]importer.Part, error) {
	animations := make([]clipbuild.Animation, len(f.clips))
	_ = f.eachClip(func(i int, c *sampledTake) error {
		animations[i] = clipbuild.Animation{Name: c.place, Duration: c.Seconds}
		for _, m := range c.motions {
			animations[i].Channels = f.appendMotion(animations[i].Channels, m, rig.Rest)
		}
		c.motions = nil
		for _, n := range f.nodes {
			if n.draws() {
				animations[i].Channels = c.appendWeights(animations[i].Channels, n.shape, int(rig.NodeWeights[n.drawn].First))
			}
		}
		return nil
	})
	if err := f.scene.Err(); err != nil {
		return nil, err
	}
	return choose.CookClips(ctx, rig, f.kept, animations, f.options, &f.warnings)
}

// appendMotion leaves out what the take does not key, unless pivots or a parent's
// scale change it. On another model, that part of a node then stays as it is there.
func (f *file) appendMotion(channels []clipbuild.Channel, m nodeMotion, rest []vec.Transform) []clipbuild.Channel {
	n := m.node
	var translations, rotations, scales, outerScales []float32
	for _, place := range m.Places {
		place = f.space.convert(n, place)
		inner := place.Joined()
		translation := inner.Translation.Scale(f.options.Scale)
		if n.shears {
			var outer vec.Transform
			outer, inner = place.Split()
			outerScales = append(outerScales, outer.Scale[:]...)
		}
		translations = append(translations, translation[:]...)
		rotations = append(rotations, inner.Rotation[:]...)
		scales = append(scales, inner.Scale[:]...)
	}
	add := func(property clip.Property, target int32, values, atRest []float32, keyed bool) {
		channel := shortened(clipbuild.Channel{Property: property, Target: int(target), Times: m.Times, Values: values})
		if keyed || !slices.Equal(channel.Values, atRest) {
			channels = append(channels, channel)
		}
	}
	add(clip.Translation, n.outer, translations, rest[n.outer].Translation[:], m.Keyed[motion.Translation])
	add(clip.Rotation, n.inner, rotations, rest[n.inner].Rotation[:], m.Keyed[motion.Rotation])
	add(clip.Scale, n.inner, scales, rest[n.inner].Scale[:], m.Keyed[motion.Scaling])
	if n.shears {
		add(clip.Scale, n.outer, outerScales, rest[n.outer].Scale[:], false)
	}
	return channels
}

func (c *sampledTake) appendWeights(channels []clipbuild.Channel, s *shape, first int) []clipbuild.Channel {
	for _, slider := range s.channels {
		times, percents := c.Percents(slider.object, s.geometry, slider.names[len(slider.names)-1], len(slider.names))
		for target := 0; target < len(slider.names) && len(times) > 0; target++ {
			weights := make([]float32, len(percents))
			for i, percent := range percents {
				weights[i] = slider.weight(target, percent)
			}
			channels = append(channels, shortened(clipbuild.Channel{Property: clip.Weight, Target: first + target, Times: times, Values: weights}))
		}
		first += len(slider.names)
	}
	return channels
}

// shortened returns a channel with one key if all are the same.
func shortened(c clipbuild.Channel) clipbuild.Channel {
	if lanes := c.Property.Lanes(); slices.Equal(c.Values[lanes:], c.Values[:len(c.Values)-lanes]) {
		c.Times, c.Values = c.Times[:1], c.Values[:lanes]
	}
	return c
}

package glb

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/qmuntal/gltf"

	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
)

// addClips adds an animation for each clip.
func (w *writer) addClips(clips []Clip) error {
	skeleton := clip.SkeletonOf(w.model.Parents, len(w.model.Weights))
	for _, named := range clips {
		cooked, err := clip.Open(named.Data)
		if err == nil {
			err = cooked.Validate()
		}
		if err == nil && cooked.Skeleton != skeleton {
			err = errors.New("it was cooked for another model")
		}
		if err != nil {
			return fmt.Errorf("clip %q: %w", named.Name, err)
		}
		if channels := w.channelsOf(&cooked); len(channels) > 0 {
			w.play(&cooked, channels)
			w.addAnimation(named.Name, &cooked, channels)
		}
	}
	return nil
}

// target is what a glTF channel animates: all of a node's morph weights are one.
type target struct {
	node     int
	property clip.Property
}

// channel gathers the tracks of a target.
type channel struct {
	target
	// moving has a key at each frame, and otherwise there is one at each end.
	moving bool
	// stepped is one of its tracks that steps, if there is any.
	stepped *clip.Track
	values  []float32
}

func (w *writer) channelsOf(cooked *clip.Clip) []*channel {
	var channels []*channel
	byTarget := map[target]*channel{}
	for _, track := range cooked.Tracks {
		aim := target{node: int(track.Target), property: track.Property}
		if track.Property == clip.Weight {
			aim.node = w.ownerOf(track.Target)
			if aim.node == model.None {
				continue
			}
		}
		if byTarget[aim] == nil {
			byTarget[aim] = &channel{target: aim}
			channels = append(channels, byTarget[aim])
		}
		if track.Width != clip.Folded {
			byTarget[aim].moving = true
			if track.Mode == clip.Stepped {
				byTarget[aim].stepped = &track
			}
		}
	}
	// glTF needs a channel even in a clip that stays at rest.
	if node := slices.IndexFunc(w.doc.Nodes, func(n *gltf.Node) bool { return n.Skin == nil }); len(channels) == 0 && node >= 0 {
		channels = append(channels, &channel{target: target{node: node, property: clip.Translation}})
	}
	return channels
}

// ownerOf returns the exported node that has a morph weight, or model.None.
func (w *writer) ownerOf(weight uint32) int {
	for node, cooked := range w.model.Nodes {
		if weight-cooked.Weights.First < cooked.Weights.Count && w.doc.Nodes[node].Mesh != nil {
			return node
		}
	}
	return model.None
}

// play fills the channels' values with what a game would sample.
func (w *writer) play(cooked *clip.Clip, channels []*channel) {
	pose := clip.Pose{Nodes: slices.Clone(w.model.Rest), Weights: slices.Clone(w.model.Weights)}
	last := int(cooked.Frames) - 1
	for frame := range last + 1 {
		cooked.Apply(pose, cooked.FrameTime(frame))
		for _, c := range channels {
			switch {
			case !c.moving && frame != 0 && frame != last:
			case c.property == clip.Weight:
				c.values = append(c.values, model.Slice(pose.Weights, w.model.Nodes[c.node].Weights)...)
			default:
				value := pose.Get(c.property, c.node)
				c.values = append(c.values, value[:c.property.Lanes()]...)
			}
			if frame == 0 && c.moving {
				c.values = slices.Grow(c.values, last*len(c.values))
			}
		}
	}
}

// keepSteps cuts a stepped channel's values down to those at its steps and at
// its ends, and returns their times.
func (c *channel) keepSteps(cooked *clip.Clip) []float32 {
	frames := slices.Collect(slices.Chunk(c.values, len(c.values)/int(cooked.Frames)))
	times, values := []float32{0}, slices.Clone(frames[0])
	for frame, next := range frames[1:] {
		if !slices.Equal(frames[frame], next) {
			times, values = append(times, cooked.StepTime(c.stepped, frame)), append(values, next...)
		}
	}
	if times[len(times)-1] < cooked.Duration {
		times, values = append(times, cooked.Duration), append(values, frames[len(frames)-1]...)
	}
	c.values = values
	return times
}

var properties = [...]struct {
	path gltf.TRSProperty
	kind gltf.AccessorType
}{
	clip.Rotation:    {gltf.TRSRotation, gltf.AccessorVec4},
	clip.Translation: {gltf.TRSTranslation, gltf.AccessorVec3},
	clip.Scale:       {gltf.TRSScale, gltf.AccessorVec3},
	clip.Weight:      {gltf.TRSWeights, gltf.AccessorScalar},
}

func (w *writer) addAnimation(name string, cooked *clip.Clip, channels []*channel) {
	frames := make([]float32, cooked.Frames)
	for frame := range frames {
		frames[frame] = cooked.FrameTime(frame)
	}
	everyFrame := sync.OnceValue(func() int { return w.floats(frames, gltf.AccessorScalar) })
	ends := sync.OnceValue(func() int { return w.floats(slices.Compact([]float32{0, cooked.Duration}), gltf.AccessorScalar) })
	animation := &gltf.Animation{Name: name}
	for i, c := range channels {
		sampler := &gltf.AnimationSampler{}
		switch {
		case c.stepped != nil:
			sampler.Input, sampler.Interpolation = w.floats(c.keepSteps(cooked), gltf.AccessorScalar), gltf.InterpolationStep
		case c.moving:
			sampler.Input = everyFrame()
		default:
			sampler.Input = ends()
		}
		sampler.Output = w.floats(c.values, properties[c.property].kind)
		animation.Samplers = append(animation.Samplers, sampler)
		animation.Channels = append(animation.Channels, &gltf.AnimationChannel{
			Sampler: i, Target: gltf.AnimationChannelTarget{Node: &c.node, Path: properties[c.property].path},
		})
	}
	w.doc.Animations = append(w.doc.Animations, animation)
}

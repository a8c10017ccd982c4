package glb

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/qmuntal/gltf"

	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// addClips adds an animation for each clip.
func (w *writer) addClips(clips []Clip) error {
	outline := clip.OutlineOf(w.model)
	for _, named := range clips {
		cooked, err := clip.Open(named.Data)
		if err == nil {
			err = cooked.Validate()
		}
		if err == nil {
			cooked, err = outline.Bind(&cooked)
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
	tracks []clip.Track
	// glides and steps say how its tracks move. One that only glides has a key at
	// each frame, and one that does neither has one at each end.
	glides, steps bool
	values        []float32
}

func (w *writer) channelsOf(cooked *clip.Clip) []*channel {
	var channels []*channel
	byTarget := map[target]*channel{}
	for _, track := range cooked.Tracks {
		if track.Target == clip.Unbound {
			continue
		}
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
		c := byTarget[aim]
		c.tracks = append(c.tracks, track)
		if track.Width != clip.Folded {
			c.glides = c.glides || track.Mode == clip.Linear
			c.steps = c.steps || track.Mode == clip.Stepped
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

func (w *writer) restPose() clip.Pose {
	return clip.Pose{Nodes: slices.Clone(w.model.Rest), Weights: slices.Clone(w.model.Weights)}
}

// addKey appends a pose's value to a channel.
func (w *writer) addKey(c *channel, pose clip.Pose) {
	if c.property == clip.Weight {
		c.values = append(c.values, model.Slice(pose.Weights, w.model.Nodes[c.node].Weights)...)
		return
	}
	value := pose.Get(c.property, c.node)
	c.values = append(c.values, value[:c.property.Lanes()]...)
}

// play fills the channels that do not step with what a game would sample.
func (w *writer) play(cooked *clip.Clip, channels []*channel) {
	pose, last := w.restPose(), int(cooked.Frames)-1
	for frame := range last + 1 {
		cooked.Apply(pose, cooked.FrameTime(frame))
		for _, c := range channels {
			if !c.steps && (c.glides || frame == 0 || frame == last) {
				w.addKey(c, pose)
			}
			if frame == 0 && c.glides {
				c.values = slices.Grow(c.values, last*len(c.values))
			}
		}
	}
}

// playSteps fills a channel that steps, and returns the times of its keys: its
// ends and its steps. Where some of a node's weights glide, all are linear in
// glTF, so each frame is a key too, and so is the moment before each step.
func (w *writer) playSteps(cooked *clip.Clip, c *channel, pose clip.Pose) []float32 {
	times := []float32{0, cooked.Duration}
	for i, track := range c.tracks {
		if track.Width == clip.Folded {
			continue
		}
		valueAt := func(frame int) vec.Vec4 {
			cooked.ApplyTracks(pose, c.tracks[i:i+1], cooked.FrameTime(frame))
			return pose.Get(track.Property, int(track.Target))
		}
		for frame := range int(cooked.Frames) - 1 {
			switch {
			case track.Mode == clip.Linear:
				times = append(times, cooked.FrameTime(frame))
			case valueAt(frame) == valueAt(frame+1):
			case c.glides:
				step := cooked.StepTime(&track, frame)
				times = append(times, math.Nextafter32(step, 0), step)
			default:
				times = append(times, cooked.StepTime(&track, frame))
			}
		}
	}
	slices.Sort(times)
	times = slices.Compact(times)
	for _, time := range times {
		cooked.ApplyTracks(pose, c.tracks, time)
		w.addKey(c, pose)
	}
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
	animation, pose := &gltf.Animation{Name: name, Extras: w.extras(model.OfClip, w.model.FindClip(name))}, w.restPose()
	for i, c := range channels {
		sampler := &gltf.AnimationSampler{}
		switch {
		case c.steps:
			sampler.Input = w.floats(w.playSteps(cooked, c, pose), gltf.AccessorScalar)
			if !c.glides {
				sampler.Interpolation = gltf.InterpolationStep
			}
		case c.glides:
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

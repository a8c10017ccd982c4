package clip

import (
	"encoding/binary"
	"math"

	"github.com/galley/galley/formats/vec"
)

// Pose holds each node's transform relative to its parent, and each morph
// weight, in the order of the model.
type Pose struct {
	Nodes   []vec.Transform
	Weights []float32
}

// Get returns one property of a node, or one weight, in the first lanes.
func (p Pose) Get(property Property, target int) (value vec.Vec4) {
	switch property {
	case Rotation:
		value = vec.Vec4(p.Nodes[target].Rotation)
	case Translation:
		*(*vec.Vec3)(value[:3]) = p.Nodes[target].Translation
	case Scale:
		*(*vec.Vec3)(value[:3]) = p.Nodes[target].Scale
	case Weight:
		value[0] = p.Weights[target]
	}
	return value
}

// Set changes what Get returns. It ignores a target that the pose lacks.
func (p *Pose) Set(property Property, target int, value *vec.Vec4) {
	switch {
	case property == Weight && uint(target) < uint(len(p.Weights)):
		p.Weights[target] = value[0]
	case uint(target) >= uint(len(p.Nodes)):
	case property == Rotation:
		p.Nodes[target].Rotation = vec.Quat(*value)
	case property == Translation:
		p.Nodes[target].Translation = vec.Vec3(value[:3])
	case property == Scale:
		p.Nodes[target].Scale = vec.Vec3(value[:3])
	}
}

// Apply writes the value of each track at a time in seconds, and leaves the
// rest of pose as it is. The first and last frames hold outside the clip.
// It takes the same time whatever the time is, and does not allocate. A clip
// with names moves nothing until Outline.Bind has fitted it to the pose's model,
// since its tracks number nodes of its own.
func (c *Clip) Apply(pose Pose, seconds float32) {
	if !c.Named() {
		c.ApplyTracks(pose, c.Tracks, seconds)
	}
}

// ApplyTracks is Apply for some of the clip's tracks, or for those of a bound copy.
func (c *Clip) ApplyTracks(pose Pose, tracks []Track, seconds float32) {
	from, to, share := c.locate(seconds)
	applyTracks(&pose, tracks, c.row(from), c.row(to), share, seconds)
}

// row returns a frame's samples, and the Slack bytes after them.
func (c *Clip) row(frame int) []byte {
	return c.Rows[frame*int(c.RowSize):][:int(c.RowSize)+Slack]
}

// applyTracksPortable is the twin of the vector kernel.
func applyTracksPortable(pose *Pose, tracks []Track, from, to []byte, share, seconds float32) {
	for i := range tracks {
		track := &tracks[i]
		if uint(track.Offset) > uint(len(from)-Slack) {
			continue
		}
		value := track.Origin
		if track.Width != Folded {
			value = track.between(from, to, share, seconds)
		}
		pose.Set(track.Property, int(track.Target), &value)
	}
}

func (t *Track) between(from, to []byte, share, seconds float32) vec.Vec4 {
	if t.Mode != Linear && seconds >= t.stepTime(from) {
		from = to
	}
	value := t.sample(from)
	if t.Mode == Linear {
		for lane, next := range t.sample(to) {
			value[lane] = vec.MulAdd(next-value[lane], share, value[lane])
		}
	}
	for lane, sample := range value {
		value[lane] = vec.MulAdd(sample, t.Step[lane], t.Origin[lane])
	}
	if t.Property == Rotation {
		return vec.Vec4(vec.Quat(value).Normalize())
	}
	return value
}

// StepTime returns when a moving Stepped track of a valid clip leaves its value
// at a frame for that at the next.
func (c *Clip) StepTime(track *Track, frame int) float32 { return track.stepTime(c.row(frame)) }

func (t *Track) stepTime(row []byte) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(row[t.Offset:]))
}

// sample reads four lanes, of which those past the property's own mean nothing.
func (t *Track) sample(row []byte) vec.Vec4 {
	if t.Mode != Linear {
		row = row[StepTimeSize:]
	}
	data := (*[16]byte)(row[t.Offset:])
	if t.Width == Narrow {
		lanes := binary.LittleEndian.Uint64(data[:])
		return vec.Vec4{float32(uint16(lanes)), float32(uint16(lanes >> 16)), float32(uint16(lanes >> 32)), float32(uint16(lanes >> 48))}
	}
	var sample vec.Vec4
	for lane := range sample {
		sample[lane] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*lane:]))
	}
	return sample
}

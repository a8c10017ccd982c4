package main

import (
	"math"

	"github.com/qmuntal/gltf"

	"github.com/galley/galley/formats/vec"
)

// keyRate is the number of keys in a second.
const keyRate = 30

// angles turns joints, in the degrees that euler takes. A negative x swings a
// hanging limb forward, and a positive x bows the chest.
type angles [joints]vec.Vec3

// pose is a unit at one moment.
type pose struct {
	turns angles
	// shift moves the hips from where they would be with the lower foot on the ground.
	shift vec.Vec3
	// draw pulls a bow's string, in metres.
	draw float32
	// loaded shows the arrow while it is over a half.
	loaded float32
}

// with returns p with each joint that turns names set anew.
func (p pose) with(turns angles) pose {
	for j, turn := range turns {
		if turn != (vec.Vec3{}) {
			p.turns[j] = turn
		}
	}
	return p
}

func (p pose) shifted(x, y, z float32) pose {
	p.shift = vec.Vec3{x, y, z}
	return p
}

func (p pose) toward(other pose, share float32) pose {
	for j := range p.turns {
		p.turns[j] = p.turns[j].Lerp(other.turns[j], share)
	}
	p.shift = p.shift.Lerp(other.shift, share)
	p.draw, p.loaded = vec.MulAdd(other.draw-p.draw, share, p.draw), vec.MulAdd(other.loaded-p.loaded, share, p.loaded)
	return p
}

// hipPosition stands the unit on whichever leg reaches lower.
func (p pose) hipPosition() vec.Vec3 {
	var height float32
	for _, thigh := range []joint{leftThigh, rightThigh} {
		leg := euler(p.turns[thigh+1]).Rotate(vec.Vec3{1: shinLength}).Add(vec.Vec3{1: thighLength})
		height = max(height, euler(p.turns[hips]).Mul(euler(p.turns[thigh])).Rotate(leg)[1])
	}
	return p.shift.Add(vec.Vec3{1: height})
}

// animation gives the pose at each of frames+1 keys.
type animation struct {
	name   string
	frames int
	at     func(frame int) pose
}

// cycle makes a loop from a pose for each sine and cosine of one turn.
func cycle(name string, frames int, at func(sin, cos float32) pose) animation {
	return animation{name, frames, func(frame int) pose {
		return at(vec.SinCos(float32(frame%frames) * (2 * math.Pi) / float32(frames)))
	}}
}

// key is a pose that is reached at a frame.
type key struct {
	frame int
	pose  pose
}

// keyed eases from each key to the next.
func keyed(name string, keys ...key) animation {
	return animation{name, keys[len(keys)-1].frame, func(frame int) pose {
		next := 1
		for keys[next].frame < frame {
			next++
		}
		from, to := keys[next-1], keys[next]
		share := float32(frame-from.frame) / float32(to.frame-from.frame)
		return from.pose.toward(to.pose, share*share*vec.MulAdd(-2, share, 3))
	}}
}

func (a animation) bake(doc *gltf.Document) *gltf.Animation {
	var times []float32
	var rotations [nock][]vec.Quat
	var hipPositions, nockPositions, arrowScales []vec.Vec3
	for frame := range a.frames + 1 {
		p := a.at(frame)
		times = append(times, float32(frame)/keyRate)
		for j := range rotations {
			rotations[j] = append(rotations[j], euler(p.turns[j]))
		}
		size := float32(math.Round(float64(p.loaded)))
		hipPositions = append(hipPositions, p.hipPosition())
		nockPositions = append(nockPositions, bones[nock].offset.Add(vec.Vec3{1: p.draw}))
		arrowScales = append(arrowScales, vec.Vec3{size, size, size})
	}
	input := addFloats(doc, times, gltf.AccessorScalar)
	doc.Accessors[input].Min, doc.Accessors[input].Max = []float64{0}, []float64{float64(times[a.frames])}
	baked := &gltf.Animation{Name: a.name}
	channel := func(j joint, path gltf.TRSProperty, interpolation gltf.Interpolation, output int) {
		baked.Channels = append(baked.Channels, &gltf.AnimationChannel{Sampler: len(baked.Samplers), Target: gltf.AnimationChannelTarget{Node: new(j.node()), Path: path}})
		baked.Samplers = append(baked.Samplers, &gltf.AnimationSampler{Input: input, Output: output, Interpolation: interpolation})
	}
	for j := hips; j < nock; j++ {
		channel(j, gltf.TRSRotation, gltf.InterpolationLinear, addFloats(doc, rotations[j], gltf.AccessorVec4))
	}
	channel(hips, gltf.TRSTranslation, gltf.InterpolationLinear, addFloats(doc, hipPositions, gltf.AccessorVec3))
	channel(nock, gltf.TRSTranslation, gltf.InterpolationLinear, addFloats(doc, nockPositions, gltf.AccessorVec3))
	channel(arrow, gltf.TRSScale, gltf.InterpolationStep, addFloats(doc, arrowScales, gltf.AccessorVec3))
	return baked
}

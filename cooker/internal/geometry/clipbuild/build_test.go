package clipbuild_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/geometry/clipbuild"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/lane"
)

const maxError = 0.00025

// chain returns nodes that each hang a bone's length above the one before.
func chain(nodes int, bone float32) *modelbuild.Rig {
	rig := &modelbuild.Rig{Weights: []float32{0, 0.5}}
	for node := range nodes {
		rest := vec.Identity()
		rest.Translation[1] = bone
		rig.Parents, rig.Rest = append(rig.Parents, int32(node-1)), append(rig.Rest, rest)
	}
	return rig
}

func animationOf(channels ...clipbuild.Channel) clipbuild.Animation {
	animation := clipbuild.Animation{Name: "test", Channels: channels}
	for _, channel := range channels {
		animation.Duration = max(animation.Duration, slices.Max(channel.Times))
	}
	return animation
}

func cook(t *testing.T, rig *modelbuild.Rig, channels ...clipbuild.Channel) *clip.Clip {
	t.Helper()
	// The clip is built twice, so that the second is in the first's memory.
	animations := slices.Repeat([]clipbuild.Animation{animationOf(channels...)}, 2)
	results, err := clipbuild.Build(t.Context(), nil, rig, animations, maxError)
	if err != nil {
		t.Fatal(err)
	}
	defer func(was bool) { lane.Vectorized = was }(lane.Vectorized)
	lane.Vectorized = false
	if portable, err := clipbuild.Build(t.Context(), nil, rig, animations[:1], maxError); err != nil || !bytes.Equal(portable[0].Data, results[1].Data) {
		t.Fatalf("the portable kernels give other bytes (%v)", err)
	}
	cooked, err := clip.Open(results[0].Data)
	if err = errors.Join(err, cooked.Validate()); err != nil || results[0].OverBudget || cooked.Error > maxError {
		t.Fatalf("%v; the error is %g m, over budget: %v", err, cooked.Error, results[0].OverBudget)
	}
	return &cooked
}

func poseAt(rig *modelbuild.Rig, c *clip.Clip, seconds float32) clip.Pose {
	pose := clip.Pose{Nodes: slices.Clone(rig.Rest), Weights: slices.Clone(rig.Weights)}
	c.Apply(pose, seconds)
	return pose
}

func slide(interpolation clipbuild.Interpolation, times []float32, xs ...float32) clipbuild.Channel {
	channel := clipbuild.Channel{Property: clip.Translation, Interpolation: interpolation, Times: times}
	for _, x := range xs {
		channel.Values = append(channel.Values, x, 0, 0)
	}
	return channel
}

func turn(node int, times []float32, turns ...vec.Vec3) clipbuild.Channel {
	channel := clipbuild.Channel{Property: clip.Rotation, Target: node, Times: times}
	for _, v := range turns {
		q := vec.Exp(v)
		channel.Values = append(channel.Values, q[:]...)
	}
	return channel
}

func TestKeysAreReadAsGLTFSays(t *testing.T) {
	for name, test := range map[string]struct {
		channel clipbuild.Channel
		want    map[float32]float32 // x by time
	}{
		"a step is never between its values": {
			slide(clipbuild.Step, []float32{0, 0.1, 0.5}, 1, 2, 3), map[float32]float32{0.09: 1, 0.0999: 1, 0.1: 2, 0.499: 2, 0.5: 3},
		},
		"a step between frames is on time": {
			slide(clipbuild.Step, []float32{0, 0.125, 0.1251, 0.51}, 1, 2, 3, 4), map[float32]float32{0.1249: 1, 0.125: 2, 0.1251: 3, 0.5099: 3, 0.51: 4},
		},
		"a late first key holds": {slide(clipbuild.Linear, []float32{1, 2}, 4, 6), map[float32]float32{0: 4, 0.99: 4, 1.5: 5}},
		"an end between frames is kept": {
			slide(clipbuild.Linear, []float32{0, 1.01}, 0, 1.01), map[float32]float32{1: 1, 1.005: 1.005, 1.01: 1.01, 5: 1.01},
		},
		"two keys at one time jump": {slide(clipbuild.Linear, []float32{0, 1, 1, 2}, 0, 1, 5, 6), map[float32]float32{0.5: 0.5, 1: 5}},
		"a pose has no length":      {slide(clipbuild.Linear, []float32{0}, 7), map[float32]float32{0: 7, 1: 7}},
		"a spline with these tangents is t cubed": {
			slide(clipbuild.CubicSpline, []float32{0, 2}, 99, 0, 0, 12, 8, 99), map[float32]float32{0.5: 0.125, 1: 1, 1.5: 3.375, 2: 8},
		},
		"a spline moves between equal keys": {slide(clipbuild.CubicSpline, []float32{0, 1}, 1, 1, 1, 1, 1, 1), map[float32]float32{0.25: 1.09375}},
	} {
		t.Run(name, func(t *testing.T) {
			rig := chain(1, 0)
			cooked := cook(t, rig, test.channel)
			if want := slices.Max(test.channel.Times); cooked.Duration != want {
				t.Errorf("it lasts %g s, want %g", cooked.Duration, want)
			}
			for seconds, want := range test.want {
				if got := poseAt(rig, cooked, seconds).Nodes[0].Translation; got.Sub(vec.Vec3{want}).Length() > maxError {
					t.Errorf("at %g s it is at %v, want x = %g", seconds, got, want)
				}
			}
		})
	}
}

func TestRotationsAreUnrolledAndHaveVelocities(t *testing.T) {
	// Three turns about z at 6 rad/s, with the sign of every third key flipped.
	const keys, speed = 95, 6
	rig, spin := chain(2, 1), clipbuild.Channel{Property: clip.Rotation}
	for key := range keys {
		time := float32(key) / 30
		q := vec.Exp(vec.Vec3{2: speed * time})
		if key%3 == 0 {
			q = vec.Quat{-q[0], -q[1], -q[2], -q[3]}
		}
		spin.Times, spin.Values = append(spin.Times, time), append(spin.Values, q[:]...)
	}
	glide, jump := slide(clipbuild.Linear, []float32{0, spin.Times[keys-1]}, 0, -2*spin.Times[keys-1]), slide(clipbuild.Step, []float32{0, 1}, 0, 1)
	jump.Target = 1
	cooked := cook(t, rig, spin, glide, jump)
	motion := clip.Motion{Nodes: make([]clip.NodeMotion, 2)}
	for seconds := float32(0); seconds <= cooked.Duration; seconds += 0.007 {
		if off := poseAt(rig, cooked, seconds).Nodes[0].Rotation.Mul(vec.Exp(vec.Vec3{2: -speed * seconds})).Log().Length(); off > 1e-4 {
			t.Fatalf("at %g s it is %g rad off", seconds, off)
		}
		cooked.ApplyMotion(motion, seconds)
		got := motion.Nodes
		if got[0].Linear.Sub(vec.Vec3{-2}).Length() > 0.01 || got[0].Angular.Sub(vec.Vec3{2: speed}).Length() > 0.03 || got[1] != (clip.NodeMotion{}) {
			t.Fatalf("at %g s the velocities are %v", seconds, got)
		}
	}
}

func TestEachTrackTakesTheSmallestFormThatFits(t *testing.T) {
	second := []float32{0, 1}
	wobble := turn(0, second, vec.Vec3{1}, vec.Vec3{1.0005})
	tremor := turn(0, second, vec.Vec3{1}, vec.Vec3{1.00002})
	for name, test := range map[string]struct {
		rig     *modelbuild.Rig
		channel clipbuild.Channel
		want    clip.Width
	}{
		"at rest":                           {chain(1, 0), slide(clipbuild.Linear, second, 0, 1e-7), clip.Folded},
		"nearly constant":                   {chain(1, 0), slide(clipbuild.Linear, second, 1, 1.00001), clip.Folded},
		"a metre":                           {chain(1, 0), slide(clipbuild.Linear, second, 0, 1), clip.Narrow},
		"a long walk":                       {chain(1, 0), slide(clipbuild.Linear, second, 0, 100), clip.Wide},
		"a tremor":                          {chain(1, 0), tremor, clip.Folded},
		"a wobble, which a mesh would show": {chain(1, 0), wobble, clip.Narrow},
		"the foot of a crane":               {chain(2, 80), turn(0, second, vec.Vec3{}, vec.Vec3{2}), clip.Wide},
	} {
		if got := cook(t, test.rig, test.channel).Tracks[0].Width; got != test.want {
			t.Errorf("%s: width %d, want %d", name, got, test.want)
		}
	}
}

func TestWeightsAndPartsOfARig(t *testing.T) {
	rig := chain(5, 1)
	rig.Parents = []int32{-1, 0, 0, 2, -1}
	door := slide(clipbuild.Linear, []float32{0, 1}, 0, 2)
	door.Target = 2
	pose := poseAt(rig, cook(t, rig, door, clipbuild.Channel{Property: clip.Weight, Target: 1, Times: []float32{0, 1}, Values: []float32{1, 0}}), 0.25)
	if pose.Nodes[2].Translation.Sub(vec.Vec3{0.5}).Length() > maxError || pose.Nodes[1] != rig.Rest[1] || pose.Weights[0] != 0 || math.Abs(float64(pose.Weights[1])-0.75) > 1e-4 {
		t.Errorf("the pose is %v", pose)
	}
}

// The keys are at the frames, so they are the truth without any interpolation.
func TestErrorHoldsOnRandomRigs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(size float64) vec.Vec3 {
		return vec.Vec3{float32(random.NormFloat64() * size), float32(random.NormFloat64() * size), float32(random.NormFloat64() * size)}
	}
	const frames = 12
	for range 40 {
		rig := chain(1+random.IntN(40), float32(math.Pow(10, random.Float64()*2.5-2)))
		var channels []clipbuild.Channel
		truth := make([][]vec.Transform, frames)
		for node, rest := range rig.Rest {
			swing, stray, stretch := math.Pow(10, -5*random.Float64()), math.Pow(10, 0.5-6*random.Float64()), math.Pow(10, -1-6*random.Float64())
			keyed := []clipbuild.Channel{{Property: clip.Rotation, Target: node}, {Property: clip.Translation, Target: node}, {Property: clip.Scale, Target: node}}
			for frame := range truth {
				key := vec.Transform{Translation: rest.Translation.Add(noise(stray)), Rotation: vec.Exp(noise(swing)).Normalize(), Scale: rest.Scale.Add(noise(stretch))}
				truth[frame] = append(truth[frame], key)
				for i, values := range [][]float32{key.Rotation[:], key.Translation[:], key.Scale[:]} {
					keyed[i].Times, keyed[i].Values = append(keyed[i].Times, float32(frame)/clip.Rate), append(keyed[i].Values, values...)
				}
			}
			channels = append(channels, keyed...)
		}
		cooked := cook(t, rig, channels...)
		for frame := range truth {
			want, got := make([]vec.Mat4, len(rig.Rest)), make([]vec.Mat4, len(rig.Rest))
			vec.Compose(want, truth[frame], rig.Parents)
			vec.Compose(got, poseAt(rig, cooked, cooked.FrameTime(frame)).Nodes, rig.Parents)
			for node := range want {
				point := noise(1).Normalize().Scale(0.03)
				rounding := 1e-6 * (1 + want[node].Column(3).Length())
				if off := got[node].Point(point).Sub(want[node].Point(point)).Length(); off > cooked.Error+rounding {
					t.Fatalf("node %d is %g m off at frame %d, and the clip claims %g", node, off, frame, cooked.Error)
				}
			}
		}
	}
}

func TestTenMinutes(t *testing.T) {
	rig := chain(3, 1)
	cooked := cook(t, rig, slide(clipbuild.Linear, []float32{0, 600}, 0, 900), turn(1, []float32{0, 600}, vec.Vec3{}, vec.Vec3{1}))
	if x := poseAt(rig, cooked, 599.5).Nodes[0].Translation[0]; cooked.Frames != 36001 || math.Abs(float64(x)-899.25) > maxError {
		t.Errorf("%d frames, and x = %g at 599.5 s", cooked.Frames, x)
	}
}

func TestBadAnimationsAreRefused(t *testing.T) {
	second, hour := []float32{0, 1}, animationOf(slide(clipbuild.Linear, []float32{0, 3600}, 0, 1))
	huge := clipbuild.Channel{Property: clip.Scale, Times: second, Values: []float32{1, 1, 1, 3e38, 3e38, 3e38}}
	for want, test := range map[string]struct {
		nodes      int
		animations []clipbuild.Animation
	}{
		"lasts 1e+30 s":        {1, []clipbuild.Animation{animationOf(slide(clipbuild.Linear, []float32{0, 1e30}, 0, 1))}},
		"NaN":                  {1, []clipbuild.Animation{animationOf(slide(clipbuild.Linear, second, 0, float32(math.NaN())))}},
		"not in order":         {1, []clipbuild.Animation{animationOf(slide(clipbuild.Linear, []float32{1, 0}, 0, 1))}},
		"2 keys and 3 numbers": {1, []clipbuild.Animation{animationOf(slide(clipbuild.Linear, second, 0))}},
		"the model lacks":      {1, []clipbuild.Animation{animationOf(turn(1, second, vec.Vec3{}, vec.Vec3{}))}},
		"range of float32":     {3, []clipbuild.Animation{animationOf(huge)}},
		"216001 frames of 100": {100, []clipbuild.Animation{hour}},
		"several files":        {1, slices.Repeat([]clipbuild.Animation{hour}, 1000)},
	} {
		if _, err := clipbuild.Build(t.Context(), nil, chain(test.nodes, 1), test.animations, maxError); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := clipbuild.Build(stopped, nil, chain(1, 1), []clipbuild.Animation{hour}, maxError); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func TestCoresShareALongClip(t *testing.T) {
	rig := chain(20, 0.1)
	var channels []clipbuild.Channel
	for node := range rig.Rest {
		channels = append(channels, clipbuild.Channel{
			Property: clip.Rotation, Target: node, Interpolation: clipbuild.Interpolation(node % 2),
			Times: []float32{0, float32(node + 1), 70}, Values: []float32{0, 0, 0, 1, 0.1, 0, 0, 1, 0, 1, 0, 1},
		})
	}
	animations := []clipbuild.Animation{animationOf(channels...)}
	alone, err := clipbuild.Build(t.Context(), nil, rig, animations, maxError)
	shared, sharedErr := clipbuild.Build(t.Context(), work.NewPool(3), rig, animations, maxError)
	if err != nil || sharedErr != nil || !bytes.Equal(alone[0].Data, shared[0].Data) {
		t.Errorf("three cores give other bytes than one (%v, %v)", err, sharedErr)
	}
}

// The digest changes with the layout or the arithmetic, but not with the processor.
func TestBytesAreTheSameOnEveryProcessor(t *testing.T) {
	random, rig := rand.New(rand.NewPCG(5, 6)), chain(9, 0.7)
	rig.Extent, rig.Reach, rig.WeightReach = 6, []float32{1, 2, 3}, []float32{0.5, 1}
	var channels []clipbuild.Channel
	for i := range 3*len(rig.Rest) + len(rig.Weights) {
		channel := clipbuild.Channel{
			Property: clip.Property(i / len(rig.Rest)), Target: i % len(rig.Rest),
			Interpolation: clipbuild.Interpolation(i % 3), Times: []float32{0.1, 0.37, 0.5, 1.03},
		}
		for range len(channel.Times) * channel.Property.Lanes() * channel.Interpolation.ValuesPerKey() {
			channel.Values = append(channel.Values, vec.MulAdd(random.Float32()-0.5, 3/float32(int(1)<<(i*7%20)), 0.8))
		}
		channels = append(channels, channel)
	}
	const want = "a8ce3cdb29fb375482b4c93592a32b10f9e458e7b05e5bac38b7c034f11c6c9c"
	if got := fmt.Sprintf("%x", sha256.Sum256(cook(t, rig, channels...).Encode())); got != want {
		t.Errorf("the digest is %s, want %s", got, want)
	}
}

package clipbuild_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/galley/galley/cooker/internal/geometry/clipbuild"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
)

// zigzag turns round at each of two seconds of keys.
func zigzag(rate, size float32) clipbuild.Channel {
	var times, xs []float32
	for key := range int(2*rate) + 1 {
		times, xs = append(times, float32(key)/rate), append(xs, float32(key%2)*size)
	}
	return slide(clipbuild.Linear, times, xs...)
}

func TestTheStatedErrorHoldsAtEveryKey(t *testing.T) {
	const listed = 0
	random := rand.New(rand.NewPCG(3, 4))
	uneven := zigzag(40, 0.5)
	for key := range uneven.Times {
		uneven.Times[key] += random.Float32() / 50
	}
	for name, test := range map[string]struct {
		channel clipbuild.Channel
		rate    uint32
	}{
		"30 a second":                {zigzag(30, 0.5), 60},
		"24 a second":                {zigzag(24, 0.5), 72},
		"25 a second":                {zigzag(25, 0.5), 75},
		"120 a second":               {zigzag(120, 0.5), 120},
		"24, too gentle to miss":     {zigzag(24, 0.0005), 60},
		"29.97 a second":             {zigzag(29.97, 0.5), listed},
		"a thousand a second":        {zigzag(1000, 0.5), listed},
		"at any time":                {uneven, listed},
		"a spike between two frames": {slide(clipbuild.Linear, []float32{0, 0.503, 0.507, 0.511, 1}, 0, 0, 3, 0, 0), listed},
	} {
		t.Run(name, func(t *testing.T) {
			rig := chain(1, 0)
			cooked := cook(t, rig, test.channel)
			if isListed := len(cooked.Times) > 0; isListed != (test.rate == listed) || !isListed && cooked.Rate != test.rate {
				t.Errorf("its rate is %d, with %d listed frames; want %d", cooked.Rate, len(cooked.Times), test.rate)
			}
			for key, seconds := range test.channel.Times {
				if off := poseAt(rig, cooked, seconds).Nodes[0].Translation.Sub(vec.Vec3(test.channel.Values[3*key:])).Length(); off > cooked.Error {
					t.Fatalf("at %g s it is %g m off, and claims %g", seconds, off, cooked.Error)
				}
			}
		})
	}
}

// A game that draws 60 frames a second sees those moments, whatever the clip's rate.
func TestACurveHoldsAtTheUsualFramesToo(t *testing.T) {
	const span = 5.0 / 24
	rig := chain(1, 0)
	cooked := cook(t, rig, slide(clipbuild.CubicSpline, []float32{0, span, 1}, 0, 0, 0, 3/span, 1, 0, 0, 1, 0))
	for frame := range 12 {
		seconds := float32(frame) / 60
		want := vec.Vec3{seconds / span * seconds / span * seconds / span}
		if off := poseAt(rig, cooked, seconds).Nodes[0].Translation.Sub(want).Length(); off > cooked.Error+1e-6 {
			t.Errorf("at %g s it is %g m off, and claims %g", seconds, off, cooked.Error)
		}
	}
}

func TestAJumpBecomesAStep(t *testing.T) {
	for name, test := range map[string]struct {
		channel clipbuild.Channel
		stepped bool
		// before and after are the places on both sides of 0.31 s, and speed is that on both.
		before, after, speed float32
	}{
		"between two holds":   {slide(clipbuild.Linear, []float32{0, 0.309, 0.31, 1}, 1, 1, 8, 8), true, 1, 8, 0},
		"while it moves":      {slide(clipbuild.Linear, []float32{0, 0.309, 0.31, 1}, 0, 0.618, 8, 9.38), false, 0.618, 8, 2},
		"with no time at all": {slide(clipbuild.Linear, []float32{0, 0.31, 0.31, 1}, 0, 0.62, 8, 9.38), false, 0.62, 8, 2},
		"in a spline":         {slide(clipbuild.CubicSpline, []float32{0, 0.309, 0.31, 1}, 2, 0, 2, 2, 0.618, 99, 99, 8, 2, 2, 9.38, 2), false, 0.618, 8, 2},
	} {
		t.Run(name, func(t *testing.T) {
			rig, keys := chain(1, 0), slices.Clone(test.channel.Values)
			cooked := cook(t, rig, test.channel)
			if stepped := cooked.Tracks[0].Mode == clip.Stepped; stepped != test.stepped || !slices.Equal(keys, test.channel.Values) {
				t.Errorf("stepped is %v, and the source's keys are now %v", stepped, test.channel.Values)
			}
			motion := clip.Motion{Nodes: make([]clip.NodeMotion, 1)}
			for seconds, want := range map[float32]float32{0.30999: test.before, 0.31: test.after} {
				cooked.ApplyMotion(motion, seconds)
				place, velocity := poseAt(rig, cooked, seconds).Nodes[0].Translation, motion.Nodes[0].Linear
				if place.Sub(vec.Vec3{want}).Length() > maxError || velocity.Sub(vec.Vec3{test.speed}).Length() > 0.3 {
					t.Errorf("at %g s it is at %v, moving at %v", seconds, place, velocity)
				}
			}
		})
	}
}

func TestAModelsOwnMeshTightensItsClip(t *testing.T) {
	small := chain(1, 0)
	small.Reach, small.Extent = []float32{0.01}, 0.01
	walk := slide(clipbuild.Linear, []float32{0, 1}, 0, 2)
	if bare, tight := cook(t, chain(1, 0), walk).Tracks[0].Width, cook(t, small, walk).Tracks[0].Width; bare != clip.Narrow || tight != clip.Wide {
		t.Errorf("the width is %d without a mesh, and %d with one of a centimetre", bare, tight)
	}
}

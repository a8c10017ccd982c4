package anim_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/cooktest"
	"github.com/galley/galley/runtime/anim"
)

// arm is a shoulder, and a hand a metre above it that has one morph weight.
func arm() *model.Model {
	hand, bind := vec.Identity(), vec.Identity()
	hand.Translation[1], bind.Translation[1] = 1, -1
	return &model.Model{
		Parents: []int32{model.None, 0}, Rest: []vec.Transform{vec.Identity(), hand}, Weights: []float32{0},
		Skins: []model.Skin{{Joints: model.Range{Count: 1}}}, Joints: []uint32{1}, InverseBinds: []vec.Mat4{bind.Matrix()},
	}
}

// armSource is the same arm in glTF. Its buffer holds two times, two rotations, two
// translations and a triangle. The times also serve as the weight's values.
const armSource = `{
"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
"nodes": [{"children": [1]}, {"translation": [0, 1, 0], "mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 3}, "targets": [{"POSITION": 3}]}]}],
"buffers": [{"uri": "arm.bin", "byteLength": 100}], "bufferViews": [{"buffer": 0, "byteLength": 100}],
"accessors": [
	{"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2},
	{"bufferView": 0, "componentType": 5126, "type": "VEC4", "count": 2, "byteOffset": 8},
	{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2, "byteOffset": 40},
	{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3, "byteOffset": 64}],
"animations": [{"name": "Sweep",
	"samplers": [{"input": 0, "output": 1}, {"input": 0, "output": 2}, {"input": 0, "output": 0}],
	"channels": [
		{"sampler": 0, "target": {"node": 0, "path": "rotation"}},
		{"sampler": 1, "target": {"node": 0, "path": "translation"}},
		{"sampler": 2, "target": {"node": 1, "path": "weights"}}]}]}`

// sweep cooks a second in which the shoulder turns between two rotation
// vectors and travels from the origin, while the weight rises to 1.
func sweep(from, to, travel vec.Vec3) *clip.Clip {
	first, last := vec.Exp(from), vec.Exp(to)
	numbers := slices.Concat([]float32{0, 1}, first[:], last[:], []float32{0, 0, 0}, travel[:], []float32{0, 0, 0, 1, 0, 0, 0, 1, 0})
	cooked, err := clip.Open(cooktest.Cook(fstest.MapFS{
		"arm.gltf":    {Data: []byte(armSource)},
		"arm.bin":     {Data: blob.Bytes(numbers)},
		"assets.toml": {Data: []byte("[defaults]\nmodel.max_error = 0.00001\n")},
	}, "arm.gltf#clip/Sweep"))
	if err != nil {
		panic(err)
	}
	return &cooked
}

func Example() {
	character := arm() // a game has these two from package load
	walk := sweep(vec.Vec3{}, vec.Vec3{}, vec.Vec3{2: 2})

	rig := anim.NewRig(character)
	player := rig.NewPlayer()
	if err := player.Play(walk, anim.Playback{Loop: true, Transition: 0.2}); err != nil {
		panic(err)
	}
	matrices := make([]vec.Mat4, len(character.Rest))
	var palette []vec.Mat4
	for range 75 {
		player.Advance(1.0 / 60)
		rig.ModelSpace(matrices, player.Pose())
		palette = rig.AppendSkin(palette[:0], 0, matrices)
	}
	fmt.Printf("at %.2f s the hand is at %.2f, and its skin has moved by %.2f\n", player.Time(), matrices[1].Column(3), palette[0].Column(3))
	// Output: at 0.25 s the hand is at [0.00 1.00 0.50], and its skin has moved by [0.00 0.00 0.50]
}

func handOf(rig *anim.Rig, pose clip.Pose) vec.Vec3 {
	matrices := make([]vec.Mat4, 2)
	rig.ModelSpace(matrices, pose)
	return matrices[1].Column(3)
}

func wantNear(t *testing.T, what string, got, want vec.Vec3, tolerance float32) {
	t.Helper()
	if near := got.Sub(want).Length() <= tolerance; !near {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLoop(t *testing.T) {
	c := &clip.Clip{Header: clip.Header{Duration: 2}}
	for seconds, want := range map[float64]float32{0: 0, 0.5: 0.5, 2: 0, -0.5: 1.5, 1e9 + 0.25: 0.25} {
		if got := anim.Loop(c, seconds); got != want {
			t.Errorf("Loop(%g) = %g, want %g", seconds, got, want)
		}
	}
	if got := anim.Loop(&clip.Clip{}, 3); got != 0 {
		t.Errorf("a pose loops to %g", got)
	}
}

func TestBlend(t *testing.T) {
	rig := anim.NewRig(arm())
	from, to, pose := rig.NewPose(), rig.NewPose(), rig.NewPose()
	// The negative of a quarter turn, which must still be reached the short way.
	to.Nodes[0].Rotation, to.Nodes[1].Translation[1], to.Weights[0] = vec.Exp(vec.Vec3{2: math.Pi/2 - 2*math.Pi}), 3, 1
	anim.BlendMasked(pose, from, to, 1, []float32{0, 0.5})
	wantNear(t, "the hand alone, half way", handOf(rig, pose), vec.Vec3{0, 2, 0}, 1e-6)
	anim.Blend(from, from, to, 0.5)
	wantNear(t, "the whole arm, half way", handOf(rig, from), vec.Vec3{-math.Sqrt2, math.Sqrt2, 0}, 1e-6)
	if from.Weights[0] != 0.5 || pose.Weights[0] != 0 {
		t.Errorf("the weight is %g blended and %g masked", from.Weights[0], pose.Weights[0])
	}
}

func TestTransitionKeepsPositionAndVelocity(t *testing.T) {
	m := arm()
	rig := anim.NewRig(m)
	player := rig.NewPlayer()
	must(t, player.Play(sweep(vec.Vec3{}, vec.Vec3{2}, vec.Vec3{3}), anim.Playback{Speed: 1.5}))
	// step measures the hand's velocity, and the weight's.
	step := func() (vec.Vec3, vec.Vec3) {
		const moment = 0.0004
		hand, weight := handOf(rig, player.Pose()), player.Pose().Weights[0]
		player.Advance(moment)
		return handOf(rig, player.Pose()).Sub(hand).Scale(1 / moment), vec.Vec3{(player.Pose().Weights[0] - weight) / moment}
	}
	// The second switch interrupts the first.
	last := sweep(vec.Vec3{-1, 0, 1}, vec.Vec3{-1, 1, 0}, vec.Vec3{1: 1})
	for _, next := range []*clip.Clip{sweep(vec.Vec3{0, 0, 2}, vec.Vec3{0, 1, 1}, vec.Vec3{2: -2}), last} {
		player.Advance(0.25)
		velocity, weightRate := step()
		hand := handOf(rig, player.Pose())
		must(t, player.Play(next, anim.Playback{Transition: 0.8}))
		wantNear(t, "the hand after the switch", handOf(rig, player.Pose()), hand, 1e-5)
		velocityAfter, weightRateAfter := step()
		wantNear(t, "its velocity", velocityAfter, velocity, 0.05)
		wantNear(t, "the weight's rate", weightRateAfter, weightRate, 0.02)
	}
	player.Advance(0.79)
	alone := rig.NewPose()
	must(t, rig.Sample(alone, last, player.Time()))
	wantNear(t, "the hand as the transition ends", handOf(rig, player.Pose()), handOf(rig, alone), 0.003)
}

func TestAClipThatEndsHoldsStill(t *testing.T) {
	m := arm()
	rig, c := anim.NewRig(m), sweep(vec.Vec3{}, vec.Vec3{}, vec.Vec3{2})
	for want, playback := range map[float32]anim.Playback{1: {}, 0: {Start: 1, Speed: -1}} {
		player := rig.NewPlayer()
		must(t, player.Play(c, playback))
		player.Advance(0.9)
		early := player.Done()
		player.Advance(0.2)
		wantNear(t, "the hand", handOf(rig, player.Pose()), vec.Vec3{2 * want, 1, 0}, 1e-4)
		if moving := player.Motion().Nodes[0]; early || !player.Done() || player.Time() != want || moving.Linear.Length() != 0 {
			t.Errorf("%+v: done %v then %v, at %g s, moving at %v", playback, early, player.Done(), player.Time(), moving)
		}
	}
}

func TestAClipWithoutNamesFitsOnlyItsOwnTree(t *testing.T) {
	c := sweep(vec.Vec3{}, vec.Vec3{1}, vec.Vec3{1})
	for name, change := range map[string]func(*model.Model){
		"fewer nodes":   func(m *model.Model) { m.Parents, m.Rest = m.Parents[:1], m.Rest[:1] },
		"no weights":    func(m *model.Model) { m.Weights = nil },
		"other parents": func(m *model.Model) { m.Parents[1] = model.None },
	} {
		other := arm()
		change(other)
		rig := anim.NewRig(other)
		for _, err := range []error{rig.Sample(rig.NewPose(), c, 0.5), rig.SampleMotion(rig.NewMotion(), c, 0.5), rig.NewPlayer().Play(c, anim.Playback{})} {
			if !errors.Is(err, anim.ErrMismatch) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestPlayingDoesNotAllocate(t *testing.T) {
	m := arm()
	rig, c := anim.NewRig(m), sweep(vec.Vec3{}, vec.Vec3{1}, vec.Vec3{1})
	player, pose, matrices, palette := rig.NewPlayer(), rig.NewPose(), make([]vec.Mat4, 2), make([]vec.Mat4, 1)
	if allocations := testing.AllocsPerRun(20, func() {
		must(t, player.Play(c, anim.Playback{Loop: true, Transition: 0.2}))
		player.Advance(0.05)
		must(t, rig.Sample(pose, c, 0.3))
		anim.Blend(pose, pose, player.Pose(), 0.5)
		rig.ModelSpace(matrices, pose)
		rig.AppendSkin(palette[:0], 0, matrices)
	}); allocations != 0 {
		t.Errorf("a frame allocates %g times", allocations)
	}
}

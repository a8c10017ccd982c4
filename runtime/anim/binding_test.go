package anim_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/cooktest"
	"github.com/galley/galley/runtime/anim"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/vfs"
)

// cookBird cooks a file with no mesh, or a part of it. Its clip Flap lifts one
// node by 2 m in a second, and keys another to stay at the origin.
func cookBird(nodes string, lifted, held int, part string) []byte {
	const source = `{"asset": {"version": "2.0"}, "nodes": [%s],
	"buffers": [{"uri": "keys.bin", "byteLength": 44}], "bufferViews": [{"buffer": 0, "byteLength": 44}],
	"accessors": [
		{"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2},
		{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2, "byteOffset": 8},
		{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2, "byteOffset": 20}],
	"animations": [{"name": "Flap", "samplers": [{"input": 0, "output": 1}, {"input": 0, "output": 2}], "channels": [
		{"sampler": 1, "target": {"node": %d, "path": "translation"}}, {"sampler": 0, "target": {"node": %d, "path": "translation"}}]}]}`
	return cooktest.Cook(fstest.MapFS{
		"bird.gltf": {Data: fmt.Appendf(nil, source, nodes, lifted, held)},
		"keys.bin":  {Data: blob.Bytes([]float32{0, 1, 0, 0, 0, 0, 0, 0, 0, 2, 0})},
	}, "bird.gltf"+part)
}

func birdRig(t *testing.T, nodes string) *anim.Rig {
	bird, err := model.Open(cookBird(nodes, 0, 1, ""))
	must(t, err)
	return anim.NewRig(&bird)
}

const (
	movesNodes = `{"name": "body", "children": [1, 2]}, {"name": "left"}, {"name": "right"}`
	birdNodes  = `{"name": "body", "children": [1, 2, 3]}, {"name": "right", "translation": [1, 0, 0]},
		{"name": "hat", "translation": [0, 0, 3]}, {"name": "left", "translation": [-1, 0, 0]}`
)

func TestAClipOfAnotherFilePlaysByName(t *testing.T) {
	flap, err := clip.Open(cookBird(movesNodes, 1, 2, "#clip/Flap"))
	must(t, err)
	rig := birdRig(t, birdNodes)
	player, pose := rig.NewPlayer(), rig.NewPose()
	must(t, player.Play(&flap, anim.Playback{Start: 0.5}))
	wantNear(t, "the wing that it lifts", player.Pose().Nodes[3].Translation, vec.Vec3{0, 1, 0}, 1e-4)
	wantNear(t, "that wing's velocity", player.Motion().Nodes[3].Linear, vec.Vec3{0, 2, 0}, 0.02)
	wantNear(t, "the wing that it holds at its own file's rest", player.Pose().Nodes[1].Translation, vec.Vec3{}, 0)
	wantNear(t, "the hat, which it lacks", player.Pose().Nodes[2].Translation, vec.Vec3{0, 0, 3}, 0)
	if allocations := testing.AllocsPerRun(20, func() {
		must(t, player.Play(&flap, anim.Playback{Transition: 0.2}))
		player.Advance(0.05)
		must(t, rig.Sample(pose, &flap, 0.3))
	}); allocations != 0 {
		t.Errorf("a frame allocates %g times", allocations)
	}

	// A game may load another clip into the same variable.
	flap, err = clip.Open(cookBird(movesNodes, 2, 1, "#clip/Flap"))
	must(t, err)
	must(t, rig.Sample(pose, &flap, 0.5))
	wantNear(t, "the wing that the second clip lifts", pose.Nodes[1].Translation, vec.Vec3{0, 1, 0}, 1e-4)

	cart := birdRig(t, `{"name": "body", "children": [1, 2]}, {"name": "wheel"}, {"name": "seat"}`)
	if err := cart.Check(&flap); !errors.Is(err, anim.ErrMismatch) {
		t.Errorf("on the same tree with other names: %v", err)
	}
}

func TestEqualClipsOfOtherModelsAreEqualBlobs(t *testing.T) {
	if !bytes.Equal(cookBird(movesNodes, 1, 2, "#clip/Flap"), cookBird(birdNodes, 3, 1, "#clip/Flap")) {
		t.Error("the order of the nodes, their rest or a hat changed the clip")
	}
}

func TestAClipOfTheFirstReleasePlays(t *testing.T) {
	stack, err := vfs.Open("../../testdata/v1/game-1.0.pak")
	must(t, err)
	defer func() { must(t, stack.Close()) }()
	lift, err := load.Model(stack, "lift.gltf")
	must(t, err)
	up, err := load.ClipOf(stack, "lift.gltf", "Up")
	must(t, err)
	rig := anim.NewRig(&lift)
	pose := rig.NewPose()
	must(t, rig.Sample(pose, &up, 0.5))
	wantNear(t, "the lift", pose.Nodes[0].Translation, vec.Vec3{0, 1, 0}, 1e-4)
}

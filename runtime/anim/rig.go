// Package anim plays cooked clips on cooked models. It samples, loops and
// blends poses, turns them into matrices, and changes from one clip to another
// without a jolt. Only functions whose names start with New allocate, and a
// rig's first use of each clip, which binds the clip's tracks to its nodes.
//
// A [Player] does all of that for one character. [Rig] and [Blend] are the
// parts, for a game that keeps its own state.
package anim

import (
	"math"
	"slices"

	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// ErrMismatch is wrapped by the error for a clip that moves nothing in a model,
// as when a mod replaces a knight with a dragon and leaves the knight's clips.
var ErrMismatch = clip.ErrMismatch

// Rig is what can move in a model. Characters and goroutines may share one.
// It is valid for as long as the model's bytes are.
type Rig struct {
	outline      *clip.Outline
	parents      []int32
	rest         clip.Pose
	skins        []model.Skin
	joints       []uint32
	inverseBinds []vec.Mat4
	bindings     bindings
}

// NewRig returns the rig of a model that is trusted or has passed Validate.
func NewRig(m *model.Model) *Rig {
	return &Rig{
		outline: clip.OutlineOf(m),
		parents: m.Parents, rest: clip.Pose{Nodes: m.Rest, Weights: m.Weights},
		skins: m.Skins, joints: m.Joints, inverseBinds: m.InverseBinds,
	}
}

// NewPose returns a pose of the model at rest.
func (r *Rig) NewPose() clip.Pose {
	return clip.Pose{Nodes: slices.Clone(r.rest.Nodes), Weights: slices.Clone(r.rest.Weights)}
}

// NewMotion returns the motion of the model standing still.
func (r *Rig) NewMotion() clip.Motion {
	return clip.Motion{Nodes: make([]clip.NodeMotion, len(r.rest.Nodes)), Weights: make([]float32, len(r.rest.Weights))}
}

// Check binds a clip, so that no later call with it allocates. It returns an
// error that wraps ErrMismatch if the model has nothing that the clip moves.
func (r *Rig) Check(c *clip.Clip) error {
	_, _, err := r.bind(c)
	return err
}

// Sample sets a pose from NewPose to a clip at a time in seconds. The first and
// last frames hold outside the clip; see Loop. What the clip does not key is at
// rest, and so is all after an error.
func (r *Rig) Sample(pose clip.Pose, c *clip.Clip, seconds float32) error {
	still, tracks, err := r.bind(c)
	copy(pose.Nodes, still.Nodes)
	copy(pose.Weights, still.Weights)
	if err == nil {
		c.ApplyTracks(pose, tracks, seconds)
	}
	return err
}

// SampleMotion is Sample for the velocities.
func (r *Rig) SampleMotion(motion clip.Motion, c *clip.Clip, seconds float32) error {
	clear(motion.Nodes)
	clear(motion.Weights)
	_, tracks, err := r.bind(c)
	// A clip with a forged digest may have more that move than the tracks of its binding.
	if err == nil && int(c.Moving) <= len(tracks) {
		bound := *c
		bound.Tracks, bound.Names = tracks, clip.Names{}
		bound.ApplyMotion(motion, seconds)
	}
	return err
}

// Loop returns where a repeating clip is after any number of seconds, which
// may be negative. A float64 clock stays exact however long a game runs.
func Loop(c *clip.Clip, seconds float64) float32 {
	if c.Duration == 0 {
		return 0
	}
	laps := seconds / float64(c.Duration)
	return float32((laps - math.Floor(laps)) * float64(c.Duration))
}

// ModelSpace sets one matrix for each node, which takes a point from that
// node's space to the model's.
func (r *Rig) ModelSpace(matrices []vec.Mat4, pose clip.Pose) {
	vec.Compose(matrices, pose.Nodes, r.parents)
}

// AppendSkin appends a matrix for each joint of one of the model's skins, given
// those from ModelSpace. Each takes a vertex from the mesh's space to the
// model's. It allocates only if palette lacks the capacity.
func (r *Rig) AppendSkin(palette []vec.Mat4, skin int, modelSpace []vec.Mat4) []vec.Mat4 {
	joints, binds := model.Slice(r.joints, r.skins[skin].Joints), model.Slice(r.inverseBinds, r.skins[skin].Joints)
	first := len(palette)
	palette = slices.Grow(palette, len(joints))[:first+len(joints)]
	for i, node := range joints {
		palette[first+i].SetProduct(&modelSpace[node], &binds[i])
	}
	return palette
}

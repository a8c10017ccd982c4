package modelbuild

import (
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
)

// Rounded weights move a vertex only when its joints part, so their error is
// measured in a sample of the poses that the model's own clips take.
const (
	maxPoses         = 128
	maxPosedMatrices = 1 << 18
)

// binding is a skin, with the matrices that take its mesh to model space.
type binding struct {
	*Skin
	rest  []vec.Mat4
	posed [][]vec.Mat4
}

func (s *Skin) matrices(world []vec.Mat4) []vec.Mat4 {
	matrices := make([]vec.Mat4, len(s.Joints))
	for i, node := range s.Joints {
		matrices[i] = world[node].Mul(&s.InverseBinds[i])
	}
	return matrices
}

// samplePoses poses each skin at frames spread evenly over all the clips.
func (b *builder) samplePoses(rig *Rig, parts []importer.Part) error {
	clips, frames, matrices := make([]clip.Clip, len(parts)), 0, len(b.Nodes)
	for i, part := range parts {
		var err error
		if clips[i], err = rig.openClip(part.Data); err != nil {
			return err
		}
		frames += int(clips[i].Frames)
	}
	for _, skin := range b.Skins {
		matrices += len(skin.Joints)
	}
	for i := 0; i < len(clips) && b.travel != nil; i++ {
		b.travel.widen(&clips[i])
	}
	if len(b.Skins) == 0 {
		return nil
	}
	step := 1 + frames/max(min(maxPoses, maxPosedMatrices/matrices), 1)
	pose, world := clip.Pose{Nodes: slices.Clone(rig.Rest)}, make([]vec.Mat4, len(b.Nodes))
	frame := step / 2
	for i := range clips {
		count := int(clips[i].Frames)
		copy(pose.Nodes, rig.Rest)
		for ; frame < count; frame += step {
			clips[i].Apply(pose, clips[i].FrameTime(frame))
			vec.Compose(world, pose.Nodes, rig.Parents)
			for j := range b.bindings {
				b.bindings[j].posed = append(b.bindings[j].posed, b.bindings[j].matrices(world))
			}
		}
		frame -= count
	}
	return nil
}

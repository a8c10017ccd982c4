package modelbuild

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// travel is the range of values that a model's nodes and morph weights take, at
// rest and in its own clips. It leaves out rotations, since any is allowed for.
type travel struct {
	translations []hull
	// scales has the most that each node enlarges along any axis.
	scales      []float32
	weights     []vec.Vec2
	nodeWeights []model.Range
}

// newTravel lets each morph weight go from 0 to 1, as a game may set it.
func newTravel(rig Rig) *travel {
	t := &travel{nodeWeights: rig.NodeWeights}
	for _, rest := range rig.Rest {
		t.translations, t.scales = append(t.translations, hull{rest.Translation, rest.Translation}), append(t.scales, largestLane(rest.Scale))
	}
	for _, weight := range rig.Weights {
		t.weights = append(t.weights, vec.Vec2{min(weight, 0), max(weight, 1)})
	}
	return t
}

func largestLane(v vec.Vec3) float32 { return max(abs(v[0]), abs(v[1]), abs(v[2])) }

// widen takes in a clip whose tracks number the model's nodes.
func (t *travel) widen(c *clip.Clip) {
	for i := range c.Tracks {
		track := &c.Tracks[i]
		if track.Target == clip.Unbound {
			continue
		}
		switch track.Property {
		case clip.Translation:
			t.translations[track.Target].merge(valuesOf(c, track))
		case clip.Scale:
			values := valuesOf(c, track)
			t.scales[track.Target] = max(t.scales[track.Target], largestLane(values.Min), largestLane(values.Max))
		case clip.Weight:
			values, weight := valuesOf(c, track), &t.weights[track.Target]
			*weight = vec.Vec2{min(weight[0], values.Min[0]), max(weight[1], values.Max[0])}
		case clip.Rotation:
		}
	}
}

// valuesOf returns the box around every value of a track of up to three lanes.
func valuesOf(c *clip.Clip, track *clip.Track) hull {
	var samples hull
	switch track.Width {
	case clip.Narrow:
		samples.Max = vec.Vec3{math.MaxUint16, math.MaxUint16, math.MaxUint16}
	case clip.Wide:
		const laneSize = int(clip.Wide)
		lanes := track.Property.Lanes()
		for lane := range lanes {
			along, rows := emptySpan(), c.Rows[int(track.Offset)+track.Size()-(lanes-lane)*laneSize:]
			for frame := range int(c.Frames) {
				along = along.with(math.Float32frombits(binary.LittleEndian.Uint32(rows[frame*int(c.RowSize):])))
			}
			samples.Min[lane], samples.Max[lane] = along.low, along.high
		}
	case clip.Folded:
	}
	for lane := range samples.Min {
		samples.Min[lane] = vec.MulAdd(samples.Min[lane], track.Step[lane], track.Origin[lane])
		samples.Max[lane] = vec.MulAdd(samples.Max[lane], track.Step[lane], track.Origin[lane])
	}
	return samples
}

// motions returns one for each skin that a part is drawn with, and one for all
// the nodes that draw it with none.
func (b *builder) motions(p *part) (motions []mesh.Motion) {
	if !p.deforms() {
		return nil
	}
	weights, seen := make([]vec.Vec2, p.shape.targets), map[*binding]bool{}
	for _, at := range p.shape.placements {
		for i, weight := range model.Slice(b.travel.weights, b.travel.nodeWeights[at.node]) {
			weights[i] = vec.Vec2{min(weights[i][0], weight[0]), max(weights[i][1], weight[1])}
		}
		if seen[at.skin] {
			continue
		}
		seen[at.skin] = true
		motion := mesh.Motion{Weights: weights}
		if at.skins(p) {
			motion.Bones, motion.Joints = b.skeleton(at.skin)
		}
		motions = append(motions, motion)
	}
	return motions
}

func (p *part) deforms() bool { return len(p.Weights) > 0 || len(p.Targets) > 0 }

// skeleton returns a skin's joints and their ancestors, under a bone for the model's space.
func (b *builder) skeleton(skin *binding) (bones []mesh.Bone, joints []mesh.Joint) {
	var nodes []int32
	boneOf := map[int32]int{model.None: 0}
	for _, joint := range skin.Joints {
		for node := int32(joint); node != model.None && boneOf[node] == 0; node = b.Nodes[node].Parent {
			boneOf[node], nodes = 1, append(nodes, node)
		}
	}
	slices.Sort(nodes)
	bones = []mesh.Bone{{Scale: 1 / skin.unit()}}
	for _, node := range nodes {
		parent, places := boneOf[b.Nodes[node].Parent], b.travel.translations[node]
		boneOf[node] = len(bones)
		bones = append(bones, mesh.Bone{
			Parent: parent,
			Origin: places.Min.Lerp(places.Max, 0.5),
			Play:   places.Max.Sub(places.Min).Length() / 2,
			Scale:  bones[parent].Scale * b.travel.scales[node],
		})
	}
	for i, node := range skin.Joints {
		joints = append(joints, mesh.Joint{Bone: boneOf[int32(node)], InverseBind: skin.InverseBinds[i]})
	}
	return bones, joints
}

// unit returns the length in model space of one unit of a skinned mesh. A game
// takes it from the skin's first joint.
func (s *binding) unit() float32 {
	if scale := s.rest[0].MaxScale(); scale > 0 {
		return scale
	}
	return 1
}

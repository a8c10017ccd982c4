package modelbuild_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/geometry/clipbuild"
	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// sheet is a flat square metre, which at rest reduces with no error at all.
func sheet() *modelbuild.Model {
	raw := &modelbuild.Model{}
	raw.AddMesh("Sheet", modelbuild.Primitive{Material: model.None, Mesh: *meshtest.Grid(16, 16)})
	return raw
}

// banner hangs the sheet on a chain of three joints, nodes 1 to 3.
func banner() *modelbuild.Model {
	raw := sheet()
	raw.Skins, raw.Nodes[0].Skin = make([]modelbuild.Skin, 1), 0
	p, skin := geometry(raw), &raw.Skins[0]
	for joint := range int32(3) {
		node, bind := modelbuild.NewNode(""), vec.IdentityMatrix()
		node.Parent, node.Rest.Translation, bind[14] = joint, vec.Vec3{2: 0.25}, -0.25*float32(joint+1)
		raw.Nodes = append(raw.Nodes, node)
		skin.Joints, skin.InverseBinds = append(skin.Joints, uint32(joint+1)), append(skin.InverseBinds, bind)
	}
	p.Joints, p.Weights = [][][4]uint16{slices.Repeat([][4]uint16{{0, 1, 2}}, len(p.Positions))}, make([][]vec.Vec4, 1)
	for _, point := range p.Positions {
		z := 15 * point[0] * (1 - point[0]) * point[2] * (1 - point[2])
		p.Weights[0] = append(p.Weights[0], vec.Vec4{(1 - z) * (1 - z), 2 * z * (1 - z), z * z})
	}
	return raw
}

// keyed gives a model a clip that takes one property from one value to another.
func keyed(raw *modelbuild.Model, channel clipbuild.Channel) *modelbuild.Model {
	raw.Clips, channel.Times = []string{"clip/Move"}, []float32{0, 1}
	raw.CookClips = func(rig modelbuild.Rig) ([]importer.Part, error) {
		clips, err := clipbuild.Build(context.Background(), nil, &rig, []clipbuild.Animation{{Duration: 1, Channels: []clipbuild.Channel{channel}}}, 0.00025)
		if err != nil {
			return nil, err
		}
		return []importer.Part{{Data: clips[0].Data}}, nil
	}
	return raw
}

// bulging adds a morph target that raises the middle.
func bulging(raw *modelbuild.Model) *modelbuild.Model {
	p := geometry(raw)
	raw.Meshes[0].Targets, p.Targets = []string{"Bulge"}, make([]mesh.Target, 1)
	for _, point := range p.Positions {
		p.Targets[0].Positions = append(p.Targets[0].Positions, vec.Vec3{1: 2 * point[0] * (1 - point[0]) * point[2] * (1 - point[2])})
	}
	return raw
}

func TestErrorsHoldInPose(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	turn := func(pose clip.Pose) {
		for node := 1; node < len(pose.Nodes); node++ {
			pose.Nodes[node].Rotation = vec.Quat{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}.Normalize()
		}
	}
	for name, test := range map[string]struct {
		raw  *modelbuild.Model
		pose func(clip.Pose)
		// least is the share of its error that the coarsest level must reach.
		least float64
	}{
		"clips from another file": {banner(), turn, 0.25},
		"a joint that slides": {
			keyed(banner(), clipbuild.Channel{Target: 3, Property: clip.Translation, Values: []float32{0, -30, 0.25, 0, 30, 0.25}}),
			func(pose clip.Pose) { pose.Nodes[3].Translation[1] = 30 }, 0.01,
		},
		"a joint that grows": {
			keyed(banner(), clipbuild.Channel{Target: 1, Property: clip.Scale, Values: []float32{1, 1, 1, 8, 8, 8}}),
			func(pose clip.Pose) { turn(pose); pose.Nodes[1].Scale = vec.Vec3{8, 8, 8} }, 0.25,
		},
		"a morph that a game sets": {bulging(sheet()), func(pose clip.Pose) { pose.Weights[0] = 1 }, 0.3},
		"a morph keyed past one": {
			keyed(bulging(sheet()), clipbuild.Channel{Property: clip.Weight, Values: []float32{0, 3}}),
			func(pose clip.Pose) { pose.Weights[0] = 3 }, 0.7,
		},
		"a morph under a skin": {bulging(banner()), func(pose clip.Pose) { turn(pose); pose.Weights[0] = 1 }, 0.25},
	} {
		random = rand.New(rand.NewPCG(7, 8))
		cooked, poses := build(t, test.raw, defaults), make([]clip.Pose, 8)
		for i := range poses {
			poses[i] = clip.Pose{Nodes: slices.Clone(cooked.Rest), Weights: slices.Clone(cooked.Weights)}
			test.pose(poses[i])
		}
		levels := meshtest.MeasureLevels(cooked, poses, 1000)
		if len(levels) < 2 {
			t.Fatalf("%s: %d levels", name, len(levels))
		}
		for i, level := range levels {
			if level.Measured > level.Stated || i == len(levels)-1 && level.Measured < test.least*level.Stated {
				t.Errorf("%s: %+v", name, level)
			}
		}
	}
}

// A tilted plane reduces with no error, and then rounding makes it rough.
func TestErrorsAllowForRounding(t *testing.T) {
	raw := &modelbuild.Model{}
	plane := meshtest.Grid(48, 48)
	for i, point := range plane.Positions {
		plane.Positions[i][1] = 0.31*point[0] + 0.17*point[2]
	}
	raw.AddMesh("Ramp", modelbuild.Primitive{Material: model.None, Mesh: *plane})
	levels := meshtest.MeasureLevels(build(t, raw, defaults), nil, 1000)
	if len(levels) != 3 || slices.ContainsFunc(levels, func(l meshtest.Level) bool { return l.Measured > l.Stated || l.Measured < 1e-4 }) {
		t.Errorf("%+v", levels)
	}
}

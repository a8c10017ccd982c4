package fbx_test

import (
	"cmp"
	"context"
	"io/fs"
	"math"
	"slices"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/fbx"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// cooked is a model with all that its import gave.
type cooked struct {
	model.Model
	importer.Job
	importer.Result
}

func tryCook(with importer.Importer, files fs.FS, name string, values ...settings.Value) (c cooked, err error) {
	source, err := importertest.Source(with, files, name, values...)
	if err != nil {
		return c, err
	}
	c.Job, c.Result, err = importertest.Cook(context.Background(), with, source)
	if err != nil {
		return c, err
	}
	c.Model, err = model.Open(c.Data)
	if err != nil {
		return c, err
	}
	return c, c.Validate()
}

func mustCook(t *testing.T, files fs.FS, name string, values ...settings.Value) cooked {
	t.Helper()
	c, err := tryCook(fbx.Importer{}, files, name, values...)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return c
}

func setting(t *testing.T, name, text string) settings.Value {
	t.Helper()
	field, _ := fbx.Importer{}.Spec().Settings.Field(name)
	return settings.Value{Name: name, Type: field.Type, Text: text}
}

func (c *cooked) atRest() clip.Pose {
	return clip.Pose{Nodes: slices.Clone(c.Rest), Weights: slices.Clone(c.Weights)}
}

// posed plays a clip, which may be another model's.
func (c *cooked) posed(t *testing.T, part importer.Part, seconds float32) clip.Pose {
	t.Helper()
	named, err := clip.Open(part.Data)
	if err != nil {
		t.Fatal(err)
	}
	bound, err := clip.OutlineOf(&c.Model).Bind(&named)
	if err != nil {
		t.Fatal(err)
	}
	pose := c.atRest()
	bound.Apply(pose, seconds)
	return pose
}

func (c *cooked) world(pose clip.Pose) []vec.Mat4 {
	world := make([]vec.Mat4, len(c.Nodes))
	vec.Compose(world, pose.Nodes, c.Parents)
	return world
}

// points returns every vertex in model space, with those that are hidden.
func (c *cooked) points(pose clip.Pose) (points []vec.Vec3) {
	world := c.world(pose)
	for i := range c.Nodes {
		node := c.Reveal(i)
		if node.Mesh == model.None {
			continue
		}
		for _, p := range model.Slice(c.Primitives, c.Meshes[node.Mesh].Primitives) {
			vertices := c.Vertices(&p)
			deltas, morphs := c.Column(p.Deltas, model.Position, 0)
			for v := range int(p.VertexCount) {
				point := vertices.Position(v)
				for target := 0; morphs && target < int(node.Weights.Count); target++ {
					point = point.Add(deltas.Vec3(target*int(p.VertexCount) + v).Scale(model.Slice(pose.Weights, node.Weights)[target]))
				}
				if node.Skin == model.None {
					points = append(points, world[i].Point(point))
				} else {
					points = append(points, c.skinned(point, &p, v, c.Skins[node.Skin], world))
				}
			}
		}
	}
	return points
}

func (c *cooked) skinned(point vec.Vec3, p *model.Primitive, vertex int, skin model.Skin, world []vec.Mat4) (sum vec.Vec3) {
	for set := range model.MaxSets {
		joints, has := c.Column(p.Vertices, model.Joints, set)
		weights, _ := c.Column(p.Vertices, model.Weights, set)
		for lane := 0; has && lane < 4; lane++ {
			joint := int(skin.Joints.First) + int(joints.At(vertex)[lane])
			sum = sum.Add(world[c.Joints[joint]].Point(c.InverseBinds[joint].Point(point)).Scale(weights.At(vertex)[lane]))
		}
	}
	return sum
}

// apart returns the farthest that a point of either set is from the other, as a
// share of the longest side of the second.
func apart(got, want []vec.Vec3) float32 {
	if len(got) == 0 || len(want) == 0 {
		return float32(len(got) + len(want))
	}
	box := model.Box{Min: want[0], Max: want[0]}
	for _, p := range want {
		box.Min, box.Max = box.Min.Min(p), box.Max.Max(p)
	}
	return max(farthest(got, want), farthest(want, got)) / box.Extent()
}

func farthest(points, others []vec.Vec3) (worst float32) {
	others = slices.SortedFunc(slices.Values(others), alongX)
	for _, p := range points {
		nearest := float32(math.MaxFloat32)
		at, _ := slices.BinarySearchFunc(others, p, alongX)
		for _, step := range []int{-1, 1} {
			for i := at + min(step, 0); i >= 0 && i < len(others) && nearest > worst && (others[i][0]-p[0])*float32(step) < nearest; i += step {
				nearest = min(nearest, others[i].Sub(p).Length())
			}
		}
		worst = max(worst, nearest)
	}
	return worst
}

func alongX(a, b vec.Vec3) int { return cmp.Compare(a[0], b[0]) }

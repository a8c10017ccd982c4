//go:build ci

package gltf_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/internal/corpus"
)

// poses returns one from each of a model's clips.
func poses(t *testing.T, c *cooked, random *rand.Rand) (taken []clip.Pose) {
	t.Helper()
	for _, part := range c.Parts {
		named, err := clip.Open(part.Data)
		if err != nil {
			t.Fatal(err)
		}
		bound, err := clip.OutlineOf(&c.Model).Bind(&named)
		if err != nil {
			t.Fatal(err)
		}
		pose := clip.Pose{Nodes: slices.Clone(c.Rest), Weights: slices.Clone(c.Weights)}
		bound.Apply(pose, random.Float32()*bound.Duration)
		taken = append(taken, pose)
	}
	return taken
}

func TestKitLODsAreWithinTheirErrors(t *testing.T) {
	random, ratios := rand.New(rand.NewPCG(1, 2)), map[string][]float64{}
	for _, name := range corpus.Files(t, "kits", ".gltf", ".glb") {
		c := mustCook(t, name)
		taken := poses(t, &c, random)
		for _, level := range meshtest.MeasureLevels(&c.Model, taken, 100_000/(1+len(taken))) {
			kind := "rigid"
			if c.Nodes[level.Node].Skin != model.None {
				kind = "skinned"
			}
			ratios[kind] = append(ratios[kind], level.Measured/level.Stated)
			if level.Measured > level.Stated*1.001 {
				t.Errorf("%s: %+v", name, level)
			}
		}
	}
	for kind, leastMedian := range map[string]float64{"rigid": 0.8, "skinned": 0.4} {
		r := slices.Sorted(slices.Values(ratios[kind]))
		n := len(r)
		t.Logf("%d %s levels, measured over stated: least %.2f, tenth %.2f, median %.2f, nine tenths %.2f, most %.3f", n, kind, r[0], r[n/10], r[n/2], r[n*9/10], r[n-1])
		if r[n/2] < leastMedian {
			t.Errorf("the errors of %s levels are loose", kind)
		}
	}
}

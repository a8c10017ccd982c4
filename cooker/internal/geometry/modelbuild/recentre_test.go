package modelbuild_test

import (
	"math"
	"testing"

	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/model"
)

func TestAFarMeshIsScaledWithinTheBudget(t *testing.T) {
	const foot = 0.3048
	options := modelbuild.NewOptions(settings.Values{{Name: "scale", Type: settings.Number, Text: "0.3048"}}, nil)
	for corner, nodes := range map[float32]int{100: 1, 50_000: 2, 3_000_000: 2} {
		ground := patch(1, corner, 37, func(x, z float32) float32 { return (x - z) / 7 })
		raw := &modelbuild.Model{}
		raw.AddMesh("Ground", ground)
		cooked := build(t, raw, options)
		if len(cooked.Nodes) != nodes || raw.Nodes[0].Mesh == model.None || cooked.PositionError > options.MaxError {
			t.Fatalf("at %v: %d nodes, and an error of %v", corner, len(cooked.Nodes), cooked.PositionError)
		}
		vertices, offset := cooked.Vertices(&cooked.Primitives[0]), cooked.Rest[nodes-1].Translation
		for _, want := range ground.Positions {
			nearest := math.Inf(1)
			for v := range ground.Positions {
				var square float64
				for axis, x := range vertices.Position(v) {
					square += math.Pow(float64(x)+float64(offset[axis])-float64(want[axis])*foot, 2)
				}
				nearest = min(nearest, math.Sqrt(square))
			}
			if nearest > float64(cooked.PositionError) {
				t.Errorf("at %v: a vertex moved %v, and the error is %v", corner, nearest, cooked.PositionError)
			}
		}
	}
}

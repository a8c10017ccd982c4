package space

import (
	"math"
	"testing"

	"github.com/galley/galley/cooker/mesh/meshtest"
	"github.com/galley/galley/cooker/modelbuild"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
)

func TestARayMeetsTheSurfaceOfAModelThatIsTooLargeToHoldWhole(t *testing.T) {
	raw := modelbuild.Model{Materials: []modelbuild.Material{modelbuild.NewMaterial("Stone")}}
	raw.AddMesh("Scan", modelbuild.Primitive{Mesh: *meshtest.Scan(8000)})
	options := modelbuild.NewOptions(nil, nil)
	built, err := modelbuild.Build(t.Context(), &raw, options, new(modelbuild.Warnings))
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Open(built.Data)
	if err != nil {
		t.Fatal(err)
	}
	size, place := m.Bounds.Max.Sub(m.Bounds.Min), vec.IdentityMatrix()
	down := scene.Ray{Origin: m.Bounds.Max.Sub(vec.Vec3{size[0] * 0.3, -1, size[2] * 0.3}), Direction: vec.Vec3{0, -1, 0}}
	depth := func(most int) float64 {
		distance, _, hit := newShape(&m, most).Hit(down, &place, 1000)
		if !hit {
			t.Fatalf("with %d triangles the ray misses", most)
		}
		return float64(distance - 1)
	}
	if whole, coarse, box := depth(maxTriangles), depth(3000), depth(1); math.Abs(coarse-whole) > whole/4 || math.Abs(box) > 1e-4 {
		t.Errorf("the surface is %g below the top, its coarser level %g and its box %g", whole, coarse, box)
	}
}

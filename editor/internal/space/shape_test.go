package space

import (
	"fmt"
	"math"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/cooktest"
	"github.com/galley/galley/runtime/render/scene"
)

// dome returns an OBJ file of a bumpy hill, with two triangles in each cell of a square grid.
func dome(cells int) (text []byte) {
	for row := range cells + 1 {
		for column := range cells + 1 {
			x, z := 2*float64(column)/float64(cells)-1, 2*float64(row)/float64(cells)-1
			text = fmt.Appendf(text, "v %f %f %f\n", x, 2-x*x-z*z+0.01*math.Sin(9*x)*math.Sin(7*z), z)
			if last := row*(cells+1) + column + 1; row > 0 && column > 0 {
				text = fmt.Appendf(text, "f %d %d %d %d\n", last, last-cells-1, last-cells-2, last-1)
			}
		}
	}
	return text
}

func TestARayMeetsTheSurfaceOfAModelThatIsTooLargeToHoldWhole(t *testing.T) {
	m, err := model.Open(cooktest.Cook(fstest.MapFS{"dome.obj": {Data: dome(64)}}, "dome.obj"))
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

package obj_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/model"
)

// cookedPoints returns the vertices of each node in model space, added up without rounding.
func cookedPoints(t *testing.T, text string, scale float64) (m model.Model, points [][][3]float64) {
	t.Helper()
	s := source(text)
	s.Settings = s.Settings.With(settings.Value{Name: "scale", Type: settings.Number, Text: fmt.Sprint(scale)})
	_, result := cook(t, s)
	m, err := model.Open(result.Data)
	if err != nil {
		t.Fatal(err)
	}
	points = make([][][3]float64, len(m.Nodes))
	for n := range m.Nodes {
		vertices, offset := m.Vertices(&m.Primitives[n]), m.Rest[n].Translation
		for v := range int(m.Primitives[n].VertexCount) {
			var point [3]float64
			for axis, x := range vertices.Position(v) {
				point[axis] = float64(x) + float64(offset[axis])
				if point[axis] < float64(m.Bounds.Min[axis])-1e-3 || point[axis] > float64(m.Bounds.Max[axis])+1e-3 {
					t.Errorf("%v is outside %v", point, m.Bounds)
				}
			}
			points[n] = append(points[n], point)
		}
	}
	return m, points
}

func TestFarCoordinatesKeepTheirDigits(t *testing.T) {
	const x, y = 431_207.318, -6_712_480.927
	plot := [][3]float64{{x, y, 88.1}, {x + 0.07, y, 88.1}, {x + 0.07, y + 0.11, 88.1}, {x + 1.9, y + 2.3, 88.7}}
	others := [][3]float64{{0.013, 0.02, 0}, {1.1, 0, 0}, {0, 1.3, 0}, {x + 9001.3, y, 3}, {x + 9002.7, y, 3}, {x + 9001.3, y + 1.1, 3}}
	road := [][3]float64{{x - 1800.1, y, 0}, {x - 1800.1, y + 3, 0}, {x + 1900.3, y, 0}, {x + 1900.3, y + 3, 0}}
	for name, test := range map[string]struct {
		points   [][3]float64
		elements string
		scale    float64
	}{
		"a scan":                {plot, "f 1 2 3\nf 1 3 4\n", 1},
		"in feet":               {plot, "f 1 2 3\nf 1 3 4\n", 0.3048},
		"a point cloud":         {plot, "", 1},
		"objects far apart":     {slices.Concat(plot, others), "o A\nf 1 2 3 4\no B\nf 5 6 7\no C\nf 8 9 10\n", 1},
		"objects that meet":     {slices.Concat(plot[:1], road), "o A\nf 1 2 3\no B\nf 1 4 5\n", 1},
		"a pin across the hall": {[][3]float64{{900.00001, 0, 0}, {900.00213, 0, 0}, {900.00107, 0.001, 0}}, "f 1 2 3\n", 1},
	} {
		var text strings.Builder
		for _, p := range test.points {
			fmt.Fprintf(&text, "v %.6f %.12e\t%v # surveyed\n", p[0], p[1], p[2])
		}
		m, nodes := cookedPoints(t, text.String()+test.elements, test.scale)
		for _, want := range test.points {
			miss := func(got [3]float64) float64 {
				return math.Hypot(math.Hypot(got[0]-want[0]*test.scale, got[1]-want[1]*test.scale), got[2]-want[2]*test.scale)
			}
			near := slices.DeleteFunc(slices.Concat(nodes...), func(got [3]float64) bool { return miss(got) > 0.00025 })
			if len(near) == 0 || miss(near[0]) > float64(m.PositionError)+2e-9 || len(slices.Compact(near)) > 1 || m.PositionError > 0.00025 {
				t.Errorf("%s: %v became %v, with an error of %v", name, want, near, m.PositionError)
			}
		}
	}
}

func TestAnErrorPastTheBudgetIsStated(t *testing.T) {
	m, nodes := cookedPoints(t, "v -90000.003 0 0\nv 90000.003 0 0\nv 0 1 0\nf 1 2 3\n", 1)
	if moved := math.Abs(nodes[0][0][0] + 90000.003); moved < 0.002 || math.Abs(float64(m.PositionError)-moved) > 1e-6 {
		t.Errorf("it moved %v, and states %v", moved, m.PositionError)
	}
}

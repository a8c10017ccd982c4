package obj

import (
	"slices"
	"sync"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/srgb"
)

// vertexColor is what follows a position on its line.
type vertexColor struct {
	position uint32
	value    vec.Vec4
	hasAlpha bool
}

var white = vec.Vec4{1, 1, 1, 1}

// addColors gives the pools linear colours if any vertex has one. Scanners and
// Blender write them in sRGB, from 0 to 1; a few programs write them
// to 255, and not always as whole numbers, or with an alpha to match.
func (p *pools) addColors(chunks []chunk) {
	var brightest, densest float32
	colored, whole := false, true
	for i := range chunks {
		for _, color := range chunks[i].colors {
			colored = true
			if color.hasAlpha {
				densest = max(densest, color.value[3])
			}
			for _, x := range color.value[:3] {
				whole = whole && x >= 0 && x <= 255 && x == float32(int(x))
				brightest = max(brightest, x)
			}
		}
	}
	if !colored {
		return
	}
	// Painting in floats overshoots one, but by nothing like this.
	const overshoot = 16
	full, fullAlpha := float32(1), float32(1)
	if whole && brightest > 1 || brightest > overshoot {
		full = 255
	}
	if densest > 1 {
		fullAlpha = 255
	}
	curve := linearCurve()
	p.colors = slices.Repeat([]vec.Vec4{white}, len(p.positions))
	for i := range chunks {
		for _, color := range chunks[i].colors {
			linear := &p.colors[color.position]
			for k, x := range color.value[:3] {
				linear[k] = curve.at(x / full)
			}
			if color.hasAlpha {
				linear[3] = clamp(color.value[3] / fullAlpha)
			}
		}
	}
}

// clamp brings x into 0 to 1, and what is not a number to 0.
func clamp(x float32) float32 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}

// curveSteps puts an entry of the table on each value of a byte.
const curveSteps = 4 * 255

// curve tabulates the way from sRGB to linear light.
type curve [curveSteps + 2]float32

var linearCurve = sync.OnceValue(func() *curve {
	c := new(curve)
	for step := range c {
		c[step] = float32(srgb.ToLinear(float64(step) / curveSteps))
	}
	return c
})

func (c *curve) at(encoded float32) float32 {
	x := float32(clamp(encoded) * curveSteps)
	step := int(x)
	return vec.MulAdd(c[step+1]-c[step], x-float32(step), c[step])
}

package paint

import (
	"sync"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/srgb"
)

// curveSteps puts an entry of the table on each value of a byte.
const curveSteps = 4 * 255

// linearCurve tabulates the way from sRGB to linear light.
var linearCurve = sync.OnceValue(func() *[curveSteps + 2]float32 {
	curve := new([curveSteps + 2]float32)
	for step := range curve {
		curve[step] = float32(srgb.ToLinear(float64(step) / curveSteps))
	}
	return curve
})

// Linear returns the light that a channel of a vertex colour in sRGB stands for.
func Linear(encoded float32) float32 {
	curve := linearCurve()
	x := float32(Clamp(encoded) * curveSteps)
	step := int(x)
	return vec.MulAdd(curve[step+1]-curve[step], x-float32(step), curve[step])
}

// Clamp brings x into 0 to 1, and what is not a number to 0.
func Clamp(x float32) float32 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}

package texture

import "github.com/galley/galley/cooker/internal/texture/decode"

// isColorTable recognises a colour-grading table whose name does not say so.
//
// Engines lay such a cube out as a strip of square slices, as they do the frames
// of a sprite. A grade keeps the order of light, so brightness climbs steadily
// along each of the cube's three axes, where a sprite's rises and falls. Green
// may run up or down.
func isColorTable(file *decode.File) bool {
	const leastSide, mostSide = 16, 64
	side := file.Height
	if side < leastSide || side > mostSide || file.Width != side*side {
		return false
	}
	pixels, err := file.Pixels()
	if err != nil {
		return false
	}
	light := func(i int) int { return int(pixels[4*i]) + int(pixels[4*i+1]) + int(pixels[4*i+2]) }
	for _, step := range []int{1, side, side * side} {
		var rise, fall int
		for i := range side * side * side {
			if i/step%side > 0 {
				change := light(i) - light(i-step)
				rise += max(change, 0)
				fall += max(-change, 0)
			}
		}
		if step == file.Width && fall > rise {
			rise, fall = fall, rise
		}
		const leastMeanRise, steadiness = 16, 8
		if rise < leastMeanRise*side*side || rise < steadiness*fall {
			return false
		}
	}
	return true
}

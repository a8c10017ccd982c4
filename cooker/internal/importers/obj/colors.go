package obj

import (
	"slices"

	"github.com/galley/galley/cooker/internal/importers/paint"
	"github.com/galley/galley/formats/vec"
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
	p.colors = slices.Repeat([]vec.Vec4{white}, len(p.positions))
	for i := range chunks {
		for _, color := range chunks[i].colors {
			linear := &p.colors[color.position]
			for k, x := range color.value[:3] {
				linear[k] = paint.Linear(x / full)
			}
			if color.hasAlpha {
				linear[3] = paint.Clamp(color.value[3] / fullAlpha)
			}
		}
	}
}

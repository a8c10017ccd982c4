// Package cube makes the six faces of a cube map from a panorama, a cross or a strip.
// Pixels have four channels, and the faces come one under another: +X, -X, +Y, -Y,
// +Z and -Z, each as Vulkan and Direct3D sample it.
package cube

import (
	"fmt"
	"image"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/internal/pixel"
	"github.com/galley/galley/internal/srgb"
)

const faces = 6

// Layout is how an image holds a cube.
type Layout struct {
	// Side is that of a face.
	Side int
	size image.Point
	// grid is nil for a panorama.
	grid *grid
}

// grid is an image of whole faces.
type grid struct {
	size  image.Point
	cells [faces]image.Point
	// lastIsTurned says that -Z is upside down, as it is when it unfolds from under -Y.
	lastIsTurned bool
}

var grids = [...]grid{
	{size: image.Pt(4, 3), cells: [faces]image.Point{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}},
	{size: image.Pt(3, 4), cells: [faces]image.Point{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {1, 3}}, lastIsTurned: true},
	{size: image.Pt(6, 1), cells: [faces]image.Point{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}}},
	{size: image.Pt(1, 6), cells: [faces]image.Point{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}},
}

// LayoutOf goes by an image's proportions.
func LayoutOf(size image.Point) (Layout, error) {
	for i := range grids {
		if side := size.X / grids[i].size.X; grids[i].size.Mul(side) == size {
			return Layout{Side: side, size: size, grid: &grids[i]}, nil
		}
	}
	if size.X/2 == size.Y {
		// Four faces go round the horizon, and a side is a multiple of four so that blocks fit.
		return Layout{Side: (size.X + 15) / 16 * 4, size: size}, nil
	}
	return Layout{}, problem.Problem{
		Message: fmt.Sprintf("the image is %dx%d, which is not the shape of a panorama (2:1), a cross (4:3 or 3:4) or a strip (6:1 or 1:6)", size.X, size.Y),
		Fix:     `crop it to one of those, or set shape = "flat"`,
	}
}

// Floats returns the faces of an image of floats.
func (l Layout) Floats(pool *work.Pool, values []float32) []float32 {
	if l.grid != nil {
		return cut(l, values)
	}
	result := make([]float32, 4*faces*l.Side*l.Side)
	l.project(pool,
		func(i int) [4]float32 { return [4]float32(values[4*i:]) },
		func(i int, rgba [4]float32) { *(*[4]float32)(result[4*i:]) = rgba })
	return result
}

// Bytes returns the faces of an RGBA8 image. If it is light, its colours are
// sRGB, and are averaged as the light that they stand for.
func (l Layout) Bytes(pool *work.Pool, pixels []byte, light bool) []byte {
	if l.grid != nil {
		return cut(l, pixels)
	}
	var plain [256]float32
	for code := range plain {
		plain[code] = float32(code) / 255
	}
	colors := &plain
	if light {
		colors = &srgb.Bytes().Linear
	}
	result := make([]byte, 4*faces*l.Side*l.Side)
	l.project(pool,
		func(i int) [4]float32 {
			p := pixels[4*i:][:4]
			return [4]float32{colors[p[0]], colors[p[1]], colors[p[2]], plain[p[3]]}
		},
		func(i int, rgba [4]float32) { pixel.Narrow(result[4*i:], rgba[:], light) })
	return result
}

func cut[T byte | float32](l Layout, pixels []T) []T {
	result := make([]T, 0, 4*faces*l.Side*l.Side)
	for _, cell := range l.grid.cells {
		corner := cell.Mul(l.Side)
		for y := range l.Side {
			result = append(result, pixels[4*((corner.Y+y)*l.size.X+corner.X):][:4*l.Side]...)
		}
	}
	if l.grid.lastIsTurned {
		for i, j := len(result)-4*l.Side*l.Side, len(result)-4; i < j; i, j = i+4, j-4 {
			first, last := (*[4]T)(result[i:]), (*[4]T)(result[j:])
			*first, *last = *last, *first
		}
	}
	return result
}

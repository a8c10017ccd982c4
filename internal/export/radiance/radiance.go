// Package radiance writes Radiance pictures, whose extension is .hdr.
package radiance

import (
	"fmt"
	"math"

	"github.com/galley/galley/formats/ktx2"
)

// Mip returns the colours of one level of a texture, with a cube's faces one under
// another. The format has no alpha and nothing negative, and keeps eight bits of
// each pixel's brightest channel.
func Mip(texture ktx2.Texture, level int) ([]byte, error) {
	const bandRows = 64
	if err := texture.CheckLevel(level); err != nil {
		return nil, err
	}
	width, height := texture.ImageSize(level)
	file := fmt.Appendf(make([]byte, 0, 64+4*width*height), "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", height, width)
	band := make([]float32, 4*width*bandRows)
	for y := 0; y < height; y += bandRows {
		band = band[:4*width*min(bandRows, height-y)]
		if err := texture.Floats(band, level, y); err != nil {
			return nil, err
		}
		for i := 0; i < len(band); i += 4 {
			file = appendPixel(file, [3]float32(band[i:]))
		}
	}
	return file, nil
}

// appendPixel gives the brightest channel a mantissa of at least 128, so no reader
// takes a pixel for the start of a run.
func appendPixel(file []byte, rgb [3]float32) []byte {
	const darkest, brightest, bias = 0x1p-120, 0x1p120, 128
	for c, value := range rgb {
		rgb[c] = 0
		if value > 0 {
			rgb[c] = min(value, brightest)
		}
	}
	peak := float64(max(rgb[0], rgb[1], rgb[2]))
	if peak < darkest {
		return append(file, 0, 0, 0, 0)
	}
	// A mantissa that would round up to 256 takes the next exponent.
	_, exponent := math.Frexp(peak * 256 / 255.5)
	scale := math.Ldexp(256, -exponent)
	for _, value := range rgb {
		file = append(file, byte(min(math.Round(float64(value)*scale), 255)))
	}
	return append(file, byte(exponent+bias))
}

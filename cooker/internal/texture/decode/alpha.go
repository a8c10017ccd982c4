package decode

import (
	"math"
	"slices"
)

// isBlank reports whether all alpha is zero.
func isBlank(pixels []byte) bool {
	for i := 3; i < len(pixels); i += 4 {
		if pixels[i] != 0 {
			return false
		}
	}
	return true
}

func makeOpaque(pixels []byte) {
	for i := 3; i < len(pixels); i += 4 {
		pixels[i] = math.MaxUint8
	}
}

func unpremultiply(pixels []byte) {
	for pixel := range slices.Chunk(pixels, 4) {
		alpha := uint32(pixel[3])
		if alpha == 0 || alpha == math.MaxUint8 {
			continue
		}
		for c, value := range pixel[:3] {
			pixel[c] = uint8(min((uint32(value)*math.MaxUint8+alpha/2)/alpha, math.MaxUint8))
		}
	}
}

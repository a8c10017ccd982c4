package decode

import (
	"math"

	"github.com/galley/galley/internal/srgb"
)

// gammaScale is what a gAMA chunk holds for an exponent of one.
const gammaScale = 100_000

// needsGamma reports whether the samples are encoded otherwise than in sRGB.
// Writers state sRGB as a gamma near 1/2.2, and libpng lets 5% pass.
func (p *pngFile) needsGamma() bool {
	const usual, tolerance = 45455, 45455 / 20
	// Values past these are mistakes, which would leave the image black or white.
	const least, most = gammaScale / 10, gammaScale * 10
	if p.colorSpace || p.gamma < least || p.gamma > most {
		return false
	}
	return p.gamma < usual-tolerance || p.gamma > usual+tolerance
}

// toSRGB is toRGBA for a file with a gamma of its own. Samples of 16 bits are
// converted before they are rounded, or the shadows of a linear image would band.
func (p *pngFile) toSRGB() converter {
	encoded := gammaTable(float64(p.gamma) / gammaScale)
	if p.depth == 16 {
		return func(pixels, row []byte) {
			for i := range len(pixels) / 4 {
				rgba := p.pixel(row, i)
				*(*[4]byte)(pixels[4*i:]) = [4]byte{encoded[rgba[0]], encoded[rgba[1]], encoded[rgba[2]], uint8(narrow(rgba) >> 24)}
			}
		}
	}
	convert := p.toRGBA()
	return func(pixels, row []byte) {
		convert(pixels, row)
		for i := 0; i < len(pixels); i += 4 {
			for c, value := range pixels[i : i+3] {
				pixels[i+c] = encoded[257*uint16(value)]
			}
		}
	}
}

// gammaTable gives the sRGB byte for each 16-bit sample, which is light to the
// power of gamma.
func gammaTable(gamma float64) *[1 << 16]uint8 {
	var table [1 << 16]uint8
	sample := 1
	for code := range math.MaxUint8 + 1 {
		last := math.MaxUint16
		if code < math.MaxUint8 {
			last = int(power(srgb.ToLinear((float64(code)+0.5)/math.MaxUint8), gamma) * math.MaxUint16)
		}
		for ; sample <= last; sample++ {
			table[sample] = uint8(code)
		}
	}
	return &table
}

// power is math.Pow with the same bits on every processor. Each binary place of
// the exponent stands for one more square root.
func power(base, exponent float64) float64 {
	result := 1.0
	for ; exponent >= 1; exponent-- {
		result *= base
	}
	for place := 0.5; place > 0x1p-32; place /= 2 {
		base = math.Sqrt(base)
		if exponent >= place {
			result *= base
			exponent -= place
		}
	}
	return result
}

package mip

import (
	"encoding/binary"
	"math"

	"github.com/galley/galley/internal/srgb"
)

// kernelSet is the work that is done for each texel. Every set gives the same
// bits: the order of additions is fixed, and each product is converted to
// float32 so that the compiler cannot fuse it with an addition.
type kernelSet struct {
	loadColor   func(texels []texel, pixels []byte, t *tables)
	loadData    func(texels []texel, pixels []byte)
	loadNormal  func(texels []texel, pixels []byte)
	across      func(result, line []texel, starts []int32, weights []float32, taps int)
	down        func(result []texel, window [][]texel, weights []float32)
	storeColor  func(pixels []byte, sharp, soft []texel, t *tables)
	storeData   func(pixels []byte, texels []texel)
	storeNormal func(pixels []byte, texels []texel)
}

var portable = kernelSet{loadColor, loadData, loadNormal, across, down, storeColor, storeData, storeNormal}

// kernels is the fastest set that this processor runs.
var kernels = portable

func loadColor(texels []texel, pixels []byte, t *tables) {
	for i := range texels {
		p, to := (*[4]byte)(pixels[4*i:]), &texels[i]
		weight := t.weight[p[3]]
		to[0], to[1], to[2], to[3] = t.Linear[p[0]]*weight, t.Linear[p[1]]*weight, t.Linear[p[2]]*weight, weight
	}
}

func loadColorAndData(texels []texel, pixels []byte, t *tables) {
	for i := range texels {
		p := (*[4]byte)(pixels[4*i:])
		texels[i] = texel{t.Linear[p[0]], t.Linear[p[1]], t.Linear[p[2]], float32(p[3])}
	}
}

func loadGray16(texels []texel, pixels []byte) {
	for i := range texels {
		texels[i] = texel{float32(binary.LittleEndian.Uint16(pixels[4*i:]))}
	}
}

func loadData(texels []texel, pixels []byte) {
	for i := range texels {
		p, to := (*[4]byte)(pixels[4*i:]), &texels[i]
		to[0], to[1], to[2], to[3] = float32(p[0]), float32(p[1]), float32(p[2]), float32(p[3])
	}
}

// normalRadius is a unit vector's length in bytes, and also the byte of zero.
const normalRadius = 127.5

// loadNormal works out Z as a shader would, whatever blue holds.
func loadNormal(texels []texel, pixels []byte) {
	for i := range texels {
		p, to := (*[4]byte)(pixels[4*i:]), &texels[i]
		x, y := float32(p[0])-normalRadius, float32(p[1])-normalRadius
		to[0], to[1], to[2], to[3] = x, y, sqrt(max(normalRadius*normalRadius-float32(x*x)-float32(y*y), 0)), float32(p[3])
	}
}

// across filters a line. Weights has taps values for each result, or one such
// set for all. Even and odd taps are summed apart, as the halves of a vector are.
func across(result, line []texel, starts []int32, weights []float32, taps int) {
	for i := range result {
		under := line[starts[i]:][:taps]
		var sums [2]texel
		for half := range sums {
			var r, g, b, a float32
			for tap := half; tap < taps; tap += 2 {
				t, w := &under[tap], weights[tap]
				r, g, b, a = r+float32(t[0]*w), g+float32(t[1]*w), b+float32(t[2]*w), a+float32(t[3]*w)
			}
			sums[half] = texel{r, g, b, a}
		}
		for c := range result[i] {
			result[i][c] = sums[0][c] + sums[1][c]
		}
		if len(weights) > taps {
			weights = weights[taps:]
		}
	}
}

func down(result []texel, window [][]texel, weights []float32) {
	for i := range result {
		var r, g, b, a float32
		for tap, w := range weights {
			t := &window[tap][i]
			r, g, b, a = r+float32(t[0]*w), g+float32(t[1]*w), b+float32(t[2]*w), a+float32(t[3]*w)
		}
		result[i] = texel{r, g, b, a}
	}
}

// softBelow is the alpha under which colour comes from the soft filter.
const softBelow = 0.5

// storeColor may overwrite sharp.
func storeColor(pixels []byte, sharp, soft []texel, t *tables) {
	for i := range sharp {
		p, from := (*[4]byte)(pixels[4*i:]), &sharp[i]
		p[3] = uint8(round(from[3]*255, 255))
		if from[3] < softBelow {
			from = &soft[i]
		}
		for c := range 3 {
			p[c] = t.Encoded[round(from[c]/from[3]*srgb.Steps, srgb.Steps)]
		}
	}
}

func storeColorAndData(pixels []byte, texels []texel, t *tables) {
	encode := func(light float32) uint8 { return t.Encoded[round(light*srgb.Steps, srgb.Steps)] }
	for i := range texels {
		from := &texels[i]
		*(*[4]byte)(pixels[4*i:]) = [4]byte{encode(from[0]), encode(from[1]), encode(from[2]), uint8(round(from[3], 255))}
	}
}

func storeGray16(pixels []byte, texels []texel) {
	for i := range texels {
		binary.LittleEndian.PutUint32(pixels[4*i:], uint32(round(texels[i][0], math.MaxUint16)))
	}
}

func storeData(pixels []byte, texels []texel) {
	for i := range texels {
		for c, value := range &texels[i] {
			pixels[4*i+c] = uint8(round(value, 255))
		}
	}
}

// leastZ keeps a normal in front of its surface, and makes normals that cancel flat.
const leastZ = 0x1p-6

func storeNormal(pixels []byte, texels []texel) {
	for i := range texels {
		p, from := (*[4]byte)(pixels[4*i:]), &texels[i]
		x, y, z := from[0], from[1], max(from[2], leastZ)
		scale := normalRadius / sqrt(float32(x*x)+float32(y*y)+float32(z*z))
		for c, value := range [3]float32{x, y, z} {
			p[c] = uint8(round(float32(value*scale)+normalRadius, 255))
		}
		p[3] = uint8(round(from[3], 255))
	}
}

func round(value, most float32) int32 { return int32(min(max(float32(value), 0), most) + 0.5) }

func sqrt(value float32) float32 { return float32(math.Sqrt(float64(value))) }

// isOpaque reports whether all alpha is 255.
func isOpaque(pixels []byte) bool {
	const alphas = 0xff000000_ff000000
	for ; len(pixels) >= 32; pixels = pixels[32:] {
		word := func(i int) uint64 { return binary.LittleEndian.Uint64(pixels[8*i : 8*i+8]) }
		if word(0)&word(1)&word(2)&word(3)&alphas != alphas {
			return false
		}
	}
	return passing(pixels, math.MaxUint8) == len(pixels)/4
}

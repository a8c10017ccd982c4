package decode

import (
	"math"
	"slices"

	"github.com/mrjoshuak/go-openexr/exr"
)

// matrix is a linear map of colours, by rows. Each product is converted, so that
// no processor fuses it with an addition.
type matrix [3][3]float64

func (m matrix) apply(color [3]float64) (mapped [3]float64) {
	for i, row := range m {
		mapped[i] = float64(row[0]*color[0]) + float64(row[1]*color[1]) + float64(row[2]*color[2])
	}
	return mapped
}

// after returns the map that applies first, and then m.
func (m matrix) after(first matrix) (both matrix) {
	for j := range 3 {
		for i, value := range m.apply([3]float64{first[0][j], first[1][j], first[2][j]}) {
			both[i][j] = value
		}
	}
	return both
}

func (m matrix) inverse() (inverse matrix) {
	cofactor := func(i, j int) float64 {
		return float64(m[(i+1)%3][(j+1)%3]*m[(i+2)%3][(j+2)%3]) - float64(m[(i+1)%3][(j+2)%3]*m[(i+2)%3][(j+1)%3])
	}
	determinant := m.apply([3]float64{cofactor(0, 0), cofactor(0, 1), cofactor(0, 2)})[0]
	for i := range 3 {
		for j := range 3 {
			inverse[j][i] = cofactor(i, j) / determinant
		}
	}
	return inverse
}

func scaling(by [3]float64) matrix { return matrix{{by[0], 0, 0}, {0, by[1], 0}, {0, 0, by[2]}} }

// bradford takes XYZ to the cone responses in which one white is adapted to another.
var bradford = matrix{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}

// toCones maps a colour space to cone responses, scaled so that its white gives ones.
func toCones(space exr.Chromaticities) matrix {
	xs := [3]float64{float64(space.RedX), float64(space.GreenX), float64(space.BlueX)}
	ys := [3]float64{float64(space.RedY), float64(space.GreenY), float64(space.BlueY)}
	primaries := matrix{xs, ys, {1 - xs[0] - ys[0], 1 - xs[1] - ys[1], 1 - xs[2] - ys[2]}}
	x, y := float64(space.WhiteX), float64(space.WhiteY)
	white := [3]float64{x / y, 1, (1 - x - y) / y}
	toXYZ := primaries.after(scaling(primaries.inverse().apply(white)))
	return scaling(bradford.apply(white)).inverse().after(bradford).after(toXYZ)
}

// toBT709 returns the map from a file's primaries to sRGB's. It is nil if they are
// the same but for rounding, or if the file's span no colour space.
func toBT709(space exr.Chromaticities) *matrix {
	const rounding, absurd = 0.002, 100
	m := toCones(exr.DefaultChromaticities()).inverse().after(toCones(space))
	var largest float64
	for i, row := range m {
		row[i]--
		largest = max(largest, math.Abs(row[0]), math.Abs(row[1]), math.Abs(row[2]))
	}
	if largest > rounding && largest < absurd {
		return &m
	}
	return nil
}

// inBT709 returns a view of an HDR image with sRGB's primaries.
func (f *File) inBT709() *File {
	converted := *f
	converted.primaries = nil
	converted.setFloats(func() ([]float32, error) {
		values, err := f.HDR.Values()
		values = slices.Clone(values)
		for texel := range slices.Chunk(values, 4) {
			for c, value := range f.primaries.apply([3]float64{float64(texel[0]), float64(texel[1]), float64(texel[2])}) {
				texel[c] = float32(value)
			}
		}
		return values, err
	})
	converted.Memory += f.Memory
	return &converted
}

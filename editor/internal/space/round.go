package space

import (
	"math"

	"github.com/galley/galley/formats/vec"
)

// Rounded keeps a result to a thousandth, so that answers and files stay short.
func Rounded(x float32) float32 { return float32(math.Round(float64(x)*1000)/1000) + 0 }

// RoundedVector rounds each coordinate.
func RoundedVector(v vec.Vec3) vec.Vec3 { return vec.Vec3{Rounded(v[0]), Rounded(v[1]), Rounded(v[2])} }

// RoundedBox rounds both corners.
func RoundedBox(b Box) *Box {
	return &Box{Min: RoundedVector(b.Min), Max: RoundedVector(b.Max)}
}

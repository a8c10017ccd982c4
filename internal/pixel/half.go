package pixel

import "math"

// MaxHalf is the largest finite half float.
const MaxHalf = 65504

const (
	halfSign     = 0x8000
	halfInfinity = 0x7c00
	// extraBits is how many more bits of mantissa a float has than a half float,
	// and rebias the difference of their exponents' biases, in place.
	extraBits = 13
	rebias    = (127 - 15) << 23
)

// FromHalf returns the value of a half float's bits.
func FromHalf(half uint16) float32 {
	magnitude := uint32(half &^ halfSign)
	bits := magnitude<<extraBits + rebias
	switch {
	case magnitude >= halfInfinity:
		bits += rebias
	case magnitude < 1<<10:
		bits = math.Float32bits(float32(magnitude) * 0x1p-24)
	}
	return math.Float32frombits(bits | uint32(half&halfSign)<<16)
}

// ToHalf returns the bits of the nearest finite half float, and of two as near the even one.
func ToHalf(value float32) uint16 {
	bits := math.Float32bits(value)
	sign := uint16(bits>>16) & halfSign
	bits = min(bits&^(1<<31), math.Float32bits(MaxHalf))
	if bits < math.Float32bits(0x1p-14) {
		// The last bit of a sum with one half is worth the smallest half float.
		return sign | uint16(math.Float32bits(math.Float32frombits(bits)+0.5))
	}
	return sign | uint16((bits-rebias+1<<(extraBits-1)-1+bits>>extraBits&1)>>extraBits)
}

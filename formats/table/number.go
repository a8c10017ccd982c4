package table

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// The limits of a Decimal cell.
const (
	MaxPlaces = 18
	MaxUnits  = 1e17 - 1

	placesBits = 5
)

// Number is an exact decimal: Units divided by ten to the power of Places.
// It keeps the digits that were typed, so 1.50 is {150, 2}.
type Number struct {
	Units  int64
	Places int
}

// Scaled returns the number times a positive scale, such as 1000 for
// thousandths or 65536 for 16.16 fixed point. It rounds halves away from zero
// and saturates.
func (n Number) Scaled(scale int64) int64 {
	divisor := uint64(1)
	for range min(n.Places, MaxPlaces) {
		divisor *= 10
	}
	high, low := bits.Mul64(n.magnitude(), uint64(scale))
	low, carry := bits.Add64(low, divisor/2, 0)
	scaled := uint64(math.MaxUint64)
	high += carry
	if high < divisor {
		scaled, _ = bits.Div64(high, low, divisor)
	}
	if n.Units < 0 {
		return int64(-min(scaled, 1<<63))
	}
	return int64(min(scaled, math.MaxInt64))
}

func (n Number) magnitude() uint64 {
	if n.Units < 0 {
		return -uint64(n.Units)
	}
	return uint64(n.Units)
}

// Reduced drops trailing zeros, so that equal values compare equal.
func (n Number) Reduced() Number {
	for n.Places > 0 && n.Units%10 == 0 {
		n = Number{Units: n.Units / 10, Places: n.Places - 1}
	}
	return n
}

// Fits reports whether a column of that type can hold the number exactly.
func (n Number) Fits(t Type) bool {
	return t == Integer && n.Reduced().Places == 0 || t == Decimal && n.Places <= MaxPlaces && n.magnitude() <= MaxUnits
}

func (n Number) String() string {
	if n.Places <= 0 {
		return strconv.FormatInt(n.Units, 10)
	}
	digits := strconv.FormatUint(n.magnitude(), 10)
	digits = strings.Repeat("0", max(n.Places+1-len(digits), 0)) + digits
	digits = digits[:len(digits)-n.Places] + "." + digits[len(digits)-n.Places:]
	if n.Units < 0 {
		return "-" + digits
	}
	return digits
}

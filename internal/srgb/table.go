package srgb

import "sync"

// Steps is the resolution of the way back from linear light: a fifth of the
// darkest step of sRGB.
const Steps = 1<<14 - 1

// Table converts between bytes and linear light.
type Table struct {
	Linear [256]float32
	// Encoded has the nearest byte to light that is scaled by Steps.
	Encoded [Steps + 1]uint8
}

// Bytes returns the table, which must not be changed.
var Bytes = sync.OnceValue(func() *Table {
	t := new(Table)
	step := 0
	for code := range t.Linear {
		t.Linear[code] = float32(ToLinear(float64(code) / 255))
		for next := ToLinear((float64(code)+0.5)/255) * Steps; step <= Steps && float64(step) < next; step++ {
			t.Encoded[step] = uint8(code)
		}
	}
	return t
})

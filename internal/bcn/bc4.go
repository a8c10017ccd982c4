package bcn

// decodeRamps decodes a BC4 block for red and another for green.
func (t *tile) decodeRamps(red, green uint64) {
	reds, greens := ramp(uint8(red), uint8(red>>8)), ramp(uint8(green), uint8(green>>8))
	red, green = red>>16, green>>16
	for i := range t {
		t[i] = uint32(reds[red&7]) | uint32(greens[green&7])<<8 | 0xff<<24
		red, green = red>>3, green>>3
	}
}

// ramp returns the values of a BC4 block's indices. The specification defines
// them as real numbers; like other decoders to bytes, this one rounds them down.
func ramp(first, second uint8) [8]uint8 {
	values := [8]uint8{0: first, 1: second, 7: 255}
	a, b := uint32(first), uint32(second)
	if a > b {
		for i := uint32(1); i < 7; i++ {
			values[i+1] = uint8(((7-i)*a + i*b) / 7)
		}
		return values
	}
	for i := uint32(1); i < 5; i++ {
		values[i+1] = uint8(((5-i)*a + i*b) / 5)
	}
	return values
}

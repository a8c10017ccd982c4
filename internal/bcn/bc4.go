package bcn

import "encoding/binary"

func (t *tile) decodeBC4(block []byte) {
	t.decodeRamps(ramp(block[0], block[1]), [8]uint8{}, binary.LittleEndian.Uint64(block), 0)
}

func (t *tile) decodeBC5(block []byte) {
	t.decodeRamps(ramp(block[0], block[1]), ramp(block[8], block[9]), binary.LittleEndian.Uint64(block), binary.LittleEndian.Uint64(block[8:]))
}

func (t *tile) decodeBC4Signed(block []byte) {
	t.decodeRamps(signedRamp(block), [8]uint8{}, binary.LittleEndian.Uint64(block), 0)
}

func (t *tile) decodeBC5Signed(block []byte) {
	t.decodeRamps(signedRamp(block), signedRamp(block[8:]), binary.LittleEndian.Uint64(block), binary.LittleEndian.Uint64(block[8:]))
}

// decodeRamps decodes a BC4 block for red and another for green.
func (t *tile) decodeRamps(reds, greens [8]uint8, red, green uint64) {
	red, green = red>>16, green>>16
	for i := range t {
		t[i] = uint32(reds[red&7]) | uint32(greens[green&7])<<8 | opaque
		red, green = red>>3, green>>3
	}
}

// signedRamp is the ramp of endpoints from -128 to 127, moved up by 128.
func signedRamp(block []byte) [8]uint8 { return ramp(block[0]^0x80, block[1]^0x80) }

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

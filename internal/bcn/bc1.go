package bcn

import "encoding/binary"

const opaque = 0xff << 24

func (t *tile) decodeBC1(block []byte) { t.decodeColors(block, true, 0) }

func (t *tile) decodeBC1Opaque(block []byte) { t.decodeColors(block, true, opaque) }

func (t *tile) decodeBC2(block []byte) {
	t.decodeColors(block[8:], false, 0)
	alphas := binary.LittleEndian.Uint64(block)
	for i := range t {
		t[i] = t[i]&^opaque | uint32(alphas>>(4*i)&15)*0x11<<24
	}
}

func (t *tile) decodeBC3(block []byte) {
	t.decodeColors(block[8:], false, 0)
	alphas, indices := ramp(block[0], block[1]), binary.LittleEndian.Uint64(block)>>16
	for i := range t {
		t[i] = t[i]&^opaque | uint32(alphas[indices>>(3*i)&7])<<24
	}
}

// decodeColors decodes two colours of 16 bits and two between them. Where a
// format has the form with three colours, the order of the two chooses it, and
// its last index is the given texel.
func (t *tile) decodeColors(block []byte, mayHaveThree bool, last uint32) {
	first, second := binary.LittleEndian.Uint16(block), binary.LittleEndian.Uint16(block[2:])
	colors := [4]uint32{from565(first), from565(second)}
	if mayHaveThree && first <= second {
		colors[2] = blend(colors[0], colors[1], 1)
		colors[3] = last
	} else {
		colors[2] = blend(colors[0], colors[1], 2)
		colors[3] = blend(colors[1], colors[0], 2)
	}
	indices := binary.LittleEndian.Uint32(block[4:])
	for i := range t {
		t[i] = colors[indices>>(2*i)&3]
	}
}

func from565(color uint16) uint32 {
	red, green, blue := uint32(color>>11), uint32(color>>5&63), uint32(color&31)
	return red<<3 | red>>2 | (green<<2|green>>4)<<8 | (blue<<3|blue>>2)<<16 | opaque
}

// blend mixes so many parts of one colour with one part of another, and rounds down.
func blend(one, other, parts uint32) (mixed uint32) {
	for shift := 0; shift < 32; shift += 8 {
		mixed |= (one>>shift&0xff*parts + other>>shift&0xff) / (parts + 1) << shift
	}
	return mixed
}

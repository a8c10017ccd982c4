package bcn

import "encoding/binary"

// halfTile is a decoded block of BC6H: four half floats a texel, with red lowest.
type halfTile [16]uint64

const halfOpaque = 0x3c00 << 48

// HalfBlock is the fields of a BC6H block, before they are scattered over its bits.
type HalfBlock struct {
	// Mode is a place in HalfModes.
	Mode      int
	Partition int
	// Ends has each subset's two endpoints, in the mode's EndBits and not as differences.
	Ends [4][3]int32
	// Indices has the index of each texel, with texel 0 lowest. That of an
	// anchor has its top bit clear.
	Indices uint64
}

// Pack writes the block's 16 bytes. The mode must be able to hold its endpoints.
func (b *HalfBlock) Pack(block []byte) {
	mode := &HalfModes[b.Mode]
	ends := b.Ends
	if mode.hasDifferences() {
		for i := 1; i < 2*mode.Subsets; i++ {
			for c := range ends[i] {
				ends[i][c] -= ends[0][c]
			}
		}
	}
	low, high := uint64(mode.code), uint64(0)
	for _, f := range halfFields()[b.Mode] {
		field := uint64(ends[f.end&3][f.channel]>>(f.shift&31)) & (1<<(f.width&63) - 1)
		low |= field << f.at
		high |= field>>(64-f.at) | field<<(f.at-64)
	}
	if mode.Subsets == 1 {
		high |= dropBit(b.Indices, 3) << 1
	} else {
		indices := dropBit(dropBit(b.Indices, 3*Anchors2[b.Partition]+2), 2)
		high |= uint64(b.Partition)<<13 | indices<<18
	}
	binary.LittleEndian.PutUint64(block, low)
	binary.LittleEndian.PutUint64(block[8:], high)
}

// dropBit closes up a bit that is zero.
func dropBit(bits uint64, at uint8) uint64 {
	below := uint64(1)<<at - 1
	return bits&below | bits&^below>>1
}

// unpack returns false for a reserved mode.
func (b *HalfBlock) unpack(block []byte) bool {
	r := bitReader{binary.LittleEndian.Uint64(block), binary.LittleEndian.Uint64(block[8:])}
	for b.Mode = range HalfModes {
		mode := &HalfModes[b.Mode]
		if block[0]&(1<<mode.codeBits()-1) != mode.code {
			continue
		}
		r.take(mode.codeBits())
		for _, f := range halfFields()[b.Mode] {
			b.Ends[f.end][f.channel] |= int32(r.take(f.width)) << f.shift
		}
		anchors := uint16(1)
		if mode.Subsets == 2 {
			b.Partition = int(r.take(5))
			anchors |= 1 << Anchors2[b.Partition]
		}
		b.Indices = r.indices(mode.IndexBits(), anchors)
		for i := 1; i < 2*mode.Subsets && mode.hasDifferences(); i++ {
			for c, difference := range b.Ends[i] {
				b.Ends[i][c] = (b.Ends[0][c] + extendSign(difference, mode.DifferenceBits[c])) & (1<<mode.EndBits - 1)
			}
		}
		return true
	}
	return false
}

func extendSign(value int32, width uint8) int32 { return value << (32 - width) >> (32 - width) }

func (t *halfTile) decode(block []byte, signed bool) {
	var b HalfBlock
	if !b.unpack(block) {
		for i := range t {
			t[i] = halfOpaque // reserved, and defined as black
		}
		return
	}
	mode := &HalfModes[b.Mode]
	for i := range 2 * mode.Subsets {
		for c, end := range b.Ends[i] {
			b.Ends[i][c] = unquantize(end, mode.EndBits, signed)
		}
	}
	var subsets uint16
	if mode.Subsets == 2 {
		subsets = Partitions2[b.Partition]
	}
	width := mode.IndexBits()
	for i := range t {
		weight := int32(Weights[width][b.Indices>>(uint8(i)*width)&(1<<width-1)])
		ends := b.Ends[2*(subsets>>i&1):]
		t[i] = halfOpaque
		for c := range 3 {
			t[i] |= toHalf((ends[0][c]*(64-weight)+ends[1][c]*weight+32)>>6, signed) << (16 * c)
		}
	}
}

// unquantize spreads an endpoint over 16 bits, one of which may be its sign.
func unquantize(end int32, width uint8, signed bool) int32 {
	sign, full := int32(1), uint8(16)
	if signed {
		end = extendSign(end, width)
		if end < 0 {
			sign = -1
		}
		end *= sign
		width--
		full--
	}
	switch {
	case width == full || end == 0:
		return sign * end
	case end >= 1<<width-1:
		return sign * (1<<full - 1)
	}
	return sign * ((2*end + 1) << (full - width - 1))
}

// toHalf scales an interpolated value so that the largest is the largest finite half float.
func toHalf(value int32, signed bool) uint64 {
	switch {
	case !signed:
		return uint64(value * 31 >> 6)
	case value < 0:
		return 0x8000 | uint64(-value*31>>5)
	}
	return uint64(value * 31 >> 5)
}

func (t *halfTile) store(pixels []byte, stride, width, height int) {
	for y := range height {
		for x := range width {
			binary.LittleEndian.PutUint64(pixels[y*stride+8*x:], t[4*y+x])
		}
	}
}

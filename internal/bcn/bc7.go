package bcn

import (
	"encoding/binary"
	"math/bits"
)

// bitReader takes a block's fields from its lowest bit up.
type bitReader struct{ low, high uint64 }

// take returns the next field, which is under 64 bits wide.
func (r *bitReader) take(width uint8) uint64 {
	width &= 63
	field := r.low & (1<<width - 1)
	r.low = r.low>>width | r.high<<1<<(63-width)
	r.high >>= width
	return field
}

// indices takes sixteen indices and gives back each anchor's top bit, which is
// zero. Bit i of anchors is set where texel i is one.
func (r *bitReader) indices(width uint8, anchors uint16) uint64 {
	packed := r.take(16*width - uint8(bits.OnesCount16(anchors)))
	for ; anchors != 0; anchors &= anchors - 1 {
		below := uint64(1)<<((uint8(bits.TrailingZeros16(anchors))+1)*width-1) - 1
		packed = packed&below | packed&^below<<1
	}
	return packed
}

// wide is a colour with 16 bits a channel, so that one multiplication scales all four.
type wide uint64

const (
	wideOnes  wide = 0x0001_0001_0001_0001
	wideAlpha wide = 0x00ff_0000_0000_0000
)

// mix interpolates two endpoints and returns a texel.
func mix(first, second wide, weight uint8) uint32 {
	sum := (first*wide(64-weight) + second*wide(weight) + 32*wideOnes) >> 6 & (0xff * wideOnes)
	sum |= sum >> 8
	return uint32(sum)&0xffff | uint32(sum>>32)<<16
}

// endpoints takes a block's endpoints and p-bits, and expands them to 8 bits.
func (r *bitReader) endpoints(mode *Mode, ends []wide) {
	for channel, width := range [4]uint8{mode.ColorBits, mode.ColorBits, mode.ColorBits, mode.AlphaBits} {
		fields := r.take(width * uint8(len(ends)))
		for i := range ends {
			ends[i] |= wide(fields&(1<<(width&15)-1)) << (channel * 16 & 63)
			fields >>= width & 15
		}
	}
	colorBits, alphaBits := mode.ColorBits, mode.AlphaBits
	if mode.PBits > 0 {
		pBits := r.take(mode.PBits * mode.Subsets)
		for i := range ends {
			ends[i] = ends[i]<<1 | wide(pBits>>(i*int(mode.PBits)/2)&1)*wideOnes
		}
		colorBits++
		alphaBits++
	}
	for i, end := range ends {
		ends[i] = expand(end&(1<<48-1), colorBits) | wideAlpha
		if mode.AlphaBits > 0 {
			ends[i] &= expand(end, alphaBits) | ^wideAlpha
		}
	}
}

// expand widens each channel to 8 bits by repeating its top bits.
func expand(color wide, width uint8) wide {
	color <<= (8 - width) & 7
	return (color | color>>(width&15)&(0xff>>(width&15)*wideOnes)) & (0xff * wideOnes)
}

func (t *tile) decodeBC7(block []byte) {
	number := bits.TrailingZeros8(block[0])
	if number >= len(Modes) {
		*t = tile{} // reserved, and defined as transparent black
		return
	}
	mode := &Modes[number]
	r := bitReader{binary.LittleEndian.Uint64(block), binary.LittleEndian.Uint64(block[8:])}
	r.take(uint8(number) + 1)
	partition, rotation, selector := r.take(mode.PartitionBits), r.take(mode.RotationBits), r.take(mode.SelectorBits)
	var ends [8]wide
	r.endpoints(mode, ends[:2*mode.Subsets])
	if mode.SecondIndexBits > 0 {
		t.decodePlanes(&r, mode, ends[0], ends[1], rotation, selector)
		return
	}
	subsets, anchors := uint32(0), uint16(1)
	switch mode.Subsets {
	case 2:
		subsets = uint32(Partitions2[partition])
		anchors |= 1 << Anchors2[partition]
	case 3:
		subsets = Partitions3[partition]
		anchors |= 1<<Anchors3[partition][0] | 1<<Anchors3[partition][1]
	}
	width, subsetBits := mode.IndexBits&7, (mode.Subsets-1)&3
	indices, weights := r.indices(width, anchors), &Weights[width]
	for i := range t {
		subset := subsets & (1<<subsetBits - 1) & 3
		t[i] = mix(ends[2*subset], ends[2*subset+1], weights[indices&(1<<width-1)&15])
		indices >>= width
		subsets >>= subsetBits
	}
}

// decodePlanes decodes modes 4 and 5, where one channel has indices of its own.
func (t *tile) decodePlanes(r *bitReader, mode *Mode, first, second wide, rotation, selector uint64) {
	colorWidth, alphaWidth := mode.IndexBits&7, mode.SecondIndexBits&7
	colors, alphas := r.indices(colorWidth, 1), r.indices(alphaWidth, 1)
	if selector == 1 {
		colors, alphas, colorWidth, alphaWidth = alphas, colors, alphaWidth, colorWidth
	}
	lone := (rotation + 3) % 4
	first, second = first.swapAlpha(lone), second.swapAlpha(lone)
	var colorRamp, alphaRamp [8]uint32
	for i := range 1 << colorWidth {
		colorRamp[i] = mix(first, second, Weights[colorWidth][i]) &^ (0xff << (lone * 8))
	}
	for i := range 1 << alphaWidth {
		alphaRamp[i] = mix(first, second, Weights[alphaWidth][i]) & (0xff << (lone * 8))
	}
	for i := range t {
		t[i] = colorRamp[colors&(1<<colorWidth-1)&7] | alphaRamp[alphas&(1<<alphaWidth-1)&7]
		colors >>= colorWidth
		alphas >>= alphaWidth
	}
}

func (w wide) swapAlpha(channel uint64) wide {
	difference := (w>>(channel*16) ^ w>>48) & 0xff
	return w ^ difference<<(channel*16) ^ difference<<48
}

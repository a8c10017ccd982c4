package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

const (
	attributesHeader = 0xa0 // plus the version
	maxBlockBytes    = 8192
	maxBlockElements = 256
	groupElements    = 16
	channelBytes     = 4
)

// The ways in which a channel, four bytes of each element, differs from the
// element before.
const (
	byteDeltas = iota
	shortDeltas
	rotatedXOR
)

// The ways in which version 1 stores one byte of each element of a block.
const (
	narrowGroups = iota
	wideGroups
	allZero
	literal
)

// The bits a delta that a group's two header bits select.
var (
	version0Widths = [4]int{0, 2, 4, 8}
	narrowWidths   = [4]int{0, 1, 2, 4}
	wideWidths     = [4]int{1, 2, 4, 8}
)

// planes holds a block's deltas for each byte of one channel.
type planes [channelBytes][maxBlockElements]byte

func decodeAttributes(view View, source []byte) ([]byte, error) {
	stride, channels := view.Stride, view.Stride/channelBytes
	if stride%channelBytes != 0 || stride > 256 {
		return nil, fmt.Errorf("byteStride %d is not a multiple of 4 up to 256", stride)
	}
	version := int(source[0]) - attributesHeader
	if version != 0 && version != 1 {
		return nil, headerError(view, source[0])
	}
	tail := stride + version*channels
	bodyEnd := len(source) - max(tail, 32-8*version)
	blockElements := min(maxBlockBytes/stride&^(groupElements-1), maxBlockElements)
	if blocks := (view.Count + blockElements - 1) / blockElements; bodyEnd-1 < blocks*channels {
		return nil, errShort
	}
	previous, modes := source[len(source)-tail:][:stride], zeros[:channels]
	if version == 1 {
		modes = source[len(source)-channels:]
	}
	for _, mode := range modes {
		if mode > shortDeltas && mode&15 != rotatedXOR {
			return nil, fmt.Errorf("channel mode %#02x is unknown", mode)
		}
	}

	r := reader{data: source[1:bodyEnd]}
	data := make([]byte, view.Count*stride)
	var deltas planes
	for rest := data; len(rest) > 0 && !r.short; {
		count := min(blockElements, len(rest)/stride)
		controls := r.take(version * channels)
		for channel, mode := range modes {
			for i := range deltas {
				if version == 0 {
					r.groups(&deltas[i], count, &version0Widths)
				} else {
					r.plane(&deltas[i], count, controls[channel]>>(2*i)&3)
				}
			}
			at := channel * channelBytes
			deltas.apply(rest[at:count*stride], stride, binary.LittleEndian.Uint32(previous[at:]), mode)
		}
		previous, rest = rest[(count-1)*stride:], rest[count*stride:]
	}
	return data, r.end()
}

// plane reads one byte's deltas for a block of version 1.
func (r *reader) plane(deltas *[maxBlockElements]byte, count int, control byte) {
	switch control {
	case narrowGroups:
		r.groups(deltas, count, &narrowWidths)
	case wideGroups:
		r.groups(deltas, count, &wideWidths)
	case allZero:
		clear(deltas[:count])
	case literal:
		copy(deltas[:], r.take(count))
	}
}

func (r *reader) groups(deltas *[maxBlockElements]byte, count int, widths *[4]int) {
	groups := (count + groupElements - 1) / groupElements
	headers := r.take((groups + 3) / 4)
	for g := range groups {
		r.group(deltas[g*groupElements:][:groupElements], widths[headers[g/4]>>(g%4*2)&3])
	}
}

// group reads 16 deltas of that many bits. One with every bit set stands for a
// whole byte, which follows the group.
func (r *reader) group(deltas []byte, width int) {
	packed := r.take(groupElements * width / 8)
	switch width {
	case 0:
		clear(deltas)
		return
	case 8:
		copy(deltas, packed)
		return
	}
	sentinel := byte(1)<<width - 1
	// Single bits fill a byte from its low end, and wider fields from its high end.
	flip := 8 - width
	if width == 1 {
		flip = 0
	}
	for i := range deltas {
		bit := i * width
		deltas[i] = packed[bit>>3] >> (bit&7 ^ flip) & sentinel
		if deltas[i] == sentinel {
			deltas[i] = r.byte()
		}
	}
}

// apply writes one channel of a block, given its value in the element before.
func (p *planes) apply(out []byte, stride int, value uint32, mode byte) {
	for i, at := 0, 0; at < len(out); i, at = i+1, at+stride {
		delta := uint32(p[0][i]) | uint32(p[1][i])<<8 | uint32(p[2][i])<<16 | uint32(p[3][i])<<24
		switch mode {
		case byteDeltas:
			value = addLanes(value, delta, 8, 0x01010101)
		case shortDeltas:
			value = addLanes(value, delta, 16, 0x00010001)
		default:
			value ^= bits.RotateLeft32(delta, -int(mode>>4))
		}
		binary.LittleEndian.PutUint32(out[at:], value)
	}
}

// addLanes adds zigzag deltas to value in lanes of that many bits, with no
// carry between them. lows has the lowest bit of each lane.
func addLanes(value, zigzag uint32, width int, lows uint32) uint32 {
	highs := lows << (width - 1)
	delta := zigzag>>1&^highs ^ zigzag&lows*(1<<width-1)
	return (value&^highs + delta&^highs) ^ (value^delta)&highs
}

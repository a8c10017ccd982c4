package bcn

import (
	"strconv"
	"strings"
	"sync"
)

// HalfMode is one of the modes of BC6H, from the same chapter as BC7's tables.
type HalfMode struct {
	code    uint8
	Subsets int
	// EndBits is the precision of the endpoints. Each but the first is stored in
	// DifferenceBits for each channel, as its difference from the first if that is less.
	EndBits        uint8
	DifferenceBits [3]uint8
	// layout lists the endpoints' bits in the order of the block. "g2:0-3" is
	// bits 0 to 3 of the green of endpoint 2.
	layout string
}

// HalfModes lists the modes in the order of their usual numbers, 1 to 14.
var HalfModes = [14]HalfMode{
	{0x00, 2, 10, [3]uint8{5, 5, 5}, "g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
	{0x01, 2, 7, [3]uint8{6, 6, 6}, "g2:5 g3:4-5 r0:0-6 b3:0-1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5 b3:4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
	{0x02, 2, 11, [3]uint8{5, 4, 4}, "r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
	{0x06, 2, 11, [3]uint8{4, 5, 4}, "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3"},
	{0x0a, 2, 11, [3]uint8{4, 4, 5}, "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1-2 r3:0-3 b3:4 b3:3"},
	{0x0e, 2, 9, [3]uint8{5, 5, 5}, "r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
	{0x12, 2, 8, [3]uint8{6, 5, 5}, "r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3-4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-5 r3:0-5"},
	{0x16, 2, 8, [3]uint8{5, 6, 5}, "r0:0-7 b3:0 b2:4 g0:0-7 g2:5 g2:4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
	{0x1a, 2, 8, [3]uint8{5, 5, 6}, "r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
	{0x1e, 2, 6, [3]uint8{6, 6, 6}, "r0:0-5 g3:4 b3:0-1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5 b3:4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
	{0x03, 1, 10, [3]uint8{10, 10, 10}, "r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9"},
	{0x07, 1, 11, [3]uint8{9, 9, 9}, "r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10"},
	{0x0b, 1, 12, [3]uint8{8, 8, 8}, "r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:11 r0:10 g1:0-7 g0:11 g0:10 b1:0-7 b0:11 b0:10"},
	{0x0f, 1, 16, [3]uint8{4, 4, 4}, "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:15 r0:14 r0:13 r0:12 r0:11 r0:10 g1:0-3 g0:15 g0:14 g0:13 g0:12 g0:11 g0:10 b1:0-3 b0:15 b0:14 b0:13 b0:12 b0:11 b0:10"},
}

// IndexBits returns the width of a texel's index.
func (m *HalfMode) IndexBits() uint8 { return uint8(5 - m.Subsets) }

func (m *HalfMode) hasDifferences() bool { return m.DifferenceBits[0] < m.EndBits }

func (m *HalfMode) codeBits() uint8 {
	if m.code < 2 {
		return 2
	}
	return 5
}

// halfField is a run of an endpoint's bits, from bit shift up, that starts at a bit of the block.
type halfField struct{ end, channel, shift, width, at uint8 }

var halfFields = sync.OnceValue(func() *[len(HalfModes)][]halfField {
	var fields [len(HalfModes)][]halfField
	for number, mode := range HalfModes {
		at := mode.codeBits()
		for word := range strings.FieldsSeq(mode.layout) {
			from, to, _ := strings.Cut(word[3:], "-")
			first, _ := strconv.Atoi(from)
			last, _ := strconv.Atoi(to) // One bit has no last.
			f := halfField{end: word[1] - '0', channel: uint8(strings.IndexByte("rgb", word[0])), shift: uint8(first), width: uint8(max(last-first, 0) + 1), at: at}
			fields[number] = append(fields[number], f)
			at += f.width
		}
	}
	return &fields
})

package bc

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/internal/bcn"
)

// rowBytes is the size of one row of a block's pixels.
const rowBytes = 4 * bcn.BlockSide

// classify finishes the blocks of one colour, notes those that repeat their
// neighbour, as a palette's or a gradient's do, and queues the rest for mode 6.
func (e *bc7Encoder) classify(band Band, firstRow int) {
	columns := band.Width / bcn.BlockSide
	e.outcomes = slices.Grow(e.outcomes[:0], len(e.dst))[:len(e.dst)]
	e.repeats = e.repeats[:0]
	e.opaque.clear()
	e.translucent.clear()
	e.cutouts.clear()
	e.invisible.clear()
	e.invisibleTexels = 0
	for row := range len(e.dst) / columns {
		e.classifyRow(band, int32(row*columns), (firstRow+row)*bcn.BlockSide*band.Stride)
	}
}

// classifyRow takes the row of blocks that begins with a number and at an offset.
func (e *bc7Encoder) classifyRow(band Band, first int32, start int) {
	row := func(y int) [][rowBytes]byte {
		return blob.Cast[[rowBytes]byte](band.Pixels[start+y*band.Stride:][:4*band.Width])
	}
	row0 := row(0)
	row1, row2, row3 := row(1)[:len(row0)], row(2)[:len(row0)], row(3)[:len(row0)]
	dst := e.dst[first:][:len(row0)]
	clear(e.outcomes[first:][:len(row0)])
	solids := solidEnds()
	// These describe the last block that was no repeat.
	var solid bool
	var invisible int
	for x := range row0 {
		if x > 0 && row0[x] == row0[x-1] && row1[x] == row1[x-1] && row2[x] == row2[x-1] && row3[x] == row3[x-1] {
			dst[x] = dst[x-1]
			e.invisibleTexels += invisible
			if !solid {
				e.repeats = append(e.repeats, first+int32(x))
			}
			continue
		}
		left, right := halves(&row0[x])
		evenRow := left == right && left>>32 == left&math.MaxUint32
		solid = evenRow && row1[x] == row0[x] && row2[x] == row0[x] && row3[x] == row0[x]
		invisible = 0
		if band.Coverage {
			invisible = countClear(&row0[x]) + countClear(&row1[x]) + countClear(&row2[x]) + countClear(&row3[x])
			e.invisibleTexels += invisible
		}
		if solid {
			solids.pack(&dst[x], uint32(left))
			continue
		}
		opaque := left&right&common(&row1[x])&common(&row2[x])&common(&row3[x])&alphas == alphas
		e.queueFor(opaque, invisible).push(start+x*rowBytes, first+int32(x), 0)
	}
}

// queueFor returns the queue of a block with so many invisible texels.
func (e *bc7Encoder) queueFor(opaque bool, invisible int) *queue {
	switch {
	case opaque:
		return &e.opaque
	case invisible == 0:
		return &e.translucent
	case invisible < blockTexels:
		return &e.cutouts
	}
	return &e.invisible
}

// alphas masks the alpha of the two pixels in half of a row.
const alphas = 0xff000000_ff000000

func countClear(row *[rowBytes]byte) int {
	return int(count(row[3] == 0) + count(row[7] == 0) + count(row[11] == 0) + count(row[15] == 0))
}

func halves(row *[rowBytes]byte) (left, right uint64) {
	return binary.LittleEndian.Uint64(row[:]), binary.LittleEndian.Uint64(row[8:])
}

// common returns the bits that are set in both halves of a row.
func common(row *[rowBytes]byte) uint64 {
	left, right := halves(row)
	return left & right
}

// solidTable has, for every byte, two 7-bit endpoints that mode 5 mixes to
// exactly that at index 1.
type solidTable [256]uint16

var solidEnds = sync.OnceValue(func() *solidTable {
	var table solidTable
	widen := func(field int) int { return field<<1 | field>>6 }
	weight := int(bcn.Weights[2][1])
	for first := range 128 {
		for second := max(first-2, 0); second <= min(first+2, 127); second++ {
			table[(widen(first)*(64-weight)+widen(second)*weight+32)>>6] = uint16(first | second<<7)
		}
	}
	return &table
})

// pack writes a block of mode 5 whose texels are all this pixel.
func (t *solidTable) pack(to *[16]byte, pixel uint32) {
	const everyIndexOne = 0x2aaaaaab // the first has one bit, the others two
	red := uint64(t[uint8(pixel)])
	green := uint64(t[uint8(pixel>>8)])
	blue := uint64(t[uint8(pixel>>16)])
	alpha := uint64(pixel >> 24)
	binary.LittleEndian.PutUint64(to[:], 1<<5|red<<8|green<<22|blue<<36|alpha<<50|alpha<<58)
	binary.LittleEndian.PutUint64(to[8:], alpha>>6|everyIndexOne<<2)
}

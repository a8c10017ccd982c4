package texture

import (
	"encoding/binary"

	"github.com/galley/galley/cooker/internal/texture/decode"
)

const (
	// fewColors is the size of a palette.
	fewColors = 256
	// fewGrays is less, since any grey photograph would fit a palette.
	fewGrays = 64
)

// hasFewColors reports whether an image is drawn from a palette, as pixel art
// and flat interfaces are. It reads only until it has seen too many colours,
// which in a painting or a photograph takes a row or two. A damaged file has
// none, and fails when it is encoded.
func hasFewColors(file *decode.File) bool {
	if file.Lossy {
		return false
	}
	rows, err := file.Rows()
	if err != nil {
		return false
	}
	var seen palette
	row := make([]byte, 4*file.Width)
	for range file.Height {
		if rows.Read(row) != nil || !seen.add(row) {
			return false
		}
	}
	return true
}

// palette is a set of visible colours, as an open hash table. Zero marks a free slot.
type palette struct {
	slots         [1 << slotBits]uint32
	colors, grays int
}

const slotBits = 11

// add reports whether the colours are still few.
func (p *palette) add(pixels []byte) bool {
	const goldenRatio = 0x9e3779b1
	var last uint32
	for ; len(pixels) >= 4; pixels = pixels[4:] {
		color := binary.LittleEndian.Uint32(pixels)
		if color == last || pixels[3] == 0 {
			continue
		}
		last = color
		slot := color * goldenRatio >> (32 - slotBits)
		for p.slots[slot] != color && p.slots[slot] != 0 {
			slot = (slot + 1) % uint32(len(p.slots))
		}
		if p.slots[slot] == color {
			continue
		}
		p.slots[slot] = color
		p.colors++
		if pixels[0] == pixels[1] && pixels[1] == pixels[2] {
			p.grays++
		}
		if p.colors > fewColors || p.grays > fewGrays {
			return false
		}
	}
	return true
}

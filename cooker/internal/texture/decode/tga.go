package decode

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const tgaHeaderSize = 18

// The image types, and the bits of the descriptor byte.
const (
	tgaIndexed = 1
	tgaColor   = 2
	tgaGray    = 3
	tgaRLE     = 8

	tgaAlphaBits   = 0x0f
	tgaRightToLeft = 0x10
	tgaTopToBottom = 0x20
)

// tgaFile is a Truevision TGA, with its pixels still packed.
type tgaFile struct {
	width, height int
	kind          uint8
	rle           bool
	descriptor    uint8
	pixelSize     int
	palette       []byte
	firstEntry    int
	entrySize     int
	data          []byte
	// alphaType is that of a TGA 2.0 extension area, or undeclaredAlpha.
	alphaType int
}

// isTGA recognises a format that has no signature by the few values that its
// header may hold.
func isTGA(data []byte) bool {
	if len(data) < tgaHeaderSize || data[1] > 1 {
		return false
	}
	isColor := func(depth uint8) bool { return depth == 15 || depth == 16 || depth == 24 || depth == 32 }
	switch depth := data[16]; data[2] &^ tgaRLE {
	case tgaIndexed:
		return data[1] == 1 && isColor(data[7]) && (depth == 8 || depth == 16)
	case tgaColor:
		return isColor(depth)
	case tgaGray:
		return depth == 8 || depth == 16
	}
	return false
}

func openTGA(data []byte) (*File, error) {
	field := func(at int) int { return int(binary.LittleEndian.Uint16(data[at:])) }
	t := &tgaFile{
		width: field(12), height: field(14), kind: data[2] &^ tgaRLE, rle: data[2]&tgaRLE != 0, descriptor: data[17],
		pixelSize: (int(data[16]) + 7) / 8, firstEntry: field(3), entrySize: (int(data[7]) + 7) / 8, alphaType: tgaAlphaType(data),
	}
	paletteAt := tgaHeaderSize + int(data[0])
	pixelsAt := paletteAt + int(data[1])*field(5)*t.entrySize
	if pixelsAt > len(data) {
		return nil, cutShort("TGA")
	}
	t.palette, t.data = data[paletteAt:pixelsAt], data[pixelsAt:]
	mostPixels := int64(len(t.data) / t.pixelSize)
	if t.rle {
		mostPixels = 128 * int64(len(t.data)/(1+t.pixelSize))
	}
	file, err := newFile("TGA", int64(t.width), int64(t.height), mostPixels, t)
	if err == nil {
		file.Memory = 4 * int64(t.width) * int64(t.height)
	}
	return file, err
}

func (t *tgaFile) rows() (Rows, error) {
	pixels := make([]byte, 4*t.width*t.height)
	unpack := t.convert
	if t.rle {
		unpack = t.unpackRuns
	}
	if err := unpack(pixels, t.data); err != nil {
		return nil, err
	}
	t.settleAlpha(pixels)
	return &tgaRows{file: t, pixels: pixels}, nil
}

// unpackRuns decodes run-length packets, which may cross rows.
func (t *tgaFile) unpackRuns(pixels, data []byte) error {
	for len(pixels) > 0 {
		if len(data) == 0 {
			return cutShort("TGA")
		}
		count := min(int(data[0]&0x7f)+1, len(pixels)/4)
		stored := count
		if data[0]&0x80 != 0 {
			stored = 1
		}
		if len(data) <= stored*t.pixelSize {
			return cutShort("TGA")
		}
		if err := t.convert(pixels[:4*stored], data[1:]); err != nil {
			return err
		}
		for filled := 4 * stored; filled < 4*count; filled *= 2 {
			copy(pixels[filled:4*count], pixels[:filled])
		}
		pixels, data = pixels[4*count:], data[1+stored*t.pixelSize:]
	}
	return nil
}

// convert fills pixels from as many stored ones.
func (t *tgaFile) convert(pixels, data []byte) error {
	if t.kind == tgaColor && t.pixelSize >= 3 {
		// A word can be read at each pixel but the last, whichever their size.
		size, opaque := t.pixelSize, uint32(4-t.pixelSize)*0xff<<24
		most := len(pixels)/4 - 1
		for i := range most {
			stored := binary.LittleEndian.Uint32(data[i*size : i*size+4])
			binary.LittleEndian.PutUint32(pixels[4*i:4*i+4], bits.ReverseBytes32(stored)>>8|stored&0xff000000|opaque)
		}
		pixels, data = pixels[4*most:], data[size*most:]
	}
	for size := t.pixelSize; len(pixels) >= 4; pixels, data = pixels[4:], data[size:] {
		var rgba uint32
		switch stored := data[:size]; {
		case t.kind == tgaColor:
			rgba = tgaRGBA(stored)
		case t.kind == tgaGray && size == 1:
			rgba = uint32(stored[0])*0x010101 | 0xff<<24
		case t.kind == tgaGray:
			rgba = uint32(stored[0])*0x010101 | uint32(stored[1])<<24
		default:
			index := int(stored[0]) | (size-1)*int(stored[size-1])<<8
			at := (index - t.firstEntry) * t.entrySize
			if at < 0 || at >= len(t.palette) {
				return damaged("TGA", "colour %d is not in its palette", index)
			}
			rgba = tgaRGBA(t.palette[at:][:t.entrySize])
		}
		binary.LittleEndian.PutUint32(pixels, rgba)
	}
	return nil
}

// tgaRGBA converts BGRA, BGR or 5-5-5-1 bits, putting red in the low byte.
func tgaRGBA(stored []byte) uint32 {
	switch len(stored) {
	case 4:
		return binary.BigEndian.Uint32(stored)>>8 | uint32(stored[3])<<24
	case 3:
		return uint32(stored[2]) | uint32(stored[1])<<8 | uint32(stored[0])<<16 | 0xff<<24
	}
	packed := uint32(binary.LittleEndian.Uint16(stored))
	widen := func(five uint32) uint32 { return (five&31*255 + 15) / 31 }
	return widen(packed>>10) | widen(packed>>5)<<8 | widen(packed)<<16 | packed>>15*0xff<<24
}

// tgaRows turns decoded pixels, which are still in the file's order, upright.
type tgaRows struct {
	file   *tgaFile
	pixels []byte
}

func (r *tgaRows) Read(pixels []byte) error {
	if len(pixels) > len(r.pixels) {
		return errPastEnd
	}
	stride := 4 * r.file.width
	for row := range slices.Chunk(pixels, stride) {
		if last := len(r.pixels) - stride; r.file.descriptor&tgaTopToBottom == 0 {
			copy(row, r.pixels[last:])
			r.pixels = r.pixels[:last]
		} else {
			r.pixels = r.pixels[copy(row, r.pixels):]
		}
		if r.file.descriptor&tgaRightToLeft != 0 {
			slices.Reverse(row)
			for pixel := range slices.Chunk(row, 4) {
				slices.Reverse(pixel)
			}
		}
	}
	return nil
}

package decode

import (
	"encoding/binary"
	"math"
)

// converter turns an unfiltered row into pixels.
type converter func(pixels, row []byte)

// toRGBA chooses the converter to RGBA8.
func (p *pngFile) toRGBA() converter {
	switch {
	case p.depth == 8 && p.colorType == pngRGBA:
		return func(pixels, row []byte) { copy(pixels, row) }
	case p.depth == 8 && p.colorType == pngRGB && p.transparency == nil:
		return addAlpha
	case p.depth == 8 && p.colorType == pngGrayAlpha:
		return spreadGray
	case p.depth <= 8 && p.samples == 1:
		return p.lookUp()
	case p.depth == 16 && p.transparency == nil:
		shallow := *p
		shallow.depth = 8
		convert, narrowed := shallow.toRGBA(), make([]byte, shallow.rowSize(p.width)+rowSlack)
		return func(pixels, row []byte) { convert(pixels, narrowRow(narrowed, row)) }
	}
	return func(pixels, row []byte) {
		for i := range len(pixels) / 4 {
			binary.LittleEndian.PutUint32(pixels[4*i:], narrow(p.pixel(row, i)))
		}
	}
}

// sample returns sample i of a row.
func sample(row []byte, i, depth int) uint16 {
	if depth == 16 {
		return binary.BigEndian.Uint16(row[2*i:])
	}
	return uint16(row[i*depth/8]) >> (8 - depth - i*depth&7) & (1<<depth - 1)
}

// pixel returns pixel i of a row that has no palette, as 16-bit RGBA.
func (p *pngFile) pixel(row []byte, i int) [4]uint16 {
	scale := uint16(math.MaxUint16 / (uint32(1)<<p.depth - 1))
	keyed := p.colorType&pngGrayAlpha == 0 && len(p.transparency) == 2*p.samples
	rgba := [4]uint16{3: math.MaxUint16}
	for c := range p.samples {
		value := sample(row, i*p.samples+c, p.depth)
		keyed = keyed && value == sample(p.transparency, c, 16)&(1<<p.depth-1)
		rgba[c] = value * scale
	}
	if p.samples == 2 {
		rgba[3] = rgba[1]
	}
	if p.samples <= 2 {
		rgba[1], rgba[2] = rgba[0], rgba[0]
	}
	if keyed {
		rgba[3] = 0
	}
	return rgba
}

// narrow rounds 16-bit RGBA to 8 bits, with red in the low byte.
func narrow(rgba [4]uint16) (packed uint32) {
	for c, value := range rgba {
		packed |= (uint32(value) + 128) / 257 << (8 * c)
	}
	return packed
}

// narrowRow rounds 16-bit samples to bytes as narrow does, four at a time. A
// sample is 257 times its high byte, plus its low byte less its high one, so it
// rounds to the high byte unless those differ by more than 128.
func narrowRow(narrowed, row []byte) []byte {
	const ones = 0x0001_0001_0001_0001
	for i := 0; i < len(row); i += 8 {
		samples := binary.LittleEndian.Uint64(row[i : i+8])
		high, low := samples&(0xff*ones), samples>>8&(0xff*ones)
		up, notDown := (low+(512-129)*ones-high)>>9&ones, (low+(512+128)*ones-high)>>9&ones
		rounded := high + up + notDown - ones
		rounded |= rounded >> 8
		binary.LittleEndian.PutUint32(narrowed[i/2:], uint32(rounded)&0xffff|uint32(rounded>>32)<<16)
	}
	return narrowed[:len(row)/2]
}

// lookUp returns the converter for pixels of one sample of at most 8 bits. An
// index past the palette is black, as in browsers.
func (p *pngFile) lookUp() converter {
	var colors [256]uint32
	for i := range 1 << p.depth {
		if p.colorType == pngGray {
			colors[i] = narrow(p.pixel([]byte{byte(i << (8 - p.depth))}, 0))
			continue
		}
		rgba := [4]byte{3: math.MaxUint8}
		if 3*i < len(p.palette) {
			copy(rgba[:3], p.palette[3*i:])
		}
		if i < len(p.transparency) {
			rgba[3] = p.transparency[i]
		}
		colors[i] = binary.LittleEndian.Uint32(rgba[:])
	}
	if p.depth == 8 {
		return func(pixels, row []byte) {
			for i, index := range row {
				binary.LittleEndian.PutUint32(pixels[4*i:4*i+4], colors[index])
			}
		}
	}
	return func(pixels, row []byte) {
		for i, depth := uint(0), uint(p.depth); i < uint(len(pixels))/4; i++ {
			binary.LittleEndian.PutUint32(pixels[4*i:4*i+4], colors[row[i*depth/8]<<(i*depth%8)>>((8-depth)%8)])
		}
	}
}

func spreadGray(pixels, row []byte) {
	for i := range len(row) / 2 {
		binary.LittleEndian.PutUint32(pixels[4*i:4*i+4], uint32(row[2*i])*0x010101|uint32(row[2*i+1])<<24)
	}
}

func addAlphaPortable(pixels, row []byte) {
	for ; len(row) >= 3 && len(pixels) >= 4; pixels, row = pixels[4:], row[3:] {
		binary.LittleEndian.PutUint32(pixels, uint32(binary.LittleEndian.Uint16(row))|uint32(row[2])<<16|0xff<<24)
	}
}

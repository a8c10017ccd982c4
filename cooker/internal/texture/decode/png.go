package decode

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// The colour types.
const (
	pngGray      = 0
	pngRGB       = 2
	pngIndexed   = 3
	pngGrayAlpha = 4
	pngRGBA      = 6
)

// pngTypes gives each colour type's samples per pixel, and the sum of its bit depths.
var pngTypes = [256]struct{ samples, depths uint8 }{
	pngGray:      {1, 1 | 2 | 4 | 8 | 16},
	pngRGB:       {3, 8 | 16},
	pngIndexed:   {1, 1 | 2 | 4 | 8},
	pngGrayAlpha: {2, 8 | 16},
	pngRGBA:      {4, 8 | 16},
}

// pngFile is a PNG's chunks, with the pixels still compressed.
type pngFile struct {
	width, height  int
	depth, samples int
	colorType      uint8
	interlaced     bool
	animated       bool
	palette        []byte
	transparency   []byte
	data           []chunk
	exif           []byte
	// gamma is the exponent of a gAMA chunk times 100,000, or zero. It does not
	// count if another chunk names a colour space.
	gamma      uint32
	colorSpace bool
}

// chunk is a whole chunk: length, type, body and checksum.
type chunk []byte

const chunkOverhead = 12

func (c chunk) name() string { return string(c[4:8]) }
func (c chunk) body() []byte { return c[8 : len(c)-4] }

func (c chunk) verify() error {
	if crc32.ChecksumIEEE(c[4:len(c)-4]) != binary.BigEndian.Uint32(c[len(c)-4:]) {
		return damaged("PNG", "its %q chunk fails its checksum", c.name())
	}
	return nil
}

func nextChunk(data []byte) (chunk, []byte, error) {
	if len(data) < chunkOverhead || uint64(binary.BigEndian.Uint32(data)) > uint64(len(data)-chunkOverhead) {
		return nil, nil, cutShort("PNG")
	}
	size := chunkOverhead + int(binary.BigEndian.Uint32(data))
	return data[:size], data[size:], nil
}

func openPNG(data []byte) (*File, error) {
	rest, signed := bytes.CutPrefix(data, []byte(pngSignature))
	if !signed && len(data) >= len(pngSignature) {
		return nil, damaged("PNG", "its line endings were converted as if it were text; mark *.png as binary in .gitattributes")
	}
	header, rest, err := nextChunk(rest)
	if err != nil {
		return nil, err
	}
	p := &pngFile{}
	file, err := p.readHeader(header, len(data))
	if err != nil {
		return nil, err
	}
	if err := header.verify(); err != nil {
		return nil, err
	}
	if err := p.readChunks(rest); err != nil {
		return nil, err
	}
	file.Bits = uint8(max(p.depth, 8))
	file.Opaque = p.colorType&pngGrayAlpha == 0 && p.transparency == nil
	file.Animated = p.animated
	file.exif = p.exif
	return file, nil
}

func (p *pngFile) readHeader(header chunk, fileSize int) (*File, error) {
	body := header.body()
	switch {
	case header.name() == "CgBI":
		return nil, damaged("PNG", "Xcode rewrote it in Apple's own CgBI form")
	case header.name() != "IHDR" || len(body) != 13:
		return nil, damaged("PNG", "it does not start with a header")
	case pngTypes[body[9]].depths&body[8] == 0 || bits.OnesCount8(body[8]) != 1:
		return nil, damaged("PNG", "there is no colour type %d at %d bits", body[9], body[8])
	case body[10] != 0 || body[11] != 0 || body[12] > 1:
		return nil, damaged("PNG", "its compression, filter or interlace method is unknown")
	}
	p.depth, p.colorType, p.interlaced = int(body[8]), body[9], body[12] == 1
	p.samples = int(pngTypes[p.colorType].samples)

	const bestDeflateRatio = 1032
	mostPixels := int64(fileSize) * bestDeflateRatio * 8 / int64(p.depth*p.samples)
	file, err := newFile("PNG", int64(binary.BigEndian.Uint32(body)), int64(binary.BigEndian.Uint32(body[4:])), mostPixels, p)
	if err != nil {
		return nil, err
	}
	p.width, p.height = file.Width, file.Height
	if p.interlaced {
		file.Memory = 4 * int64(p.width) * int64(p.height)
	}
	return file, nil
}

// readChunks walks to the end of the file. Pixel data is verified later, as it is read.
func (p *pngFile) readChunks(rest []byte) error {
	for {
		c, after, err := nextChunk(rest)
		if err != nil {
			return err
		}
		rest = after
		switch c.name() {
		case "IDAT":
			p.data = append(p.data, c)
		case "PLTE":
			p.palette, err = c.body(), c.verify()
		case "tRNS":
			p.transparency, err = c.body(), c.verify()
		case "gAMA", "sRGB", "iCCP", "cICP", "eXIf":
			p.readDisplayChunk(c)
		case "fdAT":
			p.animated = true
		case "IEND":
			return p.checkChunks()
		default:
			if critical := c[4]&0x20 == 0; critical {
				err = damaged("PNG", "it has an unexpected %q chunk", c.name())
			}
		}
		if err != nil {
			return err
		}
	}
}

// readDisplayChunk takes a chunk that says how the image is shown. As in a
// browser, one that is damaged or comes after the pixels is passed over.
func (p *pngFile) readDisplayChunk(c chunk) {
	switch {
	case len(p.data) > 0 || c.verify() != nil:
	case c.name() == "eXIf":
		p.exif = c.body()
	case c.name() != "gAMA":
		p.colorSpace = true
	case len(c.body()) == 4:
		p.gamma = binary.BigEndian.Uint32(c.body())
	}
}

func (p *pngFile) checkChunks() error {
	switch {
	case len(p.data) == 0:
		return damaged("PNG", "it has no pixel data")
	case p.colorType == pngIndexed && (len(p.palette) == 0 || len(p.palette)%3 != 0):
		return damaged("PNG", "its palette is missing or incomplete")
	}
	return nil
}

// rowSize returns the bytes in a row of so many pixels, without its filter type.
func (p *pngFile) rowSize(pixels int) int { return (pixels*p.samples*p.depth + 7) / 8 }

package decode

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"
)

// The compression methods.
const (
	bmpPlain          = 0
	bmpRuns8          = 1
	bmpRuns4          = 2
	bmpBitFields      = 3
	bmpAlphaBitFields = 6
)

// bmpFile is a Windows or OS/2 bitmap. It is decoded here because x/image/bmp
// reads neither runs, 16 bits nor bit fields, all of which older games have.
type bmpFile struct {
	width, height, depth int
	topDown              bool
	compression          uint32
	// masks pick red, green, blue and alpha from a pixel of 16 bits or more.
	masks   [4]uint32
	palette [256][4]byte
	data    []byte
}

const bmpFileHeaderSize, bmpCoreHeaderSize, bmpInfoHeaderSize = 14, 12, 40

func openBMP(data []byte) (*File, error) {
	b := &bmpFile{}
	if err := b.readHeaders(data); err != nil {
		return nil, err
	}
	if err := b.checkForm(); err != nil {
		return nil, err
	}
	mostPixels := int64(len(b.data)) * 8 / int64(b.depth)
	if b.hasRuns() {
		mostPixels = math.MaxInt64 // Runs may end before the image does.
	}
	return newWhole("BMP", b.width, b.height, mostPixels, b.decode)
}

func (b *bmpFile) hasRuns() bool { return b.compression == bmpRuns8 || b.compression == bmpRuns4 }

func (b *bmpFile) readHeaders(data []byte) error {
	if len(data) < bmpFileHeaderSize+bmpCoreHeaderSize {
		return cutShort("BMP")
	}
	pixelsAt := int64(binary.LittleEndian.Uint32(data[10:]))
	headerSize := int64(binary.LittleEndian.Uint32(data[bmpFileHeaderSize:]))
	if pixelsAt > int64(len(data)) {
		return cutShort("BMP")
	}
	if headerSize < bmpCoreHeaderSize || bmpFileHeaderSize+headerSize > pixelsAt {
		return damaged("BMP", "its header has the size %d", headerSize)
	}
	b.data = data[pixelsAt:]
	header := data[bmpFileHeaderSize:pixelsAt]
	// Fields past the end of a short header are zero.
	var info [bmpInfoHeaderSize]byte
	copy(info[:], header[:headerSize])
	short := func(at int) int { return int(binary.LittleEndian.Uint16(info[at:])) }
	long := func(at int) int { return int(int32(binary.LittleEndian.Uint32(info[at:]))) }
	if headerSize == bmpCoreHeaderSize {
		b.width, b.height, b.depth = short(4), short(6), short(10)
		b.readPalette(header[headerSize:], 3)
	} else {
		b.width, b.depth = long(4), short(14)
		b.height = max(long(8), -long(8))
		b.topDown = long(8) < 0
		b.compression = uint32(long(16))
		b.readPalette(header[headerSize:], 4)
	}
	return b.readMasks(header, headerSize)
}

func (b *bmpFile) readPalette(entries []byte, entrySize int) {
	for i := range b.palette {
		b.palette[i][3] = math.MaxUint8
		if entry := entries[min(i*entrySize, len(entries)):]; len(entry) >= entrySize {
			copy(b.palette[i][:], []byte{entry[2], entry[1], entry[0]})
		}
	}
}

// readMasks finds bit fields at one place, whether they end the header or follow it.
func (b *bmpFile) readMasks(header []byte, headerSize int64) error {
	if b.compression != bmpBitFields && b.compression != bmpAlphaBitFields {
		b.masks = [4]uint32{0xff << 16, 0xff << 8, 0xff, 0xff << 24}
		if b.depth == 16 {
			b.masks = [4]uint32{0x1f << 10, 0x1f << 5, 0x1f}
		}
		return nil
	}
	count := 3
	if b.compression == bmpAlphaBitFields || headerSize >= bmpInfoHeaderSize+16 {
		count = 4
	}
	if len(header) < bmpInfoHeaderSize+4*count {
		return damaged("BMP", "its bit fields are missing")
	}
	for i := range count {
		b.masks[i] = binary.LittleEndian.Uint32(header[bmpInfoHeaderSize+4*i:])
	}
	return nil
}

func (b *bmpFile) checkForm() error {
	depths := map[uint32][]int{
		bmpPlain:          {1, 2, 4, 8, 16, 24, 32},
		bmpRuns8:          {8},
		bmpRuns4:          {4},
		bmpBitFields:      {16, 32},
		bmpAlphaBitFields: {16, 32},
	}
	if b.width < 0 {
		return damaged("BMP", "its width is %d", b.width)
	}
	if !slices.Contains(depths[b.compression], b.depth) {
		return unsupported("BMP", fmt.Sprintf("compression %d at %d bits", b.compression, b.depth))
	}
	return nil
}

func (b *bmpFile) decode() (image.Image, error) {
	picture := image.NewNRGBA(image.Rect(0, 0, b.width, b.height))
	if b.hasRuns() {
		return picture, b.unpackRuns(picture)
	}
	rowSize := (b.width*b.depth + 7) / 8
	stride := (rowSize + 3) &^ 3
	if len(b.data) < stride*(b.height-1)+rowSize {
		return nil, cutShort("BMP")
	}
	for y := range b.height {
		b.convert(b.row(picture, y), b.data[y*stride:][:rowSize])
	}
	// Many writers leave the fourth byte at zero, and many others keep alpha there unannounced.
	if isBlank(picture.Pix) {
		makeOpaque(picture.Pix)
	}
	return picture, nil
}

// row returns the pixels of the row that is stored at place y.
func (b *bmpFile) row(picture *image.NRGBA, y int) []byte {
	if !b.topDown {
		y = b.height - 1 - y
	}
	return picture.Pix[y*picture.Stride:][:picture.Stride]
}

func (b *bmpFile) convert(pixels, stored []byte) {
	size := b.depth / 8
	for x := range b.width {
		pixel := (*[4]byte)(pixels[4*x:])
		switch {
		case b.depth <= 8:
			*pixel = b.palette[sample(stored, x, b.depth)]
		case b.depth == 24:
			*pixel = [4]byte{stored[3*x+2], stored[3*x+1], stored[3*x], math.MaxUint8}
		default:
			var word [4]byte
			copy(word[:], stored[size*x:][:size])
			for c, mask := range b.masks {
				pixel[c] = bitField(binary.LittleEndian.Uint32(word[:]), mask)
			}
		}
	}
}

// bitField scales the bits under a mask to a byte.
func bitField(word, mask uint32) uint8 {
	shift := bits.TrailingZeros32(mask)
	value, most := uint64(word&mask>>shift), uint64(mask>>shift)
	if most == math.MaxUint8 || most == 0 {
		return uint8(value)
	}
	return uint8((value*math.MaxUint8 + most/2) / most)
}

// unpackRuns leaves transparent the pixels that the runs skip, as browsers do.
func (b *bmpFile) unpackRuns(picture *image.NRGBA) error {
	const endOfRow, endOfImage, jump = 0, 1, 2
	x, y := 0, 0
	put := func(count int, indices []byte, period int) {
		for i := 0; i < count && x < b.width; i++ {
			*(*[4]byte)(b.row(picture, y)[4*x:]) = b.palette[sample(indices, i%period, b.depth)]
			x++
		}
	}
	for rest := b.data; y < b.height; {
		if len(rest) < 2 {
			return cutShort("BMP")
		}
		count, code := int(rest[0]), rest[1:2]
		rest = rest[2:]
		literalSize := (int(code[0])*b.depth + 15) / 16 * 2
		switch {
		case count > 0:
			put(count, code, 8/b.depth)
		case code[0] == endOfRow:
			x, y = 0, y+1
		case code[0] == endOfImage:
			return nil
		case len(rest) < literalSize:
			return cutShort("BMP")
		case code[0] == jump:
			x, y = x+int(rest[0]), y+int(rest[1])
			rest = rest[2:]
		default:
			put(int(code[0]), rest, int(code[0]))
			rest = rest[literalSize:]
		}
	}
	return nil
}

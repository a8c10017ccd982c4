// Package png writes PNG files on all cores.
//
// An image is cut into bands that are fetched, filtered and deflated apart, each
// to a chunk of its own, so its pixels are never held whole. The bytes do not
// depend on the number of cores.
package png

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"sync/atomic"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/ktx2"
)

// Picture is an image that is fetched in pieces.
type Picture struct {
	// Width and Height are at least one.
	Width, Height int
	// Rows fills pixels with whole rows of non-premultiplied RGBA8. The first is
	// row y, a multiple of four. It is called in any order and from many goroutines.
	Rows func(pixels []byte, y int) error
}

// Mip returns one level of a cooked texture as a PNG file, with the pixels that
// Texture.Image gives, or with all 16 bits of R16.
func Mip(pool *work.Pool, texture ktx2.Texture, level int) ([]byte, error) {
	if err := texture.CheckLevel(level); err != nil {
		return nil, err
	}
	width, height := texture.ImageSize(level)
	if texture.Format == ktx2.R16 {
		return encode(pool, Picture{width, height, func(pixels []byte, y int) error {
			stored := texture.Level(level)[2*width*y:]
			for i := 0; i < len(pixels)/2; i += 2 {
				pixels[i], pixels[i+1] = stored[i+1], stored[i]
			}
			return nil
		}}, gray16)
	}
	return Encode(pool, Picture{width, height, func(pixels []byte, y int) error { return texture.Rows(pixels, level, y) }})
}

// Encode returns a picture as a PNG file, which has alpha only if a pixel does.
func Encode(pool *work.Pool, picture Picture) ([]byte, error) {
	file, err := encode(pool, picture, rgb)
	if errors.Is(err, errTranslucent) {
		return encode(pool, picture, rgba)
	}
	return file, err
}

// layout is one of PNG's colour types, at one depth.
type layout struct {
	colorType, depth byte
	pixelSize        int
}

var (
	rgb  = layout{2, 8, 3}
	rgba = layout{6, 8, 4}
	// gray16 takes the first half of a picture's rows as they are.
	gray16 = layout{0, 16, 2}
)

// bandPixels is large enough that starting deflate afresh costs a band little.
const bandPixels = 1 << 18

func encode(pool *work.Pool, picture Picture, as layout) ([]byte, error) {
	rows := max(bandPixels/picture.Width&^3, 4)
	bands := make([]band, (picture.Height+rows-1)/rows)
	errs := make([]error, len(bands))
	var failed atomic.Bool
	pool.Ranges(picture.Height, rows, func(y, end int) {
		if i := y / rows; !failed.Load() {
			bands[i], errs[i] = compress(picture, as, y, end)
			if errs[i] != nil {
				failed.Store(true)
			}
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	const (
		zlibHeader = "\x78\x01"
		emptyBlock = "\x03\x00" // with the bit that ends the stream
	)
	header := binary.BigEndian.AppendUint64(nil, uint64(picture.Width)<<32|uint64(picture.Height))
	pieces := [][]byte{[]byte("\x89PNG\r\n\x1a\n"), chunk("IHDR", append(header, as.depth, as.colorType, 0, 0, 0)), chunk("IDAT", []byte(zlibHeader))}
	sum := checksum(1)
	for _, b := range bands {
		pieces, sum = append(pieces, b.chunk), sum.then(b.sum, b.size)
	}
	return bytes.Join(append(pieces, chunk("IDAT", binary.BigEndian.AppendUint32([]byte(emptyBlock), uint32(sum))), chunk("IEND", nil)), nil), nil
}

func chunk(name string, body []byte) []byte {
	const overhead = 12
	whole := binary.BigEndian.AppendUint32(make([]byte, 0, overhead+len(body)), uint32(len(body)))
	whole = append(append(whole, name...), body...)
	return binary.BigEndian.AppendUint32(whole, crc32.ChecksumIEEE(whole[4:]))
}

// checksum is an Adler-32.
type checksum uint32

// then returns the checksum of c's bytes followed by next's, of which there are
// size. The low half is one more than the sum of the bytes, and the high half
// sums the low half after each byte.
func (c checksum) then(next checksum, size int) checksum {
	const modulus = 65521
	sum := uint64(c&0xffff) + modulus - 1
	low, high := sum+uint64(next&0xffff), uint64(c>>16)+uint64(next>>16)+sum*uint64(size)
	return checksum(high%modulus<<16 | low%modulus)
}

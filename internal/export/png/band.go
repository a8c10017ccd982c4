package png

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// band is a run of rows as a chunk, with the checksum and size of what it inflates to.
type band struct {
	chunk []byte
	sum   checksum
	size  int
}

// scratch is the memory for compressing one band.
type scratch struct {
	pixels, filtered []byte
	deflater         *flate.Writer
	deflated         bytes.Buffer
}

var scratches = sync.Pool{New: func() any {
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	return &scratch{deflater: deflater}
}}

var errTranslucent = errors.New("png: a pixel has alpha")

// compress makes a band of the rows from y up to end.
func compress(picture Picture, as layout, y, end int) (band, error) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	size := 4 * picture.Width * (end - y)
	s.pixels = slices.Grow(s.pixels[:0], size)[:size]
	if err := picture.Rows(s.pixels, y); err != nil {
		return band{}, err
	}
	if as == rgb && !dropAlpha(s.pixels) {
		return band{}, errTranslucent
	}
	s.filter(as.pixelSize*picture.Width, end-y, as.pixelSize)
	s.deflated.Reset()
	s.deflater.Reset(&s.deflated)
	_, err := s.deflater.Write(s.filtered)
	// A flush ends on a whole byte, where the next band's blocks can start.
	err = cmp.Or(err, s.deflater.Flush())
	return band{chunk("IDAT", s.deflated.Bytes()), checksum(adler32.Checksum(s.filtered)), len(s.filtered)}, err
}

// dropAlpha packs pixels into three bytes each, and reports whether all were opaque.
func dropAlpha(pixels []byte) bool {
	common := ^uint32(0)
	for i := range len(pixels) / 4 {
		pixel := binary.LittleEndian.Uint32(pixels[4*i:])
		binary.LittleEndian.PutUint32(pixels[3*i:], pixel)
		common &= pixel
	}
	return common>>24 == 0xff
}

// filter predicts each row from the one above, and the first from its own left.
func (s *scratch) filter(stride, rows, pixelSize int) {
	const sub, up = 1, 2
	s.filtered = slices.Grow(s.filtered[:0], rows*(1+stride))[:rows*(1+stride)]
	s.filtered[0] = sub
	copy(s.filtered[1:], s.pixels[:pixelSize])
	subtract(s.filtered[1+pixelSize:1+stride], s.pixels[pixelSize:], s.pixels)
	for y := 1; y < rows; y++ {
		row := s.filtered[y*(1+stride):][:1+stride]
		row[0] = up
		subtract(row[1:], s.pixels[y*stride:], s.pixels[(y-1)*stride:])
	}
}

// subtract takes eight bytes at a time, with their top bits apart so that none
// borrows from the next.
func subtract(difference, a, b []byte) {
	const tops = 0x80808080_80808080
	i := 0
	for ; i+8 <= len(difference); i += 8 {
		x, y := binary.LittleEndian.Uint64(a[i:]), binary.LittleEndian.Uint64(b[i:])
		binary.LittleEndian.PutUint64(difference[i:], ((x|tops)-y&^tops)^(x^^y)&tops)
	}
	for ; i < len(difference); i++ {
		difference[i] = a[i] - b[i]
	}
}

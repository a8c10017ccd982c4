// Package bc compresses RGBA8 pixels into BC7, BC5 and BC4 blocks, and half floats
// into BC6H. The blocks are the same on every CPU. An alpha of 0 or 255 is kept exactly.
package bc

import (
	"fmt"

	"github.com/galley/galley/internal/bcn"
)

// BandRows is the most rows that a band may have.
const BandRows = 64

// Quality chooses how hard the encoder searches.
type Quality uint8

// The qualities.
const (
	Default Quality = iota
	Best
)

// Band is a strip of an image, as non-premultiplied RGBA8, or for BC6H as RGBA16F.
type Band struct {
	Pixels []byte
	// Stride is the distance between rows in bytes.
	Stride        int
	Width, Height int
	// Coverage says that alpha is coverage, so that a texel of alpha 0 is
	// invisible: it does not pull its block's endpoints, and is left out of the
	// Loss. Filtering still reads it, so it is kept near its colour, which the
	// caller should have bled from the visible ones. Formats without alpha
	// ignore this.
	Coverage bool
}

// Encode compresses a band into the first format.Size(band.Width, band.Height)
// bytes of dst. Edge blocks repeat the last texel, and the loss counts only the
// band's own pixels. BC5 takes red and green, and BC4 red. BC6H clamps what
// is negative or not finite, and measures its loss on the bits of half floats.
//
// The blocks depend on the band alone, so bands may be encoded concurrently.
// Encode panics on a band of more than BandRows rows, or a slice that is too short.
func Encode(dst []byte, band Band, format bcn.Format, quality Quality) Loss {
	if band.Height > BandRows {
		panic(fmt.Sprintf("bc: a band has at most %d rows, not %d", BandRows, band.Height))
	}
	if err := format.Check(band.Pixels, band.Stride, dst, band.Width, band.Height); err != nil {
		panic("bc: " + err.Error())
	}
	if format == bcn.BC6H {
		return encodeHalves(dst, band, quality)
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	return s.encode(dst[:format.Size(band.Width, band.Height)], band, format, quality)
}

package bc

import (
	"slices"
	"sync"

	"github.com/galley/galley/cooker/internal/texture/bc/internal/kernel"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/internal/bcn"
)

// scratch is the memory for encoding one band.
type scratch struct {
	work   *kernel.Work
	batch  kernel.Batch
	bc7    bc7Encoder
	padded []byte
}

var scratches = sync.Pool{New: func() any { return &scratch{work: &new(alignedWork).Work} }}

// alignedWork is too large for Go's size classes, so it starts on a page and no
// vector straddles two cache lines.
type alignedWork struct {
	kernel.Work
	_ [32 << 10]byte
}

func (s *scratch) encode(dst []byte, band Band, format bcn.Format, quality Quality) (loss Loss) {
	band.Coverage = band.Coverage && format == bcn.BC7
	whole := s.pad(band)
	for y := range s.work.Rows {
		s.work.Rows[y] = whole.Pixels[y*whole.Stride:]
	}
	if format == bcn.BC7 {
		s.bc7.work = s.work
		s.bc7.effort = &efforts[quality]
		loss = s.bc7.encode(blob.Cast[[16]byte](dst), whole)
	} else {
		loss = s.encodeRamps(dst, whole, format, quality)
	}
	clear(s.work.Rows[:]) // the pool must not keep an image alive
	loss.remove(paddingLoss(dst, whole, band, format))
	return loss
}

// pad returns a band of whole blocks, with the last column and row repeated.
func (s *scratch) pad(band Band) Band {
	width, height := bcn.Blocks(band.Width)*bcn.BlockSide, bcn.Blocks(band.Height)*bcn.BlockSide
	if width == band.Width && height == band.Height {
		return band
	}
	s.padded = slices.Grow(s.padded[:0], 4*width*height)
	for y := range height {
		row := band.Pixels[min(y, band.Height-1)*band.Stride:][:4*band.Width]
		s.padded = append(s.padded, row...)
		for range width - band.Width {
			s.padded = append(s.padded, row[len(row)-4:]...)
		}
	}
	return Band{Pixels: s.padded, Stride: 4 * width, Width: width, Height: height, Coverage: band.Coverage}
}

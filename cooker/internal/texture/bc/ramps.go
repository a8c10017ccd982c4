package bc

import (
	"encoding/binary"

	"github.com/galley/galley/cooker/internal/texture/bc/internal/kernel"
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

// rampKernels encode BC4 or BC5.
type rampKernels struct {
	gather, start, pack kernel.Step
	try                 *lane.Kernel[kernel.Work, kernel.Attempt]
}

var (
	bc4Kernels = rampKernels{kernel.GatherR, kernel.StartRampR, kernel.PackRampR, kernel.TryRampR}
	bc5Kernels = rampKernels{kernel.GatherRG, kernel.StartRampRG, kernel.PackRampRG, kernel.TryRampRG}
)

// attempts lists, by quality, the starts that compete to give each block its ends.
var attempts = [...][]*kernel.Attempt{
	Default: nil,
	Best: {
		kernel.NewAttempt(0, 0), kernel.NewAttempt(3, 0), kernel.NewAttempt(0, 3), kernel.NewAttempt(3, 3),
		kernel.NewAttempt(-3, 0), kernel.NewAttempt(0, -3), kernel.NewAttempt(-3, 3), kernel.NewAttempt(3, -3),
		kernel.NewAttempt(-10, 0), kernel.NewAttempt(0, -10),
	},
}

// encodeRamps encodes BC4 or BC5, where every block takes the same path.
func (s *scratch) encodeRamps(dst []byte, band Band, format bcn.Format, quality Quality) (loss Loss) {
	size := format.BlockSize()
	kernels := &bc5Kernels
	if format == bcn.BC4 {
		kernels = &bc4Kernels
	}
	w, b := s.work, &s.batch
	x, row := 0, 0
	for len(dst) > 0 {
		lanes := min(len(dst)/size, lane.Count)
		b.Offsets = lane.Offsets{}
		for l := range lanes {
			b.Offsets[l] = row + x*4
			x += bcn.BlockSide
			if x == band.Width {
				x, row = 0, row+bcn.BlockSide*band.Stride
			}
		}
		kernels.gather.Run(lanes, w, b)
		kernels.start.Run(lanes, w, b)
		for _, attempt := range attempts[quality] {
			kernels.try.Run(lanes, w, attempt)
		}
		kernels.pack.Run(lanes, w, b)
		for l := range lanes {
			loss.Color += uint64(w.Packed.Error[l])
			if format == bcn.BC5 {
				storeBlock((*[16]byte)(dst), &w.Packed, uint(l))
			} else {
				binary.LittleEndian.PutUint32(dst, uint32(w.Packed.Words[0][l]))
				binary.LittleEndian.PutUint32(dst[4:], uint32(w.Packed.Words[1][l]))
			}
			dst = dst[size:]
		}
	}
	loss.Texels = uint64(band.Width * band.Height)
	return loss
}

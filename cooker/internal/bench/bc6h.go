package main

import (
	"encoding/binary"

	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/measure"
	"github.com/galley/galley/internal/pixel"
)

// halfPeer is as blockPeer, with pixels of four half floats. Its ENCODER is a
// profile of the ISPC Texture Compressor: veryfast or fast.
const halfPeer = "peer-bc6h"

func init() {
	contests := []blockContest{{"default", bcn.BC6H, bc.Default, "veryfast"}, {"best", bcn.BC6H, bc.Best, "fast"}}
	register(benchmark{
		name: "bc6h", about: "BC6H encoding of skies on one core, with PSNR on the bits of half floats",
		run: raceBlocks(halfPeer, contests, "hdr/*_1k.hdr", "textures/formats/*.hdr", "hdr/s*.exr"),
	})
}

// halves returns an HDR image as RGBA16F, with nothing negative.
func halves(file *decode.HDR) ([]byte, error) {
	values, err := file.Values()
	for i, value := range values {
		values[i] = max(value, 0)
	}
	pixels := make([]byte, 2*len(values))
	pixel.Of(uint32(ktx2.RGBA16F)).PutFloats(pixels, values)
	return pixels, err
}

func halfPSNR(want, got []byte) float64 {
	const alpha = 3
	var squares uint64
	for i := range len(want) / 2 {
		if i%4 != alpha {
			miss := int(binary.LittleEndian.Uint16(want[2*i:])) - int(binary.LittleEndian.Uint16(got[2*i:]))
			squares += uint64(miss * miss)
		}
	}
	return measure.PSNRUpTo(ktx2.BC6H.Peak(), max(squares, 1), len(want)/8*3)
}

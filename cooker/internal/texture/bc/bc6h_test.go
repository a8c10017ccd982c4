package bc_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

// halfBand has blocks of every contrast, from flat to the whole range, each with an edge.
func halfBand(width, height int) bc.Band {
	random := rand.New(rand.NewPCG(6, uint64(width)))
	band := bc.Band{Pixels: make([]byte, 8*width*height), Stride: 8 * width, Width: width, Height: height}
	for block := range bcn.Blocks(width) * bcn.Blocks(height) {
		members := bcn.Partitions2[random.IntN(32)]
		for c := range 3 {
			contrast := 1 << (block % 15) << random.IntN(2)
			base := random.IntN(0x7c00)
			ends := [4]int{random.IntN(contrast), random.IntN(contrast), random.IntN(contrast), random.IntN(contrast)}
			for i := range 16 {
				x, y := block%bcn.Blocks(width)*4+i%4, block/bcn.Blocks(width)*4+i/4
				line := ends[2*(members>>i&1):]
				if x < width && y < height {
					binary.LittleEndian.PutUint16(band.Pixels[y*band.Stride+8*x+2*c:], uint16(min(base+(line[0]*(i*7%16)+line[1]*(15-i*7%16))/15, 0x7bff)))
				}
			}
		}
	}
	return band
}

func encodeHalves(t *testing.T, band bc.Band, quality bc.Quality) (blocks []byte, lost uint64) {
	t.Helper()
	blocks = make([]byte, bcn.BC6H.Size(band.Width, band.Height))
	loss := bc.Encode(blocks, band, bcn.BC6H, quality)
	decoded := make([]byte, len(band.Pixels))
	if err := bcn.BC6H.Decode(decoded, band.Stride, blocks, band.Width, band.Height); err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(decoded); i += 2 {
		if i%8 != 6 {
			miss := int(binary.LittleEndian.Uint16(decoded[i:])) - int(binary.LittleEndian.Uint16(band.Pixels[i:]))
			lost += uint64(miss * miss)
		}
	}
	if math.Abs(float64(loss.Color)-float64(lost)) > 1e-6*float64(lost) {
		t.Errorf("%dx%d: the loss is given as %d, and is %d", band.Width, band.Height, loss.Color, lost)
	}
	return blocks, lost
}

func TestBC6HUsesEveryModeAndIsTheSameEverywhere(t *testing.T) {
	band := halfBand(508, 64)
	_, usual := encodeHalves(t, band, bc.Default)
	blocks, best := encodeHalves(t, band, bc.Best)
	modes := map[byte]bool{}
	for i := 0; i < len(blocks); i += 16 {
		mode := blocks[i] & 31
		if mode&2 == 0 {
			mode &= 1
		}
		modes[mode] = true
	}
	if len(modes) != len(bcn.HalfModes) || best >= usual {
		t.Errorf("%d modes; best loses %d, and the default %d", len(modes), best, usual)
	}
	if sum := crc32.ChecksumIEEE(blocks); sum != 0xe34ad033 {
		t.Errorf("the blocks sum to %#x", sum)
	}
	defer func(was bool) { lane.Vectorized = was }(lane.Vectorized)
	lane.Vectorized = false
	if portable, _ := encodeHalves(t, band, bc.Best); !bytes.Equal(portable, blocks) {
		t.Error("the portable kernels give other blocks")
	}
}

func TestBC6HMeasuresOnlyTheBandsOwnTexels(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {2, 2}, {61, 7}, {64, 63}} {
		encodeHalves(t, halfBand(size[0], size[1]), bc.Default)
	}
}

func TestAFlatBlockOfBC6HIsExact(t *testing.T) {
	const width = 4 * 0x7c00
	band := bc.Band{Pixels: make([]byte, 8*width*4), Stride: 8 * width, Width: width, Height: 4}
	for i := range width * 4 {
		half := uint64(i % width / 4)
		binary.LittleEndian.PutUint64(band.Pixels[8*i:], half|(0x7bff-half)<<16|half/2<<32)
	}
	if _, lost := encodeHalves(t, band, bc.Default); lost != 0 {
		t.Errorf("lost %d", lost)
	}
}

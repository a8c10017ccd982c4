package bc_test

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/measure"
)

type pixel = [4]byte

// rowOfBlocks returns a band with Coverage, of so many blocks side by side.
func rowOfBlocks(count int, block func(number int) [16]pixel) bc.Band {
	band := bc.Band{Pixels: make([]byte, 64*count), Stride: 16 * count, Width: 4 * count, Height: 4, Coverage: true}
	for number := range count {
		for i, p := range block(number) {
			copy(band.Pixels[i/4*band.Stride+16*number+i%4*4:], p[:])
		}
	}
	return band
}

func randomColor(random *rand.Rand) pixel {
	return pixel{byte(random.Uint32()), byte(random.Uint32()), byte(random.Uint32()), 255}
}

func withAlpha(p pixel, alpha byte) pixel {
	p[3] = alpha
	return p
}

func colorPSNR(loss bc.Loss) float64 { return measure.PSNR(loss.Color, 3*int(loss.Texels)) }

// withHoles clears the alpha of whole blocks and of single texels, and repeats
// some blocks and makes others solid, since each of those takes its own path.
func withHoles(band bc.Band) bc.Band {
	band.Coverage = true
	for y := range band.Height {
		row := band.Pixels[y*band.Stride:]
		for x := range band.Width {
			switch kind := (x/4 + y/4) % 7; {
			case kind == 0, kind == 1 && (x+y*y)%3 == 0:
				row[4*x+3] = 0
			case kind == 2 && x >= 4:
				copy(row[4*x:][:4], row[4*x-16:])
			case kind == 3, kind == 4:
				copy(row[4*x:], []byte{9, 8, 7, byte(y / 4 % 2)})
			}
		}
	}
	return band
}

func TestCoverageCountsVisibleTexels(t *testing.T) {
	for i, size := range [][2]int{{1, 1}, {7, 6}, {130, 61}, {1024, 36}} {
		band := withHoles(randomBand(uint64(i), size[0], size[1]))
		for _, format := range formats {
			for _, quality := range qualities {
				_, loss := encode(t, band, format, quality)
				if some := int(loss.Texels) < size[0]*size[1]; some != (format == bcn.BC7) {
					t.Errorf("%v counts %d texels of %v", format, loss.Texels, size)
				}
			}
		}
	}
}

// Two visible colours fit a line. A third under the holes must not bend it.
func TestInvisibleTexelsDoNotPullTheEndpoints(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	band := rowOfBlocks(256, func(int) (block [16]pixel) {
		colors := [3]pixel{randomColor(random), randomColor(random), withAlpha(randomColor(random), 0)}
		for i, place := range random.Perm(16) {
			block[place] = colors[i%3]
		}
		return block
	})
	for _, quality := range qualities {
		if _, loss := encode(t, band, bcn.BC7, quality); colorPSNR(loss) < 48 {
			t.Errorf("quality %d gives %.1f dB", quality, colorPSNR(loss))
		}
	}
}

// The visible texels are nearly opaque, and their colour changes with their
// alpha, so a line through them alone would be garish by alpha 0.
func TestInvisibleTexelsStayNearTheirNeighbours(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	band := rowOfBlocks(256, func(number int) (block [16]pixel) {
		base := pixel{byte(96 + random.IntN(64)), byte(96 + random.IntN(64)), byte(96 + random.IntN(64))}
		for i := range block {
			block[i] = base
			step := byte(random.IntN(5))
			block[i][0] += 4 * step
			block[i][2] -= 4 * step
			if whollyInvisible := number%8 == 0; i%4 > 1 && !whollyInvisible {
				block[i][3] = 255 - 17*step
			}
		}
		return block
	})
	for _, quality := range qualities {
		blocks, _ := encode(t, band, bcn.BC7, quality)
		decoded := make([]byte, len(band.Pixels))
		if err := bcn.BC7.Decode(decoded, band.Stride, blocks, band.Width, band.Height); err != nil {
			t.Fatal(err)
		}
		for i, want := range band.Pixels {
			if miss := int(decoded[i]) - int(want); max(miss, -miss) > 32 {
				t.Fatalf("quality %d: byte %d went from %d to %d", quality, i, want, decoded[i])
			}
		}
	}
}

// Six colours need three lines. Every block is as poor as the band's mean.
func TestEveryPartitionIntoThreeIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	band := rowOfBlocks(4*len(bcn.Partitions3), func(number int) (block [16]pixel) {
		var colors [3][2]pixel
		for subset := range colors {
			colors[subset] = [2]pixel{randomColor(random), randomColor(random)}
		}
		for i := range block {
			block[i] = colors[bcn.Partitions3[number/4]>>(2*i)&3][random.IntN(2)]
		}
		return block
	})
	for _, quality := range qualities {
		blocks, loss := encode(t, band, bcn.BC7, quality)
		if colorPSNR(loss) < 38 {
			t.Errorf("quality %d gives %.1f dB", quality, colorPSNR(loss))
		}
		var used uint64
		for i := 0; i < len(blocks); i += 16 {
			if bits.TrailingZeros8(blocks[i]) == 2 {
				used |= 1 << (blocks[i]>>3 | blocks[i+1]&1<<5)
			}
		}
		if missing := ^used; missing != 0 {
			t.Errorf("quality %d never uses the partitions %064b of mode 2", quality, missing)
		}
	}
}

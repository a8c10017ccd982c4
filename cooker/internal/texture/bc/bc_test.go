package bc_test

import (
	"bytes"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

var (
	formats   = []bcn.Format{bcn.BC7, bcn.BC5, bcn.BC4}
	qualities = []bc.Quality{bc.Default, bc.Best}
)

// randomBand returns blocks of every kind that the encoders tell apart: solid,
// smooth and noisy, of one or two colour lines, opaque, cut out and blended.
func randomBand(seed uint64, width, height int) bc.Band {
	random := rand.New(rand.NewPCG(seed, 7))
	band := bc.Band{Stride: 4*width + random.IntN(9), Width: width, Height: height}
	band.Pixels = make([]byte, band.Stride*(height-1)+4*width)
	for top := 0; top < height; top += 4 {
		for left := 0; left < width; left += 4 {
			for i, pixel := range randomBlock(random) {
				if x, y := left+i%4, top+i/4; x < width && y < height {
					copy(band.Pixels[y*band.Stride+4*x:], pixel[:])
				}
			}
		}
	}
	return band
}

func randomBlock(random *rand.Rand) (block [16][4]byte) {
	around := func(reach int) int { return random.IntN(2*reach+1) - reach }
	reach, noise := 1<<random.IntN(10)-1, 1<<random.IntN(8)>>3
	var start, span [2][4]int
	for subset := range 2 {
		for c := range 4 {
			start[subset][c], span[subset][c] = 128+around(160), around(reach)
		}
	}
	members := bcn.Partitions2[random.IntN(64)] * uint16(random.IntN(2))
	lone, alphaKind := random.IntN(8), random.IntN(6)
	for i := range block {
		subset, along := members>>i&1, random.IntN(65)
		for c := range 4 {
			weight := along
			if c == lone {
				weight = random.IntN(65)
			}
			block[i][c] = byte(min(max(start[subset][c]+span[subset][c]*weight/64+around(noise), 0), 255))
		}
		switch alphaKind {
		case 0, 1, 2:
			block[i][3] = 255
		case 3:
			block[i][3] = []byte{0, 255, 0, 255, 1, 254, block[i][3]}[random.IntN(7)]
		}
	}
	return block
}

// encode checks all that holds for any band, and returns its blocks and their loss.
func encode(t *testing.T, band bc.Band, format bcn.Format, quality bc.Quality) ([]byte, bc.Loss) {
	t.Helper()
	size := format.Size(band.Width, band.Height)
	blocks := bytes.Repeat([]byte{0xa5}, size+1)
	loss := bc.Encode(blocks, band, format, quality)
	if blocks[size] != 0xa5 {
		t.Fatalf("%v wrote past its blocks", format)
	}
	if measured := lossOf(t, band, format, blocks); loss != measured {
		t.Fatalf("%v at quality %d reports %+v, but decodes with %+v", format, quality, loss, measured)
	}
	if lane.Vectorized {
		lane.Vectorized = false
		defer func() { lane.Vectorized = true }()
		portable := bytes.Repeat([]byte{0xa5}, size+1)
		if bc.Encode(portable, band, format, quality) != loss || !bytes.Equal(portable, blocks) {
			t.Fatalf("%v at quality %d: the portable kernels give other blocks", format, quality)
		}
	}
	return blocks[:size], loss
}

// lossOf decodes blocks, and fails if a clear or opaque texel has changed.
func lossOf(t *testing.T, band bc.Band, format bcn.Format, blocks []byte) (loss bc.Loss) {
	t.Helper()
	band.Coverage = band.Coverage && format == bcn.BC7
	decoded := make([]byte, len(band.Pixels))
	if err := format.Decode(decoded, band.Stride, blocks, band.Width, band.Height); err != nil {
		t.Fatal(err)
	}
	for y := range band.Height {
		for x := range 4 * band.Width {
			want, got := int(band.Pixels[y*band.Stride+x]), int(decoded[y*band.Stride+x])
			square, isAlpha := uint64((want-got)*(want-got)), x%4 == 3 && format == bcn.BC7
			if x%4 == 0 && visible(band, x/4, y) {
				loss.Texels++
			}
			if !visible(band, x/4, y) {
				square = 0
			}
			if isAlpha {
				loss.Alpha += square
			} else if x%4 < format.Channels() {
				loss.Color += square
			}
			if (isAlpha || format != bcn.BC7 && x%4 < format.Channels()) && want%255 == 0 && got != want {
				t.Fatalf("%v: channel %d of texel %d,%d went from %d to %d", format, x%4, x/4, y, want, got)
			}
		}
	}
	return loss
}

func visible(band bc.Band, x, y int) bool {
	return !band.Coverage || band.Pixels[y*band.Stride+4*x+3] > 0
}

// emittedKinds counts the six modes of one plane, the forms of mode 4, and those of mode 5.
const emittedKinds = 6 + 8 + 4

// bc7Kinds counts blocks by mode, and by rotation and selector in modes 4 and 5.
func bc7Kinds(blocks []byte) map[[2]int]int {
	kinds := map[[2]int]int{}
	for i := 0; i < len(blocks); i += 16 {
		kind := [2]int{bits.TrailingZeros8(blocks[i])}
		if kind[0] == 4 || kind[0] == 5 {
			kind[1] = int(blocks[i] >> (kind[0] + 1))
		}
		kinds[kind]++
	}
	return kinds
}

func TestRandomBlocks(t *testing.T) {
	for _, format := range formats {
		var losses [2]uint64
		for _, quality := range qualities {
			blocks, loss := encode(t, randomBand(1, 1024, 64), format, quality)
			losses[quality] = loss.Color + loss.Alpha
			if kinds := bc7Kinds(blocks); format == bcn.BC7 && quality == bc.Best && len(kinds) != emittedKinds {
				t.Errorf("quality %d should use every mode, and all forms of 4 and 5: %v", quality, kinds)
			}
		}
		if losses[bc.Best] >= losses[bc.Default] {
			t.Errorf("%v: best loses %d, and default %d", format, losses[bc.Best], losses[bc.Default])
		}
	}
}

func TestEdgeBlocksRepeatTheLastTexel(t *testing.T) {
	for i, size := range [][2]int{{1, 1}, {2, 2}, {3, 7}, {4, 1}, {5, 4}, {33, 64}, {130, 61}} {
		band := randomBand(uint64(i), size[0], size[1])
		whole := bc.Band{Width: 4 * bcn.Blocks(band.Width), Height: 4 * bcn.Blocks(band.Height)}
		whole.Stride = 4 * whole.Width
		for y := range whole.Height {
			for x := range whole.Width {
				whole.Pixels = append(whole.Pixels, band.Pixels[min(y, band.Height-1)*band.Stride+4*min(x, band.Width-1):][:4]...)
			}
		}
		for _, format := range formats {
			got, _ := encode(t, band, format, bc.Default)
			if want, _ := encode(t, whole, format, bc.Default); !bytes.Equal(got, want) {
				t.Errorf("%v of %v differs from that of the padded band", format, size)
			}
		}
	}
}

func TestSolidBlocksAreExact(t *testing.T) {
	band := bc.Band{Stride: 4 * 2048, Width: 2048, Height: 4}
	for i := range band.Width * band.Height {
		value := byte(i / 8)
		band.Pixels = append(band.Pixels, value, ^value, value*7, value*3)
	}
	for _, format := range formats {
		if _, loss := encode(t, band, format, bc.Default); loss.Color+loss.Alpha != 0 {
			t.Errorf("%v loses %+v", format, loss)
		}
	}
}

func TestRefusesWhatDoesNotFit(t *testing.T) {
	pixels, blocks := make([]byte, 16*68), make([]byte, 16*17)
	for name, call := range map[string]func(){
		"tall band": func() { bc.Encode(blocks, bc.Band{Pixels: pixels, Stride: 16, Width: 4, Height: 65}, bcn.BC7, 0) },
		"short pixels": func() {
			bc.Encode(blocks, bc.Band{Pixels: pixels[:63], Stride: 16, Width: 4, Height: 4}, bcn.BC7, 0)
		},
		"short blocks": func() {
			bc.Encode(blocks[:15], bc.Band{Pixels: pixels, Stride: 16, Width: 4, Height: 4}, bcn.BC5, 0)
		},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	band, blocks := randomBand(2, 61, 30), make([]byte, 64*32)
	for _, format := range formats {
		least := math.Inf(1)
		for range 20 { // the pool may drop its memory now and then
			least = min(least, testing.AllocsPerRun(1, func() { bc.Encode(blocks, band, format, bc.Default) }))
		}
		if least > 0 {
			t.Errorf("%v allocates %v times", format, least)
		}
	}
}

func TestRepeatedBlocksCountEachTime(t *testing.T) {
	one := randomBand(5, 4, 64)
	wide := bc.Band{Stride: 16 * 300, Width: 4 * 300, Height: one.Height}
	for y := range one.Height {
		wide.Pixels = append(wide.Pixels, bytes.Repeat(one.Pixels[y*one.Stride:][:16], 300)...)
	}
	if _, loss := encode(t, wide, bcn.BC7, bc.Default); loss.Color == 0 || loss.Color%300 != 0 {
		t.Errorf("300 equal columns lose %d", loss.Color)
	}
}

func TestBlocksDependOnTheBandAlone(t *testing.T) {
	band := randomBand(3, 20, 12)
	want, _ := encode(t, band, bcn.BC7, bc.Best)
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			blocks := make([]byte, 256*64)
			bc.Encode(blocks, randomBand(seed, 256, 64), bcn.BC7, bc.Default)
			bc.Encode(blocks, band, bcn.BC7, bc.Best)
			if !bytes.HasPrefix(blocks, want) {
				t.Error("another band changed the blocks")
			}
		})
	}
	group.Wait()
}

func BenchmarkEncode(b *testing.B) {
	for _, side := range []int{1, 4, 32, 64} {
		band, blocks := randomBand(4, side, side), make([]byte, 64*64)
		for _, format := range formats {
			b.Run(fmt.Sprint(format, "/", side), func(b *testing.B) {
				for b.Loop() {
					bc.Encode(blocks, band, format, bc.Default)
				}
			})
		}
	}
}

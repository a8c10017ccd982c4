package bcn_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/internal/bcn"
)

// noise returns seeded random blocks, which in BC7 take each mode in turn.
func noise(format bcn.Format, width, height int) []byte {
	blocks := make([]byte, format.Size(width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(blocks) // it never fails
	for i := 0; format == bcn.BC7 && i < len(blocks); i += 16 {
		blocks[i] = (blocks[i] | 1) << (i / 16 % 8)
	}
	return blocks
}

func decode(t *testing.T, format bcn.Format, blocks []byte, width, height int) []byte {
	t.Helper()
	pixels := make([]byte, 4*width*height)
	if err := format.Decode(pixels, 4*width, blocks, width, height); err != nil {
		t.Fatal(err)
	}
	return pixels
}

// The digests are of what Pillow makes of the same blocks.
func TestDecodesAsPillowDoes(t *testing.T) {
	for format, want := range map[bcn.Format]string{
		bcn.BC7: "2b146dd46917c564f560ab5d65e4afba850b45299e569d1b1bada13849f71eb5",
		bcn.BC5: "1e10aefe47dd14886122bf0e6615b149f0e2eee94214640433393c3e9f55d8d0",
		bcn.BC4: "9d2a297ac2f8c82a479aec8c6c6b5fbe0ac09530b3ff737636c6968fb71004d9",
	} {
		if got := fmt.Sprintf("%x", sha256.Sum256(decode(t, format, noise(format, 512, 256), 512, 256))); got != want {
			t.Errorf("%v decodes to %s", format, got)
		}
	}
}

func TestReservedModeIsTransparentBlack(t *testing.T) {
	blocks := noise(bcn.BC7, 8, 4)
	blocks[16] = 0
	if got := decode(t, bcn.BC7, blocks, 8, 4)[16:32]; !bytes.Equal(got, make([]byte, 16)) {
		t.Errorf("got %v", got)
	}
}

func TestPartialBlocksWriteOnlyTheImage(t *testing.T) {
	const stride = 41
	blocks := noise(bcn.BC7, 8, 8)
	whole := decode(t, bcn.BC7, blocks, 8, 8)
	for i := range 16 {
		width, height := 5+i%4, 5+i/4
		want := bytes.Repeat([]byte{0xa5}, 8*stride)
		got := bytes.Clone(want)
		for y := range height {
			copy(want[y*stride:], whole[y*32:][:4*width])
		}
		if err := bcn.BC7.Decode(got[:(height-1)*stride+4*width], stride, blocks, width, height); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%dx%d is wrong; error %v", width, height, err)
		}
	}
}

func TestRefusesWhatDoesNotFit(t *testing.T) {
	pixels, blocks := make([]byte, 4*8*8), noise(bcn.BC7, 8, 8)
	for name, err := range map[string]error{
		"format":       bcn.Format(0).Decode(pixels, 32, blocks, 8, 8),
		"no width":     bcn.BC7.Decode(pixels, 32, blocks, 0, 8),
		"no stride":    bcn.BC7.Decode(pixels, 0, blocks, 8, 8),
		"short stride": bcn.BC7.Decode(pixels, 31, blocks, 8, 8),
		"short pixels": bcn.BC7.Decode(pixels[1:], 32, blocks, 8, 8),
		"short blocks": bcn.BC7.Decode(pixels, 32, blocks[1:], 8, 8),
		"huge":         bcn.BC7.Decode(pixels, math.MaxInt, blocks, 8, math.MaxInt),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(noise(bcn.BC7, 16, 8), uint8(bcn.BC7), 15, 7, 64)
	f.Add(noise(bcn.BC4, 4, 4), uint8(bcn.BC4), 1, 1, 4)
	f.Fuzz(func(t *testing.T, blocks []byte, number uint8, width, height, stride int) {
		format := bcn.Format(number)
		if format.Decode(make([]byte, 4096), stride, blocks, width, height) == nil && len(blocks) < format.Size(width, height) {
			t.Error("decoded from too few blocks")
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, format := range []bcn.Format{bcn.BC7, bcn.BC5} {
		b.Run(format.String(), func(b *testing.B) {
			blocks, pixels := noise(format, 256, 256), make([]byte, 4*256*256)
			b.SetBytes(256 * 256) // so MB/s reads as Mpx/s
			for b.Loop() {
				if err := format.Decode(pixels, 4*256, blocks, 256, 256); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func ExampleFormat_Decode() {
	// A ramp from 210 to 70, whose first three texels have the indices 0, 1 and 2.
	block := []byte{210, 70, 0b10_001_000, 0, 0, 0, 0, 0}
	pixels := make([]byte, 3*4)
	if err := bcn.BC4.Decode(pixels, 3*4, block, 3, 1); err != nil {
		fmt.Println(err)
	}
	fmt.Printf("%d\n", pixels)
	// Output: [210 0 0 255 70 0 0 255 190 0 0 255]
}

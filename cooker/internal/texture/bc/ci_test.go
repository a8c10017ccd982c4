//go:build ci

package bc_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/internal/bcn"
)

func TestEveryBandOfGameTextures(t *testing.T) {
	for _, texture := range gameTextures(t) {
		t.Run(texture.name, func(t *testing.T) {
			for i, band := range texture.bands(t) {
				encode(t, band, texture.format, bc.Default)
				if i%4 == 0 {
					encode(t, band, texture.format, bc.Best)
				}
			}
		})
	}
}

func TestManyRandomBands(t *testing.T) {
	for seed := range 60 {
		band := randomBand(uint64(100+seed), 1000+seed, 5+seed)
		if seed%2 == 1 {
			band = withHoles(band)
		}
		for _, format := range formats {
			for _, quality := range qualities {
				encode(t, band, format, quality)
			}
		}
	}
}

// TestWriteSamples fills the folder $GALLEY_SAMPLES with pairs of files named
// FORMAT-WIDTH-HEIGHT-ORIGIN: .blocks, and .rgba with our decoding of them.
func TestWriteSamples(t *testing.T) {
	folder := os.Getenv("GALLEY_SAMPLES")
	if folder == "" {
		t.Skip("GALLEY_SAMPLES is not set")
	}
	band := randomBand(1, 1023, 62)
	holed := withHoles(randomBand(2, band.Width, band.Height))
	write := func(format bcn.Format, origin string, blocks []byte) {
		pixels := make([]byte, 4*band.Width*band.Height)
		if err := format.Decode(pixels, 4*band.Width, blocks, band.Width, band.Height); err != nil {
			t.Fatal(err)
		}
		stem := filepath.Join(folder, fmt.Sprintf("%v-%d-%d-%s", format, band.Width, band.Height, origin))
		for extension, data := range map[string][]byte{".blocks": blocks, ".rgba": pixels} {
			if err := os.WriteFile(stem+extension, data, 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, format := range formats {
		for _, quality := range qualities {
			blocks, _ := encode(t, band, format, quality)
			if kinds := bc7Kinds(blocks); format == bcn.BC7 && quality == bc.Best && len(kinds) != emittedKinds {
				t.Errorf("the sample misses a mode: %v", kinds)
			}
			write(format, fmt.Sprint("quality", quality), blocks)
			blocks, _ = encode(t, holed, format, quality)
			write(format, fmt.Sprint("coverage", quality), blocks)
		}
		noise := make([]byte, format.Size(band.Width, band.Height))
		source := rand.NewChaCha8([32]byte{})
		if format != bcn.BC7 {
			_, _ = source.Read(noise) // it never fails
			write(format, "noise", noise)
			continue
		}
		for mode := range bcn.Modes {
			_, _ = source.Read(noise)
			for i := 0; i < len(noise); i += format.BlockSize() {
				noise[i] = (noise[i] | 1) << mode
			}
			write(format, fmt.Sprint("mode", mode), noise)
		}
	}
}

package bc_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/corpus"
	"github.com/galley/galley/internal/measure"
)

// gameTexture is a file of the corpus, and the PSNR of the peer that Default must match.
type gameTexture struct {
	name   string
	format bcn.Format
	psnr   float64
}

func gameTextures(t *testing.T) (textures []gameTexture) {
	t.Helper()
	peers := map[string]bcn.Format{"bc7/bc7f-default": bcn.BC7, "bc5/rgbcx": bcn.BC5}
	for line := range strings.Lines(string(corpus.Read(t, "textures/game/peers.tsv"))) {
		fields := strings.Fields(line)
		if format, found := peers[fields[1]]; found {
			psnr, err := strconv.ParseFloat(fields[2], 64)
			if err != nil {
				t.Fatal(err)
			}
			textures = append(textures, gameTexture{fields[0], format, psnr})
		}
	}
	if len(textures) == 0 {
		t.Fatal("peers.tsv lists no texture")
	}
	return textures
}

func (g gameTexture) bands(t *testing.T) (bands []bc.Band) {
	t.Helper()
	file, err := decode.Open(corpus.Read(t, "textures/game/"+g.name))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := file.Rows()
	for top := 0; top < file.Height && err == nil; top += bc.BandRows {
		band := bc.Band{Stride: 4 * file.Width, Width: file.Width, Height: min(file.Height-top, bc.BandRows)}
		band.Pixels = make([]byte, band.Stride*band.Height)
		bands, err = append(bands, band), rows.Read(band.Pixels)
	}
	if err != nil {
		t.Fatal(err)
	}
	return bands
}

func TestGameTextures(t *testing.T) {
	for _, texture := range gameTextures(t) {
		t.Run(texture.name, func(t *testing.T) {
			bands := texture.bands(t)
			blocks := make([]byte, texture.format.Size(bands[0].Width, bc.BandRows))
			var loss bc.Loss
			var samples int
			for _, band := range bands {
				loss.Add(bc.Encode(blocks, band, texture.format, bc.Default))
				samples += band.Width * band.Height * texture.format.Channels()
			}
			if psnr := measure.PSNR(loss.Color, samples); psnr < texture.psnr {
				t.Errorf("%.2f dB, under the peer's %.2f", psnr, texture.psnr)
			}
			middle := bands[len(bands)/2]
			middle.Height = 16
			for _, quality := range qualities {
				encode(t, middle, texture.format, quality)
			}
		})
	}
}

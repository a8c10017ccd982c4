package texture

import (
	"context"
	"image"

	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/cooker/internal/texture/mip"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/pixel"
)

// encoded is a whole texture, and what was learnt in making it.
type encoded struct {
	data []byte
	loss loss
	rows checkedRows
}

// encode decodes the image, makes its levels and stores them.
func (j job) encode(ctx context.Context, as storage) (encoded, error) {
	chain, format := j.chain(as), j.format(as)
	output, err := ktx2.New(ktx2.Shape{Format: format, Width: chain.Top.X, Height: chain.Top.Y, Levels: chain.Levels, Cube: j.file.Cube})
	if err != nil {
		return encoded{}, err
	}
	rows, err := j.rows(format)
	if err != nil {
		return encoded{}, err
	}
	lost := tally{sum: loss{channels: format.Channels()}}
	// How soon a pass gives up depends on timing, so one whose rows may yet call
	// for another role or format runs to its end.
	mayGiveUp := as.hasFloor() && !j.tentative && format != ktx2.BC4
	read := func(pixels []byte) error {
		if mayGiveUp && lost.isBoundUnder(as.hope(), chain.Top.X*chain.Top.Y*j.faces()) {
			return errHopeless
		}
		return rows.read(pixels)
	}
	for face := range j.faces() {
		err := chain.Run(ctx, j.source.Pool, read, func(band mip.Band) {
			bandLoss := encodeBand(output.Face(band.Level, face), format, band, as.quality, chain.Content == mip.Color)
			if band.Level == 0 {
				lost.add(bandLoss)
			}
		})
		if err != nil {
			return encoded{}, err
		}
	}
	output.SetLoss(ktx2.Loss{Color: lost.sum.Color, Alpha: lost.sum.Alpha})
	origin := j.origin(as, lost.sum)
	origin.Dropped = rows.warnings() != nil
	origin.Clamped = j.clamped
	output.SetOrigin(origin)
	return encoded{data: output.Bytes(), loss: lost.sum, rows: rows}, nil
}

// origin returns what any texture records of its source.
func (j job) origin(as storage, lost loss) ktx2.Origin {
	size := j.sourceSize()
	return ktx2.Origin{Width: size.X, Height: size.Y, Measured: int(lost.Texels), Reason: as.reason, Bits: j.file.Bits}
}

func (j job) rows(format ktx2.Format) (checkedRows, error) {
	decoded, err := j.file.Rows()
	rows := checkedRows{rows: decoded, format: format, flipGreen: j.flipsGreen()}
	if j.tentative {
		rows.census = &census{size: image.Pt(j.file.Width, j.file.Height)}
	}
	return rows, err
}

func (j job) chain(as storage) mip.Chain {
	variant := j.source.Variant
	chain := mip.Chain{
		Source:  j.sourceSize(),
		Top:     j.size(),
		Levels:  1,
		Content: j.content(as),
		RepeatU: variant.Wrap&asset.RepeatU != 0,
		RepeatV: variant.Wrap&asset.RepeatV != 0,
		Cutoff:  variant.Cutoff,
	}
	// WebGL, WebGPU and Direct3D take only whole blocks. A material's coordinates
	// run from 0 to 1, so it cannot tell that its image has grown.
	if j.has(asset.InMaterial) {
		chain.Top = wholeBlocks(chain.Top, j.format(as), j.source.Settings.Int("max_size"))
	}
	if j.hasMips(as) {
		chain.Levels = ktx2.FullChain(chain.Top.X, chain.Top.Y)
	}
	// Only a material's word outweighs a setting that asks for the pixels as they are.
	asTheyAre := j.setting("format") == "rgba8" && !j.has(asset.InMaterial)
	chain.Bleed = chain.Content == mip.Color && !j.file.Opaque && !asTheyAre
	return chain
}

func (j job) content(as storage) mip.Content {
	switch {
	case as.format == ktx2.R16:
		return mip.Gray16
	case j.role == asset.RoleNormal:
		return mip.Normal
	case j.role != asset.RoleColor:
		return mip.Data
	case j.has(asset.NoCoverage):
		return mip.ColorAndData
	}
	return mip.Color
}

// encodeBand writes a band to its place in one face of its level.
func encodeBand(face []byte, format ktx2.Format, band mip.Band, quality bc.Quality, coverage bool) bc.Loss {
	place := face[format.Size(band.Width, band.Y):]
	texels := band.Width * band.Height
	codec := pixel.Of(uint32(format)).Codec
	switch {
	case codec != 0:
		pixels := bc.Band{Pixels: band.Pixels, Stride: 4 * band.Width, Width: band.Width, Height: band.Height, Coverage: coverage}
		return bc.Encode(place, pixels, codec, quality)
	case format == ktx2.R16:
		for i := range texels {
			*(*[2]byte)(place[2*i:]) = [2]byte(band.Pixels[4*i:])
		}
	default:
		copy(place, band.Pixels)
	}
	return bc.Loss{Texels: uint64(texels)}
}

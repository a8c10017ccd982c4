package texture

import (
	"context"
	"image"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/pixel"
)

// lightFloor is 40 dB on the bits of half floats, the least that auto lets BC6H have.
const lightFloor level = 100_761_804

// floatRange is what an HDR image's values need of a format.
type floatRange struct {
	least, most float32
	// positive and negative sum the colours' magnitudes.
	positive, negative float64
	translucent        bool
}

func rangeOf(values []float32) (r floatRange) {
	for ; len(values) >= 4; values = values[4:] {
		r.translucent = r.translucent || values[3] != 1
		for _, value := range values[:3] {
			if value < 0 {
				r.negative -= float64(value)
				r.least = min(r.least, value)
				continue
			}
			r.positive += float64(value)
			if value > r.most {
				r.most = value
			}
		}
	}
	return r
}

// isSigned tells data from light, which has a few negative values where it was
// sharpened, compressed or moved to another gamut.
func (r floatRange) isSigned() bool { return r.negative > r.positive/16 }

// cookHDR cooks an image of floats.
func (j job) cookHDR(ctx context.Context) (importer.Result, error) {
	values, err := j.file.HDR.Values()
	if err != nil {
		return importer.Result{}, err
	}
	held := rangeOf(values)
	if j.setting("format") == "rgba8" || j.role == asset.RoleNormal && !j.isSkyByName(held) && !held.isSigned() {
		j.stored = j.file.AsBytes(j.role == asset.RoleColor)
		j.file = j.stored
		j.tentative = false
		j.clamped = held.least < 0 || held.most > 1
		return j.store(ctx, j.choose())
	}
	if j.isSkyByName(held) {
		j.role = asset.RoleColor
	}
	as := j.chooseFloats(held)
	for {
		cooked, err := j.encodeFloats(ctx, values, held, as)
		switch {
		case err != nil || as.reason != ktx2.Light || !cooked.loss.isUnder(lightFloor):
			return j.result(cooked), err
		case as.quality != bc.Best:
			as.quality = bc.Best
		default:
			as = storage{format: j.exactFloats(held), reason: ktx2.LightTooLossy}
		}
	}
}

// isSkyByName reports whether only a name, such as "field_n.hdr", makes a normal
// map of what is far too bright for one.
func (j job) isSkyByName(held floatRange) bool {
	return j.tentative && j.role == asset.RoleNormal && held.most > 2
}

func (j job) chooseFloats(held floatRange) storage {
	blocks := storage{format: ktx2.BC6H, quality: j.quality(), reason: ktx2.Light}
	exact := storage{format: j.exactFloats(held)}
	switch {
	case j.setting("format") == "blocks":
		blocks.reason = ktx2.BySetting
		return blocks
	case j.lookUp:
		exact.reason = ktx2.LookUp
	case j.role != asset.RoleColor || j.file.HDR.Gray || held.translucent || held.isSigned():
		exact.reason = ktx2.NotLight
	case j.has(asset.Nearest):
		exact.reason = ktx2.Nearest
	case !j.has(asset.InMaterial) && wholeBlocks(j.size(), ktx2.BC6H, ktx2.MaxSide) != j.size():
		exact.reason = ktx2.OddSize
	default:
		return blocks
	}
	return exact
}

// exactFloats has one channel for grey, unless a material reads more.
func (j job) exactFloats(held floatRange) ktx2.Format {
	isWide := j.file.Bits > 16 || held.most > pixel.MaxHalf
	isGray := j.file.HDR.Gray && !j.has(asset.InMaterial)
	switch {
	case isGray && isWide:
		return ktx2.R32F
	case isGray:
		return ktx2.R16F
	case isWide:
		return ktx2.RGBA32F
	}
	return ktx2.RGBA16F
}

func (j job) encodeFloats(ctx context.Context, values []float32, held floatRange, as storage) (encoded, error) {
	chain := j.chain(as)
	output, err := ktx2.New(ktx2.Shape{Format: as.format, Width: chain.Top.X, Height: chain.Top.Y, Levels: chain.Levels, Cube: j.file.Cube})
	if err != nil {
		return encoded{}, err
	}
	lost := tally{sum: loss{channels: as.format.Channels()}}
	faceSize := len(values) / j.faces()
	for face := range j.faces() {
		err := chain.RunFloats(j.source.Pool, values[face*faceSize:][:faceSize], func(level int, size image.Point, values []float32) error {
			j.source.Pool.Ranges(size.Y, bc.BandRows, func(y, end int) {
				place := output.Face(level, face)[as.format.Size(size.X, y):]
				bandLoss := encodeFloatBand(place, values[4*size.X*y:4*size.X*end], size.X, as)
				if level == 0 {
					lost.add(bandLoss)
				}
			})
			return ctx.Err()
		})
		if err != nil {
			return encoded{}, err
		}
	}
	_, compressed := as.format.Blocks()
	output.SetLoss(ktx2.Loss{Color: lost.sum.Color})
	origin := j.origin(as, lost.sum)
	origin.Dropped = compressed && held.translucent
	origin.Clamped = compressed && (held.least < 0 || held.most > pixel.MaxHalf)
	output.SetOrigin(origin)
	return encoded{data: output.Bytes(), loss: lost.sum}, nil
}

func encodeFloatBand(place []byte, values []float32, width int, as storage) bc.Loss {
	format, texels := pixel.Of(uint32(as.format)), len(values)/4
	if format.Codec == 0 {
		format.PutFloats(place, values)
		return bc.Loss{Texels: uint64(texels)}
	}
	band := bc.Band{Pixels: make([]byte, ktx2.RGBA16F.Size(texels, 1)), Stride: ktx2.RGBA16F.Size(width, 1), Width: width, Height: texels / width}
	pixel.Of(uint32(ktx2.RGBA16F)).PutFloats(band.Pixels, values)
	return bc.Encode(place, band, format.Codec, as.quality)
}

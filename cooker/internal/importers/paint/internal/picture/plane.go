package picture

import (
	"math"

	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/formats/vec"
)

// Channel picks one number from a texel.
type Channel int

// The channels. The first four are in a texel's own order.
const (
	Red Channel = iota
	Green
	Blue
	Alpha
	Brightness
	// Darkness is what Brightness lacks of white, which turns gloss into roughness.
	Darkness
)

// Image is a decoded file, as RGBA8.
type Image struct {
	Width, Height int
	pixels        []byte
}

// Decode reads a whole image file.
func Decode(data []byte) (Image, error) {
	file, err := decode.Open(data)
	if err != nil {
		return Image{}, err
	}
	pixels, err := file.Pixels()
	return Image{file.Width, file.Height, pixels}, err
}

// Plane is one channel of an image. With no image it is 255 everywhere.
type Plane struct {
	Image
	Channel Channel
}

func (p *Plane) at(x, y int) int {
	texel := p.pixels[4*(y*p.Width+x):][:4]
	if p.Channel < Brightness {
		return int(texel[p.Channel])
	}
	// These are Rec. 709's weights, in 256ths.
	brightness := (54*int(texel[0]) + 183*int(texel[1]) + 19*int(texel[2]) + 128) >> 8
	if p.Channel == Darkness {
		return math.MaxUint8 - brightness
	}
	return brightness
}

// stretched samples the plane as if it had that width and height, which are no
// less than its own.
func (p *Plane) stretched(x, y, width, height int) byte {
	switch {
	case p.pixels == nil:
		return math.MaxUint8
	case p.Width == width && p.Height == height:
		return byte(p.at(x, y))
	}
	left, right, across := between(x, width, p.Width)
	top, bottom, down := between(y, height, p.Height)
	upper := p.at(left, top)*(whole-across) + p.at(right, top)*across
	lower := p.at(left, bottom)*(whole-across) + p.at(right, bottom)*across
	return byte((upper*(whole-down) + lower*down + whole*whole/2) / (whole * whole))
}

// whole is one texel, in the fixed point that places between texels have.
const whole = 256

// between places the centre of texel i of count among the texels of a side.
func between(i, count, side int) (before, after, share int) {
	centre := max(int(int64(2*i+1)*int64(side)*whole/int64(2*count))-whole/2, 0)
	return centre / whole, min(centre/whole+1, side-1), centre % whole
}

// Made is an image that is computed as it is read.
type Made struct {
	Width, Height int
	texel         func(x, y int) [4]byte
}

// Rows fills pixels with whole rows of RGBA8, from row y.
func (m Made) Rows(pixels []byte, y int) error {
	for ; len(pixels) > 0; y++ {
		for x := range m.Width {
			*(*[4]byte)(pixels[4*x:]) = m.texel(x, y)
		}
		pixels = pixels[4*m.Width:]
	}
	return nil
}

// Pack returns an image of four planes, at the size of the largest.
func Pack(planes [4]Plane) Made {
	width, height := 1, 1
	for _, plane := range planes {
		width, height = max(width, plane.Width), max(height, plane.Height)
	}
	return Made{width, height, func(x, y int) (texel [4]byte) {
		for i := range planes {
			texel[i] = planes[i].stretched(x, y, width, height)
		}
		return texel
	}}
}

// Normals returns the normal map of a plane of heights, in glTF's convention.
//
// Heights have no unit. White stands a hundredth of the image's width above
// black, so that a map keeps its look at any resolution, and at least two
// texels, so that a tiny one shows at all.
func Normals(heights Plane, repeats bool) Made {
	step := func(i, by, count int) int {
		if repeats {
			return (i + by + count) % count
		}
		return min(max(i+by, 0), count-1)
	}
	width, height := heights.Width, heights.Height
	// Each difference spans two texels.
	perLevel := max(float32(width)/100, 2) / (2 * math.MaxUint8)
	return Made{width, height, func(x, y int) [4]byte {
		fallRight := heights.at(step(x, -1, width), y) - heights.at(step(x, 1, width), y)
		fallUp := heights.at(x, step(y, 1, height)) - heights.at(x, step(y, -1, height))
		normal := vec.Vec3{float32(fallRight) * perLevel, float32(fallUp) * perLevel, 1}.Normalize()
		texel := [4]byte{3: math.MaxUint8}
		for i, lane := range normal {
			texel[i] = byte(vec.MulAdd(lane, 127.5, 128))
		}
		return texel
	}}
}

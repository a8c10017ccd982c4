package pixel

import (
	"encoding/binary"
	"math"

	"github.com/galley/galley/internal/srgb"
)

// RGBA8 decodes whole rows of an image into pixels of four bytes. One channel
// comes back as grey. Floats are clamped, and as colour they are encoded as sRGB.
func (f *Format) RGBA8(pixels, stored []byte, width int) error {
	height := len(pixels) / (4 * width)
	switch {
	case f.Depth() == 8 && len(f.Samples) == 4:
		copy(pixels, stored)
	case f.Depth() == 8 && f.Codec != 0:
		if err := f.Codec.Decode(pixels, 4*width, stored, width, height); err != nil {
			return err
		}
		if f.Channels() == 1 {
			spreadGray(pixels)
		}
	default:
		_, step, _ := f.Block()
		band := make([]float32, 4*width*step)
		for y := 0; y < height; y += step {
			band = band[:4*width*min(step, height-y)]
			if err := f.Floats(band, stored[f.Size(width, y):], width); err != nil {
				return err
			}
			Narrow(pixels[4*width*y:], band, f.IsFloat() && f.Channels() == 3)
		}
	}
	return nil
}

// Floats decodes whole rows of an image into four values a pixel. One channel
// comes back as grey, and sRGB is left as it is.
func (f *Format) Floats(values []float32, stored []byte, width int) error {
	if f.Codec == 0 {
		f.plainFloats(values, stored)
	} else if err := f.blockFloats(values, stored, width); err != nil {
		return err
	}
	if f.Channels() == 1 {
		spreadGray(values)
	}
	return nil
}

func spreadGray[T byte | float32](pixels []T) {
	for i := 0; i < len(pixels); i += 4 {
		pixels[i+1], pixels[i+2] = pixels[i], pixels[i]
	}
}

func (f *Format) blockFloats(values []float32, stored []byte, width int) error {
	size := f.Codec.PixelSize()
	pixels := make([]byte, len(values)/4*size)
	if err := f.Codec.Decode(pixels, size*width, stored, width, len(values)/(4*width)); err != nil {
		return err
	}
	for i := range values {
		switch {
		case f.IsFloat():
			values[i] = FromHalf(binary.LittleEndian.Uint16(pixels[2*i:]))
		case f.Number == Signed && i%4 < f.Channels():
			values[i] = float32(2*int(pixels[i])-255) / 255
		default:
			values[i] = float32(pixels[i]) / 255
		}
	}
	return nil
}

func (f *Format) plainFloats(values []float32, stored []byte) {
	_, _, size := f.Block()
	var texel [16 + 4]byte // It has room to read a word from its last byte.
	for i := range len(values) / 4 {
		copy(texel[:], stored[i*size:][:size])
		rgba := values[4*i:][:4]
		copy(rgba, []float32{0, 0, 0, 1})
		at := uint8(0)
		for c, sample := range f.Samples {
			bits := binary.LittleEndian.Uint32(texel[at/8:]) >> (at % 8) & (1<<sample.Bits - 1)
			at += sample.Bits
			switch {
			case f.Number == Unsigned:
				rgba[c] = float32(bits) / float32(uint32(1)<<sample.Bits-1)
			case f.Number == SharedFloat:
				rgba[c] = float32(uint64(bits)<<(texel[size-1]>>(8-ExponentBits))) * 0x1p-24
			case f.Number == UnsignedFloat:
				rgba[c] = FromHalf(uint16(bits << (15 - sample.Bits)))
			case sample.Bits == 16:
				rgba[c] = FromHalf(uint16(bits))
			default:
				rgba[c] = math.Float32frombits(bits)
			}
		}
	}
}

// PutFloats stores pixels of four values in a plain format whose Number is Float.
func (f *Format) PutFloats(stored []byte, values []float32) {
	channels, isHalf := len(f.Samples), f.Depth() == 16
	for i := range len(values) / 4 {
		for c, value := range values[4*i:][:channels] {
			if isHalf {
				binary.LittleEndian.PutUint16(stored[2*(i*channels+c):], ToHalf(value))
			} else {
				binary.LittleEndian.PutUint32(stored[4*(i*channels+c):], math.Float32bits(value))
			}
		}
	}
}

// Narrow clamps pixels of four values and rounds them to bytes, with their
// colours in sRGB if they are light.
func Narrow(pixels []byte, values []float32, light bool) {
	encoded := &srgb.Bytes().Encoded
	for i, value := range values {
		if light && i%4 != 3 {
			pixels[i] = encoded[scaled(value, srgb.Steps)]
		} else {
			pixels[i] = uint8(scaled(value, 255))
		}
	}
}

// scaled takes what is not a number for zero.
func scaled(value, steps float32) int {
	if value > 0 {
		return int(float32(min(value, 1)*steps) + 0.5)
	}
	return 0
}

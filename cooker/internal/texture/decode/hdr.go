package decode

import (
	"image"
	"math"
	"sync"

	"github.com/galley/galley/internal/pixel"
)

// HDR is the part of a file that has floats. Its Rows clamp them, and are sRGB.
type HDR struct {
	// Gray says that the file has one channel.
	Gray bool
	// Values decodes the whole image, once, at four finite floats a pixel.
	Values func() ([]float32, error)
}

const floatPixel = 16

// newHDR checks a header's size as newFile does, and decodes nothing yet.
func newHDR(format string, width, height int, mostPixels int64, decode func() ([]float32, error)) (*File, error) {
	file, err := newFile(format, int64(width), int64(height), mostPixels, nil)
	if err != nil {
		return nil, err
	}
	file.Bits = 16
	file.setFloats(func() ([]float32, error) {
		values, err := decode()
		return values, libraryError(format, err)
	})
	return file, checkBytes(file.Memory)
}

// setFloats leaves the limit to the decoding, which a texture that keeps its blocks never needs.
func (f *File) setFloats(decode func() ([]float32, error)) {
	size := floatPixel * int64(f.Width) * int64(f.Height)
	f.Memory = size
	f.HDR = &HDR{Values: sync.OnceValues(func() ([]float32, error) {
		if err := checkBytes(size); err != nil {
			return nil, err
		}
		values, err := decode()
		makeFinite(values)
		return values, err
	})}
	f.codec = floatImage{f.HDR, image.Pt(f.Width, f.Height), true}
}

// makeFinite takes what is not a number for zero, and infinity for the largest
// half float, since either would spread through every mip.
func makeFinite(values []float32) {
	const exponent = 0x7f800000
	for i, value := range values {
		switch {
		case math.Float32bits(value)&exponent != exponent:
		case math.IsNaN(float64(value)):
			values[i] = 0
		default:
			values[i] = min(max(value, -pixel.MaxHalf), pixel.MaxHalf)
		}
	}
}

// AsBytes returns a view of an HDR file as an ordinary one, which is sRGB if its floats are light.
func (f *File) AsBytes(light bool) *File {
	ordinary := *f
	ordinary.HDR = nil
	ordinary.primaries = nil
	ordinary.codec = floatImage{f.HDR, image.Pt(f.Width, f.Height), light}
	return &ordinary
}

type floatImage struct {
	*HDR
	size  image.Point
	light bool
}

func (f floatImage) rows() (Rows, error) {
	values, err := f.Values()
	return &floatRows{values, f.light}, err
}

// gray16 takes red for a height from 0 to 1.
func (f floatImage) gray16() (*image.Gray16, error) {
	values, err := f.Values()
	gray := image.NewGray16(image.Rectangle{Max: f.size})
	for i := range len(values) / 4 {
		height := uint16(float32(min(max(values[4*i], 0), 1)*math.MaxUint16) + 0.5)
		gray.Pix[2*i], gray.Pix[2*i+1] = byte(height>>8), byte(height)
	}
	return gray, err
}

type floatRows struct {
	rest  []float32
	light bool
}

func (r *floatRows) Read(pixels []byte) error {
	if len(pixels) > len(r.rest) {
		return errPastEnd
	}
	pixel.Narrow(pixels, r.rest[:len(pixels)], r.light)
	r.rest = r.rest[len(pixels):]
	return nil
}

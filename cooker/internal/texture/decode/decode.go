// Package decode decodes image files into rows of RGBA8.
//
// The decoder is chosen by content, since files get misnamed. Samples come
// back as they are stored, unless File.AsShown is asked for, and alpha is not
// premultiplied.
//
// PNG is decoded here because image/png takes about four times as long (see
// BenchmarkDecode), which is longer than all the rest of cooking a texture,
// and returns only whole images.
package decode

import (
	"errors"
	"fmt"

	"github.com/galley/galley/cooker/problem"
)

// MaxSide is the largest width or height that Open accepts.
const MaxSide = 16384

// File is an image whose header has been read.
type File struct {
	Width, Height int
	// Bits is the depth of a sample, or 8 for any less.
	Bits uint8
	// Opaque says that the file has no way to hold alpha.
	Opaque bool
	// Lossy says that the format blurs colours together.
	Lossy bool
	// Animated says that the file has more frames than the first, which is the one decoded.
	Animated bool
	// Memory estimates the bytes that decoding holds, beside the caller's rows.
	Memory int64
	// Cube says that the image is the six faces of a cube map, one under another.
	Cube bool
	// HDR is nil unless the file has floats.
	HDR *HDR
	// Stored is nil unless the file is in a GPU's format.
	Stored *Stored
	codec  codec
	// exif is the file's metadata, as a TIFF structure.
	exif []byte
	// primaries maps an HDR image's colours to sRGB's, where it declares others.
	primaries *matrix
}

// codec is a parsed header of one format.
type codec interface {
	rows() (Rows, error)
}

// rowsFunc is a codec that is made from another.
type rowsFunc func() (Rows, error)

func (f rowsFunc) rows() (Rows, error) { return f() }

// Rows hands out an image from top to bottom.
type Rows interface {
	// Read fills pixels with the next whole rows, at four bytes a pixel.
	Read(pixels []byte) error
}

// Rows starts to decode from the top. It may be called again.
func (f *File) Rows() (Rows, error) { return f.codec.rows() }

// Pixels decodes the whole image, at four bytes a pixel.
func (f *File) Pixels() ([]byte, error) {
	rows, err := f.Rows()
	if err != nil {
		return nil, err
	}
	pixels := make([]byte, 4*f.Width*f.Height)
	return pixels, rows.Read(pixels)
}

// newFile checks a header's size against the limit, and against the most
// pixels that the file's bytes could describe.
func newFile(format string, width, height, mostPixels int64, c codec) (*File, error) {
	switch {
	case width > MaxSide || height > MaxSide:
		return nil, problem.Problem{
			Message: fmt.Sprintf("the image is %dx%d, and a side may be at most %d", width, height, MaxSide),
			Fix:     "scale it down or split it",
		}
	case width == 0 || height == 0:
		return nil, damaged(format, "its size is %dx%d", width, height)
	case width*height > mostPixels:
		return nil, problem.Problem{
			Message: fmt.Sprintf("the %s is cut short: it has too few bytes for %dx%d pixels", format, width, height),
			Fix:     exportAgain,
		}
	}
	return &File{Width: int(width), Height: int(height), Bits: 8, codec: c}, nil
}

const exportAgain = "restore the file, or export it again"

func damaged(format, cause string, args ...any) error {
	return problem.Problem{Message: fmt.Sprintf("the %s is damaged: %s", format, fmt.Sprintf(cause, args...)), Fix: exportAgain}
}

func cutShort(format string) error {
	return problem.Problem{Message: fmt.Sprintf("the %s is cut short", format), Fix: exportAgain}
}

func unsupported(format, feature string) error {
	return problem.Problem{Message: fmt.Sprintf("the %s has %s, which Galley does not read", format, feature), Fix: saveAsPNG}
}

const saveAsPNG = "save it as PNG; or, to ship it as it is, add it to raw in cook.toml"

var errPastEnd = errors.New("decode: read past the last row")

// decoded is the rest of an image that had to be decoded whole.
type decoded []byte

func (d *decoded) Read(pixels []byte) error {
	if len(pixels) > len(*d) {
		return errPastEnd
	}
	*d = (*d)[copy(pixels, *d):]
	return nil
}

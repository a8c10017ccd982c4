// Package decode decodes PNG, JPEG and TGA files into rows of RGBA8.
//
// The decoder is chosen by content, since files get misnamed. Samples come
// back as they are stored: gamma, colour profiles and Exif orientation are not
// applied, and alpha is not premultiplied.
//
// PNG is decoded here because image/png takes about four times as long (see
// BenchmarkDecode), which is longer than all the rest of cooking a texture,
// and returns only whole images.
package decode

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/galley/galley/cooker/problem"
)

// MaxSide is the largest width or height that Open accepts.
const MaxSide = 16384

// File is an image whose header has been read.
type File struct {
	Width, Height int
	// Memory estimates the bytes that decoding holds, beside the caller's rows.
	Memory int64
	codec  codec
}

// codec is a parsed header of one format.
type codec interface {
	rows() (Rows, error)
}

// Rows hands out an image from top to bottom.
type Rows interface {
	// Read fills pixels with the next whole rows, at four bytes a pixel.
	Read(pixels []byte) error
}

// Open reads the header. It refuses an image with a side over MaxSide, or with
// more pixels than its bytes could hold, and allocates nothing for pixels.
// The File keeps data.
func Open(data []byte) (*File, error) {
	switch {
	case len(data) == 0:
		return nil, problem.Problem{Message: "the image is an empty file", Fix: exportAgain}
	case bytes.HasPrefix(data, []byte(pngSignature[:4])):
		return openPNG(data)
	case bytes.HasPrefix(data, []byte("\xff\xd8\xff")):
		return openJPEG(data)
	case isTGA(data):
		return openTGA(data)
	}
	return nil, foreign(data)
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
	return &File{Width: int(width), Height: int(height), codec: c}, nil
}

const exportAgain = "restore the file, or export it again"

func damaged(format, cause string, args ...any) error {
	return problem.Problem{Message: fmt.Sprintf("the %s is damaged: %s", format, fmt.Sprintf(cause, args...)), Fix: exportAgain}
}

func cutShort(format string) error {
	return problem.Problem{Message: fmt.Sprintf("the %s is cut short", format), Fix: exportAgain}
}

// signatures name the formats that turn up under an image's extension.
var signatures = []struct {
	at          int
	magic, name string
}{
	{8, "WEBP", "a WebP image"},
	{0, "DDS ", "a DDS texture"},
	{0, "\xabKTX", "a KTX texture"},
	{0, "8BPS", "a Photoshop (PSD) document"},
	{0, "#?R", "a Radiance HDR image"},
	{0, "\x76\x2f\x31\x01", "an OpenEXR image"},
	{0, "GIF8", "a GIF image"},
	{0, "BM", "a BMP image"},
	{0, "II*\x00", "a TIFF image"},
	{0, "MM\x00*", "a TIFF image"},
	{4, "ftyp", "an AVIF or HEIC image"},
	{0, "\xff\x0a", "a JPEG XL image"},
	{4, "JXL ", "a JPEG XL image"},
	{0, "gimp xcf", "a GIMP document"},
	{0, "<", "HTML or SVG text"},
}

// foreign says what a file is, given that no decoder takes it.
func foreign(data []byte) error {
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return problem.Problem{Message: "the file is a Git LFS pointer, not the image itself", Fix: "run: git lfs pull"}
	}
	for _, s := range signatures {
		if len(data) > s.at && bytes.HasPrefix(data[s.at:], []byte(s.magic)) {
			return problem.Problem{Message: "the file is " + s.name + ", which Galley does not read", Fix: "save it as PNG, JPEG or TGA"}
		}
	}
	return problem.Problem{Message: "the file is not a PNG, JPEG or TGA image", Fix: exportAgain}
}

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

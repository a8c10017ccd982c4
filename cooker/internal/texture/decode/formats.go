package decode

import (
	"bytes"

	"github.com/galley/galley/cooker/problem"
)

// format is a kind of image file.
type format struct {
	extension string
	// name completes "the file is".
	name string
	is   func(data []byte) bool
	// open is nil for a format that turns up under an image's extension, and is not read.
	open func(data []byte) (*File, error)
}

// formats are tried in order. TGA has no signature, so it is known by a
// plausible header.
var formats = []format{
	{".png", "a PNG image", signed(0, pngSignature[:4]), openPNG},
	{".aseprite", "an Aseprite file", IsAseprite, openAseprite},
	{".ase", "a set of Adobe swatches or a 3ds Max scene", IsOtherASE, nil},
	{".jpg", "a JPEG image", signed(0, "\xff\xd8\xff"), openJPEG},
	{".tga", "a TGA image", isTGA, openTGA},
	{".webp", "a WebP image", signed(8, "WEBP"), openWebP},
	{".dds", "a DDS texture", signed(0, "DDS "), openDDS},
	{".ktx2", "a KTX2 texture", signed(0, "\xabKTX 20"), openKTX2},
	{".ktx", "a KTX 1 texture", signed(0, "\xabKTX"), nil},
	{".psd", "a Photoshop (PSD) document", signed(0, "8BPS"), openPSD},
	{".hdr", "a Radiance HDR image", signed(0, "#?R"), openRadiance},
	{".exr", "an OpenEXR image", signed(0, "\x76\x2f\x31\x01"), openEXR},
	{".gif", "a GIF image", signed(0, "GIF8"), openGIF},
	{".bmp", "a BMP image", signed(0, "BM"), openBMP},
	{".tif", "a TIFF image", signed(0, "II*\x00"), openTIFF},
	{".tif", "a TIFF image", signed(0, "MM\x00*"), openTIFF},
	{".tif", "a BigTIFF image", signed(0, "II+\x00"), nil},
	{".avif", "an AVIF or HEIC image", signed(4, "ftyp"), nil},
	{".jxl", "a JPEG XL image", signed(0, "\xff\x0a"), nil},
	{".jxl", "a JPEG XL image", signed(4, "JXL "), nil},
	{".xcf", "a GIMP document", signed(0, "gimp xcf"), nil},
	{".svg", "HTML or SVG text", signed(0, "<"), nil},
}

// signed knows a format by the bytes at an offset.
func signed(offset int, signature string) func([]byte) bool {
	return func(data []byte) bool { return len(data) > offset && bytes.HasPrefix(data[offset:], []byte(signature)) }
}

// formatOf returns the zero format for data that is in none.
func formatOf(data []byte) format {
	for _, f := range formats {
		if f.is(data) {
			return f
		}
	}
	return format{}
}

// Extension returns the usual extension of an image's format, whether or not
// Open reads that format, or "" if it is unknown.
func Extension(data []byte) string { return formatOf(data).extension }

// Open reads the header. It refuses an image with a side over MaxSide, or with
// more pixels than its bytes could hold, and allocates nothing for pixels.
// The File keeps data.
func Open(data []byte) (*File, error) {
	switch f := formatOf(data); {
	case f.open != nil:
		return f.open(data)
	case f.name != "":
		return nil, problem.Problem{Message: "the file is " + f.name + ", which Galley does not read", Fix: saveAsPNG}
	case len(data) == 0:
		return nil, problem.Problem{Message: "the image is an empty file", Fix: exportAgain}
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return nil, problem.Problem{Message: "the file is a Git LFS pointer, not the image itself", Fix: "run: git lfs pull"}
	}
	return nil, problem.Problem{Message: "the file is not an image in any format that Galley reads", Fix: exportAgain}
}

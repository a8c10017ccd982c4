package decode_test

import (
	"bytes"
	"image"
	"image/color/palette"
	"image/gif"
	"os"
	"path/filepath"
	"testing"

	"github.com/mrjoshuak/go-openexr/exr"
)

func TestAGIFThatEndsInALaterFrameIsRefused(t *testing.T) {
	frame := image.NewPaletted(image.Rect(0, 0, 16, 16), palette.Plan9)
	for i := range frame.Pix {
		frame.Pix[i] = byte(i)
	}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &gif.GIF{Image: []*image.Paletted{frame, frame}, Delay: []int{1, 1}}); err != nil {
		t.Fatal(err)
	}
	if _, err := pixelsOf(file.Bytes()[:file.Len()-1]); err != nil {
		t.Errorf("with no trailer: %v", err)
	}
	if _, err := pixelsOf(file.Bytes()[:file.Len()-100]); err == nil {
		t.Error("half of a frame was taken")
	}
}

func TestAnEXRThatEndsInZerosIsRefused(t *testing.T) {
	const side = 96
	header := exr.NewScanlineHeader(side, side)
	header.SetCompression(exr.CompressionPIZ)
	frame := exr.NewFrameBuffer()
	for _, name := range header.Channels().Names() {
		values := make([]float32, side*side)
		for i := range values {
			values[i] = float32(i % 7)
		}
		frame.Set(name, exr.NewSliceFromFloat32(values, side, side))
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "sky.exr"))
	check(err)
	writer, err := exr.NewScanlineWriter(file, header)
	check(err)
	writer.SetFrameBuffer(frame)
	check(writer.WritePixels(0, side-1))
	check(writer.Close())
	check(file.Close())
	data, err := os.ReadFile(file.Name())
	check(err)
	_, err = pixelsOf(data)
	check(err)

	clear(data[len(data)*6/10:])
	if _, err := pixelsOf(data); err == nil {
		t.Error("the zeros were taken for pixels")
	}
}

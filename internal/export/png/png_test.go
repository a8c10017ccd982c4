package png_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	standard "image/png"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/export/png"
)

func ExampleMip() {
	cooked, _ := ktx2.New(ktx2.Shape{Format: ktx2.BC4, Width: 20, Height: 12, Levels: 2})
	file, _ := png.Mip(nil, cooked.Texture, 1)
	header, _ := standard.DecodeConfig(bytes.NewReader(file))
	fmt.Println(header.Width, header.Height)
	// Output: 10 6
}

// noise is a texture of any bytes, which are always valid. Its larger sizes take several bands.
func noise(t *testing.T, format ktx2.Format, size image.Point) ktx2.Texture {
	t.Helper()
	texture, err := ktx2.New(ktx2.Shape{Format: format, Width: size.X, Height: size.Y, Levels: 1})
	if err != nil {
		t.Fatal(err)
	}
	_, _ = rand.NewChaCha8([32]byte{}).Read(texture.Level(0))
	return texture.Texture
}

var formats = []ktx2.Format{ktx2.BC7, ktx2.BC5, ktx2.BC4, ktx2.RGBA8}

func pixelsOf(t *testing.T, file []byte) []byte {
	t.Helper()
	decoded, err := standard.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	if plain, hasAlpha := decoded.(*image.NRGBA); hasAlpha {
		return plain.Pix
	}
	opaque := image.NewRGBA(decoded.Bounds())
	draw.Draw(opaque, opaque.Rect, decoded, image.Point{}, draw.Src)
	return opaque.Pix
}

func TestAMipHasTheTexturesPixelsOnAnyCores(t *testing.T) {
	for _, format := range formats {
		for _, size := range []image.Point{{1, 1}, {3, 9}, {16383, 37}} {
			texture := noise(t, format, size)
			want, _ := texture.Image(0)
			file, err := png.Mip(work.NewPool(3), texture, 0)
			if err != nil || !bytes.Equal(pixelsOf(t, file), want.Pix) {
				t.Fatalf("%v at %v has other pixels; %v", format, size, err)
			}
			if alone, _ := png.Mip(nil, texture, 0); !bytes.Equal(alone, file) {
				t.Errorf("%v at %v depends on the cores", format, size)
			}
		}
	}
}

func TestAlphaIsWrittenOnlyIfAPixelHasIt(t *testing.T) {
	const width, height, colorTypeAt = 1024, 300, 25
	pixels := bytes.Repeat([]byte{255}, 4*width*height)
	for alpha, colorType := range map[byte]byte{255: 2, 254: 6} {
		pixels[len(pixels)-1] = alpha
		file, err := png.Encode(nil, png.Picture{Width: width, Height: height, Rows: func(to []byte, y int) error {
			copy(to, pixels[4*width*y:])
			return nil
		}})
		if err != nil || file[colorTypeAt] != colorType || !bytes.Equal(pixelsOf(t, file), pixels) {
			t.Errorf("a last alpha of %d did not give colour type %d and the same pixels; %v", alpha, colorType, err)
		}
	}
}

func TestErrorsAreReturned(t *testing.T) {
	want := errors.New("no rows")
	if _, err := png.Encode(nil, png.Picture{Width: 1, Height: 1, Rows: func([]byte, int) error { return want }}); !errors.Is(err, want) {
		t.Errorf("got %v", err)
	}
	if _, err := png.Mip(nil, noise(t, ktx2.BC4, image.Pt(4, 4)), -1); err == nil {
		t.Error("there is a mip -1")
	}
}

package bc_test

import (
	"fmt"
	"image"
	"image/color"

	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/measure"
)

func ExampleEncode() {
	const width, height = 100, 150
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetNRGBA(i%width, i/width, color.NRGBA{R: uint8(i % width), G: uint8(i / width), B: 40, A: 255})
	}

	blocks := make([]byte, bcn.BC7.Size(width, height))
	var loss bc.Loss
	for top := 0; top < height; top += bc.BandRows {
		band := bc.Band{
			Pixels: picture.Pix[top*picture.Stride:],
			Stride: picture.Stride,
			Width:  width,
			Height: min(height-top, bc.BandRows),
		}
		loss.Add(bc.Encode(blocks[bcn.BC7.Size(width, top):], band, bcn.BC7, bc.Default))
	}
	fmt.Println(len(blocks), "bytes")
	fmt.Println("over 50 dB:", measure.PSNR(loss.Color, 3*width*height) > 50)
	fmt.Println("alpha error:", loss.Alpha)
	// Output:
	// 15200 bytes
	// over 50 dB: true
	// alpha error: 0
}

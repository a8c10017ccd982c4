package ktx2

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"

	"github.com/galley/galley/internal/bcn"
)

// Image decodes a level, for an engine that cannot upload blocks. A mask
// comes back grey, in 8 bits, and a BC5 normal with its Z in blue.
func (t Texture) Image(level int) (*image.NRGBA, error) {
	if err := t.CheckLevel(level); err != nil {
		return nil, err
	}
	width, height := t.LevelSize(level)
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	return picture, t.Rows(picture.Pix, level, 0)
}

// CheckLevel returns an error that lists the levels, unless this is one of them.
func (s Shape) CheckLevel(level int) error {
	if level < 0 || level >= s.Levels {
		return fmt.Errorf("texture has no mip %d: its mips are 0 to %d", level, s.Levels-1)
	}
	return nil
}

// Rows is Image for the whole rows that fill pixels, at four bytes a pixel. The
// first is row y, which is a multiple of four.
func (t Texture) Rows(pixels []byte, level, y int) error {
	if err := t.CheckLevel(level); err != nil {
		return err
	}
	width, height := t.LevelSize(level)
	count := len(pixels) / (4 * width)
	if y < 0 || y%bcn.BlockSide != 0 || count > height-y || len(pixels) != 4*width*count {
		return fmt.Errorf("%d bytes from row %d are not whole rows from the top of a block, in a mip of %dx%d", len(pixels), y, width, height)
	}
	stored := t.Level(level)[t.Format.Size(width, y):]
	if t.Format == R16 {
		narrowGray(pixels, stored)
		return nil
	}
	blocks, compressed := t.Format.compression()
	if !compressed {
		copy(pixels, stored)
		return nil
	}
	if err := blocks.Decode(pixels, 4*width, stored, width, count); err != nil {
		return err
	}
	switch t.Format {
	case BC4:
		for i := 0; i < len(pixels); i += 4 {
			pixels[i+1], pixels[i+2] = pixels[i], pixels[i]
		}
	case BC5:
		for i := 0; i < len(pixels); i += 4 {
			pixels[i+2] = normalZ(pixels[i], pixels[i+1])
		}
	}
	return nil
}

func narrowGray(pixels, stored []byte) {
	for i := range len(pixels) / 4 {
		gray := (uint32(binary.LittleEndian.Uint16(stored[2*i:])) + 128) / 257
		binary.LittleEndian.PutUint32(pixels[4*i:], gray*0x010101|0xff<<24)
	}
}

// normalZ completes a unit vector whose bytes map 0 to -1 and 255 to 1.
func normalZ(red, green uint8) uint8 {
	x, y := 2*int(red)-255, 2*int(green)-255
	z := int(math.Sqrt(float64(max(255*255-x*x-y*y, 0))))
	return uint8((z + 256) / 2)
}

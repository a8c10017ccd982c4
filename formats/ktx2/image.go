package ktx2

import (
	"fmt"
	"image"
	"math"
)

// Image decodes a level, for an engine that cannot upload blocks. A mask comes
// back grey, in 8 bits, and a BC5 normal with its Z in blue. HDR colours are
// clamped, and encoded as sRGB. A cube's faces come one under another.
func (t Texture) Image(level int) (*image.NRGBA, error) {
	if err := t.CheckLevel(level); err != nil {
		return nil, err
	}
	width, height := t.ImageSize(level)
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	return picture, t.Rows(picture.Pix, level, 0)
}

// ImageSize returns the size of a decoded level, with all its faces.
func (s Shape) ImageSize(level int) (width, height int) {
	width, height = s.LevelSize(level)
	return width, height * s.Faces()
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
	if err := decodeRows(t, pixels, level, y, t.Format.traits().RGBA8); err != nil {
		return err
	}
	if t.Format == BC5 || t.Format == BC5Signed {
		for i := 0; i < len(pixels); i += 4 {
			pixels[i+2] = normalZ(pixels[i], pixels[i+1])
		}
	}
	return nil
}

// Floats is Rows with four floats a pixel, which are neither clamped nor
// converted to or from sRGB.
func (t Texture) Floats(values []float32, level, y int) error {
	return decodeRows(t, values, level, y, t.Format.traits().Floats)
}

func decodeRows[T byte | float32](t Texture, pixels []T, level, y int, decode func(pixels []T, stored []byte, width int) error) error {
	if err := t.CheckLevel(level); err != nil {
		return err
	}
	width, height := t.LevelSize(level)
	row := 4 * width
	if y < 0 || y%4 != 0 || len(pixels)/row > height*t.Faces()-y || len(pixels)%row != 0 {
		return fmt.Errorf("%d bytes from row %d are not whole rows from the top of a block, in a mip of %dx%d", len(pixels), y, width, height)
	}
	_, blockHeight, _ := t.Format.traits().Block()
	for len(pixels) > 0 {
		top := y % height
		count := min(len(pixels)/row, height-top)
		// Where a face is not whole blocks, the rows may start within one.
		above := top % blockHeight
		decoded := pixels[:count*row]
		if above > 0 {
			decoded = make([]T, (above+count)*row)
		}
		if err := decode(decoded, t.Face(level, y/height)[t.Format.Size(width, top-above):], width); err != nil {
			return err
		}
		if above > 0 {
			copy(pixels, decoded[above*row:])
		}
		pixels = pixels[count*row:]
		y += count
	}
	return nil
}

// normalZ completes a unit vector whose bytes map 0 to -1 and 255 to 1.
func normalZ(red, green uint8) uint8 {
	x, y := 2*int(red)-255, 2*int(green)-255
	z := int(math.Sqrt(float64(max(255*255-x*x-y*y, 0))))
	return uint8((z + 256) / 2)
}

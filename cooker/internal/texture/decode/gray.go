package decode

import (
	"encoding/binary"
	"image"
	"image/color"
)

// Gray16 decodes the whole image as heights from 0 to 65535. A 16-bit file
// keeps all of its precision. Colour gives its luma, and alpha is ignored.
func (f *File) Gray16() (*image.Gray16, error) {
	if png, isPNG := f.codec.(*pngFile); isPNG && png.depth == 16 {
		pixels, err := png.whole(2, png.gray16)
		if err != nil {
			return nil, err
		}
		return &image.Gray16{Pix: pixels, Stride: 2 * f.Width, Rect: image.Rect(0, 0, f.Width, f.Height)}, nil
	}
	if whole, isWhole := f.codec.(grayCodec); isWhole && f.Bits == 16 {
		return whole.gray16()
	}
	rows, err := f.Rows()
	if err != nil {
		return nil, err
	}
	gray := image.NewGray16(image.Rect(0, 0, f.Width, f.Height))
	row := make([]byte, 4*f.Width)
	for y := range f.Height {
		if err := rows.Read(row); err != nil {
			return nil, err
		}
		for x := range f.Width {
			gray.SetGray16(x, y, color.Gray16{Y: Height(row[4*x:])})
		}
	}
	return gray, nil
}

// Height returns the height that a pixel of 8-bit red, green and blue stands for.
func Height(pixel []byte) uint16 {
	return luma(257*uint16(pixel[0]), 257*uint16(pixel[1]), 257*uint16(pixel[2]))
}

// AsDeepGray returns a view of a 16-bit file that keeps its depth, or nil for any
// other file. Each pixel has its red in the first two bytes, little-endian, and
// the other two are zero if it is opaque and grey.
func (f *File) AsDeepGray() *File {
	source, isDeep := f.codec.(deepCodec)
	if !isDeep || f.Bits != 16 {
		return nil
	}
	deep := *f
	deep.codec = rowsFunc(source.deepRows)
	return &deep
}

// grayCodec is a format that keeps its own precision as heights.
type grayCodec interface {
	gray16() (*image.Gray16, error)
}

// deepCodec is a format that may have 16 bits.
type deepCodec interface {
	deepRows() (Rows, error)
}

func (p *pngFile) deepRows() (Rows, error) { return p.rowsThrough(p.deepGray) }

// asDeepGray packs a pixel as File.AsDeepGray gives it.
func asDeepGray(rgba [4]uint16) uint32 {
	differs := (rgba[0] ^ rgba[1]) | (rgba[0] ^ rgba[2]) | ^rgba[3]
	return uint32(rgba[0]) | uint32(differs)<<16
}

func (p *pngFile) deepGray(pixels, row []byte) {
	if p.samples == 1 && p.transparency == nil {
		for i := range len(pixels) / 4 {
			binary.LittleEndian.PutUint32(pixels[4*i:], uint32(binary.BigEndian.Uint16(row[2*i:])))
		}
		return
	}
	for i := range len(pixels) / 4 {
		binary.LittleEndian.PutUint32(pixels[4*i:], asDeepGray(p.pixel(row, i)))
	}
}

// gray16 converts a row of 16-bit samples to big-endian luma.
func (p *pngFile) gray16(pixels, row []byte) {
	for i := range len(pixels) / 2 {
		rgba := p.pixel(row, i)
		binary.BigEndian.PutUint16(pixels[2*i:], luma(rgba[0], rgba[1], rgba[2]))
	}
}

// luma has the weights of BT.601, which sum to one, so that grey is unchanged.
func luma(red, green, blue uint16) uint16 {
	return uint16((19595*uint32(red) + 38470*uint32(green) + 7471*uint32(blue) + 1<<15) >> 16)
}

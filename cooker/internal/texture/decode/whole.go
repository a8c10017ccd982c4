package decode

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"io"
	"slices"
	"sync"

	"github.com/galley/galley/cooker/problem"
)

// wholeImage is a format that is decoded at once, and only once. Its picture may
// cover only a part of the canvas, the rest of which is transparent.
type wholeImage struct {
	canvas  image.Point
	picture func() (image.Image, error)
}

// newWhole checks a header's size as newFile does, and decodes nothing yet.
func newWhole(format string, width, height int, mostPixels int64, decode func() (image.Image, error)) (*File, error) {
	whole := wholeImage{canvas: image.Pt(width, height)}
	whole.picture = sync.OnceValues(func() (image.Image, error) {
		picture, err := decode()
		return picture, libraryError(format, err)
	})
	file, err := newFile(format, int64(width), int64(height), mostPixels, whole)
	if err == nil {
		file.Memory = 8 * int64(width) * int64(height)
	}
	return file, err
}

// libraryError words a decoder's error as the others are.
func libraryError(format string, err error) error {
	_, worded := errors.AsType[problem.Problem](err)
	switch {
	case err == nil || worded:
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return cutShort(format)
	}
	return damaged(format, "%.200v", err)
}

func (w wholeImage) rows() (Rows, error) { return w.rowsThrough(narrowRowOf) }

func (w wholeImage) deepRows() (Rows, error) {
	return w.rowsThrough(func(pixels []byte, picture image.Image, from image.Point) {
		for i := range len(pixels) / 4 {
			binary.LittleEndian.PutUint32(pixels[4*i:], asDeepGray(deepPixel(picture, from.X+i, from.Y)))
		}
	})
}

// rowConverter fills pixels from a row of a picture, starting at a point.
type rowConverter func(pixels []byte, picture image.Image, from image.Point)

func (w wholeImage) rowsThrough(convert rowConverter) (Rows, error) {
	picture, err := w.picture()
	return &wholeRows{canvas: w.canvas, picture: picture, convert: convert}, err
}

func (w wholeImage) gray16() (*image.Gray16, error) {
	picture, err := w.picture()
	if err != nil {
		return nil, err
	}
	gray := image.NewGray16(image.Rectangle{Max: w.canvas})
	for y := range w.canvas.Y {
		for x := range w.canvas.X {
			rgba := deepPixel(picture, x, y)
			gray.SetGray16(x, y, color.Gray16{Y: luma(rgba[0], rgba[1], rgba[2])})
		}
	}
	return gray, nil
}

type wholeRows struct {
	canvas  image.Point
	picture image.Image
	convert rowConverter
	y       int
}

func (r *wholeRows) Read(pixels []byte) error {
	for row := range slices.Chunk(pixels, 4*r.canvas.X) {
		if r.y == r.canvas.Y {
			return errPastEnd
		}
		covered := r.picture.Bounds().Intersect(image.Rect(0, r.y, r.canvas.X, r.y+1))
		if covered.Dx() < r.canvas.X {
			clear(row)
		}
		if !covered.Empty() {
			r.convert(row[4*covered.Min.X:4*covered.Max.X], r.picture, covered.Min)
		}
		r.y++
	}
	return nil
}

// narrowRowOf is the rowConverter to RGBA8.
func narrowRowOf(pixels []byte, picture image.Image, from image.Point) {
	switch picture := picture.(type) {
	case *image.NRGBA:
		copy(pixels, picture.Pix[picture.PixOffset(from.X, from.Y):])
	case *image.RGBA:
		copy(pixels, picture.Pix[picture.PixOffset(from.X, from.Y):])
		unpremultiply(pixels)
	case *image.Gray:
		for i, gray := range picture.Pix[picture.PixOffset(from.X, from.Y):][:len(pixels)/4] {
			binary.LittleEndian.PutUint32(pixels[4*i:], uint32(gray)*0x010101|0xff<<24)
		}
	case *image.Paletted:
		var colors [256]uint32
		for i, entry := range picture.Palette[:min(len(picture.Palette), len(colors))] {
			colors[i] = narrow(channelsOf(entry))
		}
		for i, index := range picture.Pix[picture.PixOffset(from.X, from.Y):][:len(pixels)/4] {
			binary.LittleEndian.PutUint32(pixels[4*i:], colors[index])
		}
	default:
		for i := range len(pixels) / 4 {
			binary.LittleEndian.PutUint32(pixels[4*i:], narrow(deepPixel(picture, from.X+i, from.Y)))
		}
	}
}

// deepPixel returns a pixel with straight alpha. The types of 16 bits are named
// because At allocates.
func deepPixel(picture image.Image, x, y int) [4]uint16 {
	switch picture := picture.(type) {
	case *image.Gray16:
		gray := picture.Gray16At(x, y).Y
		return [4]uint16{gray, gray, gray, 0xffff}
	case *image.NRGBA64:
		c := picture.NRGBA64At(x, y)
		return [4]uint16{c.R, c.G, c.B, c.A}
	case *image.RGBA64:
		return channelsOf(picture.RGBA64At(x, y))
	}
	return channelsOf(picture.At(x, y))
}

func channelsOf[Color color.Color](c Color) [4]uint16 {
	red, green, blue, alpha := c.RGBA()
	straight := func(value uint32) uint16 { return uint16(min(value, alpha) * 0xffff / max(alpha, 1)) }
	return [4]uint16{straight(red), straight(green), straight(blue), uint16(alpha)}
}

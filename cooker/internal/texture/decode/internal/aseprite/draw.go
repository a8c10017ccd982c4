package aseprite

import (
	"fmt"
	"image"
)

// Frame flattens the visible layers of a frame, counted from zero. It may be called
// from many goroutines.
func (f *File) Frame(frame int) (*image.NRGBA, error) { return f.flatten(frame, f.steps(frame), top) }

func (f *File) flatten(frame int, steps map[int][]step, group int) (*image.NRGBA, error) {
	canvas := image.NewNRGBA(image.Rect(0, 0, f.Width, f.Height))
	for _, s := range steps[group] {
		l := &f.layers[s.layer]
		with := brush{canvas: canvas, mode: l.mode, opacity: int(l.opacity)}
		if s.cel == nil {
			inner, err := f.flatten(frame, steps, s.layer)
			if err != nil {
				return nil, err
			}
			with.draw(inner.Pix, image.Point{}, inner.Rect.Max)
			continue
		}
		with.opacity = times(with.opacity, int(s.cel.opacity))
		if err := f.drawCel(s.cel, f.paletteFor(frame, l), with); err != nil {
			return nil, fmt.Errorf("layer %q of frame %d: %w", l.name, frame+1, err)
		}
	}
	return canvas, nil
}

func (f *File) drawCel(c *cel, colors *palette, with brush) error {
	if c.size.X == 0 || c.size.Y == 0 {
		return nil
	}
	if c.layout != nil {
		return f.drawTiles(c, colors, with)
	}
	stored, err := c.pixels(c.size.X * c.size.Y * f.pixelSize)
	if err == nil {
		with.draw(f.colors(stored, colors), c.at, c.size)
	}
	return err
}

func (c *cel) pixels(size int) ([]byte, error) {
	switch {
	case c.compressed:
		return inflate(c.data, size)
	case len(c.data) < size:
		return nil, errFewPixels
	}
	return c.data[:size], nil
}

// brush is a way to draw on a canvas.
type brush struct {
	canvas  *image.NRGBA
	mode    mode
	opacity int
}

// draw blends RGBA pixels of a size onto the canvas, and drops what lies outside it.
func (b brush) draw(pixels []byte, at, size image.Point) {
	covered := image.Rectangle{at, at.Add(size)}.Intersect(b.canvas.Rect)
	covers := b.mode == normal && b.opacity == 255
	for y := covered.Min.Y; y < covered.Max.Y; y++ {
		from := pixels[rgba*((y-at.Y)*size.X+covered.Min.X-at.X):]
		to := b.canvas.Pix[b.canvas.PixOffset(covered.Min.X, y):]
		for x := range covered.Dx() {
			source, below := color(from[rgba*x:]), (*color)(to[rgba*x:])
			switch {
			case source[alpha] == 0:
			case covers && source[alpha] == 255:
				*below = source
			default:
				*below = b.mode.blend(*below, source, b.opacity)
			}
		}
	}
}

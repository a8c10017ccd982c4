package atlas

import (
	"context"
	"encoding/binary"
	"image"

	"github.com/galley/galley/cooker/internal/texture/rectpack"
	"github.com/galley/galley/formats/atlas"
)

// pack gives each picture its place. There is always a page, so that a frame with
// nothing in it can name one.
func pack(ctx context.Context, pictures []*picture, from *recipe) ([]rectpack.Page, error) {
	if len(pictures) == 0 {
		return []rectpack.Page{{Size: image.Pt(rectpack.Step, rectpack.Step)}}, nil
	}
	sizes := make([]image.Point, len(pictures))
	var area int64
	for i, p := range pictures {
		sizes[i] = image.Pt(from.padded(p.size.X), from.padded(p.size.Y))
		area += int64(sizes[i].X) * int64(sizes[i].Y)
	}
	if area > maxPacked {
		return nil, tooMuch(maxPacked, "pixels with their padding")
	}
	pages, err := rectpack.Pack(ctx, sizes, from.pageSize)
	for number, page := range pages {
		for _, item := range page.Items {
			p := pictures[item.ID]
			p.page = number
			p.at = item.Min.Add(item.Size().Sub(p.size).Div(2))
		}
	}
	return pages, err
}

// padded returns a picture's side with the padding at both ends. That never pushes
// it past a page which it would fit: it then spans the page, and has no neighbours
// along that side to be kept from.
func (r *recipe) padded(side int) int {
	limit := r.pageSize
	if side > limit {
		limit = atlas.MaxSide
	}
	return min(side+2*r.padding, limit)
}

// drawPage returns a page as a TGA file, which of all formats costs least to write
// and to read. Each pixel of the padding repeats the picture's nearest.
func drawPage(page *rectpack.Page, pictures []*picture) []byte {
	const headerSize, trueColor, fromTopWithAlpha = 18, 2, 0x28
	stride := pixelSize * page.Size.X
	file := make([]byte, headerSize+stride*page.Size.Y)
	file[2] = trueColor
	binary.LittleEndian.PutUint16(file[12:], uint16(page.Size.X))
	binary.LittleEndian.PutUint16(file[14:], uint16(page.Size.Y))
	file[16] = 8 * pixelSize
	file[17] = fromTopWithAlpha
	for _, item := range page.Items {
		p := pictures[item.ID]
		for y := item.Min.Y; y < item.Max.Y; y++ {
			from := p.pixels[pixelSize*p.size.X*nearest(y-p.at.Y, p.size.Y):]
			to := file[headerSize+y*stride:]
			for x := item.Min.X; x < item.Max.X; x++ {
				rgba := [pixelSize]byte(from[pixelSize*nearest(x-p.at.X, p.size.X):])
				*(*[pixelSize]byte)(to[pixelSize*x:]) = [...]byte{rgba[2], rgba[1], rgba[0], rgba[3]}
			}
		}
	}
	return file
}

func nearest(place, count int) int { return min(max(place, 0), count-1) }

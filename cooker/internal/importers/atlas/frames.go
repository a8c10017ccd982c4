package atlas

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"sync"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/atlas"
)

const pixelSize = 4

// frame is one picture of a sprite.
type frame struct {
	// picture is nil if nothing is visible.
	picture      *picture
	trim         image.Point
	milliseconds uint16
}

// picture is the pixels of one frame, or of several that are equal.
type picture struct {
	size   image.Point
	pixels []byte
	// These say where pack has put it. The padding lies around at.
	page int
	at   image.Point
}

func (f frame) record() atlas.Frame {
	record := atlas.Frame{Milliseconds: f.milliseconds}
	if p := f.picture; p != nil {
		record.Page = uint16(p.page)
		record.X, record.Y = uint16(p.at.X), uint16(p.at.Y)
		record.Width, record.Height = uint16(p.size.X), uint16(p.size.Y)
		record.Left, record.Top = uint16(f.trim.X), uint16(f.trim.Y)
	}
	return record
}

// readFrames decodes and trims every frame. It returns their pictures, each once, in
// the order in which the sprites first use them.
func readFrames(ctx context.Context, pool *work.Pool, sprites []*sprite, trim bool) ([]*picture, error) {
	type place struct {
		*sprite
		number int
	}
	var places []place
	for _, s := range sprites {
		for number := range s.frames {
			places = append(places, place{s, number})
		}
	}
	seen := gallery{pictures: map[likeness]*picture{}}
	failures := make([]error, len(places))
	pool.For(len(places), func(i int) {
		if ctx.Err() == nil && !seen.overflows() {
			failures[i] = places[i].readFrame(places[i].number, trim, &seen)
		}
	})
	if seen.overflows() {
		return nil, tooMuch(maxPacked, "pixels once they are trimmed")
	}
	var pictures []*picture
	listed := map[*picture]bool{nil: true}
	for _, at := range places {
		if p := at.frames[at.number].picture; !listed[p] {
			listed[p] = true
			pictures = append(pictures, p)
		}
	}
	return pictures, cmp.Or(ctx.Err(), inFiles(failures, func(i int) string { return places[i].name }))
}

func (s *sprite) readFrame(number int, trim bool, seen *gallery) error {
	pixels, err := s.decode(number)
	if err != nil {
		return err
	}
	kept := image.Rectangle{Max: s.size}
	visible := clearHidden(pixels, s.size.X)
	if trim {
		kept = visible
	}
	if !kept.Empty() {
		s.frames[number].picture = seen.add(crop(pixels, s.size.X, kept))
		s.frames[number].trim = kept.Min
	}
	return nil
}

// clearHidden returns the bounds of the visible pixels, and zeroes the others, so that
// pictures which look equal are equal.
func clearHidden(pixels []byte, width int) (visible image.Rectangle) {
	for y := 0; len(pixels) > 0; y++ {
		first, end := width, 0
		row := pixels[:pixelSize*width]
		for x := 0; len(row) >= pixelSize; x++ {
			if row[3] == 0 {
				clear(row[:pixelSize])
			} else {
				first, end = min(first, x), x+1
			}
			row = row[pixelSize:]
		}
		if end > 0 {
			visible = visible.Union(image.Rect(first, y, end, y+1))
		}
		pixels = pixels[pixelSize*width:]
	}
	return visible
}

// crop returns a rectangle of an image. It moves the pixels to the front of their slice.
func crop(pixels []byte, width int, to image.Rectangle) *picture {
	rowSize := pixelSize * to.Dx()
	for y := range to.Dy() {
		copy(pixels[y*rowSize:][:rowSize], pixels[pixelSize*((to.Min.Y+y)*width+to.Min.X):])
	}
	cropped := pixels[:rowSize*to.Dy()]
	if len(cropped) < len(pixels)/2 {
		cropped = bytes.Clone(cropped) // Or it would hold on to all that was trimmed.
	}
	return &picture{size: to.Size(), pixels: cropped}
}

// likeness is the same for equal pictures.
type likeness struct {
	width int
	hash  asset.Hash
}

// gallery keeps one of each picture. Its methods may be called from many goroutines.
type gallery struct {
	mutex    sync.Mutex
	pictures map[likeness]*picture
	pixels   int64
}

// add returns the picture that it keeps for p.
func (g *gallery) add(p *picture) *picture {
	key := likeness{p.size.X, asset.Sum(p.pixels)}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.pictures[key] == nil {
		g.pictures[key] = p
		g.pixels += int64(len(p.pixels) / pixelSize)
	}
	return g.pictures[key]
}

func (g *gallery) overflows() bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.pixels > maxPacked
}

package aseprite

import (
	"encoding/binary"
	"fmt"
	"image"
	"sync"
)

// tileset is a column of tiles.
type tileset struct {
	tile  image.Point
	count uint32
	// pixels is nil if the tiles are in another file.
	pixels func() ([]byte, error)
	// firstIsEmpty is false only in files from before Aseprite 1.3's release.
	firstIsEmpty bool
}

func (s *tileset) pixelCount() int64 {
	if s.pixels == nil {
		return 0
	}
	return min(int64(s.count), MaxFramePixels+1) * int64(s.tile.X) * int64(s.tile.Y)
}

func (p *parser) readTileset(r *reader) {
	const linksToFile, hasTiles, firstIsEmpty = 1, 2, 4
	id := r.long()
	flags := r.long()
	set := &tileset{count: r.long(), tile: image.Pt(int(r.word()), int(r.word())), firstIsEmpty: flags&firstIsEmpty != 0}
	r.skip(16)
	r.text()
	if flags&linksToFile != 0 {
		r.skip(8)
	}
	if flags&hasTiles != 0 {
		stream := r.take(r.long())
		pixelSize := p.pixelSize
		set.pixels = sync.OnceValues(func() ([]byte, error) { return inflate(stream, int(set.pixelCount())*pixelSize) })
	}
	// Cels keep the first set of an id, so that is the one that the limits must count.
	if p.tilesets[id] == nil {
		p.tilesets[id] = set
	}
}

// tileLayout says what the bits of a cel's tiles mean.
type tileLayout struct {
	set                        *tileset
	number, flipX, flipY, swap uint32
}

const tileSize = 4

func (p *parser) readTileLayout(r *reader, l *layer) (*tileLayout, error) {
	bits := r.word()
	layout := &tileLayout{set: p.tilesets[l.tileset], number: r.long(), flipX: r.long(), flipY: r.long(), swap: r.long()}
	r.skip(10)
	switch {
	case layout.set == nil:
		return nil, fmt.Errorf("the tile set of layer %q is missing", l.name)
	case layout.set.pixels == nil:
		return nil, Refusal(fmt.Sprintf("a layer %q whose tiles are in another file", l.name))
	case bits != 8*tileSize:
		return nil, Refusal(fmt.Sprintf("tiles of %d bits", bits))
	}
	return layout, nil
}

// drawTiles draws a cel of tiles. A number that the set lacks is an empty tile.
func (f *File) drawTiles(c *cel, colors *palette, with brush) error {
	layout, set := c.layout, c.layout.set
	tiles, err := inflate(c.data, tileSize*c.size.X*c.size.Y)
	if err != nil {
		return err
	}
	stored, err := set.pixels()
	if err != nil {
		return err
	}
	size := set.tile.X * set.tile.Y * f.pixelSize
	for i := range len(tiles) / tileSize {
		tile := binary.LittleEndian.Uint32(tiles[tileSize*i:])
		number := tile & layout.number
		if number >= set.count || number == 0 && set.firstIsEmpty {
			continue
		}
		pixels := f.colors(stored[int(number)*size:][:size], colors)
		at := c.at.Add(image.Pt(i%c.size.X*set.tile.X, i/c.size.X*set.tile.Y))
		with.draw(layout.flipped(pixels, tile), at, set.tile)
	}
	return nil
}

// flipped returns a tile's pixels with its axes swapped, and then mirrored. Of a tile
// that is not square, a swap keeps what still lies inside it.
func (l *tileLayout) flipped(pixels []byte, tile uint32) []byte {
	if tile&(l.flipX|l.flipY|l.swap) == 0 {
		return pixels
	}
	size := l.set.tile
	flipped := make([]byte, len(pixels))
	for i := range size.X * size.Y {
		x, y := i%size.X, i/size.X
		if tile&l.flipX != 0 {
			x = size.X - 1 - x
		}
		if tile&l.flipY != 0 {
			y = size.Y - 1 - y
		}
		if tile&l.swap != 0 {
			x, y = y, x
		}
		if x < size.X && y < size.Y {
			copy(flipped[rgba*i:][:rgba], pixels[rgba*(y*size.X+x):])
		}
	}
	return flipped
}

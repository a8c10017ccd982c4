// Package bcn describes and decodes the block-compressed texture formats BC1 to
// BC7. An image is a grid of 4x4-texel blocks, stored row by row; the blocks on
// the right and bottom edges may reach past the image.
package bcn

import (
	"encoding/binary"
	"fmt"
)

// Format is a block-compressed pixel format. Zero is none.
type Format uint8

// The formats.
const (
	BC1        Format = iota + 1 // red, green, blue and one bit of alpha
	BC2                          // BC1's colours, and four bits of alpha
	BC3                          // BC1's colours, and BC4 for alpha
	BC4                          // red
	BC5                          // red and green
	BC6H                         // red, green and blue as half floats that are not negative
	BC7                          // red, green, blue and alpha
	BC1Opaque                    // BC1, with black for its transparent texels
	BC4Signed                    // from -1 to 1
	BC5Signed                    // the same
	BC6HSigned                   // any finite half floats
)

// BlockSide is the width and height of a block in texels.
const BlockSide = 4

// codec is what sets a format apart.
type codec struct {
	name            string
	bytes, channels int
}

var codecs = [...]codec{
	BC1:        {"BC1", 8, 3},
	BC2:        {"BC2", 16, 3},
	BC3:        {"BC3", 16, 3},
	BC4:        {"BC4", 8, 1},
	BC5:        {"BC5", 16, 2},
	BC6H:       {"BC6H", 16, 3},
	BC7:        {"BC7", 16, 3},
	BC1Opaque:  {"BC1 opaque", 8, 3},
	BC4Signed:  {"BC4 signed", 8, 1},
	BC5Signed:  {"BC5 signed", 16, 2},
	BC6HSigned: {"BC6H signed", 16, 3},
}

func (f Format) codec() *codec {
	if int(f) >= len(codecs) {
		return &codecs[0]
	}
	return &codecs[f]
}

func (f Format) String() string { return f.codec().name }

// BlockSize returns the bytes in one block.
func (f Format) BlockSize() int { return f.codec().bytes }

// Channels returns how many colour channels the format keeps, alpha aside.
func (f Format) Channels() int { return f.codec().channels }

// PixelSize returns the bytes in a decoded pixel: 8 for the four half floats
// of BC6H, and 4 for the RGBA8 of the rest.
func (f Format) PixelSize() int {
	if f == BC6H || f == BC6HSigned {
		return 8
	}
	return 4
}

// Size returns the bytes in an image.
func (f Format) Size(width, height int) int {
	return Blocks(width) * Blocks(height) * f.BlockSize()
}

// Blocks returns how many blocks cover a row or column of texels.
func Blocks(texels int) int { return (texels + BlockSide - 1) / BlockSide }

// tile is a decoded block. A texel holds red in its lowest byte.
type tile [16]uint32

// Decode expands blocks into non-premultiplied pixels of PixelSize bytes, whose
// rows start stride bytes apart. As on a GPU, a missing colour channel reads 0,
// and missing alpha is opaque. Signed bytes run from 0 for -1 to 255 for 1. Any
// bytes are valid blocks; only a slice that is too short or an unknown format is
// an error.
func (f Format) Decode(pixels []byte, stride int, blocks []byte, width, height int) error {
	if err := f.Check(pixels, stride, blocks, width, height); err != nil {
		return err
	}
	c, pixelSize := f.codec(), f.PixelSize()
	var texels tile
	var halves halfTile
	for y := 0; y < height; y += BlockSide {
		for x := 0; x < width; x += BlockSide {
			place := pixels[y*stride+x*pixelSize:]
			columns, rows := min(width-x, BlockSide), min(height-y, BlockSide)
			if pixelSize == 4 {
				texels.decode(f, blocks)
				texels.store(place, stride, columns, rows)
			} else {
				halves.decode(blocks, f == BC6HSigned)
				halves.store(place, stride, columns, rows)
			}
			blocks = blocks[c.bytes:]
		}
	}
	return nil
}

// decode is a switch, since a call through a table would put the tile on the heap.
func (t *tile) decode(f Format, block []byte) {
	switch f {
	case BC1:
		t.decodeBC1(block)
	case BC2:
		t.decodeBC2(block)
	case BC3:
		t.decodeBC3(block)
	case BC4:
		t.decodeBC4(block)
	case BC5:
		t.decodeBC5(block)
	case BC7:
		t.decodeBC7(block)
	case BC1Opaque:
		t.decodeBC1Opaque(block)
	case BC4Signed:
		t.decodeBC4Signed(block)
	case BC5Signed:
		t.decodeBC5Signed(block)
	}
}

// Check reports whether pixels and blocks each have room for an image.
func (f Format) Check(pixels []byte, stride int, blocks []byte, width, height int) error {
	switch size := f.PixelSize(); {
	case f.BlockSize() == 0:
		return fmt.Errorf("%d is not a block format", f)
	case width < 1 || height < 1:
		return fmt.Errorf("an image of %dx%d has no pixels", width, height)
	case width > min(stride, len(pixels))/size || height-1 > (len(pixels)-width*size)/stride:
		return fmt.Errorf("%d bytes in rows of %d cannot hold %dx%d pixels", len(pixels), stride, width, height)
	case len(blocks) < f.Size(width, height):
		return fmt.Errorf("%dx%d in %v takes %d bytes, not %d", width, height, f, f.Size(width, height), len(blocks))
	}
	return nil
}

func (t *tile) store(pixels []byte, stride, width, height int) {
	for y := range height {
		row, texels := pixels[y*stride:], (*[4]uint32)(t[y*4:])
		if width == BlockSide {
			binary.LittleEndian.PutUint64(row[8:], uint64(texels[2])|uint64(texels[3])<<32)
			binary.LittleEndian.PutUint64(row, uint64(texels[0])|uint64(texels[1])<<32)
			continue
		}
		for x, texel := range texels[:width] {
			binary.LittleEndian.PutUint32(row[x*4:], texel)
		}
	}
}

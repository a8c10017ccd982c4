// Package bcn describes and decodes the block-compressed texture formats BC7,
// BC5 and BC4. An image is a grid of 4x4-texel blocks, stored row by row; the
// blocks on the right and bottom edges may reach past the image.
package bcn

import (
	"encoding/binary"
	"fmt"
)

// Format is a block-compressed pixel format. Its value is the number in its name.
type Format uint8

// The formats. BC4 and BC5 are the unsigned kinds.
const (
	BC4 Format = 4 // red
	BC5 Format = 5 // red and green
	BC7 Format = 7 // red, green, blue and alpha
)

// OfVulkan returns the format of the blocks in a VkFormat, or false if it has none of these.
func OfVulkan(vkFormat uint32) (Format, bool) {
	switch vkFormat {
	case 139: // VK_FORMAT_BC4_UNORM_BLOCK
		return BC4, true
	case 141: // VK_FORMAT_BC5_UNORM_BLOCK
		return BC5, true
	case 145, 146: // VK_FORMAT_BC7_UNORM_BLOCK and _SRGB_BLOCK
		return BC7, true
	}
	return 0, false
}

// BlockSide is the width and height of a block in texels.
const BlockSide = 4

func (f Format) String() string { return fmt.Sprintf("BC%d", uint8(f)) }

// BlockSize returns the bytes in one block.
func (f Format) BlockSize() int {
	if f == BC4 {
		return 8
	}
	return 16
}

// Channels returns how many colour channels the format keeps, alpha aside.
func (f Format) Channels() int {
	switch f {
	case BC4:
		return 1
	case BC5:
		return 2
	}
	return 3
}

// Size returns the bytes in an image.
func (f Format) Size(width, height int) int {
	return Blocks(width) * Blocks(height) * f.BlockSize()
}

// Blocks returns how many blocks cover a row or column of texels.
func Blocks(texels int) int { return (texels + BlockSide - 1) / BlockSide }

// tile is a decoded block. A texel holds red in its lowest byte.
type tile [16]uint32

// Decode expands blocks into non-premultiplied RGBA8 pixels, whose rows start
// stride bytes apart. As on a GPU, a missing colour channel reads 0, and missing
// alpha 255. Any bytes are valid blocks; only a slice that is too short or an
// unknown format is an error.
func (f Format) Decode(pixels []byte, stride int, blocks []byte, width, height int) error {
	if err := f.Check(pixels, stride, blocks, width, height); err != nil {
		return err
	}
	var texels tile
	for y := 0; y < height; y += BlockSide {
		for x := 0; x < width; x += BlockSide {
			switch f {
			case BC7:
				texels.decodeBC7(blocks)
			case BC5:
				texels.decodeRamps(binary.LittleEndian.Uint64(blocks), binary.LittleEndian.Uint64(blocks[8:]))
			case BC4:
				texels.decodeRamps(binary.LittleEndian.Uint64(blocks), 0)
			}
			blocks = blocks[f.BlockSize():]
			texels.store(pixels[y*stride+x*4:], stride, min(width-x, BlockSide), min(height-y, BlockSide))
		}
	}
	return nil
}

// Check reports whether RGBA8 pixels and blocks each have room for an image.
func (f Format) Check(pixels []byte, stride int, blocks []byte, width, height int) error {
	switch {
	case f != BC7 && f != BC5 && f != BC4:
		return fmt.Errorf("%v is not BC7, BC5 or BC4", f)
	case width < 1 || height < 1:
		return fmt.Errorf("an image of %dx%d has no pixels", width, height)
	case width > min(stride, len(pixels))/4 || height-1 > (len(pixels)-width*4)/stride:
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

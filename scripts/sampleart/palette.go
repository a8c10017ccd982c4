package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"

	"github.com/galley/galley/formats/vec"
)

// paint is a cell of the palette. Each is lighter at its top, which shades a
// part from its foot to its head.
type paint int

const (
	team paint = iota // drawn with the material that a game tints
	skin
	hair
	leather
	linen
	straw
	steel
	iron
	plaster
	stone
	darkStone
	wood
	timber
	cutWood
	tile
	shadow
	needles
	leaves
	youngLeaves
	moss
	soil
	wheat
	gold
	glow
	pumpkin
	paints
)

var colours = [paints]uint32{
	team: 0xffffff, skin: 0xf7c8a0, hair: 0x8a5230, leather: 0x8b5e3c, linen: 0xeadfc4, straw: 0xecc96e,
	steel: 0xd3dce4, iron: 0x6c7682, plaster: 0xf6ead0, stone: 0xb9b7b0, darkStone: 0x8a8c90, wood: 0xbd8a55,
	timber: 0x7a5236, cutWood: 0xecca94, tile: 0xcd6a48, shadow: 0x2b2630, needles: 0x3f8f5c, leaves: 0x68ad48,
	youngLeaves: 0x92c552, moss: 0x587f45, soil: 0x7d5a3e, wheat: 0xf2cf5c, gold: 0xffd23c, glow: 0xffe29a,
	pumpkin: 0xf08a2c,
}

const (
	paletteSize, paletteColumns = 128, 8
	cellWidth, cellHeight       = 16, 32
	// cellMargin keeps filtering inside a cell.
	cellMargin = 4
)

// uv returns the place of a paint at a height from 0 to 1.
func (p paint) uv(height float32) vec.Vec2 {
	left, top := float32(p%paletteColumns*cellWidth), float32(p/paletteColumns*cellHeight)
	return vec.Vec2{(left + cellWidth/2) / paletteSize, vec.MulAdd(1-height, cellHeight-2*cellMargin, top+cellMargin) / paletteSize}
}

// shade darkens a colour by a percentage. Blue fades least, as in daylight shadow.
func shade(p paint, percent int) color.NRGBA {
	channel := func(shift, percent int) uint8 { return uint8(int(colours[p]>>shift&0xff) * (100 - percent) / 100) }
	return color.NRGBA{R: channel(16, percent), G: channel(8, percent), B: channel(0, percent*3/4), A: 0xff}
}

func palettePNG() ([]byte, error) {
	return encodePNG(paletteSize, func(x, y int) color.NRGBA {
		return shade(min(paint(y/cellHeight*paletteColumns+x/cellWidth), paints-1), y%cellHeight*3/4)
	})
}

// encodePNG stores the pixels uncompressed, so that the bytes do not follow
// changes to Go's compressor.
func encodePNG(size int, pixel func(x, y int) color.NRGBA) ([]byte, error) {
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			picture.SetNRGBA(x, y, pixel(x, y))
		}
	}
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, picture)
	return file.Bytes(), err
}

// noise returns a number from 0 to limit-1 that depends only on its inputs.
func noise(limit int, inputs ...int) int {
	state := uint32(0x9e3779b9)
	for _, input := range inputs {
		state = (state ^ uint32(input)) * 0x85ebca6b
		state ^= state >> 15
	}
	return int(state % uint32(limit))
}

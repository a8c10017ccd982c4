// Package asepritetest writes small Aseprite files for tests.
package asepritetest

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"slices"
)

// File is a document. Frame n, counted from one, lasts 10n milliseconds.
type File struct {
	Width, Height int
	// Depth is 8, 16 or 32, which zero stands for.
	Depth       int
	GroupsBlend bool
	ClearIndex  uint8
	Frames      [][]Chunk
}

// Chunk is one, with its header.
type Chunk []byte

func words(values ...int) (data []byte) {
	for _, value := range values {
		data = binary.LittleEndian.AppendUint16(data, uint16(value))
	}
	return data
}

func long(value uint32) []byte { return binary.LittleEndian.AppendUint32(nil, value) }
func text(value string) []byte { return append(words(len(value)), value...) }
func zeros(count int) []byte   { return make([]byte, count) }

// sized puts the size of the whole before some fields.
func sized(fields ...[]byte) []byte {
	body := slices.Concat(fields...)
	return append(long(uint32(len(body)+4)), body...)
}

func deflate(data []byte) []byte {
	var stream bytes.Buffer
	z := zlib.NewWriter(&stream)
	_, _ = z.Write(data) // A buffer takes all.
	_ = z.Close()
	return stream.Bytes()
}

// Bytes returns the file.
func (f File) Bytes() []byte {
	if f.Depth == 0 {
		f.Depth = 32
	}
	flags := uint32(1)
	if f.GroupsBlend {
		flags |= 2
	}
	fields := [][]byte{words(0xa5e0, len(f.Frames), f.Width, f.Height, f.Depth), long(flags), zeros(10), {f.ClearIndex}, zeros(99)}
	for i, chunks := range f.Frames {
		fields = append(fields, sized(words(0xf1fa, len(chunks), 10*(i+1), 0, 0, 0), slices.Concat(chunks...)))
	}
	return sized(fields...)
}

// Layer is visible and opaque, unless it says otherwise.
type Layer struct {
	Hidden, Background, Reference bool
	Group, Tiles                  bool
	Depth, Mode                   int
	// Fade is 255 less the opacity.
	Fade uint8
}

func when(set bool, value int) int {
	if set {
		return value
	}
	return 0
}

// Chunk declares the layer. One of tiles uses set 0.
func (l Layer) Chunk() Chunk {
	flags := when(!l.Hidden, 1) | when(l.Background, 8) | when(l.Reference, 64)
	kind := when(l.Group, 1) | when(l.Tiles, 2)
	return sized(words(0x2004, flags, kind, l.Depth, 0, 0, l.Mode), []byte{255 - l.Fade}, zeros(3), text("paint"), zeros(when(l.Tiles, 4)))
}

// Cel is the place of one.
type Cel struct {
	Layer, X, Y, Z int
	Fade           uint8
}

func (c Cel) chunk(kind int, fields ...[]byte) Chunk {
	return sized(words(0x2005, c.Layer, c.X, c.Y), []byte{255 - c.Fade}, words(kind, c.Z), zeros(5), slices.Concat(fields...))
}

// Pixels returns a compressed cel.
func (c Cel) Pixels(width, height int, pixels ...byte) Chunk {
	return c.chunk(2, words(width, height), deflate(pixels))
}

// Link returns a cel that is that of an earlier frame.
func (c Cel) Link(frame int) Chunk { return c.chunk(1, words(frame)) }

// The flags of a tile.
const (
	FlipX uint32 = 1 << (31 - iota)
	FlipY
	Swap
)

// Tiles returns a cel of one row of tiles.
func (c Cel) Tiles(tiles ...uint32) Chunk {
	var row []byte
	for _, tile := range tiles {
		row = append(row, long(tile)...)
	}
	return c.chunk(3, words(len(tiles), 1, 32), long(Swap-1), long(FlipX), long(FlipY), long(Swap), zeros(10), deflate(row))
}

// Tileset returns set 0, of square tiles.
func Tileset(side int, count uint32, pixels ...byte) Chunk {
	stream := deflate(pixels)
	return sized(words(0x2023), long(0), long(2|4), long(count), words(side, side), zeros(16), text(""), long(uint32(len(stream))), stream)
}

// Palette sets colours, from an index on.
func Palette(first uint32, colors ...[4]byte) Chunk {
	end := first + uint32(len(colors))
	fields := [][]byte{words(0x2019), long(end), long(first), long(end - 1), zeros(8)}
	for _, color := range colors {
		fields = append(fields, zeros(2), color[:])
	}
	return sized(fields...)
}

// Tag returns a chunk of one tag.
func Tag(name string, first, last int, direction uint8, repeat int) Chunk {
	return sized(words(0x2018, 1), zeros(8), words(first, last), []byte{direction}, words(repeat), zeros(10), text(name))
}

// Walk returns a file of 4x4 pixels with a tag "walk". Frame n, counted from zero,
// is one pixel at (n, 1) whose red is given.
func Walk(reds ...byte) []byte {
	f := File{Width: 4, Height: 4}
	for i, red := range reds {
		f.Frames = append(f.Frames, []Chunk{Cel{X: i, Y: 1}.Pixels(1, 1, red, 0, 0, 255)})
	}
	f.Frames[0] = slices.Insert(f.Frames[0], 0, Layer{}.Chunk(), Tag("walk", 1, len(reds)-1, 2, 3))
	return f.Bytes()
}

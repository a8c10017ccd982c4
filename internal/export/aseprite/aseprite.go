// Package aseprite writes a sprite as an Aseprite file of one layer, as
// docs/ase-file-specs.md of the Aseprite project lays it out.
package aseprite

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image"
	"slices"

	"github.com/galley/galley/formats/atlas"
)

const opaque = 255

// Encode writes every frame of a sprite, with its duration, and its tags. Cut
// returns a frame at the sprite's whole size.
func Encode(sprite atlas.View, cut func(atlas.Frame) (*image.NRGBA, error)) ([]byte, error) {
	const fileMagic, frameMagic, bitsPerPixel, layersHaveOpacity = 0xa5e0, 0xf1fa, 32, 1
	fields := [][]byte{words(fileMagic, len(sprite.Frames), sprite.Width, sprite.Height, bitsPerPixel), long(layersHaveOpacity), zeros(110)}
	for i, frame := range sprite.Frames {
		var chunks [][]byte
		if i == 0 {
			chunks = append(chunks, layerChunk(), tagsChunk(sprite))
		}
		if !frame.Rect().Empty() {
			whole, err := cut(frame)
			if err != nil {
				return nil, err
			}
			chunks = append(chunks, celChunk(frame, whole))
		}
		fields = append(fields, sized(words(frameMagic, len(chunks), int(frame.Milliseconds), 0), long(len(chunks)), slices.Concat(chunks...)))
	}
	return sized(fields...), nil
}

func layerChunk() []byte {
	const layer, visibleAndEditable = 0x2004, 3
	return sized(words(layer, visibleAndEditable), zeros(10), []byte{opaque}, zeros(3), text("Layer 1"))
}

func tagsChunk(sprite atlas.View) []byte {
	const tags = 0x2018
	fields := [][]byte{words(tags, len(sprite.Tags)), zeros(8)}
	for _, tag := range sprite.Tags {
		fields = append(fields, words(int(tag.First), int(tag.Last)), []byte{byte(tag.Direction)}, words(int(tag.Repeat)), zeros(10), text(tag.Name.In(sprite.Text)))
	}
	return sized(fields...)
}

// celChunk holds the part of a frame that trimming left.
func celChunk(frame atlas.Frame, whole *image.NRGBA) []byte {
	const cel, compressed, pixelSize = 0x2005, 2, 4
	at, size := frame.Trim(), frame.Rect().Size()
	var pixels bytes.Buffer
	stream := zlib.NewWriter(&pixels)
	for y := range size.Y {
		row := whole.Pix[whole.PixOffset(at.X, at.Y+y):][:pixelSize*size.X]
		for pixel := range slices.Chunk(row, pixelSize) {
			if pixel[3] == 0 {
				clear(pixel) // On its page, it took a neighbour's colour.
			}
		}
		_, _ = stream.Write(row) // A buffer takes all.
	}
	_ = stream.Close()
	return sized(words(cel, 0, at.X, at.Y), []byte{opaque}, words(compressed), zeros(7), words(size.X, size.Y), pixels.Bytes())
}

// sized puts the size of the whole before some fields.
func sized(fields ...[]byte) []byte {
	body := slices.Concat(fields...)
	return append(long(len(body)+4), body...)
}

func words(values ...int) (data []byte) {
	for _, value := range values {
		data = binary.LittleEndian.AppendUint16(data, uint16(value))
	}
	return data
}

func long(value int) []byte    { return binary.LittleEndian.AppendUint32(nil, uint32(value)) }
func text(value string) []byte { return append(words(len(value)), value...) }
func zeros(count int) []byte   { return make([]byte, count) }

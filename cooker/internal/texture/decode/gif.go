package decode

import (
	"bytes"
	"image"
	"image/gif"
	"math"
)

func openGIF(data []byte) (*File, error) {
	config, err := gif.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, libraryError("GIF", err)
	}
	// A small frame may lie on a canvas of any size.
	file, err := newWhole("GIF", config.Width, config.Height, math.MaxInt64, func() (image.Image, error) {
		return gif.Decode(bytes.NewReader(data))
	})
	if err == nil {
		file.Animated = gifFrames(data) > 1
	}
	return file, err
}

// gifFrames counts image descriptors, and decodes none.
func gifFrames(data []byte) (frames int) {
	const (
		headerSize, screenFlagsAt  = 13, 10
		extension, imageDescriptor = 0x21, 0x2c
		descriptorSize             = 10
	)
	at := headerSize + gifPaletteSize(data[screenFlagsAt])
	for at+descriptorSize < len(data) {
		switch data[at] {
		case extension:
			at += 2 // and its label
		case imageDescriptor:
			frames++
			at += descriptorSize + gifPaletteSize(data[at+descriptorSize-1]) + 1 // and the size of its codes
		default:
			return frames
		}
		for at < len(data) && data[at] != 0 {
			at += 1 + int(data[at])
		}
		at++
	}
	return frames
}

func gifPaletteSize(flags byte) int {
	if flags&0x80 == 0 {
		return 0
	}
	return 3 << (flags&7 + 1)
}

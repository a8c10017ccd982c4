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
	if err != nil {
		return nil, err
	}
	frames, whole := gifFrames(data)
	if !whole {
		return nil, cutShort("GIF")
	}
	file.Animated = frames > 1
	return file, nil
}

// gifFrames counts image descriptors, and decodes none. Whole is false if the file ends
// within a block. One that only lacks its last byte, the trailer, is common and plays.
func gifFrames(data []byte) (frames int, whole bool) {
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
			return frames, true
		}
		for at < len(data) && data[at] != 0 {
			at += 1 + int(data[at])
		}
		if at >= len(data) {
			return frames, false
		}
		at++
	}
	return frames, true
}

func gifPaletteSize(flags byte) int {
	if flags&0x80 == 0 {
		return 0
	}
	return 3 << (flags&7 + 1)
}

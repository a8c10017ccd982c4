package decode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"math"
	"slices"

	"golang.org/x/image/tiff"
)

func openTIFF(data []byte) (*File, error) {
	config, err := tiff.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, tiffError(err)
	}
	if feature := misreadFeature(data); feature != "" {
		return nil, unsupported("TIFF", feature)
	}
	// Fax compression spends one bit on a row that repeats.
	file, err := newWhole("TIFF", config.Width, config.Height, math.MaxInt64, func() (image.Image, error) {
		picture, err := tiff.Decode(bytes.NewReader(data))
		return picture, tiffError(err)
	})
	if err != nil {
		return nil, err
	}
	if _, indexed := config.ColorModel.(color.Palette); !indexed && slices.Contains(deepModels, config.ColorModel) {
		file.Bits = 16
		file.Memory *= 2
	}
	file.exif = data
	return file, nil
}

// misreadFeature names what the library would pass over, and so decode to noise.
func misreadFeature(data []byte) string {
	const compressionTag, fillOrderTag, samplesTag, planarTag = 259, 266, 277, 284
	const separatePlanes, lowBitFirst, fax3, fax4 = 2, 2, 3, 4
	compression := tiffShort(data, compressionTag)
	switch {
	case tiffShort(data, planarTag) == separatePlanes && tiffShort(data, samplesTag) > 1:
		return "a separate plane for each channel"
	case tiffShort(data, fillOrderTag) == lowBitFirst && compression != fax3 && compression != fax4:
		return "its bits in reverse order"
	}
	return ""
}

var deepModels = []color.Model{color.Gray16Model, color.RGBA64Model, color.NRGBA64Model}

func tiffError(err error) error {
	if feature, is := errors.AsType[tiff.UnsupportedError](err); is {
		return unsupported("TIFF", "an unusual form ("+string(feature)+")")
	}
	return libraryError("TIFF", err)
}

// tiffShort returns a tag of one 16-bit value from the first directory of a TIFF
// structure, or zero.
func tiffShort(data []byte, tag uint16) uint16 {
	const headerSize, entrySize, shortType = 8, 12, 3
	if len(data) < headerSize {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if bytes.HasPrefix(data, []byte("II")) {
		order = binary.LittleEndian
	}
	at := uint64(order.Uint32(data[4:]))
	if at+2 > uint64(len(data)) {
		return 0
	}
	entries := data[at+2:]
	count := min(int(order.Uint16(data[at:])), len(entries)/entrySize)
	for entry := range slices.Chunk(entries[:count*entrySize], entrySize) {
		if order.Uint16(entry) == tag && order.Uint16(entry[2:]) == shortType {
			return order.Uint16(entry[8:])
		}
	}
	return 0
}

package decode

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"slices"
)

// decode takes the first channel after the colours for alpha, as engines do.
func (p *psdFile) decode() (image.Image, error) {
	colors := p.colorChannels()
	planes, err := p.planes(min(p.channels, colors+1))
	if err != nil {
		return nil, err
	}
	size, count := p.depth/8, p.width*p.height
	pixels := bytes.Repeat([]byte{math.MaxUint8}, 4*size*count)
	for channel := range 4 {
		plane := min(channel, colors-1)
		if channel == 3 {
			plane = colors
		}
		if plane < len(planes) {
			for i, value := range planes[plane] {
				pixels[(i/size*4+channel)*size+i%size] = value
			}
		}
	}
	if p.mode == psdIndexed {
		p.lookUp(pixels)
	}
	if p.transparent {
		removeWhite(pixels, p.depth)
	}
	bounds := image.Rect(0, 0, p.width, p.height)
	if p.depth == 16 {
		return &image.NRGBA64{Pix: pixels, Stride: 8 * p.width, Rect: bounds}, nil
	}
	return &image.NRGBA{Pix: pixels, Stride: 4 * p.width, Rect: bounds}, nil
}

func (p *psdFile) lookUp(pixels []byte) {
	for pixel := range slices.Chunk(pixels, 4) {
		index := int(pixel[0])
		pixel[0], pixel[1], pixel[2] = p.palette[index], p.palette[256+index], p.palette[512+index]
		if index == p.clearIndex {
			pixel[3] = 0
		}
	}
}

// planes returns the first channels, each as big-endian samples.
func (p *psdFile) planes(count int) ([][]byte, error) {
	const raw, runs = 0, 1
	rowSize := p.width * p.depth / 8
	size := count * p.height * rowSize
	stored := p.data[2:]
	switch method := binary.BigEndian.Uint16(p.data); method {
	case raw:
	case runs:
		// The rows follow one another, so the table of their lengths is not needed.
		tableSize := 2 * p.channels * p.height
		if p.large {
			tableSize *= 2
		}
		stored = unpackBits(stored[min(tableSize, len(stored)):], size)
	default:
		return nil, unsupported("PSD", fmt.Sprintf("compression %d", method))
	}
	if len(stored) < size {
		return nil, cutShort("PSD")
	}
	return slices.Collect(slices.Chunk(stored[:size], p.height*rowSize)), nil
}

// unpackBits decodes PackBits until it has size bytes, or the data ends.
func unpackBits(data []byte, size int) []byte {
	const longestRun = 128
	unpacked := make([]byte, 0, size+longestRun)
	for len(unpacked) < size && len(data) >= 2 {
		switch control := int(int8(data[0])); {
		case control >= 0:
			end := min(control+2, len(data))
			unpacked = append(unpacked, data[1:end]...)
			data = data[end:]
		case control > math.MinInt8:
			for range 1 - control {
				unpacked = append(unpacked, data[1])
			}
			data = data[2:]
		default:
			data = data[1:]
		}
	}
	return unpacked
}

// removeWhite undoes Photoshop's blending of a transparent document over white,
// which would give every soft edge a pale fringe. Some other programs write
// straight colours. Their files show it by a pixel darker than the white that
// would come through it, and are left alone.
func removeWhite(pixels []byte, depth int) {
	white := 1<<depth - 1
	slack := white / 64
	count := len(pixels) * 8 / depth
	at := func(i int) int { return int(sample(pixels, i, depth)) }
	for i := range count {
		if i%4 != 3 && at(i)+at(i|3)+slack < white {
			return
		}
	}
	for i := range count {
		alpha := at(i | 3)
		if i%4 == 3 || alpha == 0 || alpha == white {
			continue
		}
		straight := (max(at(i)+alpha-white, 0)*white + alpha/2) / alpha
		if depth == 16 {
			binary.BigEndian.PutUint16(pixels[2*i:], uint16(straight))
		} else {
			pixels[i] = uint8(straight)
		}
	}
}

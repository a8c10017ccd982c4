package ktx2

import (
	"encoding/binary"
	"math"

	"github.com/galley/galley/internal/pixel"
)

// The flags on a sample's channel.
const (
	linearSample   = 0x10
	exponentSample = 0x20
	signedSample   = 0x40
	floatSample    = 0x80
)

// appendDescriptor appends the Data Format Descriptor: its size, and one basic block.
func (f Format) appendDescriptor(data []byte) []byte {
	const version = 2
	t := f.traits()
	var primaries, transfer uint8 = 0, 1 // unspecified, linear
	if f.SRGB() {
		primaries, transfer = 1, 2 // BT.709, sRGB
	}
	samples := f.appendSamples(nil)
	size := uint32(24 + len(samples))
	width, height, bytes := t.Block()
	data = appendWords(data, 4+size, 0, version|size<<16)
	data = append(data, t.Model, primaries, transfer, 0, uint8(width-1), uint8(height-1), 0, 0)
	return append(appendWords(data, uint32(bytes), 0), samples...)
}

// appendSamples gives each sample its bits, and the two that stand for its least value and for 1.
func (f Format) appendSamples(data []byte) []byte {
	// These are the specification's values for nine bits of mantissa.
	const sharedOne, exponentAt, bias, largestExponent = 8448, 27, 15, 31
	add := func(at int, bits, channel uint8, lower, upper uint32) {
		data = binary.LittleEndian.AppendUint16(data, uint16(at))
		data = appendWords(append(data, bits-1, channel), 0, lower, upper)
	}
	at := 0
	for _, sample := range f.traits().Samples {
		channel := sample.Channel
		if f.SRGB() && channel == pixel.Alpha {
			channel |= linearSample
		}
		switch f.traits().Number {
		case pixel.Unsigned:
			add(at, sample.Bits, channel, 0, uint32(1)<<sample.Bits-1)
		case pixel.Signed:
			add(at, sample.Bits, channel|signedSample, 1<<31, math.MaxInt32)
		case pixel.Float:
			add(at, sample.Bits, channel|floatSample|signedSample, math.Float32bits(-1), math.Float32bits(1))
		case pixel.UnsignedFloat:
			add(at, sample.Bits, channel|floatSample, 0, math.Float32bits(1))
		case pixel.SharedFloat:
			add(at, sample.Bits, channel, 0, sharedOne)
			add(exponentAt, pixel.ExponentBits, channel|exponentSample, bias, largestExponent)
		}
		at += int(sample.Bits)
	}
	return data
}

// typeSize is the bytes that a machine of the other order would have to reverse together.
func (f Format) typeSize() int {
	switch _, compressed := f.Blocks(); {
	case compressed:
		return 1
	case f.Bits()%8 != 0:
		return f.Size(1, 1)
	}
	return f.Bits() / 8
}

func appendWords(data []byte, words ...uint32) []byte {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

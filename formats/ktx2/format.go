package ktx2

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/galley/galley/internal/bcn"
)

// Format is a pixel format. Its value is Vulkan's VkFormat.
type Format uint32

// The formats that Galley cooks. Alpha is linear and not premultiplied.
const (
	RGBA8     Format = 37
	RGBA8SRGB Format = 43
	R16       Format = 70  // a mask of 16 bits, shown as grey
	BC4       Format = 139 // a mask, shown as grey
	BC5       Format = 141 // X and Y of a unit normal
	BC7       Format = 145
	BC7SRGB   Format = 146
)

// traits is what the container says about a format.
type traits struct {
	name string
	srgb bool
	// model and channels are the Khronos Data Format's colour model, and its
	// channel for each equal share of a block's bits.
	model    uint8
	channels string
	swizzle  string
	// sampleBytes is the size of one channel, in a format without blocks.
	sampleBytes int
}

const alphaChannel = 15

func (f Format) traits() traits {
	switch f {
	case RGBA8:
		return traits{name: "RGBA8", model: 1, channels: "\x00\x01\x02\x0f", sampleBytes: 1}
	case RGBA8SRGB:
		return traits{name: "RGBA8 sRGB", srgb: true, model: 1, channels: "\x00\x01\x02\x0f", sampleBytes: 1}
	case R16:
		return traits{name: "R16", model: 1, channels: "\x00", swizzle: "rrr1", sampleBytes: 2}
	case BC4:
		return traits{name: "BC4", model: 131, channels: "\x00", swizzle: "rrr1"}
	case BC5:
		return traits{name: "BC5", model: 132, channels: "\x00\x01"}
	case BC7:
		return traits{name: "BC7", model: 134, channels: "\x00"}
	case BC7SRGB:
		return traits{name: "BC7 sRGB", srgb: true, model: 134, channels: "\x00"}
	}
	return traits{}
}

func (f Format) known() bool { return f.traits().name != "" }

func (f Format) String() string {
	if !f.known() {
		return fmt.Sprintf("VkFormat %d", uint32(f))
	}
	return f.traits().name
}

// SRGB reports whether the colour channels are sRGB-encoded.
func (f Format) SRGB() bool { return f.traits().srgb }

// Block is the unit that a compressed format stores.
type Block struct {
	// Width and Height are in texels.
	Width, Height int
	Bytes         int
}

// Blocks describes the format's blocks, or returns false for a format of plain texels.
func (f Format) Blocks() (Block, bool) {
	blocks, compressed := f.compression()
	if !compressed {
		return Block{}, false
	}
	return Block{Width: bcn.BlockSide, Height: bcn.BlockSide, Bytes: blocks.BlockSize()}, true
}

func (f Format) compression() (bcn.Format, bool) { return bcn.OfVulkan(uint32(f)) }

// Channels returns how many colour channels the format keeps, alpha aside.
func (f Format) Channels() int {
	if blocks, compressed := f.compression(); compressed {
		return blocks.Channels()
	}
	return min(len(f.traits().channels), 3)
}

// Size returns the bytes in an image, whose rows have no padding.
func (f Format) Size(width, height int) int {
	if blocks, compressed := f.compression(); compressed {
		return blocks.Size(width, height)
	}
	t := f.traits()
	return t.sampleBytes * len(t.channels) * width * height
}

// appendDescriptor appends the Data Format Descriptor: its size, and one basic block.
func (f Format) appendDescriptor(data []byte) []byte {
	const version, linearSample = 2, 0x10
	t := f.traits()
	var primaries, transfer, lastTexel uint8 = 0, 1, 0 // unspecified, linear
	if t.srgb {
		primaries, transfer = 1, 2 // BT.709, sRGB
	}
	upper := uint32(1)<<(8*t.sampleBytes) - 1
	if block, compressed := f.Blocks(); compressed {
		lastTexel, upper = uint8(block.Width-1), math.MaxUint32
	}
	size, blockBytes := uint32(24+16*len(t.channels)), f.Size(1, 1)
	data = appendWords(data, 4+size, 0, version|size<<16)
	data = append(data, t.model, primaries, transfer, 0, lastTexel, lastTexel, 0, 0)
	data = appendWords(data, uint32(blockBytes), 0)
	bits := 8 * blockBytes / len(t.channels)
	for i, channel := range []byte(t.channels) {
		if t.srgb && channel == alphaChannel {
			channel |= linearSample
		}
		data = binary.LittleEndian.AppendUint16(data, uint16(i*bits))
		data = appendWords(append(data, uint8(bits-1), channel), 0, 0, upper)
	}
	return data
}

func appendWords(data []byte, words ...uint32) []byte {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

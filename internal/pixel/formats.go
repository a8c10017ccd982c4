// Package pixel is the one table of GPU formats: the size of each one's blocks,
// its channels, and the codec that decodes and encodes it.
package pixel

import "github.com/galley/galley/internal/bcn"

// Number is how a format's bits stand for a value.
type Number uint8

// The kinds of number.
const (
	Unsigned      Number = iota // from 0 to 1
	Signed                      // from -1 to 1
	Float                       // of 16 or 32 bits
	UnsignedFloat               // with an exponent of five bits, as a half float has
	SharedFloat                 // three mantissas, and one such exponent after them
)

// Sample is the bits of a block that hold one channel, numbered as in the
// Khronos Data Format. Samples lie one after another from the lowest bit.
type Sample struct{ Channel, Bits uint8 }

// Alpha is the Sample.Channel of alpha.
const Alpha = 15

// Format is a row of the table.
type Format struct {
	Name string
	// Vulkan numbers it and, if it has one, the twin whose colours are sRGB.
	Vulkan, VulkanSRGB uint32
	// Codec is zero for a format of plain texels.
	Codec  bcn.Format
	Number Number
	// Model is the Khronos Data Format's colour model.
	Model   uint8
	Samples []Sample
}

// rgbModel is the colour model of plain texels.
const rgbModel = 1

var formats = [...]Format{
	{"R8", 9, 0, 0, Unsigned, rgbModel, []Sample{{0, 8}}},
	{"RG8", 16, 0, 0, Unsigned, rgbModel, []Sample{{0, 8}, {1, 8}}},
	{"RGBA8", 37, 43, 0, Unsigned, rgbModel, []Sample{{0, 8}, {1, 8}, {2, 8}, {Alpha, 8}}},
	{"RGB10A2", 64, 0, 0, Unsigned, rgbModel, []Sample{{0, 10}, {1, 10}, {2, 10}, {Alpha, 2}}},
	{"R16", 70, 0, 0, Unsigned, rgbModel, []Sample{{0, 16}}},
	{"R16F", 76, 0, 0, Float, rgbModel, []Sample{{0, 16}}},
	{"RG16", 77, 0, 0, Unsigned, rgbModel, []Sample{{0, 16}, {1, 16}}},
	{"RG16F", 83, 0, 0, Float, rgbModel, []Sample{{0, 16}, {1, 16}}},
	{"RGBA16", 91, 0, 0, Unsigned, rgbModel, []Sample{{0, 16}, {1, 16}, {2, 16}, {Alpha, 16}}},
	{"RGBA16F", 97, 0, 0, Float, rgbModel, []Sample{{0, 16}, {1, 16}, {2, 16}, {Alpha, 16}}},
	{"R32F", 100, 0, 0, Float, rgbModel, []Sample{{0, 32}}},
	{"RG32F", 103, 0, 0, Float, rgbModel, []Sample{{0, 32}, {1, 32}}},
	{"RGBA32F", 109, 0, 0, Float, rgbModel, []Sample{{0, 32}, {1, 32}, {2, 32}, {Alpha, 32}}},
	{"RG11B10F", 122, 0, 0, UnsignedFloat, rgbModel, []Sample{{0, 11}, {1, 11}, {2, 10}}},
	{"RGB9E5", 123, 0, 0, SharedFloat, rgbModel, []Sample{{0, 9}, {1, 9}, {2, 9}}},
	{"BC1 opaque", 131, 132, bcn.BC1Opaque, Unsigned, 128, []Sample{{0, 64}}},
	{"BC1", 133, 134, bcn.BC1, Unsigned, 128, []Sample{{1, 64}}},
	{"BC2", 135, 136, bcn.BC2, Unsigned, 129, []Sample{{Alpha, 64}, {0, 64}}},
	{"BC3", 137, 138, bcn.BC3, Unsigned, 130, []Sample{{Alpha, 64}, {0, 64}}},
	{"BC4", 139, 0, bcn.BC4, Unsigned, 131, []Sample{{0, 64}}},
	{"BC4 signed", 140, 0, bcn.BC4Signed, Signed, 131, []Sample{{0, 64}}},
	{"BC5", 141, 0, bcn.BC5, Unsigned, 132, []Sample{{0, 64}, {1, 64}}},
	{"BC5 signed", 142, 0, bcn.BC5Signed, Signed, 132, []Sample{{0, 64}, {1, 64}}},
	{"BC6H", 143, 0, bcn.BC6H, UnsignedFloat, 133, []Sample{{0, 128}}},
	{"BC6H signed", 144, 0, bcn.BC6HSigned, Float, 133, []Sample{{0, 128}}},
	{"BC7", 145, 146, bcn.BC7, Unsigned, 134, []Sample{{0, 128}}},
}

// ExponentBits is the width of the exponent of every float of less than 32 bits.
const ExponentBits = 5

var (
	unknown  Format
	byVulkan = func() (index [256]*Format) {
		for i := range formats {
			index[formats[i].Vulkan] = &formats[i]
			index[formats[i].VulkanSRGB] = &formats[i]
		}
		index[0] = nil
		return index
	}()
)

// Of returns the row of a VkFormat. That of an unknown one is zero.
func Of(vkFormat uint32) *Format {
	if vkFormat >= uint32(len(byVulkan)) || byVulkan[vkFormat] == nil {
		return &unknown
	}
	return byVulkan[vkFormat]
}

// Block returns the texels along each side of the unit that the format stores, and its bytes.
func (f *Format) Block() (width, height, bytes int) {
	if f.Codec != 0 {
		return bcn.BlockSide, bcn.BlockSide, f.Codec.BlockSize()
	}
	bits := 0
	for _, sample := range f.Samples {
		bits += int(sample.Bits)
	}
	if f.Number == SharedFloat {
		bits += ExponentBits
	}
	return 1, 1, bits / 8
}

// Size returns the bytes in an image, whose rows have no padding.
func (f *Format) Size(width, height int) int {
	blockWidth, blockHeight, bytes := f.Block()
	return (width + blockWidth - 1) / blockWidth * ((height + blockHeight - 1) / blockHeight) * bytes
}

// Channels returns how many colour channels the format keeps, alpha aside.
func (f *Format) Channels() int {
	if f.Codec != 0 {
		return f.Codec.Channels()
	}
	return min(len(f.Samples), 3)
}

// IsFloat reports whether values may lie past 1.
func (f *Format) IsFloat() bool { return f.Number >= Float }

// Depth returns the bits that a decoded colour sample has.
func (f *Format) Depth() uint8 {
	switch {
	case f.Codec != 0:
		return uint8(2 * f.Codec.PixelSize())
	case len(f.Samples) == 0:
		return 0
	}
	return f.Samples[0].Bits
}

package ktx2

import (
	"cmp"
	"fmt"

	"github.com/galley/galley/internal/pixel"
)

// Format is a pixel format. Its value is Vulkan's VkFormat.
type Format uint32

// The formats that Galley encodes. Alpha is linear and not premultiplied.
const (
	RGBA8     Format = 37
	RGBA8SRGB Format = 43
	R16       Format = 70 // a mask of 16 bits, shown as grey
	R16F      Format = 76
	RGBA16F   Format = 97
	R32F      Format = 100
	RGBA32F   Format = 109
	BC4       Format = 139 // a mask, shown as grey
	BC5       Format = 141 // X and Y of a unit normal
	BC6H      Format = 143 // light, which is never negative
	BC7       Format = 145
	BC7SRGB   Format = 146
)

// The formats that a texture has only if its KTX2 or DDS source did.
const (
	R8            Format = 9
	RG8           Format = 16
	RGB10A2       Format = 64
	RG16          Format = 77
	RG16F         Format = 83
	RGBA16        Format = 91
	RG32F         Format = 103
	RG11B10F      Format = 122
	RGB9E5        Format = 123
	BC1Opaque     Format = 131
	BC1OpaqueSRGB Format = 132
	BC1           Format = 133
	BC1SRGB       Format = 134
	BC2           Format = 135
	BC2SRGB       Format = 136
	BC3           Format = 137
	BC3SRGB       Format = 138
	BC4Signed     Format = 140
	BC5Signed     Format = 142
	BC6HSigned    Format = 144
)

func (f Format) traits() *pixel.Format { return pixel.Of(uint32(f)) }

// Known reports whether this release can open a texture in the format.
func (f Format) Known() bool { return f.traits().Name != "" }

func (f Format) String() string {
	switch {
	case !f.Known():
		return fmt.Sprintf("VkFormat %d", uint32(f))
	case f.SRGB():
		return f.traits().Name + " sRGB"
	}
	return f.traits().Name
}

// SRGB reports whether the colour channels are sRGB-encoded.
func (f Format) SRGB() bool { return f != 0 && uint32(f) == f.traits().VulkanSRGB }

// WithSRGB returns the format of the same bytes that is sRGB, or that is not.
// One that has no such twin is returned as it is.
func (f Format) WithSRGB(srgb bool) Format {
	if srgb {
		return cmp.Or(Format(f.traits().VulkanSRGB), f)
	}
	return cmp.Or(Format(f.traits().Vulkan), f)
}

// HDR reports whether the format holds floats, which are linear and may lie past 1.
func (f Format) HDR() bool { return f.traits().IsFloat() }

// Block is the unit that a compressed format stores.
type Block struct {
	// Width and Height are in texels.
	Width, Height int
	Bytes         int
}

// Blocks describes the format's blocks, or returns false for a format of plain texels.
func (f Format) Blocks() (Block, bool) {
	if f.traits().Codec == 0 {
		return Block{}, false
	}
	width, height, bytes := f.traits().Block()
	return Block{Width: width, Height: height, Bytes: bytes}, true
}

// Channels returns how many colour channels the format keeps, alpha aside.
func (f Format) Channels() int { return f.traits().Channels() }

// Bits returns the depth of a decoded colour sample.
func (f Format) Bits() int { return int(f.traits().Depth()) }

// Size returns the bytes in an image, whose rows have no padding.
func (f Format) Size(width, height int) int { return f.traits().Size(width, height) }

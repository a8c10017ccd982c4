package decode

import (
	"encoding/binary"
	"math/bits"

	"github.com/galley/galley/formats/ktx2"
)

const ddsName = "DDS texture"

// ddsHeader is DDS_HEADER, after the signature.
type ddsHeader struct {
	Size, Flags, Height, Width, Pitch, Depth, Levels uint32
	_                                                [12]uint32
	PixelFlags                                       uint32
	FourCC                                           [4]byte
	Bits                                             uint32
	Masks                                            [4]uint32
	Caps, Caps2                                      uint32
	_                                                [3]uint32
}

// ddsExtension is DDS_HEADER_DXT10.
type ddsExtension struct{ Format, Dimension, Flags, Layers, AlphaMode uint32 }

const (
	// In PixelFlags.
	ddsAlpha     = 0x1
	ddsOnlyAlpha = 0x2
	ddsFourCC    = 0x4
	ddsRGB       = 0x40
	ddsLuminance = 0x20000
	// In Caps2.
	ddsCube     = 0x200
	ddsAllFaces = 0xfc00
	ddsVolume   = 0x200000
	// In the extension.
	dxgiCube          = 0x4
	dxgi1D            = 2
	dxgi3D            = 4
	dxgiPremultiplied = 2
)

// fourCCFormats also has Direct3D 9's numbers, which stand in the same field.
var fourCCFormats = map[string]ktx2.Format{
	"DXT1": ktx2.BC1, "DXT3": ktx2.BC2, "DXT5": ktx2.BC3,
	"ATI1": ktx2.BC4, "BC4U": ktx2.BC4, "BC4S": ktx2.BC4Signed,
	"ATI2": ktx2.BC5, "BC5U": ktx2.BC5, "BC5S": ktx2.BC5Signed,
	"\x24\x00\x00\x00": ktx2.RGBA16,
	"\x6f\x00\x00\x00": ktx2.R16F, "\x70\x00\x00\x00": ktx2.RG16F, "\x71\x00\x00\x00": ktx2.RGBA16F,
	"\x72\x00\x00\x00": ktx2.R32F, "\x73\x00\x00\x00": ktx2.RG32F, "\x74\x00\x00\x00": ktx2.RGBA32F,
}

// dxgiFormats takes a typeless format for the unsigned one that follows it.
var dxgiFormats = map[uint32]ktx2.Format{
	2: ktx2.RGBA32F, 10: ktx2.RGBA16F, 11: ktx2.RGBA16, 16: ktx2.RG32F, 24: ktx2.RGB10A2, 26: ktx2.RG11B10F,
	27: ktx2.RGBA8, 28: ktx2.RGBA8, 29: ktx2.RGBA8SRGB,
	34: ktx2.RG16F, 35: ktx2.RG16, 41: ktx2.R32F, 49: ktx2.RG8, 54: ktx2.R16F, 56: ktx2.R16, 61: ktx2.R8, 67: ktx2.RGB9E5,
	70: ktx2.BC1, 71: ktx2.BC1, 72: ktx2.BC1SRGB,
	73: ktx2.BC2, 74: ktx2.BC2, 75: ktx2.BC2SRGB,
	76: ktx2.BC3, 77: ktx2.BC3, 78: ktx2.BC3SRGB,
	79: ktx2.BC4, 80: ktx2.BC4, 81: ktx2.BC4Signed,
	82: ktx2.BC5, 83: ktx2.BC5, 84: ktx2.BC5Signed,
	94: ktx2.BC6H, 95: ktx2.BC6H, 96: ktx2.BC6HSigned,
	97: ktx2.BC7, 98: ktx2.BC7, 99: ktx2.BC7SRGB,
}

var (
	bgrx8       = masked(4, 0xff0000, 0xff00, 0xff, 0)
	dxgiLayouts = map[uint32]layout{
		6: rgb32F, 85: r5g6b5, 86: a1rgb5, 87: bgra8, 88: bgrx8, 91: bgra8.asSRGB(), 93: bgrx8.asSRGB(),
		115: masked(2, 0xf00, 0xf0, 0xf, 0xf000),
	}
)

func openDDS(data []byte) (*File, error) {
	var header ddsHeader
	body := data[len("DDS "):]
	size, err := binary.Decode(body, binary.LittleEndian, &header)
	if err != nil {
		return nil, cutShort(ddsName)
	}
	body = body[size:]
	stored := &Stored{Shape: ktx2.Shape{Width: int(header.Width), Height: int(header.Height), Levels: max(int(header.Levels), 1), Cube: header.Caps2&ddsCube != 0}}
	var texels layout
	switch {
	case header.Size != uint32(size):
		return nil, damaged(ddsName, "its header gives its own size as %d", header.Size)
	case header.Caps2&ddsVolume != 0:
		return nil, foreign(ddsName, "is a volume")
	case stored.Cube && header.Caps2&ddsAllFaces != ddsAllFaces:
		return nil, foreign(ddsName, "is a cube map without all its faces")
	case header.PixelFlags&ddsFourCC != 0 && string(header.FourCC[:]) == "DX10":
		var extension ddsExtension
		if size, err = binary.Decode(body, binary.LittleEndian, &extension); err != nil {
			return nil, cutShort(ddsName)
		}
		body = body[size:]
		stored.Cube = extension.Flags&dxgiCube != 0
		stored.Declared = true
		texels, err = extension.layout()
	default:
		texels, err = header.layout()
	}
	if err != nil {
		return nil, err
	}
	stored.Format = texels.format
	file, err := stored.file(ddsName)
	if err != nil {
		return nil, err
	}
	return file, stored.findDDSLevels(body, texels)
}

// findDDSLevels takes each face in turn, with all its levels.
func (s *Stored) findDDSLevels(body []byte, texels layout) error {
	starts := make([]int, s.Levels+1)
	for level := range s.Levels {
		starts[level+1] = starts[level] + texels.bytes(s.LevelSize(level))
	}
	faceSize := starts[s.Levels]
	if len(body) < faceSize*s.Faces() {
		return cutShort(ddsName)
	}
	s.read = func(level int, to []byte) error {
		size := len(to) / s.Faces()
		for face := range s.Faces() {
			texels.widen(to[face*size:][:size], body[face*faceSize+starts[level]:])
		}
		return nil
	}
	return nil
}

func (e ddsExtension) layout() (layout, error) {
	switch {
	case e.Dimension == dxgi1D || e.Dimension == dxgi3D:
		return layout{}, foreign(ddsName, "is a volume or has one dimension")
	case e.Layers > 1:
		return layout{}, foreign(ddsName, "is an array")
	case e.AlphaMode&7 == dxgiPremultiplied:
		return layout{}, foreign(ddsName, "has premultiplied alpha")
	case dxgiFormats[e.Format] != 0:
		return layout{format: dxgiFormats[e.Format]}, nil
	case dxgiLayouts[e.Format].format != 0:
		return dxgiLayouts[e.Format], nil
	}
	return layout{}, foreign(ddsName, "is in DXGI format %d", e.Format)
}

// wideMasks has the formats of more than 8 bits that a header gives by its masks, and grey.
var wideMasks = map[layout]ktx2.Format{
	masked(1, 0xff, 0xff, 0xff, 0):       ktx2.R8,
	masked(2, 0xffff, 0xffff, 0xffff, 0): ktx2.R16,
	masked(4, 0xffff, 0xffff0000, 0, 0):  ktx2.RG16,
}

func (h *ddsHeader) layout() (layout, error) {
	if h.PixelFlags&ddsFourCC != 0 {
		if format := fourCCFormats[string(h.FourCC[:])]; format != 0 {
			return layout{format: format}, nil
		}
		return layout{}, foreign(ddsName, "is in the format %q", h.FourCC[:])
	}
	texels := masked(int(h.Bits/8), h.Masks[0], h.Masks[1], h.Masks[2], h.Masks[3])
	if h.PixelFlags&ddsLuminance != 0 {
		texels.masks[1], texels.masks[2] = h.Masks[0], h.Masks[0]
	}
	if h.PixelFlags&(ddsAlpha|ddsOnlyAlpha) == 0 {
		texels.masks[3] = 0
	}
	if format := wideMasks[texels]; format != 0 {
		return layout{format: format}, nil
	}
	isPlain := h.PixelFlags&(ddsRGB|ddsLuminance|ddsOnlyAlpha) != 0 && h.Bits%8 == 0 && h.Bits <= 32 && h.Bits > 0 && texels.masks != [4]uint32{}
	for _, mask := range texels.masks {
		isPlain = isPlain && mask>>bits.TrailingZeros32(mask) <= 0xff && bits.Len32(mask) <= int(h.Bits)
	}
	if !isPlain {
		return layout{}, foreign(ddsName, "has pixels of %d bits with the flags %#x and the masks %x", h.Bits, h.PixelFlags, h.Masks)
	}
	return texels, nil
}

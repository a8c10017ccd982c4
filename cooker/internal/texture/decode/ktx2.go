package decode

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/ktx2"
)

const ktx2Name = "KTX2 texture"

type ktx2Header struct {
	_                              [12]byte
	Format                         ktx2.Format
	TypeSize, Width, Height, Depth uint32
	Layers, Faces, Levels, Scheme  uint32
	DescriptorAt, DescriptorSize   uint32
	KeysAt, KeysSize               uint32
	_                              [2]uint64
}

type ktx2Level struct{ At, Size, PlainSize uint64 }

// The schemes of supercompression.
const (
	ktx2Plain = 0
	ktx2Zstd  = 2
	ktx2Zlib  = 3
)

// mostInflation is the most bytes that one stands for in either scheme. It is
// that of a Zstandard block of one repeated byte.
const mostInflation = 1 << 15

var (
	rgb8 = masked(3, 0xff, 0xff00, 0xff0000, 0)
	bgr8 = masked(3, 0xff0000, 0xff00, 0xff, 0)
	// vulkanLayouts has the VkFormats that are widened.
	vulkanLayouts = map[ktx2.Format]layout{
		2: masked(2, 0xf000, 0xf00, 0xf0, 0xf), 4: r5g6b5, 6: masked(2, 0xf800, 0x7c0, 0x3e, 1), 8: a1rgb5,
		15: masked(1, 0xff, 0xff, 0xff, 0).asSRGB(),
		23: rgb8, 29: rgb8.asSRGB(), 30: bgr8, 36: bgr8.asSRGB(), 44: bgra8, 50: bgra8.asSRGB(),
		84:  {format: ktx2.RGBA16, size: 6, alpha: "\xff\xff"},
		90:  {format: ktx2.RGBA16F, size: 6, alpha: "\x00\x3c"},
		106: rgb32F,
	}
)

func openKTX2(data []byte) (*File, error) {
	if ktx2.IsUniversal(data) {
		return nil, problem.Problem{Message: "the image is Basis Universal, whose pixels Galley does not decode", Fix: saveAsPNG}
	}
	var header ktx2Header
	size, err := binary.Decode(data, binary.LittleEndian, &header)
	if err != nil {
		return nil, cutShort(ktx2Name)
	}
	texels, widened := vulkanLayouts[header.Format]
	if !widened {
		texels.format = header.Format
	}
	if err := header.check(data, texels.format); err != nil {
		return nil, err
	}
	stored := &Stored{
		Shape:     ktx2.Shape{Format: texels.format, Width: int(header.Width), Height: int(header.Height), Levels: max(int(header.Levels), 1), Cube: header.Faces == ktx2.CubeFaces},
		Declared:  true,
		WantsMips: header.Levels == 0,
	}
	file, err := stored.file(ktx2Name)
	if err != nil {
		return nil, err
	}
	levels := make([]ktx2Level, stored.Levels)
	if _, err := binary.Decode(data[size:], binary.LittleEndian, levels); err != nil {
		return nil, cutShort(ktx2Name)
	}
	for i, level := range levels {
		want := uint64(texels.bytes(stored.LevelSize(i)) * stored.Faces())
		switch {
		case level.At > uint64(len(data)) || level.Size > uint64(len(data))-level.At:
			return nil, cutShort(ktx2Name)
		case level.Size*mostInflation < want, header.Scheme == ktx2Plain && level.Size != want:
			return nil, damaged(ktx2Name, "level %d has %d bytes, and needs %d", i, level.Size, want)
		}
	}
	stored.read = func(i int, to []byte) error {
		level, err := header.inflate(data[levels[i].At:][:levels[i].Size], texels.bytes(stored.LevelSize(i))*stored.Faces())
		if err != nil {
			return damaged(ktx2Name, "level %d does not decompress: %v", i, err)
		}
		texels.widen(to, level)
		return nil
	}
	return file, nil
}

// check refuses all that a cooked texture has no way to say.
func (h *ktx2Header) check(data []byte, format ktx2.Format) error {
	const flagsAt, premultiplied = 15, 1
	if uint64(h.DescriptorAt)+flagsAt >= uint64(len(data)) || uint64(h.KeysAt)+uint64(h.KeysSize) > uint64(len(data)) {
		return cutShort(ktx2Name)
	}
	keys := data[h.KeysAt:][:h.KeysSize]
	swizzle, orientation := ktx2Value(keys, "KTXswizzle"), ktx2Value(keys, "KTXorientation")
	isGray := format.Channels() == 1 && (swizzle == "rrr1" || swizzle == "r001")
	switch {
	case h.Faces != 1 && h.Faces != ktx2.CubeFaces:
		return damaged(ktx2Name, "it has %d faces", h.Faces)
	case h.Depth > 0:
		return foreign(ktx2Name, "is a volume")
	case h.Layers > 1:
		return foreign(ktx2Name, "is an array")
	case h.Height == 0 && h.Width > 0:
		return foreign(ktx2Name, "has one dimension")
	case !format.Known():
		return foreign(ktx2Name, "is in %s", vulkanName(format))
	case h.Scheme != ktx2Plain && h.Scheme != ktx2Zstd && h.Scheme != ktx2Zlib:
		return foreign(ktx2Name, "has supercompression scheme %d", h.Scheme)
	case data[h.DescriptorAt+flagsAt]&premultiplied != 0:
		return foreign(ktx2Name, "has premultiplied alpha")
	case swizzle != "" && swizzle != "rgba" && !isGray:
		return foreign(ktx2Name, "has the swizzle %.8q", swizzle)
	case !strings.HasPrefix("rd", orientation):
		return foreign(ktx2Name, "has the orientation %.8q", orientation)
	}
	return nil
}

func vulkanName(format ktx2.Format) string {
	switch {
	case format >= 147 && format <= 156:
		return "ETC2 or EAC"
	case format >= 157 && format <= 184:
		return "ASTC"
	}
	return format.String()
}

// ktx2Value returns the text under a key, or "".
func ktx2Value(pairs []byte, key string) string {
	for len(pairs) >= 4 {
		length := min(int(binary.LittleEndian.Uint32(pairs)), len(pairs)-4)
		if value, found := bytes.CutPrefix(pairs[4:][:length], []byte(key+"\x00")); found {
			return strings.TrimRight(string(value), "\x00")
		}
		pairs = pairs[min(4+(length+3)&^3, len(pairs)):]
	}
	return ""
}

// inflate returns a level's bytes, of which there must be size.
func (h *ktx2Header) inflate(level []byte, size int) ([]byte, error) {
	var stream io.ReadCloser
	switch h.Scheme {
	case ktx2Plain:
		return level, nil
	case ktx2Zstd:
		decoder, err := zstd.NewReader(bytes.NewReader(level), zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		stream = decoder.IOReadCloser()
	default:
		var err error
		if stream, err = zlib.NewReader(bytes.NewReader(level)); err != nil {
			return nil, err
		}
	}
	defer func() { _ = stream.Close() }() // Reading reports each error.
	plain := make([]byte, size)
	if _, err := io.ReadFull(stream, plain); err != nil {
		return nil, err
	}
	// The checksum comes with the stream's end.
	_, err := io.Copy(io.Discard, io.LimitReader(stream, 1))
	return plain, err
}

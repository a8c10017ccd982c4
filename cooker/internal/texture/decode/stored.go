package decode

import (
	"encoding/binary"
	"fmt"
	"image"
	"math/bits"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/ktx2"
)

// MaxBytes is the most that a stored texture's levels, or an HDR image as four
// floats a pixel, may take.
const MaxBytes = 2 << 30

// Stored is the levels of a file that is already in a GPU's format.
type Stored struct {
	ktx2.Shape
	// Declared says that the file tells whether it is sRGB. If not, Format is linear.
	Declared bool
	// WantsMips says that the file has one level, and asks its reader to make the rest.
	WantsMips bool
	// read fills a level, with all its faces.
	read func(level int, to []byte) error
}

// Copy returns a cooked texture of some levels, under a format with the same bytes.
func (s *Stored) Copy(format ktx2.Format, first, count int) (ktx2.Writer, error) {
	shape := ktx2.Shape{Format: format, Levels: count, Cube: s.Cube}
	shape.Width, shape.Height = s.LevelSize(first)
	cooked, err := ktx2.New(shape)
	for level := 0; level < count && err == nil; level++ {
		err = s.read(first+level, cooked.Level(level))
	}
	return cooked, err
}

// file checks the shape, and returns the largest level as an image. A cube's faces
// are one under another.
func (s *Stored) file(name string) (*File, error) {
	file, err := newWhole(name, s.Width, s.Height, MaxSide*MaxSide, s.picture)
	if err != nil {
		return nil, err
	}
	switch {
	case s.Cube && s.Width != s.Height:
		return nil, damaged(name, "it is a cube map whose faces are %dx%d", s.Width, s.Height)
	case s.Levels > ktx2.FullChain(s.Width, s.Height):
		return nil, damaged(name, "it has %d levels, which is too many for %dx%d", s.Levels, s.Width, s.Height)
	}
	file.Height *= s.Faces()
	file.Memory = file.Memory*int64(s.Faces()) + s.Bytes()
	whole := file.codec.(wholeImage)
	whole.canvas.Y = file.Height
	file.codec = whole
	file.Bits = uint8(s.Format.Bits())
	_, file.Lossy = s.Format.Blocks()
	file.Cube = s.Cube
	file.Stored = s
	if s.Format.HDR() {
		file.setFloats(s.floats)
		file.HDR.Gray = s.Format.Channels() == 1
		file.Bits = max(file.Bits, 16)
	}
	return file, checkBytes(s.Bytes())
}

// Bytes returns the size of all levels.
func (s *Stored) Bytes() (size int64) {
	for level := range s.Levels {
		size += int64(s.LevelBytes(level))
	}
	return size
}

func checkBytes(size int64) error {
	if size <= MaxBytes {
		return nil
	}
	return problem.Problem{
		Message: fmt.Sprintf("the image takes %d MiB once it is decoded, and may take at most %d", size>>20, MaxBytes>>20),
		Fix:     "scale it down",
	}
}

func (s *Stored) floats() ([]float32, error) {
	top, err := s.Copy(s.Format, 0, 1)
	if err != nil {
		return nil, err
	}
	values := make([]float32, 4*s.Width*s.Height*s.Faces())
	return values, top.Floats(values, 0, 0)
}

func (s *Stored) picture() (image.Image, error) {
	top, err := s.Copy(s.Format, 0, 1)
	if err != nil {
		return nil, err
	}
	if s.Format != ktx2.R16 {
		return top.Image(0)
	}
	width, height := top.ImageSize(0)
	gray := image.NewGray16(image.Rect(0, 0, width, height))
	for i, texels := 0, top.Level(0); i < len(texels); i += 2 {
		binary.BigEndian.PutUint16(gray.Pix[i:], binary.LittleEndian.Uint16(texels[i:]))
	}
	return gray, nil
}

// layout is how a file holds texels. Those that GPUs seldom sample are widened,
// with no loss, to a format that all do.
type layout struct {
	format ktx2.Format
	// size is the bytes in a texel of the file, or zero if they are the format's.
	size int
	// masks has the bits of red, green, blue and alpha, where the format is RGBA8.
	masks [4]uint32
	// alpha follows each texel in any other format.
	alpha string
}

// The layouts that both KTX2 and DDS have.
var (
	bgra8  = masked(4, 0xff0000, 0xff00, 0xff, 0xff000000)
	r5g6b5 = masked(2, 0xf800, 0x7e0, 0x1f, 0)
	a1rgb5 = masked(2, 0x7c00, 0x3e0, 0x1f, 0x8000)
	rgb32F = layout{format: ktx2.RGBA32F, size: 12, alpha: "\x00\x00\x80\x3f"}
)

func masked(size int, red, green, blue, alpha uint32) layout {
	return layout{format: ktx2.RGBA8, size: size, masks: [4]uint32{red, green, blue, alpha}}
}

func (l layout) asSRGB() layout {
	l.format = l.format.WithSRGB(true)
	return l
}

// bytes returns the size of an image in the file.
func (l layout) bytes(width, height int) int {
	if l.size == 0 {
		return l.format.Size(width, height)
	}
	return l.size * width * height
}

// widen fills texels of the format from the file's.
func (l layout) widen(to, from []byte) {
	switch {
	case l.size == 0:
		copy(to, from)
	case l.alpha != "":
		for ; len(to) > 0; from = from[l.size:] {
			to = to[copy(to, from[:l.size]):]
			to = to[copy(to, l.alpha):]
		}
	default:
		for c, mask := range l.masks {
			l.widenChannel(to, from, c, mask)
		}
	}
}

func (l layout) widenChannel(to, from []byte, channel int, mask uint32) {
	const alpha = 3
	shift := bits.TrailingZeros32(mask)
	var values [256]byte
	for value, most := uint32(1), mask>>shift; value <= most; value++ {
		values[value] = byte((255*value + most/2) / most)
	}
	if mask == 0 && channel == alpha {
		values[0] = 255
	}
	for i := range len(to) / 4 {
		var texel uint32
		for at, part := range from[i*l.size:][:l.size] {
			texel |= uint32(part) << (8 * at)
		}
		to[4*i+channel] = values[uint8(texel&mask>>shift)]
	}
}

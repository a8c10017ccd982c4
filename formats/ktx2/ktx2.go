// Package ktx2 writes and reads cooked textures. Each is a plain KTX 2.0 file
// of one 2D image or cube map and its mips, whose levels upload as they lie.
package ktx2

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// Layout gives a texture's kind and version in an index. The bytes have
// KTX's header in place of a blob's, so open them with Open.
var Layout = blob.Layout{Kind: asset.Texture, Version: 1}

// MaxSide is the largest width or height.
const MaxSide = 16384

const identifier = "\xabKTX 20\xbb\r\n\x1a\n"

// Places and sizes in a file.
const (
	formatAt     = 12
	widthAt      = 20
	heightAt     = 24
	faceCountAt  = 36
	levelCountAt = 40
	descriptorAt = 48
	keysAt       = 56
	globalAt     = 64
	headerSize   = 80
	entrySize    = 24
)

// Shape is the format and size of a texture.
type Shape struct {
	Format        Format
	Width, Height int
	// Levels counts the full-size image and its mips.
	Levels int
	// Cube says that each level has six square faces: +X, -X, +Y, -Y, +Z and -Z.
	Cube bool
}

// CubeFaces is how many faces a cube map has.
const CubeFaces = 6

// Faces returns how many images a level has.
func (s Shape) Faces() int {
	if s.Cube {
		return CubeFaces
	}
	return 1
}

// FullChain returns how many levels lead from an image down to 1x1.
func FullChain(width, height int) int { return bits.Len(uint(max(width, height))) }

// LevelSize returns a level's width and height in texels.
func (s Shape) LevelSize(level int) (width, height int) {
	return max(s.Width>>level, 1), max(s.Height>>level, 1)
}

// LevelBytes returns the length of a level, with all its faces.
func (s Shape) LevelBytes(level int) int { return s.Format.Size(s.LevelSize(level)) * s.Faces() }

func (s Shape) check() error {
	if !s.Format.Known() {
		return fmt.Errorf("texture has the unsupported format %s", s.Format)
	}
	return s.checkSize()
}

func (s Shape) checkSize() error {
	switch {
	case min(s.Width, s.Height) < 1 || max(s.Width, s.Height) > MaxSide:
		return fmt.Errorf("texture is %dx%d, and each side must be from 1 to %d", s.Width, s.Height, MaxSide)
	case s.Cube && s.Width != s.Height:
		return fmt.Errorf("a cube map's faces are square, and not %dx%d", s.Width, s.Height)
	case s.Levels < 1 || s.Levels > FullChain(s.Width, s.Height):
		return fmt.Errorf("a %dx%d texture cannot have %d levels", s.Width, s.Height, s.Levels)
	}
	return nil
}

// Texture is a view of a cooked texture's bytes.
type Texture struct {
	Shape
	data []byte
}

// Open checks the header and the bounds of each level. It neither copies nor
// allocates. For a Basis Universal texture it returns ErrNeedsTranscoder.
func Open(data []byte) (Texture, error) {
	if !hasHeader(data) {
		return Texture{}, fmt.Errorf("%w: not a cooked texture", blob.ErrMalformed)
	}
	t := viewOf(data)
	if err := t.check(); err != nil {
		if IsUniversal(data) {
			return Texture{}, ErrNeedsTranscoder
		}
		return Texture{}, fmt.Errorf("%w: %w", blob.ErrMalformed, err)
	}
	if !t.holds(headerSize, uint64(t.Levels*entrySize)) || !t.holds(uint64(t.word(keysAt)), uint64(t.word(keysAt+4))) {
		return Texture{}, t.cutShort()
	}
	for level := range t.Levels {
		offset, length := t.place(level)
		if length != uint64(t.LevelBytes(level)) {
			return Texture{}, fmt.Errorf("%w: level %d of a texture has the wrong size", blob.ErrMalformed, level)
		}
		if !t.holds(offset, length) {
			return Texture{}, t.cutShort()
		}
	}
	return t, nil
}

func hasHeader(data []byte) bool {
	return len(data) >= headerSize && string(data[:len(identifier)]) == identifier
}

// viewOf reads a header, and checks nothing.
func viewOf(data []byte) Texture {
	t := Texture{data: data}
	t.Shape = Shape{
		Format: Format(t.word(formatAt)),
		Width:  int(t.word(widthAt)),
		Height: int(t.word(heightAt)),
		Levels: int(t.word(levelCountAt)),
		Cube:   t.word(faceCountAt) == CubeFaces,
	}
	return t
}

func (t Texture) holds(offset, length uint64) bool {
	size := uint64(len(t.data))
	return offset <= size && length <= size-offset
}

func (t Texture) cutShort() error {
	return fmt.Errorf("%w: texture is cut short, at %d bytes", blob.ErrMalformed, len(t.data))
}

// Validate checks that everything before the levels is exactly what New writes
// for the texture's shape, so that another KTX reader may be given the bytes.
// Only the keys that start with "galley." may be more or fewer, which is how the
// format grows. Any texel data is valid.
func (t Texture) Validate() error {
	if err := t.check(); err != nil {
		return fmt.Errorf("%w: %w", blob.ErrMalformed, err)
	}
	if head, _ := t.head(t.ownPairs()); !bytes.HasPrefix(t.data, head) {
		return fmt.Errorf("%w: texture's header, descriptor or level order is not that of %s at %dx%d", blob.ErrMalformed, t.Format, t.Width, t.Height)
	}
	return nil
}

// Bytes returns the whole KTX2 file.
func (t Texture) Bytes() []byte { return t.data }

// Level returns the blocks or texels of a level, from 0 for the largest to
// Levels-1. Those of a cube are its faces, one after another.
func (t Texture) Level(level int) []byte {
	offset, length := t.place(level)
	return t.data[offset:][:length:length]
}

// Face returns the blocks or texels of one face of a level.
func (t Texture) Face(level, face int) []byte {
	size := t.Format.Size(t.LevelSize(level))
	return t.Level(level)[face*size:][:size:size]
}

func (t Texture) word(at int) uint32 { return binary.LittleEndian.Uint32(t.data[at:]) }

func (t Texture) place(level int) (offset, length uint64) {
	entry := t.data[headerSize:][:t.Levels*entrySize][level*entrySize:]
	return binary.LittleEndian.Uint64(entry), binary.LittleEndian.Uint64(entry[8:])
}

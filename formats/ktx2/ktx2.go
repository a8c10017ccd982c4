// Package ktx2 writes and reads cooked textures. Each is a plain KTX 2.0 file
// of one 2D image and its mips, whose levels upload as they lie.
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
	levelCountAt = 40
	keysAt       = 56
	headerSize   = 80
	entrySize    = 24
)

// Shape is the format and size of a texture.
type Shape struct {
	Format        Format
	Width, Height int
	// Levels counts the full-size image and its mips.
	Levels int
}

// FullChain returns how many levels lead from an image down to 1x1.
func FullChain(width, height int) int { return bits.Len(uint(max(width, height))) }

// LevelSize returns a level's width and height in texels.
func (s Shape) LevelSize(level int) (width, height int) {
	return max(s.Width>>level, 1), max(s.Height>>level, 1)
}

func (s Shape) levelBytes(level int) int { return s.Format.Size(s.LevelSize(level)) }

func (s Shape) check() error {
	switch {
	case !s.Format.known():
		return fmt.Errorf("texture has the unsupported format %s", s.Format)
	case min(s.Width, s.Height) < 1 || max(s.Width, s.Height) > MaxSide:
		return fmt.Errorf("texture is %dx%d, and each side must be from 1 to %d", s.Width, s.Height, MaxSide)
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
// allocates.
func Open(data []byte) (Texture, error) {
	if len(data) < headerSize || string(data[:len(identifier)]) != identifier {
		return Texture{}, fmt.Errorf("%w: not a cooked texture", blob.ErrMalformed)
	}
	t := Texture{data: data}
	t.Shape = Shape{Format: Format(t.word(formatAt)), Width: int(t.word(widthAt)), Height: int(t.word(heightAt)), Levels: int(t.word(levelCountAt))}
	if err := t.check(); err != nil {
		return Texture{}, fmt.Errorf("%w: %w", blob.ErrMalformed, err)
	}
	size := uint64(len(data))
	if len(data) < headerSize+t.Levels*entrySize || uint64(t.word(keysAt))+uint64(t.word(keysAt+4)) > size {
		return Texture{}, fmt.Errorf("%w: texture is cut short, at %d bytes", blob.ErrMalformed, size)
	}
	for level := range t.Levels {
		offset, length := t.place(level)
		if length != uint64(t.levelBytes(level)) {
			return Texture{}, fmt.Errorf("%w: level %d of a texture has the wrong size", blob.ErrMalformed, level)
		}
		if offset > size || length > size-offset {
			return Texture{}, fmt.Errorf("%w: texture is cut short, at %d bytes", blob.ErrMalformed, size)
		}
	}
	return t, nil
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

// Level returns the blocks or texels of a level, from 0 for the largest to Levels-1.
func (t Texture) Level(level int) []byte {
	offset, length := t.place(level)
	return t.data[offset:][:length:length]
}

func (t Texture) word(at int) uint32 { return binary.LittleEndian.Uint32(t.data[at:]) }

func (t Texture) place(level int) (offset, length uint64) {
	entry := t.data[headerSize:][:t.Levels*entrySize][level*entrySize:]
	return binary.LittleEndian.Uint64(entry), binary.LittleEndian.Uint64(entry[8:])
}

package ktx2

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/galley/galley/formats/blob"
)

// ErrNeedsTranscoder is the error of Open for a Basis Universal texture.
var ErrNeedsTranscoder = errors.New("the texture is Basis Universal, which needs the engine's transcoder")

// Universal is what the header of a Basis Universal texture says. Such a texture
// is its source's own bytes, and Galley does not decode it.
type Universal struct {
	// Codec is "ETC1S", "UASTC" or "UASTC HDR".
	Codec                 string
	Width, Height, Levels int
	Cube                  bool
}

// universalCodecs are by the descriptor's colour model.
var universalCodecs = map[byte]string{163: "ETC1S", 166: "UASTC", 167: "UASTC HDR", 168: "UASTC HDR"}

// IsUniversal reports whether bytes start as a Basis Universal texture does.
func IsUniversal(data []byte) bool { return universalCodec(data) != "" }

func universalCodec(data []byte) string {
	const modelAt = 12
	if !hasHeader(data) {
		return ""
	}
	at := uint64(binary.LittleEndian.Uint32(data[descriptorAt:])) + modelAt
	if at >= uint64(len(data)) {
		return ""
	}
	return universalCodecs[data[at]]
}

// OpenUniversal checks the header of a Basis Universal texture, and that all
// which it points to lies within the bytes. Checking the rest is up to a transcoder.
func OpenUniversal(data []byte) (Universal, error) {
	u := Universal{Codec: universalCodec(data)}
	if u.Codec == "" {
		return Universal{}, fmt.Errorf("%w: not a Basis Universal texture", blob.ErrMalformed)
	}
	t := viewOf(data)
	t.Levels = max(t.Levels, 1)
	if err := t.checkSize(); err != nil {
		return Universal{}, fmt.Errorf("%w: %w", blob.ErrMalformed, err)
	}
	whole := t.holds(headerSize, uint64(t.Levels*entrySize)) &&
		t.holds(uint64(t.word(descriptorAt)), uint64(t.word(descriptorAt+4))) &&
		t.holds(uint64(t.word(keysAt)), uint64(t.word(keysAt+4))) &&
		t.holds(binary.LittleEndian.Uint64(data[globalAt:]), binary.LittleEndian.Uint64(data[globalAt+8:]))
	for level := 0; whole && level < t.Levels; level++ {
		whole = t.holds(t.place(level))
	}
	if !whole {
		return Universal{}, t.cutShort()
	}
	return Universal{Codec: u.Codec, Width: t.Width, Height: t.Height, Levels: t.Levels, Cube: t.Cube}, nil
}

func (u Universal) String() string { return "Basis Universal " + u.Codec }

package ktx2

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"
)

// ownPrefix starts each key of Galley's. They sort after those that KTX defines.
const ownPrefix = "galley."

// pairs yields each key with its zero byte and its value, up to the first that
// is out of bounds.
func (t Texture) pairs(yield func(pair []byte) bool) {
	const lengthSize = 4
	rest := t.data[t.word(keysAt):][:t.word(keysAt+4)]
	for len(rest) >= lengthSize {
		length := uint64(binary.LittleEndian.Uint32(rest))
		padded := (length + 3) / 4 * 4
		rest = rest[lengthSize:]
		if padded > uint64(len(rest)) || !yield(rest[:length]) {
			return
		}
		rest = rest[padded:]
	}
}

// ownPairs encodes those of Galley's pairs, known or not, that keep KTX's rules:
// keys are UTF-8, end in a zero byte, and ascend.
func (t Texture) ownPairs() (encoded []byte) {
	var last []byte
	for pair := range t.pairs {
		key, _, ended := bytes.Cut(pair, []byte{0})
		if ended && bytes.HasPrefix(key, []byte(ownPrefix)) && utf8.Valid(key) && bytes.Compare(last, key) < 0 {
			encoded = appendPair(encoded, pair)
			last = key
		}
	}
	return encoded
}

// Loss is what block compression cost level 0: sums of squared differences,
// on the scale of 0 to Format.Peak, over the texels that Origin.Measured counts.
type Loss struct {
	// Color covers the Format's Channels.
	Color uint64
	Alpha uint64
}

// Peak returns the largest value on the scale of a Loss. That of HDR is the bits
// of the largest half float, so 1,024 is a doubling of light at any brightness.
func (f Format) Peak() int {
	if f.HDR() {
		return 0x7bff
	}
	return 255
}

const (
	lossKey  = ownPrefix + "loss\x00"
	lossSize = 16
)

// Loss returns what the cooker measured, or zero if the file does not say.
func (t Texture) Loss() Loss {
	value := t.value(lossKey, lossSize)
	if value == nil {
		return Loss{}
	}
	return Loss{Color: binary.LittleEndian.Uint64(value), Alpha: binary.LittleEndian.Uint64(value[8:])}
}

// value returns nil unless the key is there, with a value of that size.
func (t Texture) value(key string, size int) []byte {
	for pair := range t.pairs {
		if value, found := bytes.CutPrefix(pair, []byte(key)); found && len(value) == size {
			return value
		}
	}
	return nil
}

package asset

import (
	"encoding/binary"
	"fmt"
	"strings"
)

// Kind says what a cooked asset is. It is its own name, up to eight ASCII
// characters in little-endian order, so a studio's kinds need no registry.
type Kind uint64

// The kinds that Galley cooks.
const (
	Raw     Kind = 'r' | 'a'<<8 | 'w'<<16
	Model   Kind = 'm' | 'o'<<8 | 'd'<<16 | 'e'<<24 | 'l'<<32
	Clip    Kind = 'c' | 'l'<<8 | 'i'<<16 | 'p'<<24
	Texture Kind = 't' | 'e'<<8 | 'x'<<16 | 't'<<24 | 'u'<<32 | 'r'<<40 | 'e'<<48
	Table   Kind = 't' | 'a'<<8 | 'b'<<16 | 'l'<<24 | 'e'<<32
	Level   Kind = 'l' | 'e'<<8 | 'v'<<16 | 'e'<<24 | 'l'<<32
	Shader  Kind = 's' | 'h'<<8 | 'a'<<16 | 'd'<<24 | 'e'<<32 | 'r'<<40
	Atlas   Kind = 'a' | 't'<<8 | 'l'<<16 | 'a'<<24 | 's'<<32
	// Sprite is an image that ships only on the pages of atlases.
	Sprite Kind = 's' | 'p'<<8 | 'r'<<16 | 'i'<<24 | 't'<<32 | 'e'<<40
)

// OfSource returns the kind that an asset's source has by its name, and so that of
// a file which replaces it.
func (k Kind) OfSource() Kind {
	if k == Sprite {
		return Texture
	}
	return k
}

// ParseKind returns the kind of that name: one to eight of a-z, 0-9 and _.
func ParseKind(name string) (Kind, error) {
	var letters [8]byte
	foreign := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_' }
	if name == "" || len(name) > len(letters) || strings.ContainsFunc(name, foreign) {
		return 0, fmt.Errorf("%q is not a kind: use one to eight of a-z, 0-9 and _", name)
	}
	copy(letters[:], name)
	return Kind(binary.LittleEndian.Uint64(letters[:])), nil
}

func (k Kind) String() string {
	return strings.TrimRight(string(binary.LittleEndian.AppendUint64(nil, uint64(k))), "\x00")
}

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads what ParseKind reads.
func (k *Kind) UnmarshalText(text []byte) (err error) {
	*k, err = ParseKind(string(text))
	return err
}

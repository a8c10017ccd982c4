// Package blob is the convention that every cooked layout follows, and the
// only package under formats that uses unsafe.
//
// A blob is a 32-byte header, a table of sections, and the sections, each
// aligned to 16 bytes. Everything is little-endian, and padding is zero.
package blob

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"github.com/galley/galley/formats/asset"
)

// Magic starts every blob.
const Magic = "GLLY"

// Alignment is the multiple at which each section starts.
const Alignment = 16

// Header starts a blob. It is followed by Sections values of Span.
type Header struct {
	Magic    [4]byte
	Version  uint16
	Sections uint16
	Kind     asset.Kind
	Size     uint64 // of the whole blob, in bytes
	_        uint64
}

// Span places a section, in bytes from the start of the blob.
type Span struct {
	Offset, Size uint64
}

const (
	headerSize = 32
	spanSize   = 16
)

// ErrMalformed is wrapped by every error that damaged bytes cause.
var ErrMalformed = errors.New("malformed blob")

// Layout names one version of one kind of blob.
type Layout struct {
	Kind     asset.Kind
	Version  uint16
	Sections int
}

// View is an opened blob. It remembers any failure of Section, so that
// a format takes all of its sections and then asks Err once.
type View struct {
	data  []byte
	spans []Span
	// spare is not zero once a section has had bytes left over from its records.
	spare uint64
}

// Open checks the header and the bounds of each section. It neither copies
// nor allocates. Bytes past the header's Size are ignored.
func (l Layout) Open(data []byte) (View, error) {
	if len(data) < headerSize || string(data[:len(Magic)]) != Magic {
		return View{}, fmt.Errorf("%w: not a cooked %s", ErrMalformed, l.Kind)
	}
	if !Aligned(data) {
		return View{}, fmt.Errorf("%s blob does not start at a multiple of 8 bytes in memory; copy it with blob.Clone", l.Kind)
	}
	header := &Cast[Header](data)[0]
	tableEnd := uint64(headerSize + l.Sections*spanSize)
	switch {
	case header.Kind != l.Kind:
		return View{}, fmt.Errorf("%w: a cooked %q, not a %s", ErrMalformed, header.Kind, l.Kind)
	case header.Version != l.Version:
		return View{}, fmt.Errorf("%s has format version %d, and this program reads version %d", l.Kind, header.Version, l.Version)
	case header.Size > uint64(len(data)):
		return View{}, fmt.Errorf("%w: %s is cut short, at %d of %d bytes", ErrMalformed, l.Kind, len(data), header.Size)
	case int(header.Sections) != l.Sections || tableEnd > header.Size:
		return View{}, fmt.Errorf("%w: %s has a bad section table", ErrMalformed, l.Kind)
	}
	spans := Cast[Span](data[headerSize:tableEnd])
	for i, span := range spans {
		if span.Offset%Alignment != 0 || span.Offset < tableEnd || span.Offset > header.Size || span.Size > header.Size-span.Offset {
			return View{}, fmt.Errorf("%w: section %d of a %s is out of bounds", ErrMalformed, i, l.Kind)
		}
	}
	return View{data: data[:header.Size], spans: spans}, nil
}

// Err reports whether Section or Record has failed.
func (v *View) Err() error {
	if v.spare != 0 {
		return errRecords
	}
	return nil
}

var errRecords = fmt.Errorf("%w: a section has the wrong size for its records", ErrMalformed)

// Section returns section i as a slice of T over the blob's own bytes.
func Section[T Plain](v *View, i int) []T {
	span := v.spans[i]
	var value T
	count, spare := span.Size/uint64(unsafe.Sizeof(value)), span.Size%uint64(unsafe.Sizeof(value))
	if count == 0 || spare != 0 {
		v.spare |= spare
		return nil
	}
	// Open checked the span, so the records lie inside the blob.
	return unsafe.Slice((*T)(unsafe.Pointer(&v.data[span.Offset])), count)
}

// Record returns the one T that section i holds, or nil after a failure.
func Record[T Plain](v *View, i int) *T {
	records := Section[T](v, i)
	if len(records) != 1 {
		v.spare = 1
		return nil
	}
	return &records[0]
}

// Encode joins sections, which Bytes makes from typed slices, into a blob.
func (l Layout) Encode(sections ...[]byte) []byte { return l.EncodeWithRoom(sections) }

// EncodeWithRoom is Encode for a writer that fills its last sections in place.
// Those are zeros, of the sizes in room.
func (l Layout) EncodeWithRoom(sections [][]byte, room ...int) []byte {
	if len(sections)+len(room) != l.Sections {
		panic(fmt.Sprintf("blob: a %s has %d sections, not %d", l.Kind, l.Sections, len(sections)+len(room)))
	}
	spans := make([]Span, l.Sections)
	size := uint64(headerSize + l.Sections*spanSize)
	for i := range spans {
		if i < len(sections) {
			spans[i] = Span{Offset: size, Size: uint64(len(sections[i]))}
		} else {
			spans[i] = Span{Offset: size, Size: uint64(room[i-len(sections)])}
		}
		size = Align(size + spans[i].Size)
	}
	data := make([]byte, size)
	Cast[Header](data)[0] = Header{Magic: [4]byte([]byte(Magic)), Version: l.Version, Sections: uint16(l.Sections), Kind: l.Kind, Size: size}
	copy(data[headerSize:], Bytes(spans))
	for i, section := range sections {
		copy(data[spans[i].Offset:], section)
	}
	return data
}

// Align rounds an offset up to a multiple of Alignment.
func Align(offset uint64) uint64 { return (offset + Alignment - 1) &^ (Alignment - 1) }

func init() {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		panic("blob: cooked data is used in place, which needs a little-endian processor")
	}
}

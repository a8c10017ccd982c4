// Package blob is the convention that every cooked layout follows, and the
// only package under formats that uses unsafe.
//
// A blob is a 32-byte header, a table of sections, and the sections, each
// aligned to 16 bytes. Everything is little-endian, and padding is zero.
//
// A layout grows in two ways. It may gain optional sections at its end, which
// programs that do not know them ignore. Any other change takes a new version,
// which names the one that it replaces in [Layout.Older].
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
	// Optional counts the last of those sections that a blob may lack. One that
	// is absent reads as empty, so empty must mean what its absence did.
	Optional int
	// Older, if set, lets Open take the version before this one.
	Older *Older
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
// nor allocates, unless the blob is of an older version. Sections that the layout
// does not have, and bytes past the header's Size, are ignored.
func (l Layout) Open(data []byte) (View, error) {
	if len(data) < headerSize || string(data[:len(Magic)]) != Magic {
		return View{}, fmt.Errorf("%w: not a cooked %s", ErrMalformed, l.Kind)
	}
	if !Aligned(data) {
		return View{}, fmt.Errorf("%s blob does not start at a multiple of 8 bytes in memory; copy it with blob.Clone", l.Kind)
	}
	header := &Cast[Header](data)[0]
	if header.Kind != l.Kind {
		return View{}, fmt.Errorf("%w: a cooked %q, not a %s", ErrMalformed, header.Kind, l.Kind)
	}
	if header.Version != l.Version {
		upgraded, err := l.upgrade(data, header.Version)
		if err != nil {
			return View{}, err
		}
		data = upgraded
		header = &Cast[Header](data)[0]
	}
	tableEnd := headerSize + uint64(header.Sections)*spanSize
	switch {
	case header.Size > uint64(len(data)):
		return View{}, fmt.Errorf("%w: %s is cut short, at %d of %d bytes", ErrMalformed, l.Kind, len(data), header.Size)
	case int(header.Sections) < l.Sections-l.Optional || tableEnd > header.Size:
		return View{}, fmt.Errorf("%w: %s has a bad section table", ErrMalformed, l.Kind)
	}
	spans := Cast[Span](data[headerSize:tableEnd])
	size := header.Size
	for i, span := range spans {
		if span.Offset%Alignment != 0 || span.Offset < tableEnd || span.Offset > size || span.Size > size-span.Offset {
			return View{}, fmt.Errorf("%w: section %d of a %s is out of bounds", ErrMalformed, i, l.Kind)
		}
	}
	return View{data: data[:size], spans: spans}, nil
}

// Err reports whether Section or Record has failed.
func (v *View) Err() error {
	if v.spare != 0 {
		return errRecords
	}
	return nil
}

var errRecords = fmt.Errorf("%w: a section has the wrong size for its records", ErrMalformed)

// Section returns section i as a slice of T over the blob's own bytes. It is
// empty if the blob lacks that optional section.
func Section[T Plain](v *View, i int) []T {
	if uint(i) >= uint(len(v.spans)) || v.spans[i].Size == 0 {
		return nil
	}
	span := v.spans[i]
	var value T
	size := uint64(unsafe.Sizeof(value))
	if span.Size%size != 0 {
		v.spare = 1
		return nil
	}
	// Open checked the span, so the records lie inside the blob.
	return unsafe.Slice((*T)(unsafe.Pointer(&v.data[span.Offset])), span.Size/size)
}

// Record returns the one T that section i holds, or nil after a failure. An
// optional section may hold none, so take that with Section.
func Record[T Plain](v *View, i int) *T {
	records := Section[T](v, i)
	if len(records) != 1 {
		v.spare = 1
		return nil
	}
	return &records[0]
}

// Align rounds an offset up to a multiple of Alignment.
func Align(offset uint64) uint64 { return (offset + Alignment - 1) &^ (Alignment - 1) }

func init() {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		panic("blob: cooked data is used in place, which needs a little-endian processor")
	}
}

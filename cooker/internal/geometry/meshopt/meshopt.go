// Package meshopt decodes the glTF buffer views that EXT_meshopt_compression
// and KHR_meshopt_compression pack. It follows the bitstream appendix of the
// KHR extension, of which the EXT one is a subset.
package meshopt

import (
	"errors"
	"fmt"
)

// MaxSize is the most bytes that one view may decode to.
const MaxSize = 1 << 30

// View holds the extension's properties for one buffer view.
type View struct {
	// Mode is "ATTRIBUTES", "TRIANGLES" or "INDICES".
	Mode string
	// Filter is empty, "NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL" or "COLOR".
	Filter string
	// Count is the number of elements, and Stride the size of each in bytes.
	Count, Stride int
}

var (
	errShort    = errors.New("the compressed data ends too early")
	errLeftOver = errors.New("the compressed data is longer than its elements")
)

// Decode returns the Count times Stride bytes that source holds. It allocates
// them only once it has seen that source is long enough to hold so many.
func Decode(view View, source []byte) ([]byte, error) {
	data, err := decode(view, source)
	if err != nil {
		return nil, fmt.Errorf("meshopt compression: %w", err)
	}
	return data, nil
}

func decode(view View, source []byte) ([]byte, error) {
	switch {
	case view.Count < 0 || view.Stride <= 0:
		return nil, fmt.Errorf("count %d and byteStride %d must be positive", view.Count, view.Stride)
	case view.Count > MaxSize/view.Stride:
		return nil, fmt.Errorf("%d elements of %d bytes are past the limit of 1 GiB", view.Count, view.Stride)
	case len(source) == 0:
		return nil, errShort
	}
	filter, err := findFilter(view)
	if err != nil {
		return nil, err
	}
	switch view.Mode {
	case "ATTRIBUTES":
		data, err := decodeAttributes(view, source)
		if err == nil && filter != nil {
			filter(data)
		}
		return data, err
	case "TRIANGLES":
		return decodeTriangles(view, source)
	case "INDICES":
		return decodeIndices(view, source)
	}
	return nil, fmt.Errorf("mode %q is unknown", view.Mode)
}

func headerError(view View, header byte) error {
	return fmt.Errorf("data in mode %s cannot start with byte %#02x", view.Mode, header)
}

// reader hands out bytes in order. Past the end it hands out zeros, and end
// reports that it did.
type reader struct {
	data  []byte
	short bool
}

// zeros is as long as the longest take.
var zeros [maxBlockElements]byte

func (r *reader) take(n int) []byte {
	if n > len(r.data) {
		r.data, r.short = nil, true
		return zeros[:n]
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

// varint reads an unsigned LEB128 number of up to five bytes.
func (r *reader) varint() uint32 {
	var value uint32
	for shift := 0; shift < 35; shift += 7 {
		b := r.byte()
		value |= uint32(b&0x7f) << shift
		if b < 0x80 {
			break
		}
	}
	return value
}

// end returns an error unless exactly all of the bytes were taken.
func (r *reader) end() error {
	switch {
	case r.short:
		return errShort
	case len(r.data) > 0:
		return errLeftOver
	}
	return nil
}

func unzigzag[T uint8 | uint16 | uint32](v T) T { return v>>1 ^ -(v & 1) }

package gltf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/galley/galley/formats/blob"
)

// component is a type of number, by its code in OpenGL.
type component int

const (
	signedByte    component = 5120
	unsignedByte  component = 5121
	signedShort   component = 5122
	unsignedShort component = 5123
	signedInt     component = 5124 // not in glTF, but exporters use it for indices
	unsignedInt   component = 5125
	float         component = 5126
)

// size is in bytes, and zero for an unknown code.
func (c component) size() int {
	if c < signedByte || c > float {
		return 0
	}
	return [...]int{1, 1, 2, 2, 4, 4, 4}[c-signedByte]
}

// largest is what stands for 1, and zero for a type that cannot be normalized.
func (c component) largest() float32 {
	if c < signedByte || c > unsignedShort {
		return 0
	}
	return [...]float32{math.MaxInt8, math.MaxUint8, math.MaxInt16, math.MaxUint16}[c-signedByte]
}

func (c component) normalize(values []float32) {
	largest := c.largest()
	for i, value := range values {
		values[i] = max(value/largest, -1)
	}
}

// lanesOf returns zero for the types that nothing in a model uses.
func lanesOf(accessorType string) int {
	switch accessorType {
	case "SCALAR":
		return 1
	case "VEC2":
		return 2
	case "VEC3":
		return 3
	case "VEC4":
		return 4
	case "MAT4":
		return 16
	}
	return 0
}

// run is elements in memory, whose bounds have been checked.
type run struct {
	data                 []byte
	component            component
	count, lanes, stride int
}

// locate checks a run of which all but data and stride is filled in.
func (f *file) locate(r run, view, offset whole) (run, error) {
	data, stride, err := f.view(view)
	if err != nil {
		return run{}, err
	}
	size := r.lanes * r.component.size()
	if stride == 0 {
		stride = whole(size)
	}
	if size == 0 || stride.int() < size {
		return run{}, fmt.Errorf("its component type %d or its stride of %v bytes is not valid", r.component, stride)
	}
	if r.count == 0 {
		return r, nil
	}
	end := int64(offset.int()) + int64(r.count-1)*int64(stride) + int64(size)
	if offset.int() < 0 || r.count < 0 || end > int64(len(data)) {
		return run{}, fmt.Errorf("%d elements at offset %.0f run past the %d bytes of buffer view %v", r.count, offset, len(data), view)
	}
	r.data, r.stride = data[offset.int():end], stride.int()
	return r, nil
}

// number is what accessors decode to.
type number interface{ float32 | uint32 }

// decodeAs converts each lane's value, with no scaling.
func decodeAs[T number](r run) []T {
	values := make([]T, r.count*r.lanes)
	switch r.component {
	case signedByte:
		convert(values, r, 1, func(b []byte) T { return T(int8(b[0])) })
	case unsignedByte:
		convert(values, r, 1, func(b []byte) T { return T(b[0]) })
	case signedShort:
		convert(values, r, 2, func(b []byte) T { return T(int16(binary.LittleEndian.Uint16(b))) })
	case unsignedShort:
		convert(values, r, 2, func(b []byte) T { return T(binary.LittleEndian.Uint16(b)) })
	case signedInt:
		convert(values, r, 4, func(b []byte) T { return T(int32(binary.LittleEndian.Uint32(b))) })
	case unsignedInt:
		convert(values, r, 4, func(b []byte) T { return T(binary.LittleEndian.Uint32(b)) })
	case float:
		convert(values, r, 4, func(b []byte) T { return T(math.Float32frombits(binary.LittleEndian.Uint32(b))) })
	}
	return values
}

func convert[T number](values []T, r run, size int, read func([]byte) T) {
	for lane := range r.lanes {
		for from, to := lane*size, lane; to < len(values); from, to = from+r.stride, to+r.lanes {
			values[to] = read(r.data[from : from+size])
		}
	}
}

// read returns an accessor's lanes. Those that are already an array of the
// native type are viewed where they lie.
func read[T number](f *file, a *accessor, lanes int, native component) ([]T, error) {
	r := run{component: component(a.ComponentType.int()), count: a.Count.int(), lanes: lanes}
	switch {
	case lanesOf(a.Type) != lanes:
		return nil, fmt.Errorf("it is a %.20q, and %d components are needed here", a.Type, lanes)
	case r.count < 0:
		return nil, fmt.Errorf("its count of %v is not valid", a.Count)
	case r.component == float && native != float:
		return nil, errors.New("it holds floats, and indices are needed here")
	}
	var err error
	if a.unpacked != nil {
		r = *a.unpacked
	} else if a.BufferView != nil {
		if r, err = f.locate(r, *a.BufferView, a.ByteOffset); err != nil {
			return nil, err
		}
	}
	if err := f.spend(r.count, 4*lanes); err != nil {
		return nil, err
	}
	var values []T
	switch {
	case r.data == nil:
		values = make([]T, r.count*lanes)
	case r.component == native && r.stride == 4*lanes && a.Sparse == nil && (blob.Aligned(r.data) || len(r.data) > 4 && blob.Aligned(r.data[4:])):
		return blob.Cast[T](r.data), nil
	default:
		values = decodeAs[T](r)
	}
	if a.Sparse != nil {
		if err := substitute(f, values, r, a.Sparse); err != nil {
			return nil, fmt.Errorf("its sparse part: %w", err)
		}
	}
	return values, nil
}

// substitute writes a sparse accessor's elements over values.
func substitute[T number](f *file, values []T, dense run, s *sparse) error {
	count := s.Count.int()
	if count > dense.count || component(s.Indices.ComponentType.int()) == float {
		return errors.New("its count or its type of index is not valid")
	}
	places, err := f.locate(run{component: component(s.Indices.ComponentType.int()), count: count, lanes: 1}, s.Indices.BufferView, s.Indices.ByteOffset)
	if err != nil {
		return err
	}
	elements, err := f.locate(run{component: dense.component, count: count, lanes: dense.lanes}, s.Values.BufferView, s.Values.ByteOffset)
	if err != nil {
		return err
	}
	replacements := decodeAs[T](elements)
	for i, place := range decodeAs[uint32](places) {
		if int64(place) >= int64(dense.count) {
			return fmt.Errorf("index %d is past the %d elements", place, dense.count)
		}
		copy(values[int(place)*dense.lanes:], replacements[i*dense.lanes:][:dense.lanes])
	}
	return nil
}

// floats returns an accessor's values, which must have that many lanes each.
// They may be the source's own bytes, and must not be changed.
func (f *file) floats(index whole, lanes int) ([]float32, error) {
	a, err := element(f.doc.Accessors, index, "accessor")
	if err != nil {
		return nil, err
	}
	values, err := read[float32](f, a, lanes, float)
	if err != nil {
		return nil, fmt.Errorf("accessor %v: %w", index, err)
	}
	if c := component(a.ComponentType.int()); a.Normalized && c.largest() != 0 {
		c.normalize(values)
	}
	return values, nil
}

// indices is floats for an accessor of vertex indices.
func (f *file) indices(index whole) ([]uint32, error) {
	a, err := element(f.doc.Accessors, index, "accessor")
	if err != nil {
		return nil, err
	}
	values, err := read[uint32](f, a, 1, unsignedInt)
	if err != nil {
		return nil, fmt.Errorf("accessor %v: %w", index, err)
	}
	return values, nil
}

// as views lanes as the vectors or matrices that they spell.
func as[T blob.Plain](lanes []float32) []T { return blob.Cast[T](blob.Bytes(lanes)) }

package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	trianglesHeader = 0xe1
	indicesHeader   = 0xd1
	tableBytes      = 16
	indicesPadding  = 4
)

// checkIndexStream checks a stream that takes at least size bytes.
func checkIndexStream(view View, source []byte, header byte, size int) error {
	switch {
	case view.Stride != 2 && view.Stride != 4:
		return fmt.Errorf("byteStride %d of indices is neither 2 nor 4", view.Stride)
	case source[0] != header:
		return headerError(view, source[0])
	case len(source) < size:
		return errShort
	}
	return nil
}

func appendIndex(data []byte, index uint32, stride int) []byte {
	if stride == 2 {
		return binary.LittleEndian.AppendUint16(data, uint16(index))
	}
	return binary.LittleEndian.AppendUint32(data, index)
}

func decodeIndices(view View, source []byte) ([]byte, error) {
	if err := checkIndexStream(view, source, indicesHeader, 1+view.Count+indicesPadding); err != nil {
		return nil, err
	}
	r := reader{data: source[1 : len(source)-indicesPadding]}
	data := make([]byte, 0, view.Count*view.Stride)
	var baselines [2]uint32
	for range view.Count {
		code := r.varint()
		baselines[code&1] += unzigzag(code >> 1)
		data = appendIndex(data, baselines[code&1], view.Stride)
	}
	return data, r.end()
}

func decodeTriangles(view View, source []byte) ([]byte, error) {
	if view.Count%3 != 0 {
		return nil, fmt.Errorf("%d indices are not whole triangles", view.Count)
	}
	codesEnd, tableStart := 1+view.Count/3, len(source)-tableBytes
	if err := checkIndexStream(view, source, trianglesHeader, codesEnd+tableBytes); err != nil {
		return nil, err
	}
	d := triangleDecoder{reader: reader{data: source[codesEnd:tableStart]}, table: source[tableStart:]}
	data := make([]byte, 0, view.Count*view.Stride)
	for _, code := range source[1:codesEnd] {
		for _, index := range d.triangle(code) {
			data = appendIndex(data, index, view.Stride)
		}
	}
	if d.edges.unwritten || d.vertices.unwritten {
		return nil, errors.New("a triangle refers to an earlier one that does not exist")
	}
	return data, d.end()
}

// history remembers the last 16 values.
type history[T uint32 | [2]uint32] struct {
	values [16]T
	pushed int
	// unwritten says that a value from before the first was asked for.
	unwritten bool
}

func (h *history[T]) push(value T) {
	h.values[h.pushed&15] = value
	h.pushed++
}

// back returns the value that was pushed age pushes before the latest.
func (h *history[T]) back(age byte) T {
	at := h.pushed - 1 - int(age)
	h.unwritten = h.unwritten || at < 0
	return h.values[at&15]
}

type triangleDecoder struct {
	reader
	table    []byte
	edges    history[[2]uint32]
	vertices history[uint32]
	// next is the lowest index not yet used, and last the latest one spelled out.
	next, last uint32
}

// The half-bytes that name a vertex in some other way than by its age.
const (
	nextVertex    = 0x0
	beforeLast    = 0xd
	afterLast     = 0xe
	spelledVertex = 0xf
)

func (d *triangleDecoder) triangle(code byte) [3]uint32 {
	switch {
	case code < 0xf0:
		return d.onEdge(d.edges.back(code>>4), code&15)
	case code < 0xfe:
		return d.detached(nextVertex, d.table[code&15])
	}
	others := d.byte()
	if others == 0 {
		d.next = 0
	}
	if code == 0xfe {
		return d.detached(nextVertex, others)
	}
	return d.detached(spelledVertex, others)
}

// onEdge decodes a triangle that shares an edge with a recent one.
func (d *triangleDecoder) onEdge(edge [2]uint32, third byte) [3]uint32 {
	var c uint32
	switch third {
	case nextVertex, spelledVertex:
		c = d.newVertex(third)
		d.vertices.push(c)
	case beforeLast, afterLast:
		d.last += 2*uint32(third-beforeLast) - 1
		c = d.last
		d.vertices.push(c)
	default:
		c = d.vertices.back(third)
	}
	d.edges.push([2]uint32{c, edge[1]})
	d.edges.push([2]uint32{edge[0], c})
	return [3]uint32{edge[0], edge[1], c}
}

// detached decodes a triangle from a half-byte for each vertex.
func (d *triangleDecoder) detached(first, others byte) [3]uint32 {
	var triangle [3]uint32
	var isNew [3]bool
	for i, code := range [3]byte{first, others >> 4, others & 15} {
		isNew[i] = code == nextVertex || code == spelledVertex
		if isNew[i] {
			triangle[i] = d.newVertex(code)
		} else {
			triangle[i] = d.vertices.back(code - 1)
		}
	}
	for i, v := range triangle {
		d.edges.push([2]uint32{triangle[(i+1)%3], v})
		if isNew[i] {
			d.vertices.push(v)
		}
	}
	return triangle
}

func (d *triangleDecoder) newVertex(code byte) uint32 {
	if code == nextVertex {
		d.next++
		return d.next - 1
	}
	d.last += unzigzag(d.varint())
	return d.last
}

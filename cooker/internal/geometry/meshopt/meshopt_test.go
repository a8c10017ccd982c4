package meshopt_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/geometry/meshopt"
	"github.com/galley/galley/formats/blob"
)

type sample struct {
	name         string
	view         meshopt.View
	source, want []byte
}

// constant is a stream of version 1 whose one element is its baseline.
func constant(element []byte) []byte {
	channels := len(element) / 4
	return slices.Concat([]byte{0xa1}, bytes.Repeat([]byte{0xaa}, channels), make([]byte, 24-len(element)-channels), element, make([]byte, channels))
}

func filtered[In, Out blob.Plain](filter string, in []In, out []Out) sample {
	element := blob.Bytes(in)
	return sample{filter, meshopt.View{Mode: "ATTRIBUTES", Filter: filter, Count: 1, Stride: len(element)}, constant(element), blob.Bytes(out)}
}

func samples() []sample {
	// The specification's example of a group, as the first byte of each element.
	group := []byte{0x17, 0x5f, 0xf0, 0xbc, 0x77, 0xa9, 0x21, 0x00, 0x34, 0xb5}
	var sums []byte
	sum := int8(100)
	for _, delta := range []int8{-1, -4, -3, 26, -91, 0, -6, 6, -4, -4, 5, -5, 1, -1, 0, 0} {
		sum += delta
		sums = append(sums, byte(sum), 1, 2, 3)
	}
	return []sample{
		{"version 0", meshopt.View{Mode: "ATTRIBUTES", Count: 16, Stride: 4},
			slices.Concat([]byte{0xa0, 2}, group, []byte{0, 0, 0}, make([]byte, 28), []byte{100, 1, 2, 3}), sums},
		{"16-bit deltas and XOR", meshopt.View{Mode: "ATTRIBUTES", Count: 2, Stride: 8},
			slices.Concat([]byte{0xa1, 0xab, 0xa8, 2, 3, 1, 0b10, 0, 0x0f}, make([]byte, 14), []byte{0xff, 0, 7, 0, 1, 0, 0, 0, 1, 0x42}),
			blob.Bytes([]uint32{0x00070100, 1, 0x000700fe, 0xf0000001})},
		{"triangles", meshopt.View{Mode: "TRIANGLES", Count: 12, Stride: 2},
			slices.Concat([]byte{0xe1, 0xf0, 0x10, 0x0f, 0x0e, 0x81, 0x04}, make([]byte, 16)),
			blob.Bytes([]uint16{0, 1, 2, 2, 1, 3, 2, 3, 0xfeff, 2, 0xfeff, 0xff00})},
		{"indices", meshopt.View{Mode: "INDICES", Count: 3, Stride: 4},
			[]byte{0xd1, 5 << 2, 0x81, 0x04, 2, 0, 0, 0, 0}, blob.Bytes([]uint32{5, 128, 4})},
		filtered("OCTAHEDRAL", []int8{7, 7, 7, -1}, []int8{0, 0, -127, -1}),
		filtered("OCTAHEDRAL", []int16{-511, 0, 511, 5}, []int16{-32767, 0, 0, 5}),
		filtered("QUATERNION", []int16{2047, 0, 0, 2044 | 2}, []int16{0, 0, 23170, 23170}),
		filtered("EXPONENTIAL", []uint32{0xfe000005, 0x03ffffff}, []float32{1.25, -8}),
		filtered("COLOR", []uint8{8, 0xfe, 3, 0b1111}, []uint8{51, 187, 119, 255}),
	}
}

func TestDecode(t *testing.T) {
	for _, s := range samples() {
		if got, err := meshopt.Decode(s.view, s.source); err != nil || !bytes.Equal(got, s.want) {
			t.Errorf("%s: got %x, %v; want %x", s.name, got, err, s.want)
		}
		for size := range len(s.source) {
			if _, err := meshopt.Decode(s.view, s.source[:size]); err == nil {
				t.Errorf("%s: the first %d bytes decoded", s.name, size)
			}
		}
		if _, err := meshopt.Decode(s.view, append(slices.Clone(s.source), 0)); err == nil {
			t.Errorf("%s: decoded with a byte too many", s.name)
		}
	}
}

func TestRefusals(t *testing.T) {
	source := constant(make([]byte, 4))
	for _, c := range []struct {
		view   meshopt.View
		source []byte
		want   string
	}{
		{meshopt.View{Mode: "ATTRIBUTES", Count: 1 << 28, Stride: 4}, source, "ends too early"},
		{meshopt.View{Mode: "ATTRIBUTES", Count: 1<<28 + 1, Stride: 4}, source, "limit of 1 GiB"},
		{meshopt.View{Mode: "ATTRIBUTES", Count: -1, Stride: 4}, source, "must be positive"},
		{meshopt.View{Mode: "ATTRIBUTES", Count: 1, Stride: 6}, source, "multiple of 4"},
		{meshopt.View{Mode: "ATTRIBUTES", Filter: "QUATERNION", Count: 1, Stride: 4}, source, "no filter"},
		{meshopt.View{Mode: "POINTS", Count: 1, Stride: 4}, source, `mode "POINTS"`},
		{meshopt.View{Mode: "INDICES", Count: 1, Stride: 4}, source, "byte 0xa1"},
		{meshopt.View{Mode: "TRIANGLES", Count: 4, Stride: 4}, source, "whole triangles"},
		{meshopt.View{Mode: "TRIANGLES", Count: 3, Stride: 4}, append([]byte{0xe1}, make([]byte, 17)...), "does not exist"},
	} {
		if _, err := meshopt.Decode(c.view, c.source); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.view, err, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples() {
		f.Add(s.view.Mode, s.view.Filter, s.view.Count, s.view.Stride, s.source)
	}
	f.Fuzz(func(t *testing.T, mode, filter string, count, stride int, source []byte) {
		data, err := meshopt.Decode(meshopt.View{Mode: mode, Filter: filter, Count: count, Stride: stride}, source)
		if err == nil && len(data) != count*stride {
			t.Errorf("got %d bytes for %d elements of %d", len(data), count, stride)
		}
	})
}

func ExampleDecode() {
	source := []byte{0xd1, 0x14, 0x04, 0x04, 0, 0, 0, 0}
	fmt.Println(meshopt.Decode(meshopt.View{Mode: "INDICES", Count: 3, Stride: 2}, source))
	// Output: [5 0 6 0 7 0] <nil>
}

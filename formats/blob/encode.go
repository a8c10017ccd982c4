package blob

import (
	"fmt"
	"slices"
)

// Encode joins sections, which Bytes makes from typed slices, into a blob.
// Optional sections at its end are left out if they are empty, so a layout's
// growth changes no blob that does not use it.
func (l Layout) Encode(sections ...[]byte) []byte { return l.EncodeWithRoom(sections) }

// EncodeWithRoom is Encode for a writer that fills its last sections in place.
// Those are zeros, of the sizes in room.
func (l Layout) EncodeWithRoom(sections [][]byte, room ...int) []byte {
	return l.EncodeAroundRoom(sections, room, nil)
}

// EncodeAroundRoom is EncodeWithRoom for a layout that has gained sections after
// those that are filled in place.
func (l Layout) EncodeAroundRoom(before [][]byte, room []int, after [][]byte) []byte {
	sections := slices.Concat(before, make([][]byte, len(room)), after)
	spans := make([]Span, 0, l.Sections)
	for _, section := range sections {
		spans = append(spans, Span{Size: uint64(len(section))})
	}
	for i, size := range room {
		spans[len(before)+i].Size = uint64(size)
	}
	required := l.Sections - l.Optional
	if len(spans) < required || len(spans) > l.Sections {
		panic(fmt.Sprintf("blob: a %s has %d sections, not %d", l.Kind, l.Sections, len(spans)))
	}
	for len(spans) > required && spans[len(spans)-1].Size == 0 {
		spans = spans[:len(spans)-1]
	}
	size := uint64(headerSize + len(spans)*spanSize)
	for i := range spans {
		spans[i].Offset = size
		size = Align(size + spans[i].Size)
	}
	data := make([]byte, size)
	Cast[Header](data)[0] = Header{Magic: [4]byte([]byte(Magic)), Version: l.Version, Sections: uint16(len(spans)), Kind: l.Kind, Size: size}
	copy(data[headerSize:], Bytes(spans))
	for i := range min(len(sections), len(spans)) {
		copy(data[spans[i].Offset:], sections[i])
	}
	return data
}

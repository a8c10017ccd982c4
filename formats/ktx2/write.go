package ktx2

import "encoding/binary"

// Writer is a texture whose levels are filled in place, through Level.
type Writer struct{ Texture }

// New allocates a whole file, with every level zero.
func New(shape Shape) (Writer, error) {
	if err := shape.check(); err != nil {
		return Writer{}, err
	}
	pairs := appendPair(nil, Loss{}.append([]byte(lossKey)))
	pairs = appendPair(pairs, Origin{}.append([]byte(originKey)))
	head, size := shape.head(pairs)
	data := make([]byte, size)
	copy(data, head)
	return Writer{Texture{Shape: shape, data: data}}, nil
}

// SetLoss records what block compression cost level 0.
func (w Writer) SetLoss(loss Loss) { loss.append(w.value(lossKey, lossSize)[:0]) }

// SetOrigin records what the texture was made from.
func (w Writer) SetOrigin(origin Origin) { origin.append(w.value(originKey, originSize)[:0]) }

func (l Loss) append(data []byte) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(data, l.Color), l.Alpha)
}

// head returns all that precedes the levels, and the size of the file. It
// is given Galley's own key/value pairs, encoded.
func (s Shape) head(ownPairs []byte) (head []byte, size int) {
	indexEnd := headerSize + s.Levels*entrySize
	head = s.Format.appendDescriptor(make([]byte, indexEnd, indexEnd+256))
	pairsAt := len(head)
	if s.Format.Channels() == 1 {
		head = appendPair(head, []byte("KTXswizzle\x00rrr1\x00"))
	}
	head = appendPair(head, []byte("KTXwriter\x00Galley\x00"))
	head = append(head, ownPairs...)

	const depth, layers, supercompression = 0, 0, 0
	appendWords(append(head[:0], identifier...),
		uint32(s.Format), uint32(s.Format.typeSize()), uint32(s.Width), uint32(s.Height), depth, layers, uint32(s.Faces()), uint32(s.Levels), supercompression,
		uint32(indexEnd), uint32(pairsAt-indexEnd), uint32(pairsAt), uint32(len(head)-pairsAt))

	alignment := max(s.Format.Size(1, 1), 4)
	head = pad(head, alignment)
	size = len(head)
	for level := s.Levels - 1; level >= 0; level-- {
		size += -size & (alignment - 1)
		entry, length := head[headerSize+level*entrySize:], s.LevelBytes(level)
		for i, field := range [...]int{size, length, length} {
			binary.LittleEndian.PutUint64(entry[8*i:], uint64(field))
		}
		size += length
	}
	return head, size
}

func appendPair(data, pair []byte) []byte {
	return pad(append(appendWords(data, uint32(len(pair))), pair...), 4)
}

// pad appends zeros up to a multiple of a power of two.
func pad(data []byte, multiple int) []byte {
	return append(data, make([]byte, -len(data)&(multiple-1))...)
}

package draco

import (
	"encoding/binary"
	"math"
)

// reader hands out bytes in order. Past the end it hands out zeros, and sets short.
type reader struct {
	data  []byte
	at    int
	short bool
}

// take returns nil if there are fewer than n bytes.
func (r *reader) take(n int) []byte {
	if n > len(r.data)-r.at {
		r.at = len(r.data)
		r.short = true
		return nil
	}
	r.at += n
	return r.data[r.at-n : r.at]
}

// unsigned reads a little-endian number of up to four bytes.
func (r *reader) unsigned(size int) (value uint32) {
	for i, b := range r.take(size) {
		value |= uint32(b) << (8 * i)
	}
	return value
}

func (r *reader) byte() byte       { return byte(r.unsigned(1)) }
func (r *reader) uint32() uint32   { return r.unsigned(4) }
func (r *reader) float32() float32 { return math.Float32frombits(r.uint32()) }

// varint reads an unsigned LEB128 number.
func (r *reader) varint() uint64 {
	value, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 {
		size = math.MaxInt
	}
	r.take(size)
	return value
}

// count reads a varint, and holds it to what an int has on every processor.
func (r *reader) count() int { return int(min(r.varint(), math.MaxInt32)) }

// bitReader hands out bits, lowest first, and zeros past the end.
type bitReader struct {
	data []byte
	at   uint64
}

// peek returns at least the next 56 bits.
func (b *bitReader) peek() uint64 {
	rest := b.data[min(b.at/8, uint64(len(b.data))):]
	if len(rest) >= 8 {
		return binary.LittleEndian.Uint64(rest) >> (b.at % 8)
	}
	var last [8]byte
	copy(last[:], rest)
	return binary.LittleEndian.Uint64(last[:]) >> (b.at % 8)
}

func (b *bitReader) take(n uint) uint32 {
	value := b.peek() & (1<<n - 1)
	b.at += uint64(n)
	return uint32(value)
}

// bits starts on the reader's next byte. skipBits then moves past the bytes that were used.
func (r *reader) bits() bitReader      { return bitReader{data: r.data[r.at:]} }
func (r *reader) skipBits(b bitReader) { r.take(int(min((b.at+7)/8, math.MaxInt32))) }

func unzigzag(v int32) int32 { return int32(uint32(v)>>1) ^ -(v & 1) }

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

func abs[T int32 | int64](v T) T { return max(v, -v) }

// Package codec is the byte encoding of saves and replays, which is frozen, unlike
// that of the cooker's disposable records. One function describes a record to a
// Codec, and so serves for both writing and reading.
package codec

import (
	"encoding/binary"
	"errors"
)

// ErrDamaged is the error for bytes that no writer could have produced.
var ErrDamaged = errors.New("it is damaged or cut short")

// Codec writes or reads values in order. After a failure it reads nothing.
type Codec struct {
	data    []byte
	reading bool
	failed  bool
}

// Writer returns a codec that appends to buffer.
func Writer(buffer []byte) Codec { return Codec{data: buffer} }

// Reader returns a codec that reads data.
func Reader(data []byte) Codec { return Codec{data: data, reading: true} }

// Bytes returns what has been written, or what is left to read.
func (c *Codec) Bytes() []byte { return c.data }

// Failed reports whether a value could not be read.
func (c *Codec) Failed() bool { return c.failed }

// Finish returns ErrDamaged unless every byte was read without a failure.
func (c *Codec) Finish() error {
	if c.failed || len(c.data) > 0 {
		return ErrDamaged
	}
	return nil
}

func (c *Codec) fail() { c.failed, c.data = true, nil }

// Integer is a type that Int can carry.
type Integer interface {
	~uint8 | ~uint16 | ~int32 | ~uint32 | ~int64
}

// Int carries a number as a zigzag varint.
func Int[T Integer](c *Codec, value *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*value))
		return
	}
	number, size := binary.Varint(c.data)
	if size <= 0 || int64(T(number)) != number {
		c.fail()
		return
	}
	*value, c.data = T(number), c.data[size:]
}

// Bool carries 0 or 1 as an Int.
func (c *Codec) Bool(value *bool) {
	var number uint8
	if *value {
		number = 1
	}
	Int(c, &number)
	if number > 1 {
		c.fail()
	}
	*value = number == 1
}

// Word carries eight little-endian bytes.
func (c *Codec) Word(value *uint64) {
	if !c.reading {
		c.data = binary.LittleEndian.AppendUint64(c.data, *value)
		return
	}
	var bytes [8]byte
	c.Fixed(bytes[:])
	*value = binary.LittleEndian.Uint64(bytes[:])
}

// Fixed carries bytes whose number both sides know.
func (c *Codec) Fixed(bytes []byte) {
	switch {
	case !c.reading:
		c.data = append(c.data, bytes...)
	case len(bytes) > len(c.data):
		c.fail()
	default:
		c.data = c.data[copy(bytes, c.data):]
	}
}

// Length carries the length of a list, whose elements the caller then carries.
// Reading makes the list, if it is within limit and the bytes left could fill it.
func Length[T any](c *Codec, list *[]T, limit int) {
	length := int64(len(*list))
	Int(c, &length)
	if !c.reading {
		return
	}
	if length < 0 || length > int64(min(limit, len(c.data))) {
		c.fail()
		length = 0
	}
	*list = make([]T, length)
}

// Blob carries bytes after their length.
func (c *Codec) Blob(bytes *[]byte) {
	Length(c, bytes, len(c.data))
	c.Fixed(*bytes)
}

// String carries text as a Blob.
func (c *Codec) String(text *string) {
	bytes := []byte(*text)
	c.Blob(&bytes)
	*text = string(bytes)
}

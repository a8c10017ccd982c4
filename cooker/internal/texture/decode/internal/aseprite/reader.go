package aseprite

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// reader takes little-endian fields from the front of some bytes. Past their end
// it gives zeros, and remembers that.
type reader struct {
	rest  []byte
	short bool
}

func (r *reader) take(size uint32) []byte {
	if uint64(size) > uint64(len(r.rest)) {
		r.rest, r.short = nil, true
		return nil
	}
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

func (r *reader) field(size uint32) uint32 {
	var field [4]byte
	copy(field[:], r.take(size))
	return binary.LittleEndian.Uint32(field[:])
}

func (r *reader) skip(size uint32)        { r.take(size) }
func (r *reader) cut(size uint32) *reader { return &reader{rest: r.take(size)} }
func (r *reader) byte() uint8             { return uint8(r.field(1)) }
func (r *reader) word() uint16            { return uint16(r.field(2)) }
func (r *reader) signed() int             { return int(int16(r.word())) }
func (r *reader) long() uint32            { return r.field(4) }

func (r *reader) text() string {
	return strings.ToValidUTF8(string(r.take(uint32(r.word()))), "\ufffd")
}

var errFewPixels = errors.New("it holds too few pixels for its size")

// inflater is a zlib reader that can be used again. A new one costs more than
// inflating a small cel.
type inflater interface {
	io.Reader
	zlib.Resetter
}

var inflaters sync.Pool

// inflate returns the first size bytes of a zlib stream.
func inflate(stream []byte, size int) ([]byte, error) {
	const bestRatio = 1032
	if size/bestRatio > len(stream) {
		return nil, errFewPixels
	}
	z, err := newInflater(bytes.NewReader(stream))
	if err != nil {
		return nil, err
	}
	defer inflaters.Put(z)
	// Asking for a byte too many reaches the checksum.
	data := make([]byte, size+1)
	read, err := io.ReadFull(z, data)
	switch {
	case err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF):
		return nil, err
	case read < size:
		return nil, errFewPixels
	}
	return data[:size], nil
}

func newInflater(stream io.Reader) (inflater, error) {
	if z, found := inflaters.Get().(inflater); found {
		return z, z.Reset(stream, nil)
	}
	fresh, err := zlib.NewReader(stream)
	z, _ := fresh.(inflater)
	return z, err
}

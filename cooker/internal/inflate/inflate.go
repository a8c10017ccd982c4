// Package inflate decodes a zlib stream (RFC 1950 and 1951) into a window that
// the caller reads in place.
//
// Input is staged with zeros after it and the window has room to spare, so the
// inner loop loads and stores whole words and tests each bound once a turn.
// That, and table entries that give a code's whole length at once, are ideas
// from libdeflate.
//
// Inflating is most of a PNG's decoding, and the one part of cooking a texture
// that cores cannot share. This package is here because it takes little more
// than half the time of klauspost/compress/flate; see BenchmarkInflate.
package inflate

import (
	"encoding/binary"
	"errors"
	"io"
	"sync"
)

// ErrCorrupt says that the bytes are not a zlib stream.
var ErrCorrupt = errors.New("corrupt zlib stream")

const (
	// MaxNext is the most bytes that one call of Next returns.
	MaxNext = 160 << 10
	// Slack is the capacity past its length that a result of Next has.
	Slack = 32

	history = 32 << 10
	// windowSize leaves room to slide rarely, and still fits a core's cache.
	windowSize = history + MaxNext + 1<<10
	// overrun is how far one turn of the loop may write past its limit.
	overrun = 512
	// stageSize is the input held at once, of which lookAhead bytes are enough
	// for the longest block header.
	stageSize = 32 << 10
	lookAhead = 1 << 10
)

// state is what the inner loop reads and changes. After a change, run go generate.
type state struct {
	// bit is the place in input, and written the place in window. The loop
	// stops once it has passed inputLimit, in bytes, or reached windowLimit.
	bit, inputLimit      int
	written, windowLimit int
	literals             [literalTableSize]uint32
	distances            [distanceTableSize]uint32
	input                [stageSize + lookAhead]byte
	window               [windowSize + overrun]byte
}

// Why the inner loop stopped.
const (
	atLimit = iota
	atBlockEnd
	atBadCode
)

// Reader inflates one stream.
type Reader struct {
	*state
	source  func() ([]byte, error)
	pending []byte // from source, and not yet staged
	drained bool
	staged  int
	read    int // the place in window of the next result

	started bool
	final   bool
	coded   bool // inside a Huffman block
	stored  int  // bytes left of a stored block
}

var states = sync.Pool{New: func() any { return new(state) }}

// NewReader reads the pieces that source returns, until that returns io.EOF.
// The checksum after the stream is not read.
func NewReader(source func() ([]byte, error)) *Reader {
	s := states.Get().(*state)
	s.bit, s.written = 0, 0
	return &Reader{state: s, source: source}
}

// Close lets another Reader use the memory.
func (r *Reader) Close() {
	states.Put(r.state)
	r.state = nil
}

// Next returns the next n bytes, which are valid until the next call. A stream
// that ends before them gives io.ErrUnexpectedEOF.
func (r *Reader) Next(n int) ([]byte, error) {
	if r.read+n > windowSize {
		from := min(r.read, max(r.written-history, 0))
		r.written = copy(r.window[:], r.window[from:r.written])
		r.read -= from
	}
	r.windowLimit = r.read + n
	for r.written < r.windowLimit {
		if err := r.stage(); err != nil {
			return nil, err
		}
		err := r.step()
		if r.bit > 8*r.staged {
			return nil, io.ErrUnexpectedEOF
		}
		if err != nil {
			return nil, err
		}
	}
	r.read += n
	return r.window[r.read-n : r.read], nil
}

// stage makes lookAhead bytes of input ready, with zeros past the stream's end.
func (r *Reader) stage() error {
	if r.drained || r.bit/8 < r.staged-lookAhead {
		return nil
	}
	r.staged = copy(r.input[:], r.input[r.bit/8:r.staged])
	r.bit %= 8
	for r.staged < stageSize {
		if len(r.pending) == 0 {
			var err error
			r.pending, err = r.source()
			if errors.Is(err, io.EOF) {
				clear(r.input[r.staged:][:lookAhead])
				r.drained, r.inputLimit = true, r.staged
				return nil
			} else if err != nil {
				return err
			}
		}
		count := copy(r.input[r.staged:stageSize], r.pending)
		r.staged, r.pending = r.staged+count, r.pending[count:]
	}
	r.inputLimit = r.staged - lookAhead/2
	return nil
}

// step reads one header, or some of one block.
func (r *Reader) step() error {
	switch {
	case !r.started:
		r.started = true
		const deflate, presetDictionary = 8, 0x20
		if method, flags := r.take(8), r.take(8); method&0x8f != deflate || (method<<8|flags)%31 != 0 || flags&presetDictionary != 0 {
			return ErrCorrupt
		}
	case r.coded:
		stop := decode(r.state)
		if stop == atBadCode {
			return ErrCorrupt
		}
		r.coded = stop == atLimit
	case r.stored > 0:
		available := r.input[r.bit/8 : r.staged]
		if len(available) == 0 {
			return io.ErrUnexpectedEOF
		}
		count := copy(r.window[r.written:r.windowLimit], available[:min(r.stored, len(available))])
		r.bit, r.written, r.stored = r.bit+8*count, r.written+count, r.stored-count
	case r.final:
		return io.ErrUnexpectedEOF
	default:
		return r.startBlock()
	}
	return nil
}

func (r *Reader) startBlock() error {
	const stored, fixed, dynamic = 0, 1, 2
	r.final = r.take(1) == 1
	switch r.take(2) {
	case stored:
		r.bit = (r.bit + 7) &^ 7
		r.stored = r.take(16)
		if r.stored^r.take(16) != 0xffff {
			return ErrCorrupt
		}
		return nil
	case fixed:
		r.coded = true
		return r.buildTables(fixedLengths[:literalSymbols], fixedLengths[literalSymbols:])
	case dynamic:
		r.coded = true
		return r.readTables()
	}
	return ErrCorrupt
}

// peek returns at least the next 57 bits.
func (s *state) peek(bit int) uint64 {
	return binary.LittleEndian.Uint64(s.input[bit>>3:]) >> (bit & 7)
}

func (s *state) take(count int) int {
	value := int(s.peek(s.bit) & (1<<count - 1))
	s.bit += count
	return value
}

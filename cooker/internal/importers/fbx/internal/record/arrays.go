package record

import (
	"encoding/binary"
	"errors"
	"hash/adler32"
	"io"
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/inflate"
)

// An array's header has its length, its encoding and its size in the file.
const (
	arrayHeader = 13

	// plain is the encoding of an array that is not a zlib stream.
	plain = 0
	// mostInflation is the most bytes that one byte of a zlib stream stands for.
	mostInflation = 1032
)

var (
	errLength   = errors.New("is not as long as it says")
	errInflate  = errors.New("cannot be decompressed")
	errChecksum = errors.New("does not match its checksum")
	errBase64   = errors.New("is not Base64")
)

// Number is a type that an array can be read as.
type Number interface {
	int32 | int64 | float32 | float64
}

// HoldsWholeNumbers reports whether a record's array is of integers.
func (r Record) HoldsWholeNumbers() bool {
	letter := r.Values().letter()
	return letter == 'i' || letter == 'l'
}

// Array decodes a record's array. It returns nil for one that is missing, or is
// damaged, which File.Err then tells.
func Array[T Number](r Record) []T {
	v := r.Values()
	element := int64(kinds[v.letter()].element)
	if element == 0 || v.word(0) == 0 {
		return nil
	}
	size, encoding := v.word(0)*element, v.word(1)
	stored := v[arrayHeader:v.size()]
	if encoding == plain && size != int64(len(stored)) || size > mostInflation*int64(len(stored)) {
		r.noteDamage(errLength)
		return nil
	}
	if !r.file.Spend(8 * v.word(0)) {
		return nil
	}
	numbers := make([]T, v.word(0))
	rest := numbers
	take := func(piece []byte) {
		if r.file.bigEndian {
			piece = turned(piece, int(element))
		}
		count := len(piece) / int(element)
		convert(rest[:count], piece, v[0])
		rest = rest[count:]
	}
	if encoding == plain {
		take(stored)
	} else if err := inflatePieces(stored, size, take); err != nil {
		r.noteDamage(err)
		return nil
	}
	return numbers
}

// inflatePieces hands over a zlib stream's bytes in pieces that fit a core's cache.
func inflatePieces(stored []byte, size int64, take func([]byte)) error {
	unread := stored
	reader := inflate.NewReader(func() ([]byte, error) {
		if unread == nil {
			return nil, io.EOF
		}
		unread = nil
		return stored, nil
	})
	defer reader.Close()
	sum := adler32.New()
	for size > 0 {
		piece, err := reader.Next(int(min(size, inflate.MaxNext)))
		if err != nil {
			return errInflate
		}
		_, _ = sum.Write(piece) // A hash takes any bytes.
		take(piece)
		size -= int64(len(piece))
	}
	if len(stored) < adler32.Size || sum.Sum32() != binary.BigEndian.Uint32(stored[len(stored)-adler32.Size:]) {
		return errChecksum
	}
	return nil
}

// turned returns a copy of elements in the other byte order.
func turned(elements []byte, size int) []byte {
	elements = slices.Clone(elements)
	for element := range slices.Chunk(elements, size) {
		slices.Reverse(element)
	}
	return elements
}

func convert[T Number](numbers []T, elements []byte, letter byte) {
	switch letter {
	case 'i':
		for i := range numbers {
			numbers[i] = T(int32(binary.LittleEndian.Uint32(elements[4*i:])))
		}
	case 'l':
		for i := range numbers {
			numbers[i] = T(int64(binary.LittleEndian.Uint64(elements[8*i:])))
		}
	case 'f':
		for i := range numbers {
			numbers[i] = fromFloat[T](float64(math.Float32frombits(binary.LittleEndian.Uint32(elements[4*i:]))))
		}
	case 'd':
		for i := range numbers {
			numbers[i] = fromFloat[T](math.Float64frombits(binary.LittleEndian.Uint64(elements[8*i:])))
		}
	default:
		for i := range numbers {
			numbers[i] = T(elements[i])
		}
	}
}

func fromFloat[T Number](x float64) T {
	if isWhole := T(1)/2 == 0; isWhole {
		return T(whole(x, math.MaxInt64/2))
	}
	return T(x)
}

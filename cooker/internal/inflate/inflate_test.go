package inflate

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/flate"

	"github.com/galley/galley/internal/corpus"
)

// eachLoop runs a test with the portable inner loop, and then with the fastest.
func eachLoop(t *testing.T, test func(*testing.T)) {
	fastest := decode
	decode = decodePortable
	t.Run("portable", test)
	decode = fastest
	t.Run("fastest", test)
}

// sample mixes skewed literals, which get long codes, with matches of every
// length at near and far distances.
func sample(size int) []byte {
	random := rand.New(rand.NewPCG(1, uint64(size)))
	data := []byte{0}
	for len(data) < size {
		for range random.IntN(12) {
			data = append(data, byte(random.ExpFloat64()*9))
		}
		distance := 1 + random.IntN(min(len(data), 1<<random.IntN(16)))
		for range random.IntN(1 << random.IntN(10)) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data[:size]
}

func compress(t testing.TB, data []byte, level int) []byte {
	var stream bytes.Buffer
	w, _ := zlib.NewWriterLevel(&stream, level)
	_, err := w.Write(data)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return stream.Bytes()
}

func pieces(stream []byte, piece int) func() ([]byte, error) {
	return func() ([]byte, error) {
		if len(stream) == 0 {
			return nil, io.EOF
		}
		next := stream[:min(piece, len(stream))]
		stream = stream[len(next):]
		return next, nil
	}
}

// inflate reads size bytes, step at a time, from a stream that comes in pieces.
func inflate(stream []byte, piece, size, step int) ([]byte, error) {
	r := NewReader(pieces(stream, piece))
	defer r.Close()
	var data []byte
	for len(data) < size {
		next, err := r.Next(min(step, size-len(data)))
		if err != nil {
			return data, err
		}
		data = append(data, next[:len(next)+Slack][:len(next)]...)
	}
	return data, nil
}

func TestReadsWhatZlibWrites(t *testing.T) {
	for _, size := range []int{1, 40, 3000, 900_000} {
		data := sample(size)
		for _, level := range []int{zlib.NoCompression, zlib.HuffmanOnly, zlib.BestSpeed, 5} {
			stream := compress(t, data, level)
			eachLoop(t, func(t *testing.T) {
				for _, c := range [][2]int{{1 << 30, MaxNext}, {7, 33}, {8192, 6145}} {
					if got, err := inflate(stream, c[0], size, c[1]); err != nil || !bytes.Equal(got, data) {
						t.Errorf("%d bytes at level %d, in pieces and steps of %v: differs, error %v", size, level, c, err)
					}
				}
			})
		}
	}
}

func TestCutStreamsEndUnexpectedly(t *testing.T) {
	data := sample(3000)
	for _, level := range []int{zlib.NoCompression, 5} {
		stream := compress(t, data, level)
		eachLoop(t, func(t *testing.T) {
			const trailer = 16 // the last block's end, and the checksum
			for size := range len(stream) - trailer {
				if _, err := inflate(stream[:size], 100, len(data), 500); !errors.Is(err, io.ErrUnexpectedEOF) {
					t.Fatalf("level %d, cut at %d of %d: %v", level, size, len(stream), err)
				}
			}
			if _, err := inflate(stream, 100, len(data)+1, 500); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("reading past the end: %v", err)
			}
		})
	}
}

// agreesWithZlib checks any bytes: what we return, zlib does too, and a stream
// that zlib takes whole, we do.
func agreesWithZlib(t *testing.T, stream []byte) {
	const most = 1 << 18
	got, _ := inflate(stream, 1000, most, 1)
	var want []byte
	r, err := zlib.NewReader(bytes.NewReader(stream))
	if err == nil {
		want, err = io.ReadAll(io.LimitReader(r, most))
	}
	common := min(len(got), len(want))
	if !bytes.Equal(got[:common], want[:common]) || err == nil && len(want) < most && len(got) != len(want) && stream[1]&0x20 == 0 {
		t.Fatalf("%x: got %d bytes, and zlib %d with error %v", stream, len(got), len(want), err)
	}
}

func TestDamagedStreams(t *testing.T) {
	stream := compress(t, sample(2000), 5)
	eachLoop(t, func(t *testing.T) {
		for bit := range 8 * len(stream) / 3 {
			damaged := bytes.Clone(stream)
			damaged[3*bit/8] ^= 1 << (3 * bit % 8)
			agreesWithZlib(t, damaged)
		}
	})
}

func FuzzReader(f *testing.F) {
	f.Add(compress(f, sample(2000), 5))
	f.Add(compress(f, []byte("fixed fixed fixed"), 5))
	f.Fuzz(agreesWithZlib)
}

// BenchmarkInflate measures what this package gains over the fastest library,
// on the pixel data of real PNGs and with neither side computing a checksum.
func BenchmarkInflate(b *testing.B) {
	const row = 8193
	for _, name := range []string{"albedo_Avocado_baseColor.png", "normal_Lantern_normal.png", "alpha_shrub_sorrel_01_color_1k.png"} {
		var stream []byte
		for rest := corpus.Read(b, "textures/game/"+name)[8:]; len(rest) > 0; rest = rest[12+binary.BigEndian.Uint32(rest):] {
			if string(rest[4:8]) == "IDAT" {
				stream = append(stream, rest[8:][:binary.BigEndian.Uint32(rest)]...)
			}
		}
		b.Run(name+"/ours", func(b *testing.B) {
			for b.Loop() {
				r := NewReader(pieces(stream, len(stream)))
				for err := error(nil); err == nil; {
					_, err = r.Next(row)
				}
				r.Close()
			}
		})
		b.Run(name+"/klauspost", func(b *testing.B) {
			for b.Loop() {
				if _, err := io.Copy(io.Discard, flate.NewReader(bytes.NewReader(stream[2:]))); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

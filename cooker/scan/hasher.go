package scan

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/zeebo/blake3"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

const chunkSize = 256 << 10

var cr, lf, crlf = []byte("\r"), []byte("\n"), []byte("\r\n")

// looksLikeText is git's test, so that it holds for each file whose line ends
// a checkout may change.
func looksLikeText(start []byte) bool { return bytes.IndexByte(start[:min(len(start), 8000)], 0) < 0 }

// WithLF returns data as TextHash sees it.
func WithLF(data []byte) []byte {
	if !looksLikeText(data) || !bytes.Contains(data, crlf) {
		return data
	}
	return bytes.ReplaceAll(data, crlf, lf)
}

// TextHash returns the TextHash that a file with some contents would have.
func TextHash(ctx context.Context, contents io.Reader) (asset.Hash, error) {
	found, err := hashStream(ctx, contents)
	return found.text, err
}

// sums describe the bytes that were read from a file.
type sums struct {
	exact, text asset.Hash
	size        int64
}

// hasher finds both hashes of a file that comes in chunks.
type hasher struct {
	// text is nil while it would equal exact.
	exact, text *blake3.Hasher
	size        int64
	isText      bool
	// owesCR says that a CR at a chunk's end waits to see whether an LF follows.
	owesCR bool
}

func (h *hasher) add(chunk []byte) {
	if h.exact == nil {
		h.exact, h.isText = blake3.New(), looksLikeText(chunk)
	}
	if h.isText && h.text == nil && bytes.Contains(chunk, cr) {
		h.text = h.exact.Clone()
	}
	_, _ = h.exact.Write(chunk) // A hasher takes every write.
	h.size += int64(len(chunk))
	if h.text != nil {
		if h.owesCR && !bytes.HasPrefix(chunk, lf) {
			_, _ = h.text.Write(cr)
		}
		chunk, h.owesCR = bytes.CutSuffix(chunk, cr)
		_, _ = h.text.Write(bytes.ReplaceAll(chunk, crlf, lf))
	}
}

func (h *hasher) sums() sums {
	h.add(nil)
	return sums{asset.Hash(h.exact.Sum(nil)), asset.Hash(cmp.Or(h.text, h.exact).Sum(nil)), h.size}
}

// hashStream takes constant memory.
func hashStream(ctx context.Context, file io.Reader) (_ sums, err error) {
	var h hasher
	for chunk := make([]byte, chunkSize); err == nil; {
		var n int
		n, err = io.ReadFull(file, chunk)
		h.add(chunk[:n])
		err = cmp.Or(ctx.Err(), err)
	}
	if !atEnd(err) {
		return sums{}, err
	}
	return h.sums(), nil
}

// hashSmall reads and hashes a file as readWhole does, with little to set up.
func hashSmall(file io.Reader, size int64) ([]byte, sums, error) {
	data, err := readWhole(file, size)
	exact := asset.Sum(data)
	if plain := WithLF(data); len(plain) != len(data) {
		return data, sums{exact, asset.Sum(plain), int64(len(data))}, err
	}
	return data, sums{exact, exact, int64(len(data))}, err
}

// hashWhileReading is hashSmall with an idle core to hash each chunk as it arrives.
func hashWhileReading(file io.Reader, size int64, pool *work.Pool) (data []byte, _ sums, err error) {
	data = make([]byte, 0, blob.Align(uint64(size+1)))
	chunks := make(chan []byte, cap(data)/chunkSize+1)
	var h hasher
	pool.For(2, func(side int) {
		if side == 1 {
			for chunk := range chunks {
				h.add(chunk)
			}
			return
		}
		defer close(chunks)
		for err == nil && len(data) < cap(data) {
			var n int
			n, err = io.ReadFull(file, data[len(data):min(len(data)+chunkSize, cap(data))])
			chunks <- data[len(data) : len(data)+n]
			data = data[:len(data)+n]
		}
	})
	if atEnd(err) {
		err = nil
	}
	return data, h.sums(), err
}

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
	"github.com/galley/galley/internal/stamp"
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
	found, err := new(hasher).stream(ctx, contents)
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
	exact, text       *blake3.Hasher
	size              int64
	exactOnly, isText bool
	// owesCR says that a CR at a chunk's end waits to see whether an LF follows.
	owesCR bool
}

// exactHasher spends nothing on the text hash, which it gets wrong.
func exactHasher() *hasher { return &hasher{exactOnly: true} }

func (h *hasher) add(chunk []byte) {
	if h.exact == nil {
		h.exact, h.isText = blake3.New(), !h.exactOnly && looksLikeText(chunk)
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

// stream takes constant memory.
func (h *hasher) stream(ctx context.Context, file io.Reader) (_ sums, err error) {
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

// read returns a file that had some size, or ErrChanged if it has another. It
// asks for one byte more, which only a file that has grown gives.
func (h *hasher) read(file stamp.File, size int64, pool *work.Pool) ([]byte, sums, error) {
	data := make([]byte, size+1, blob.Align(uint64(size+1)))
	if size > chunkSize {
		err := h.fill(data, file, pool)
		return data[:size], h.sums(), err
	}
	n, err := io.ReadAtLeast(file, data, max(int(size), 1))
	if err = checkRead(n, int(size), err); err != nil {
		return nil, sums{}, err
	}
	// A small file is spared the making of a hasher.
	data = data[:size]
	found := sums{exact: asset.Sum(data), size: size}
	found.text = found.exact
	if plain := WithLF(data); len(plain) != len(data) {
		found.text = asset.Sum(plain)
	}
	return data, found, nil
}

func checkRead(got, expected int, err error) error {
	switch {
	case err != nil && !atEnd(err):
		return err
	case got != expected:
		return ErrChanged
	}
	return nil
}

// fill reads all but the last byte of data on every idle core, since fresh memory
// costs more than hashing does. Each reads a stretch, and hashes it in its turn.
func (h *hasher) fill(data []byte, file io.ReaderAt, pool *work.Pool) error {
	const stretch = 4 * chunkSize
	turns := make([]chan error, (len(data)+stretch-1)/stretch+1)
	for i := range turns {
		turns[i] = make(chan error, 1)
	}
	turns[0] <- nil
	pool.Ranges(len(data), stretch, func(first, end int) {
		n, err := file.ReadAt(data[first:end], int64(first))
		err = cmp.Or(<-turns[first/stretch], checkRead(n, min(end, len(data)-1)-first, err))
		h.add(data[first : first+n])
		turns[first/stretch+1] <- err
	})
	return <-turns[len(turns)-1]
}

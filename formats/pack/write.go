package pack

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// Options are the choices in writing a pack.
type Options struct {
	// Compress applies zstd to each blob that it shrinks by an eighth. Such a
	// blob is inflated on first use and no longer viewed in place.
	Compress bool
	// Jobs is how many blobs are read and compressed at once. Zero means one
	// for each core. The pack does not depend on it.
	Jobs int
	// Written, if set, is called between reads whenever all that they have returned
	// is written, so that its memory may be used again.
	Written func()
}

// batchSize is how many bytes of blobs are prepared before they are written.
const batchSize = 16 << 20

// Write streams a pack to w. Each item with a blob has its Hash and Size set,
// and read(i) returns the bytes of items[i], which are checked against them.
// Read is called once for each distinct blob, from several goroutines. The
// pack does not depend on the order of items, as with EncodeIndex.
func Write(w io.Writer, header Header, items []Item, read func(i int) ([]byte, error), options Options) error {
	out := writer{file: bufio.NewWriterSize(w, 256<<10), items: slices.Clone(items), read: read, written: options.Written, jobs: cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))}
	if options.Compress {
		// The best level uses floating point, and so can differ between processors.
		encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithEncoderConcurrency(out.jobs), zstd.WithEncoderCRC(false))
		if err != nil {
			return err
		}
		out.encoder = encoder
	}
	out.put(binary.LittleEndian.AppendUint64([]byte(Magic), fileVersion), 1)
	if err := out.putBlobs(); err != nil {
		return err
	}
	header.Segments = nil
	if header.Base.IsZero() {
		header.Digest = Digest(items)
	}
	index := EncodeIndex(header, out.items)
	if err := checkIndex(index); err != nil {
		return err
	}
	trailer := Trailer{IndexSize: uint64(len(index)), IndexHash: asset.Sum(index), Version: fileVersion, Magic: [8]byte([]byte(Magic))}
	trailer.IndexOffset = out.put(index, indexAlignment)
	out.put(blob.Bytes([]Trailer{trailer}), 1)
	return cmp.Or(out.err, out.file.Flush())
}

// checkIndex keeps a pack that no game could mount from being shipped.
func checkIndex(data []byte) error {
	index, err := OpenIndex(data)
	if err != nil {
		return err
	}
	return cmp.Or(index.Validate(), index.ValidateTables())
}

type writer struct {
	file    *bufio.Writer
	offset  uint64
	err     error
	items   []Item
	read    func(int) ([]byte, error)
	written func()
	encoder *zstd.Encoder
	jobs    int
}

// put writes data at the next multiple of alignment, and returns that offset.
func (w *writer) put(data []byte, alignment uint64) uint64 {
	var zeros [indexAlignment]byte
	padding := -w.offset % alignment
	_, _ = w.file.Write(zeros[:padding]) // A bufio.Writer repeats its error.
	_, w.err = w.file.Write(data)
	start := w.offset + padding
	w.offset = start + uint64(len(data))
	return start
}

// putBlobs writes each distinct blob, in the order of paths so that neighbours
// load together, and places every item.
func (w *writer) putBlobs() error {
	order := slices.DeleteFunc(indexOrder(w.items), func(i int) bool {
		item := &w.items[i]
		item.Segment, item.Offset, item.Packed = 0, 0, 0
		return !item.Record.HasBlob() || item.Codec == Borrowed
	})
	slices.SortStableFunc(order, func(i, j int) int { return strings.Compare(w.items[i].Path, w.items[j].Path) })
	holders := make(map[asset.Hash]int, len(order))
	var batch []int
	var size uint64
	for _, i := range order {
		if _, seen := holders[w.items[i].Hash]; seen {
			continue
		}
		holders[w.items[i].Hash] = i
		batch, size = append(batch, i), size+w.items[i].Size
		if size >= batchSize && len(batch) >= w.jobs {
			if err := w.putBatch(batch); err != nil {
				return err
			}
			batch, size = batch[:0], 0
		}
	}
	if err := w.putBatch(batch); err != nil {
		return err
	}
	for _, i := range order {
		item, holder := &w.items[i], &w.items[holders[w.items[i].Hash]]
		item.Offset, item.Codec, item.Packed = holder.Offset, holder.Codec, holder.Packed
	}
	return nil
}

func (w *writer) putBatch(batch []int) error {
	blobs := make([][]byte, len(batch))
	var next atomic.Int64
	var group errgroup.Group
	for range min(w.jobs, len(batch)) {
		group.Go(func() (err error) {
			for n := next.Add(1) - 1; n < int64(len(batch)) && err == nil; n = next.Add(1) - 1 {
				blobs[n], err = w.prepare(batch[n])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for n, i := range batch {
		w.items[i].Offset = w.put(blobs[n], blob.Alignment)
	}
	if w.written != nil {
		w.written()
	}
	return w.err
}

// prepare returns the bytes to store for item i, and sets its codec.
func (w *writer) prepare(i int) ([]byte, error) {
	item := &w.items[i]
	data, err := w.read(i)
	if err != nil {
		return nil, err
	}
	if uint64(len(data)) != item.Size || asset.Sum(data) != item.Hash {
		return nil, fmt.Errorf("%s: the cooked bytes do not match their hash", item.Path)
	}
	item.Codec = Stored
	if w.encoder != nil && len(data) > 2*blob.Alignment && len(data) <= MaxInflated {
		if packed := w.encoder.EncodeAll(data, nil); len(packed) <= len(data)-len(data)/8 {
			item.Codec, item.Packed = Zstd, uint64(len(packed))
			return packed, nil
		}
	}
	return data, nil
}

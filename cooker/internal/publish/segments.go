package publish

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"os"

	"github.com/zeebo/blake3"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
)

const (
	// segmentSize is the mean size of a segment, and so of what one edit rewrites.
	segmentSize = 4 << 20
	// blobWeight is added to each blob's size, which bounds a segment's count.
	blobWeight = 4 << 10
)

// segment is a data file. Its name is the hash of its blobs' hashes.
type segment struct {
	name  asset.Hash
	blobs []*pack.Item
	size  uint64
}

// cutSegments places each distinct blob. A segment ends after a blob with a
// chance in proportion to its size, drawn from its hash, so that a change moves
// no cut but those beside it.
func (f *Folder) cutSegments() {
	items := f.build.Items
	f.firsts = newFirsts(items)
	f.numbers = make([]uint32, len(items))
	distinct := make([]*pack.Item, 0, len(items))
	var hashes []byte
	var size uint64
	cut := func() {
		if len(distinct) > 0 {
			f.segments = append(f.segments, segment{name: asset.Sum(hashes), blobs: distinct, size: size})
		}
		distinct, hashes, size = distinct[len(distinct):], hashes[:0], 0
	}
	for i := range items {
		item := &items[i]
		if !item.Record.HasBlob() {
			continue
		}
		first := f.firsts.slot(&item.Hash)
		if *first > 0 {
			item.Segment, item.Offset = items[*first-1].Segment, items[*first-1].Offset
			continue
		}
		*first = uint32(i + 1)
		item.Segment, item.Offset = uint32(len(f.segments)), size
		f.numbers[i] = item.Segment
		distinct, hashes, size = append(distinct, item), append(hashes, item.Hash[:]...), blob.Align(size+item.Size)
		if binary.LittleEndian.Uint64(item.Hash[:])%segmentSize < item.Size+blobWeight {
			cut()
		}
	}
	cut()
}

// firsts finds the first item with a hash. A map would hash the hashes again,
// which would be a tenth of a large build that has nothing to do.
type firsts struct {
	items []pack.Item
	// slots hold an item's place plus one, or zero.
	slots []uint32
}

func newFirsts(items []pack.Item) firsts {
	return firsts{items, make([]uint32, 4<<bits.Len(uint(len(items))))}
}

// slot returns the slot that has a hash, or the empty one in which it belongs.
func (f firsts) slot(hash *asset.Hash) *uint32 {
	for i := binary.LittleEndian.Uint64(hash[8:]); ; i++ {
		if slot := &f.slots[i&uint64(len(f.slots)-1)]; *slot == 0 || f.items[*slot-1].Hash == *hash {
			return slot
		}
	}
}

// gather leaves out a segment that is there, though it may yet prove damaged.
func (f *Folder) gather() error {
	if f.build.Gather == nil {
		return nil
	}
	var items []*pack.Item
	for _, s := range f.segments {
		if _, err := os.Stat(f.path(pack.SegmentName(s.name))); err != nil {
			items = append(items, s.blobs...)
		}
	}
	return f.build.Gather(items)
}

func (f *Folder) writeSegment(ctx context.Context, s *segment) error {
	name := pack.SegmentName(s.name)
	if f.known.sound(name) != "" {
		return nil
	}
	if !s.matches(f.path(name)) {
		err := f.replace(ctx, name, func(w io.Writer) error { return f.copyBlobs(ctx, w, s) })
		if lost, someLost := errors.AsType[LostError](err); someLost {
			f.mutex.Lock()
			defer f.mutex.Unlock()
			f.lost = append(f.lost, lost...)
			return nil // The other segments go on, so that all that is lost is known at once.
		} else if err != nil {
			return err
		}
	}
	f.known.add(name, name)
	return nil
}

var zeros [blob.Alignment]byte

func padding(size uint64) []byte { return zeros[:blob.Align(size)-size] }

func (f *Folder) copyBlobs(ctx context.Context, w io.Writer, s *segment) error {
	buffered := bufio.NewWriterSize(w, 128<<10)
	var allLost LostError
	for _, item := range s.blobs {
		err := cmp.Or(f.build.WriteBlob(buffered, item), ctx.Err())
		if lost, isLost := errors.AsType[LostError](err); isLost {
			allLost = append(allLost, lost...)
		} else if err != nil {
			return err
		}
		_, _ = buffered.Write(padding(item.Size)) // A failure comes back from Flush.
	}
	if allLost != nil {
		return allLost
	}
	return buffered.Flush()
}

// matches reports whether a file holds exactly the segment's bytes.
func (s *segment) matches(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || uint64(info.Size()) != s.size {
		return false
	}
	buffered := bufio.NewReaderSize(file, 128<<10)
	hasher, chunk := blake3.New(), make([]byte, 128<<10)
	for _, item := range s.blobs {
		hasher.Reset()
		_, _ = io.CopyBuffer(hasher, io.LimitReader(buffered, int64(item.Size)), chunk) // A part of the blob has another hash.
		after := chunk[:len(padding(item.Size))]
		if _, err := io.ReadFull(buffered, after); err != nil || asset.Hash(hasher.Sum(nil)) != item.Hash || !bytes.Equal(after, padding(item.Size)) {
			return false
		}
	}
	return true
}

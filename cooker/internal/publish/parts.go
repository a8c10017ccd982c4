package publish

import (
	"context"
	"hash/crc32"
	"sync"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/wire"
)

// partEntries is the mean number of assets in one part of the index.
const partEntries = 1024

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// cutParts splits the index before the ids that their own checksum picks.
func cutParts(items []pack.Item) (parts [][]pack.Item) {
	start := 0
	for i := 1; i < len(items); i++ {
		if items[i].ID != items[i-1].ID && crc32.Checksum(items[i].ID[:], castagnoli)%partEntries == 0 {
			parts, start = append(parts, items[start:i]), i
		}
	}
	return append(parts, items[start:])
}

// writePart makes sure of one index part, and returns the hash that names it.
func (f *Folder) writePart(ctx context.Context, items []pack.Item, names asset.Hash) (asset.Hash, error) {
	header := f.build.Header
	local := map[uint32]uint32{}
	for i := range items {
		if item := &items[i]; item.Record.HasBlob() {
			number, listed := local[item.Segment]
			if !listed {
				number = uint32(len(header.Segments))
				local[item.Segment], header.Segments = number, append(header.Segments, f.segments[item.Segment].name)
			}
			item.Segment = number
		}
	}
	return f.writeHashed(ctx, partKey(header, items, names), pack.IndexName, func() ([]byte, error) { return pack.EncodeIndex(header, items), nil })
}

// writeHashed makes sure of a file that is named by the hash of its bytes, and
// returns that hash. It encodes them only if the key that stands for them is new.
func (f *Folder) writeHashed(ctx context.Context, key asset.Hash, name func(asset.Hash) string, encode func() ([]byte, error)) (hash asset.Hash, err error) {
	if known := f.known.sound(string(key[:])); known != "" {
		return hash, hash.UnmarshalText([]byte(known[:2*len(hash)]))
	}
	data, err := encode()
	if err != nil {
		return hash, err
	}
	hash = asset.Sum(data)
	if !f.holds(name(hash), data) {
		if err := f.replace(ctx, name(hash), disk.Bytes(data)); err != nil {
			return hash, err
		}
	}
	f.known.add(string(key[:]), name(hash))
	return hash, nil
}

var keyBuffers sync.Pool

func sumOf(write func(*wire.Writer)) asset.Hash {
	w, reused := keyBuffers.Get().(*wire.Writer)
	if !reused {
		w = new(wire.Writer)
	}
	defer keyBuffers.Put(w)
	*w = (*w)[:0]
	write(w)
	return asset.Sum(*w)
}

// partKey stands for a part's bytes, at a fraction of the cost of encoding them.
// Names is its namesKey.
func partKey(header pack.Header, items []pack.Item, names asset.Hash) asset.Hash {
	return sumOf(func(w *wire.Writer) {
		w.Raw(pack.EncodeIndex(header, nil))
		w.Raw(names[:])
		for i := range items {
			item := &items[i]
			w.Raw(item.Parent[:])
			w.Raw(item.Target[:])
			w.Raw(item.Hash[:])
			w.Fixed(uint64(item.Kind))
			w.Fixed(uint64(item.Reason) | uint64(item.Version)<<16 | uint64(item.Segment)<<32)
			w.Uint(item.Offset)
			w.Bool(item.Override)
			w.String(item.Settings)
			w.Raw(blob.Bytes([]asset.Variant{item.Variant}))
			w.Int(len(item.Refs))
			w.Raw(blob.Bytes(item.Refs))
		}
	})
}

// Package statefile keeps a map of records, usually one for each folder, in a
// file that grows by what changed.
//
// The file is a list of batches, each with a checksum. Loading stops at the
// first bad one, so a crash or damage gives the state after some earlier Save,
// or an empty one, and never a mixture.
package statefile

import (
	"bufio"
	"encoding/binary"
	"hash/crc32"
	"io"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/wire"
)

// File is the map. Its methods may be called from many goroutines, while the
// caller keeps other processes out.
type File struct {
	name    string
	version string

	mutex   sync.RWMutex
	records map[string]string
	changed map[string]bool
	// size is that of the file if all of it was sound, and else 0.
	size int
}

const batchHeaderSize = 12 // a 64-bit size and a CRC-32C

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Load reads a state file. One that is missing, damaged or of another version
// is empty.
func Load(name, version string) *File {
	f := &File{name: name, version: version, records: map[string]string{}, changed: map[string]bool{}}
	file, err := os.Open(name)
	if err != nil {
		return f
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return f
	}
	r := bufio.NewReaderSize(file, int(min(info.Size(), 64<<10)))
	for rest := info.Size(); rest > 0; {
		batch, sound := readBatch(r, rest)
		if !sound || !f.apply(batch) {
			return f
		}
		rest -= int64(batchHeaderSize + len(batch))
	}
	f.size = int(info.Size())
	return f
}

// readBatch reads straight into the string that the records will share.
func readBatch(r *bufio.Reader, limit int64) (string, bool) {
	var header [batchHeaderSize]byte
	_, err := io.ReadFull(r, header[:])
	size := binary.LittleEndian.Uint64(header[:])
	if err != nil || size > uint64(limit) {
		return "", false
	}
	var batch strings.Builder
	batch.Grow(int(size))
	sum := crc32.New(castagnoli)
	_, err = io.CopyN(io.MultiWriter(&batch, sum), r, int64(size))
	return batch.String(), err == nil && sum.Sum32() == binary.LittleEndian.Uint32(header[8:])
}

func (f *File) apply(batch string) bool {
	r := wire.NewReader(batch)
	if r.String() != f.version {
		return false
	}
	for r.More() {
		if key, value := r.String(), r.String(); value == "" {
			delete(f.records, key)
		} else {
			f.records[key] = value
		}
	}
	return r.OK()
}

// Get returns a record, or "" if there is none.
func (f *File) Get(key string) string {
	f.mutex.RLock()
	defer f.mutex.RUnlock()
	return f.records[key]
}

// All yields a copy of the records, in no order.
func (f *File) All() iter.Seq2[string, string] {
	f.mutex.RLock()
	defer f.mutex.RUnlock()
	return maps.All(maps.Clone(f.records))
}

// Set stores a record. An empty one deletes it, and an equal one costs nothing.
func (f *File) Set(key string, record []byte) {
	if f.Get(key) == string(record) {
		return
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.changed[key] = true
	if len(record) == 0 {
		delete(f.records, key)
	} else {
		f.records[key] = string(record)
	}
}

// Retain deletes each record whose key keep rejects.
func (f *File) Retain(keep func(key string) bool) {
	for key := range f.All() {
		if !keep(key) {
			f.Set(key, nil)
		}
	}
}

// Save appends what changed, or rewrites the file once a quarter of it is stale.
func (f *File) Save(d disk.Disk) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.changed) == 0 {
		return nil
	}
	live, added := 0, 0
	for key, record := range f.records {
		live += len(key) + len(record)
		if f.changed[key] {
			added += len(key) + len(record)
		}
	}
	size := f.size
	f.size = 0
	var batch []byte
	var err error
	if size == 0 || size+added > live+live/3+4096 {
		size, batch = 0, f.batch(maps.Keys(f.records), live)
		err = d.WriteFile(f.name, disk.Volatile, batch)
	} else {
		batch = f.batch(maps.Keys(f.changed), added)
		err = d.Append(f.name, batch)
	}
	if err == nil {
		f.size = size + len(batch)
		clear(f.changed)
	}
	return err
}

// batch encodes records whose keys and values take some size.
func (f *File) batch(keys iter.Seq[string], size int) []byte {
	w := make(wire.Writer, batchHeaderSize, batchHeaderSize+size+size/16)
	w.String(f.version)
	for _, key := range slices.Sorted(keys) {
		w.String(key)
		w.String(f.records[key])
	}
	binary.LittleEndian.PutUint64(w, uint64(len(w)-batchHeaderSize))
	binary.LittleEndian.PutUint32(w[8:], crc32.Checksum(w[batchHeaderSize:], castagnoli))
	return w
}

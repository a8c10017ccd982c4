// Package store is the local cache: records by key, and objects by content.
//
// A file and a sync for each entry would cost more than cooking a small model,
// so each process appends to logs of its own and never syncs. Every read is
// checked, and whatever is damaged or lost is a miss. Processes share a cache
// under a shared lock; only one that has it alone deletes anything.
package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/wire"
)

// Key is the hash of everything that decides a piece of work.
type Key [32]byte

// Record is what is kept under a key.
type Record struct {
	Value []byte
	// Objects are those that Value mentions, which stay as long as it does.
	Objects []asset.Hash
}

func (r Record) encode() []byte {
	w := make(wire.Writer, 0, 8+32*len(r.Objects)+len(r.Value))
	w.Int(len(r.Objects))
	for _, object := range r.Objects {
		w.Raw(object[:])
	}
	w.String(string(r.Value))
	return w
}

func decodeRecord(data []byte) (Record, bool) {
	r := wire.NewReader(string(data))
	record := Record{Objects: make([]asset.Hash, r.Count())}
	for i := range record.Objects {
		r.Raw(record.Objects[i][:])
	}
	record.Value = []byte(r.String())
	return record, r.OK()
}

// Store is an open cache. Its methods may be called from many goroutines, and
// after Close, when everything is a miss.
type Store struct {
	dir  string
	disk disk.Disk
	lock *flock.Flock

	mutex sync.RWMutex
	// logs are the finished ones, newest first.
	logs   []*log
	writer *logWriter
	// recent has the first objects that were put, until they pass recentBytes, since
	// a build reads back what it cooked in order to publish it.
	recent     map[asset.Hash][]byte
	recentSize int
	// err is the first failure to write, after which nothing more is written.
	err error
}

const (
	lockPoll    = 20 * time.Millisecond
	recentBytes = 32 << 20
)

// Open opens the cache in dir, and makes it if need be. It waits for a Trim in
// another process.
func Open(ctx context.Context, dir string, d disk.Disk) (*Store, error) {
	return open(dir, d, func(lock *flock.Flock) (bool, error) { return lock.TryRLockContext(ctx, lockPoll) })
}

var errBusy = errors.New("the cache is in use")

func open(dir string, d disk.Disk, take func(*flock.Flock) (bool, error)) (*Store, error) {
	if err := d.MkdirAllVolatile(dir); err != nil {
		return nil, err
	}
	s := &Store{dir: dir, recent: map[asset.Hash][]byte{}, disk: d, lock: flock.New(filepath.Join(dir, "galley.lock"), flock.SetPermissions(0o666))}
	if locked, err := take(s.lock); err != nil {
		return nil, err
	} else if !locked {
		return nil, errBusy
	}
	names, err := logNames(dir)
	if err != nil {
		return nil, errors.Join(err, s.lock.Close())
	}
	for _, name := range names {
		s.logs = append(s.logs, openLog(name))
	}
	return s, nil
}

// Get returns the newest sound record under a key, and marks it as used.
func (s *Store) Get(key Key) (Record, bool) {
	data, found := s.read(name{key, recordEntry}, nil)
	if !found {
		return Record{}, false
	}
	s.Touch(key)
	return decodeRecord(data)
}

// Put keeps a record. Its objects should be put first.
func (s *Store) Put(key Key, record Record) error {
	return s.write(name{key, recordEntry}, record.encode(), time.Now().UnixNano())
}

// Touch marks a record as used now.
func (s *Store) Touch(key Key) {
	// A failure comes back from Close.
	_ = s.write(name{key, touchEntry}, nil, time.Now().UnixNano())
}

// Object returns the bytes that have a hash. They must not be changed.
func (s *Store) Object(hash asset.Hash) ([]byte, bool) { return s.ObjectIn(nil, hash) }

// ObjectIn is Object for a caller that has room for the bytes, which may be used.
func (s *Store) ObjectIn(room []byte, hash asset.Hash) ([]byte, bool) {
	return s.read(name{hash, objectEntry}, room)
}

// Recent is Object for those that are still in memory.
func (s *Store) Recent(hash asset.Hash) ([]byte, bool) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	data, found := s.recent[hash]
	return slices.Clip(data), found
}

// PutObject keeps data, unless a sound copy is there, and returns its hash.
// Data must not change afterwards.
func (s *Store) PutObject(data []byte) (asset.Hash, error) {
	hash := asset.Sum(data)
	if _, found := s.Object(hash); found {
		return hash, nil
	}
	return hash, s.write(name{hash, objectEntry}, data, 0)
}

// Has reports whether an object is listed, without reading or checking it.
func (s *Store) Has(hash asset.Hash) bool {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	for range s.copies(name{hash, objectEntry}) {
		return true
	}
	return false
}

func (s *Store) read(n name, room []byte) ([]byte, bool) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	if data, found := s.recent[n.hash]; found && n.kind == objectEntry {
		return slices.Clip(data), true
	}
	for file, found := range s.copies(n) {
		if data, sound := found.read(file, room); sound {
			return data, true
		}
	}
	return nil, false
}

func (s *Store) write(n name, data []byte, used int64) error {
	added := newEntry(n, data, used)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.err == nil && s.writer == nil {
		s.writer, s.err = createLog(s.dir, s.disk)
	}
	if s.err == nil {
		s.err = s.writer.add(added, data)
	}
	// The capacity is what holding on to data costs.
	if s.err == nil && n.kind == objectEntry && s.recentSize < recentBytes {
		s.recent[n.hash], s.recentSize = data, s.recentSize+cap(data)
	}
	if s.err == nil && s.writer.size() >= fullLogSize {
		s.seal()
	}
	return s.err
}

// seal finishes the log that is being written.
func (s *Store) seal() {
	if s.writer == nil {
		return
	}
	if err := s.writer.finish(); s.err == nil {
		s.err = err
	}
	s.logs = append([]*log{openLog(s.writer.path)}, s.logs...)
	s.writer = nil
}

// Close finishes writing, and returns the first failure to write.
func (s *Store) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if errors.Is(s.err, fs.ErrClosed) {
		return nil
	}
	s.seal()
	for _, l := range s.logs {
		l.close()
	}
	err := errors.Join(s.err, s.lock.Close())
	s.logs, s.recent, s.err = nil, nil, fs.ErrClosed
	return err
}

// Size returns the bytes that the cache in dir takes.
func Size(dir string) (int64, error) {
	sizes, err := logSizes(dir)
	var total int64
	for _, size := range sizes {
		total += size
	}
	return total, err
}

func logSizes(dir string) ([]int64, error) {
	names, err := logNames(dir)
	var sizes []int64
	for _, name := range names {
		if info, err := os.Stat(name); err == nil {
			sizes = append(sizes, info.Size())
		}
	}
	return sizes, err
}

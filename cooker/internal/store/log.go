package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/edsrzf/mmap-go"

	"github.com/galley/galley/formats/blob"
)

// A log is a run of entries, each followed by its data and padded to the blob
// alignment. A finished log ends with the same entries as a sorted table, and
// then an entry that says where the table is. One that a killed process left
// is read from the start instead.

const logSuffix = ".galley-log"

type entryType uint32

const (
	recordEntry entryType = iota + 1
	objectEntry
	touchEntry // a use of a record in any log; only in the table
	tableEntry
)

type name struct {
	hash [32]byte
	kind entryType
}

func (n *name) compare(other *name) int {
	if a, b := binary.BigEndian.Uint64(n.hash[:]), binary.BigEndian.Uint64(other.hash[:]); a != b {
		return cmp.Compare(a, b)
	}
	return cmp.Or(bytes.Compare(n.hash[:], other.hash[:]), cmp.Compare(n.kind, other.kind))
}

type entry struct {
	name
	// sum is a CRC-32C of the name's hash and the data.
	sum          uint32
	offset, size uint64
	// used is in Unix nanoseconds.
	used int64
}

const entrySize = 64

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func newEntry(n name, data []byte, used int64) entry {
	return entry{name: n, sum: crc32.Update(crc32.Checksum(n.hash[:], castagnoli), castagnoli, data), size: uint64(len(data)), used: used}
}

// sized is a log's bytes.
type sized interface {
	io.ReaderAt
	size() uint64
}

func (e *entry) within(size uint64) bool { return e.offset <= size && e.size <= size-e.offset }

// cost is the bytes that an entry takes in a finished log.
func (e *entry) cost() int64 {
	if e.kind == touchEntry {
		return entrySize
	}
	return 2*entrySize + int64(blob.Align(e.size))
}

// read returns an entry's data if it is sound, in room if that is large enough.
func (e *entry) read(file sized, room []byte) ([]byte, bool) {
	if !e.within(file.size()) {
		return nil, false
	}
	if room == nil || uint64(cap(room)) < e.size {
		room = make([]byte, blob.Align(e.size))
	}
	data := room[:e.size]
	_, err := file.ReadAt(data, int64(e.offset))
	return data, err == nil && newEntry(e.name, data, 0).sum == e.sum
}

// copies yields each entry that has a name, newest first. The caller holds the mutex.
func (s *Store) copies(n name) iter.Seq2[sized, *entry] {
	return func(yield func(sized, *entry) bool) {
		if s.writer != nil {
			if i, found := s.writer.places[n]; found && !yield(s.writer, &s.writer.entries[i]) {
				return
			}
		}
		for _, l := range s.logs {
			i := sort.Search(len(l.table), func(i int) bool { return l.table[i].compare(&n) >= 0 })
			if i < len(l.table) && l.table[i].name == n && !yield(l, &l.table[i]) {
				return
			}
		}
	}
}

// logNames lists the logs in dir, newest first.
func logNames(dir string) ([]string, error) {
	listed, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, file := range slices.Backward(listed) {
		if strings.HasSuffix(file.Name(), logSuffix) {
			names = append(names, filepath.Join(dir, file.Name()))
		}
	}
	return names, err
}

// log is a log that is open for reading. Its table is mapped, so that opening
// does no work for each entry. Data is read, which keeps it out of the
// process's resident memory.
type log struct {
	*os.File
	path   string
	mapped mmap.MMap
	table  []entry
}

// openLog opens a log. One that cannot be read is empty.
func openLog(path string) *log {
	l := &log{path: path}
	var err error
	if l.File, err = os.Open(path); err != nil {
		return l
	}
	if l.mapped, err = mmap.Map(l.File, mmap.RDONLY, 0); err != nil || l.size() < entrySize {
		return l
	}
	if l.size()%blob.Alignment == 0 {
		last := blob.Cast[entry](l.mapped[l.size()-entrySize:])[0]
		if last.name == (name{kind: tableEntry}) && last.within(l.size()) && last.offset+last.size == l.size()-entrySize && last.size%entrySize == 0 {
			l.table = blob.Cast[entry](l.mapped[last.offset:][:last.size])
			return l
		}
	}
	l.table = l.salvage()
	return l
}

// salvage lists the entries of an unfinished log.
func (l *log) salvage() []entry {
	var entries []entry
	for offset := uint64(0); offset+entrySize <= l.size(); {
		next := blob.Cast[entry](l.mapped[offset:][:entrySize])[0]
		if next.offset != offset+entrySize || !next.within(l.size()) {
			break
		}
		entries = append(entries, next)
		offset = blob.Align(next.offset + next.size)
	}
	return sortEntries(entries)
}

// sortEntries makes a table, in which the last entry of each name stands for all.
func sortEntries(entries []entry) []entry {
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(a.compare(&b.name), cmp.Compare(b.offset, a.offset)) })
	return slices.CompactFunc(entries, func(a, b entry) bool { return a.name == b.name })
}

func (l *log) size() uint64 { return uint64(len(l.mapped)) }

// close has nothing to lose, as the log was only read.
func (l *log) close() {
	if l.mapped != nil {
		_ = l.mapped.Unmap()
	}
	_ = l.Close()
	l.mapped, l.table = nil, nil
}

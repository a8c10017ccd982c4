package store

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/internal/disk"
)

const (
	// fullLogSize bounds the free space that trimming needs.
	fullLogSize = 256 << 20
	// A killed process loses at most a buffer, or the work of one interval.
	bufferSize    = 256 << 10
	flushInterval = 100 * time.Millisecond
)

// logWriter is the log that this process is writing.
type logWriter struct {
	path      string
	file      *disk.File
	entries   []entry
	places    map[name]int
	buffer    []byte
	flushed   uint64
	lastFlush time.Time
	err       error
	// writing counts the one large write that may go on behind the caller, who
	// meanwhile publishes the same bytes or cooks on. It leaves its result in lateErr.
	writing sync.WaitGroup
	lateErr error
}

func createLog(dir string, d disk.Disk) (*logWriter, error) {
	now := time.Now()
	path := filepath.Join(dir, fmt.Sprintf("%016x-%s%s", now.UnixNano(), rand.Text()[:8], logSuffix))
	file, err := d.Create(path)
	if err != nil {
		return nil, err
	}
	return &logWriter{path: path, file: file, places: map[name]int{}, lastFlush: now}, nil
}

func (w *logWriter) size() uint64 { return w.flushed + uint64(len(w.buffer)) }

// ReadAt reads one entry's data, which is all in the file or all in the buffer.
func (w *logWriter) ReadAt(data []byte, offset int64) (int, error) {
	if uint64(offset) < w.flushed {
		w.writing.Wait()
		return w.file.ReadAt(data, offset)
	}
	return copy(data, w.buffer[uint64(offset)-w.flushed:]), nil
}

func (w *logWriter) add(added entry, data []byte) error {
	if added.kind != touchEntry {
		added.offset = w.size() + entrySize
		w.append(blob.Bytes([]entry{added}))
		w.append(data)
	}
	if i, found := w.places[added.name]; found {
		added.used = max(added.used, w.entries[i].used)
		w.entries[i] = added
	} else {
		w.places[added.name] = len(w.entries)
		w.entries = append(w.entries, added)
	}
	if len(w.buffer) >= bufferSize || added.kind == recordEntry && time.Since(w.lastFlush) > flushInterval {
		w.flush()
	}
	return w.err
}

func (w *logWriter) append(data []byte) {
	if len(data) >= bufferSize {
		w.flush()
		if w.err == nil {
			w.writing.Go(func() { _, w.lateErr = w.file.Write(data) })
		}
		w.flushed += uint64(len(data))
	} else {
		w.buffer = append(w.buffer, data...)
	}
	w.buffer = append(w.buffer, make([]byte, blob.Align(w.size())-w.size())...)
}

func (w *logWriter) flush() {
	w.writing.Wait()
	w.err = cmp.Or(w.err, w.lateErr)
	if w.err == nil && len(w.buffer) > 0 {
		_, w.err = w.file.Write(w.buffer)
	}
	w.flushed += uint64(len(w.buffer))
	w.buffer, w.lastFlush = w.buffer[:0], time.Now()
}

func (w *logWriter) finish() error {
	table := blob.Bytes(sortEntries(w.entries))
	last := entry{name: name{kind: tableEntry}, offset: w.size(), size: uint64(len(table))}
	w.append(table)
	w.append(blob.Bytes([]entry{last}))
	w.flush()
	return cmp.Or(w.err, w.file.Close())
}

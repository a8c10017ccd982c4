package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/gofrs/flock"

	"github.com/galley/galley/internal/disk"
)

const (
	// Logs under smallLogSize are merged once there are more than mostSmallLogs,
	// since a miss looks in every log.
	smallLogSize  = 8 << 20
	mostSmallLogs = 24
)

// Limit says what trimming keeps.
type Limit struct {
	// Bytes is the most that the cache may take.
	Bytes int64
	// InUse returns the keys behind the current builds. They count as the most
	// recently used, though a build that found nothing changed did not read them.
	InUse func() []Key
}

// Trim drops the least recently used records, and the objects that only they
// mention, until the cache is within the limit. It waits for running builds.
func Trim(ctx context.Context, dir string, d disk.Disk, limit Limit) error {
	s, err := open(dir, d, func(lock *flock.Flock) (bool, error) { return lock.TryLockContext(ctx, lockPoll) })
	if err != nil {
		return err
	}
	return cmp.Or(s.trim(ctx, limit, false), s.Close())
}

// Tidy is what a build does afterwards, unless another is running. It merges
// small logs, and trims a cache that is past the limit to three quarters of it,
// but never drops what is in use.
func Tidy(ctx context.Context, dir string, d disk.Disk, limit Limit) error {
	sizes, err := logSizes(dir)
	var total, small int64
	for _, size := range sizes {
		total += size
		if size < smallLogSize {
			small++
		}
	}
	if err != nil || total <= limit.Bytes && small <= mostSmallLogs {
		return err
	}
	s, err := open(dir, d, (*flock.Flock).TryLock)
	if errors.Is(err, errBusy) {
		return nil
	} else if err != nil {
		return err
	}
	if total > limit.Bytes {
		limit.Bytes -= limit.Bytes / 4
		return cmp.Or(s.trim(ctx, limit, true), s.Close())
	}
	return cmp.Or(s.merge(ctx), s.Close())
}

func (s *Store) merge(ctx context.Context) error {
	small := slices.DeleteFunc(slices.Clone(s.logs), func(l *log) bool { return l.size() >= smallLogSize })
	return s.rewrite(ctx, small, func(name) bool { return true })
}

func (s *Store) trim(ctx context.Context, limit Limit, keepInUse bool) error {
	kept := s.choose(limit, keepInUse)
	keep := func(n name) bool {
		if n.kind == touchEntry {
			n.kind = recordEntry
		}
		return kept[n]
	}
	// A log stays as it is only if all of it is needed, and needed once.
	var wasteful []*log
	seen, toCopy := map[name]bool{}, map[*log]int64{}
	for _, l := range s.logs {
		needed := int64(entrySize)
		for i := range l.table {
			if e := &l.table[i]; keep(e.name) && !seen[e.name] {
				seen[e.name], needed = true, needed+e.cost()
			}
		}
		if needed != int64(l.size()) || l.size() < smallLogSize {
			wasteful, toCopy[l] = append(wasteful, l), needed
		}
	}
	// On a full disk, the logs that need the least room make room for the others.
	slices.SortStableFunc(wasteful, func(a, b *log) int { return cmp.Compare(toCopy[a], toCopy[b]) })
	return s.rewrite(ctx, wasteful, keep)
}

// choose picks the records and objects that fit, most recently used first.
func (s *Store) choose(limit Limit, keepInUse bool) map[name]bool {
	used := map[Key]int64{}
	for _, l := range s.logs {
		for i := range l.table {
			if e := &l.table[i]; e.kind != objectEntry {
				used[e.hash] = max(used[e.hash], e.used)
			}
		}
	}
	const inUse = 1<<63 - 1
	for _, key := range limit.InUse() {
		used[key] = inUse
	}
	kept := map[name]bool{}
	// Each log ends with one more entry, and a touch may follow each record.
	room := limit.Bytes - entrySize*int64(len(s.logs)+1)
	for _, key := range slices.SortedFunc(maps.Keys(used), func(a, b Key) int { return cmp.Or(cmp.Compare(used[b], used[a]), bytes.Compare(a[:], b[:])) }) {
		names, cost := s.closure(key, kept)
		room -= cost + entrySize
		if room < 0 && (!keepInUse || used[key] != inUse) {
			break
		}
		for _, n := range names {
			kept[n] = true
		}
	}
	return kept
}

// closure returns a record and those of its objects that are not kept yet, with their cost.
func (s *Store) closure(key Key, kept map[name]bool) (names []name, cost int64) {
	data, _ := s.read(name{key, recordEntry}, nil)
	record, sound := decodeRecord(data)
	if !sound {
		return nil, 0
	}
	names = []name{{key, recordEntry}}
	for _, object := range record.Objects {
		if n := (name{object, objectEntry}); !kept[n] {
			names = append(names, n)
		}
	}
	for _, n := range names {
		for file, e := range s.copies(n) {
			if e.within(file.size()) {
				cost += e.cost()
				break
			}
		}
	}
	return names, cost
}

// rewrite copies what is sound and to be kept from some logs to a new one, and
// deletes each of them once its entries are written.
func (s *Store) rewrite(ctx context.Context, logs []*log, keep func(name) bool) error {
	for _, l := range logs {
		for i := range l.table {
			e := &l.table[i]
			if !keep(e.name) || s.superseded(e) {
				continue
			}
			if data, sound := e.read(l, nil); sound {
				if err := cmp.Or(ctx.Err(), s.write(e.name, data, e.used)); err != nil {
					return err
				}
			}
		}
		l.close()
		if s.writer != nil {
			s.writer.flush()
			if s.writer.err != nil {
				return s.writer.err
			}
		}
		if err := s.disk.Remove(l.path); err != nil {
			return err
		}
	}
	return nil
}

// superseded reports whether another log, or the new one, has a later use of a
// record, or a newer sound copy of anything else.
func (s *Store) superseded(e *entry) bool {
	for file, other := range s.copies(e.name) {
		switch {
		case e.kind == touchEntry:
			if other != e && other.used >= e.used {
				return true
			}
		case other == e:
			return false
		default:
			if _, sound := other.read(file, nil); sound {
				return true
			}
		}
	}
	return false
}

package vfs

import (
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"time"

	"github.com/zeebo/blake3"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
)

// Watch starts a goroutine that reloads the stack whenever a mount changes on
// disk, until ctx ends or the stack is closed. That goroutine
// calls report with the ids that Changed, whether by a reload or by any other
// change to the stack. If a reload fails, the stack stays as it was, and report
// gets the error once. It also gets each new Refusal once, as an ErrRefused.
func (s *Stack) Watch(ctx context.Context, report func(changed []asset.ID, err error)) {
	seen := s.Snapshot()
	go func() {
		defer func() { seen.Release() }()
		// Polling works on every file system, and costs a stat for a pack or a build.
		const interval, restPerWork = 25 * time.Millisecond, 10
		failure := ""
		for rest := interval; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(rest):
			}
			start := time.Now()
			err := s.Reload()
			if errors.Is(err, fs.ErrClosed) {
				return
			}
			rest = max(interval, min(restPerWork*time.Since(start), time.Second))
			if err == nil {
				failure = ""
			} else if err.Error() != failure {
				failure = err.Error()
				report(nil, err)
			}
			now := s.Snapshot()
			changed := Changed(seen, now)
			for _, refusal := range newRefusals(seen, now) {
				report(nil, refusal)
			}
			seen.Release()
			seen = now
			if len(changed) > 0 {
				report(changed, nil)
			}
		}
	}()
}

// Changed returns, sorted, the ids of the assets that were added, removed,
// moved or given other content between two snapshots.
func Changed(before, after *Snapshot) []asset.ID {
	old, now := before.overlay.Load(), after.overlay.Load()
	if old == now {
		return nil
	}
	var changed []asset.ID
	compare := func(id asset.ID) {
		a, was := old.find(&id)
		b, is := now.find(&id)
		if was != is || was && !sameAsset(a, b) {
			changed = append(changed, id)
		}
	}
	for _, o := range []*overlay{old, now} {
		for id := range o.byID {
			compare(id)
		}
	}
	for id := range old.floor.mayDiffer(now.floor) {
		compare(id)
	}
	for id := range now.floor.mayDiffer(old.floor) {
		if _, compared := old.floor.findID(id); !compared {
			compare(id)
		}
	}
	slices.SortFunc(changed, asset.ID.Compare)
	return slices.Compact(changed)
}

// mayDiffer yields the ids of a floor that may give something else in another.
// Of an index that both have, only the aliases can lead to something new.
func (l *layer) mayDiffer(other *layer) iter.Seq[asset.ID] {
	return func(yield func(asset.ID) bool) {
		if l == nil {
			return
		}
		shared := map[asset.Hash]bool{}
		for i := 0; other != nil && other.prefix == l.prefix && i < len(other.parts); i++ {
			shared[other.parts[i].hash] = other.files == nil || other == l
		}
		for _, p := range l.parts {
			same := shared[p.hash]
			for i := range p.index.Entries {
				if entry := &p.index.Entries[i]; (!same || entry.Record == pack.Alias) && !yield(entry.ID) {
					return
				}
			}
		}
	}
}

func sameAsset(a, b Entry) bool {
	return a.path() == b.path() && slices.EqualFunc(a.sources(), b.sources(), sameRecord)
}

// sources returns the records that an asset's content is made of.
func (e Entry) sources() []Entry {
	if e.isMerged() {
		return append(e.Variants(), e.binding.patched.patches...)
	}
	return e.Variants()
}

func sameRecord(a, b Entry) bool {
	if a.part == b.part && a.number == b.number {
		return true
	}
	first, second := a.part.index.Item(a.index()), b.part.index.Item(b.index())
	if !first.Same(&second) {
		return false
	}
	if files := a.part.layer.files; files != nil && files.unstamped {
		if kept := a.part.place(a.index()).Load(); kept != nil {
			now, err := b.unmerged(false)
			return err == nil && now.hash == kept.hash
		}
	}
	return true
}

// Fingerprint hashes the cooked content of a set of assets, or of all if none
// is named: their ids, variants, bytes and references, but not their paths or
// which mounts supply them. Two players with equal fingerprints see the same.
func (s *Snapshot) Fingerprint(ids ...asset.ID) (asset.Hash, error) {
	o := s.overlay.Load()
	ids = slices.Clone(ids)
	if len(ids) == 0 {
		for entry := range o.each {
			ids = append(ids, entry.ID())
		}
	}
	slices.SortFunc(ids, asset.ID.Compare)
	hasher := blake3.New()
	var record []byte
	for _, id := range slices.Compact(ids) {
		entry, found := o.find(&id)
		if !found {
			return asset.Hash{}, notFoundError("no asset has the uuid " + id.String())
		}
		for _, variant := range entry.Variants() {
			item, err := variant.Item()
			if err != nil {
				return asset.Hash{}, err
			}
			record = append(record[:0], blob.Bytes([]asset.Ref{{ID: id, Variant: item.Variant}})...)
			record = append(record, item.Hash[:]...)
			record = binary.LittleEndian.AppendUint64(record, uint64(item.Kind))
			record = binary.LittleEndian.AppendUint64(record, uint64(len(item.Refs)))
			record = append(record, blob.Bytes(item.Refs)...)
			_, _ = hasher.Write(record) // A hasher takes every write.
		}
	}
	return asset.Hash(hasher.Sum(nil)), nil
}

package explain

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/vfs"
)

// Damage is an entry that fails its checks.
type Damage struct {
	Path string `json:"path"`
	Source
	// Message names the mount and the asset too.
	Message string `json:"message"`
}

// Verify checks every blob of every mount, shadowed or not, against its hash
// and the rules of its format, and merges each patched table and level. It returns how
// many entries it checked. To check the indexes too, mount with vfs.Mount.Verify.
func Verify(ctx context.Context, assets *vfs.Snapshot) (checked int, damaged []Damage, err error) {
	entries := entriesToVerify(assets)
	failures := make([]error, len(entries))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(entries)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				failures[i] = entries[i].Verify()
			}
		})
	}
	workers.Wait()
	damaged = []Damage{}
	for i, failure := range failures {
		if failure != nil {
			damaged = append(damaged, Damage{Path: entries[i].Path(), Source: sourceOf(entries[i]), Message: failure.Error()})
		}
	}
	slices.SortFunc(damaged, func(a, b Damage) int { return cmp.Compare(a.Message, b.Message) })
	return len(entries), slices.CompactFunc(damaged, func(a, b Damage) bool { return a.Message == b.Message }), ctx.Err()
}

// entriesToVerify returns each record that has bytes of its own, and each
// asset whose bytes come of several: a merged table, or one that a patch borrows.
func entriesToVerify(assets *vfs.Snapshot) (entries []vfs.Entry) {
	for layer := range assets.Layers() {
		records := byPath(assets.Records(layer))
		entries = slices.Grow(entries, len(records))
		for _, record := range records {
			if record.Record().IsPatch() || record.IsBorrowed() {
				if merged, found := assets.FindRef(asset.Ref{ID: record.ID(), Variant: record.Variant()}); found {
					entries = append(entries, merged)
				}
			}
			if record.Record().HasBlob() && !record.IsBorrowed() {
				entries = append(entries, record)
			}
		}
	}
	return entries
}

// byPath sorts a mount's records as their blobs lie, so that the disk reads forward.
func byPath(records []vfs.Entry) []vfs.Entry {
	paths, order := make([]string, len(records)), make([]int, len(records))
	for i, record := range records {
		paths[i], order[i] = record.Path(), i
	}
	slices.SortFunc(order, func(i, j int) int { return strings.Compare(paths[i], paths[j]) })
	sorted := make([]vfs.Entry, len(records))
	for i, place := range order {
		sorted[i] = records[place]
	}
	return sorted
}

package watch

import (
	"path"
	"slices"

	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/publish"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/vfs"
)

// lastGood returns the published build's items of each asset that has failed, is
// held, or is missing without having been declared deleted. Holding says that the
// pass's catalog is from identity.Hold.
func lastGood(s *pipeline.Session, pass *pipeline.Pass, holding bool) []pack.Item {
	kept := absentIDs(pass)
	away := awayIn(pass.Tree, s.Project)
	vanished := slices.ContainsFunc(slices.Collect(pass.Memo.Folders), away)
	if len(kept) == 0 && !holding && !vanished {
		return nil
	}
	live := newClaimed(pass.Index.Items)
	before := publish.Items(s.BuildDir())
	// The tree cannot name what is in doubt, nor what a folder that is away held.
	for _, item := range before {
		if item.Record.HasBlob() && item.Parent.IsZero() && (holding || vanished && away(path.Dir(item.Path))) {
			_, deleted := pass.Sources.Catalog.TombstoneOf(item.ID)
			kept[item.ID] = kept[item.ID] || !deleted && !live.ids[item.ID]
		}
	}
	for _, item := range before {
		if kept[item.Parent] {
			kept[item.ID] = true
		}
	}
	before = slices.DeleteFunc(before, func(item pack.Item) bool {
		wanted := kept[item.ID] || item.Record == pack.Alias && kept[item.Target]
		return !wanted || live.ids[item.ID] || live.paths[asset.FoldPath(item.Path)] || s.Caches.Lost[item.Hash]
	})
	rescue(s, before)
	return before
}

// absentIDs returns the ids of the sources that the tree knows of, and that are
// not in the pass's index.
func absentIDs(pass *pipeline.Pass) map[asset.ID]bool {
	absent := map[asset.ID]bool{}
	for _, id := range pass.Sources.Catalog.Missing() {
		absent[id] = true
	}
	for s := range pass.Sources.All {
		if !pass.Index.Ships(pass.Plan, s) {
			absent[s.PublicID()] = true
		}
	}
	delete(absent, asset.ID{}) // It would stand for the parent of every source.
	return absent
}

// claimed has the ids and the folded paths of some items.
type claimed struct {
	ids   map[asset.ID]bool
	paths map[string]bool
}

func newClaimed(items []pack.Item) claimed {
	c := claimed{map[asset.ID]bool{}, map[string]bool{}}
	for i := range items {
		c.ids[items[i].ID] = true
		if items[i].Path != "" {
			c.paths[asset.FoldPath(items[i].Path)] = true
		}
	}
	return c
}

// rescue copies to the cache the blobs that only the published build still has,
// such as that of a large sound which is gone. One that it cannot read is lost.
func rescue(s *pipeline.Session, items []pack.Item) {
	local, err := s.Caches.Local()
	if err != nil {
		return
	}
	items = slices.DeleteFunc(slices.Clone(items), func(item pack.Item) bool { return !item.Record.HasBlob() || local.Has(item.Hash) })
	if len(items) == 0 {
		return
	}
	published, err := vfs.Open(s.BuildDir())
	if err != nil {
		return
	}
	defer func() { _ = published.Close() }()
	for _, item := range items {
		if entry, found := published.FindRef(asset.Ref{ID: item.ID, Variant: item.Variant}); found {
			if data, err := entry.Fetch(); err == nil {
				_, _ = local.PutObject(data) // The store reports its own failure.
			}
		}
	}
}

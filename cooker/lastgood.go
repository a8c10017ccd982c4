package cooker

import (
	"path"
	"slices"

	"github.com/galley/galley/cooker/internal/publish"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/vfs"
)

// isAway reports whether a folder has lost its assets.toml, or is gone with it,
// as during a checkout. Nothing in the tree then says what it held.
func (p *pass) isAway(folderPath string) bool {
	present := p.tree.Folder(folderPath)
	return (present == nil || present.Sidecar == nil) && !p.project.Config.Ignore.Match(folderPath)
}

// keepLastGood carries over, from the published build, each asset that has
// failed, is held, or is missing without having been declared deleted.
func (p *pass) keepLastGood() {
	kept := map[asset.ID]bool{}
	for _, id := range p.catalog.Missing() {
		kept[id] = true
	}
	for n := range p.sources {
		if n.failed() || !n.done() {
			kept[n.publicID()] = true
		}
	}
	delete(kept, asset.ID{}) // It would stand for the parent of every source.
	if len(kept) == 0 && !p.vanished && !p.holding {
		return
	}
	liveIDs, livePaths := map[asset.ID]bool{}, map[string]bool{}
	for i := range p.items {
		liveIDs[p.items[i].ID], livePaths[asset.FoldPath(p.items[i].Path)] = true, p.items[i].Path != ""
	}
	before := publish.Items(p.project.BuildDir(p.Profile))
	for _, item := range before {
		if item.Record.HasBlob() && item.Parent.IsZero() && (p.holding || p.vanished && p.isAway(path.Dir(item.Path))) {
			_, buried := p.catalog.TombstoneOf(item.ID)
			kept[item.ID] = kept[item.ID] || !buried && !liveIDs[item.ID]
		}
	}
	for _, item := range before {
		if kept[item.Parent] {
			kept[item.ID] = true
		}
	}
	before = slices.DeleteFunc(before, func(item pack.Item) bool {
		wanted := kept[item.ID] || item.Record == pack.Alias && kept[item.Target]
		return !wanted || liveIDs[item.ID] || livePaths[asset.FoldPath(item.Path)] || p.lost[item.Hash]
	})
	p.items = append(p.items, before...)
	p.rescue(before)
}

// rescue copies to the store the blobs that only the published build still has,
// such as that of a large sound which is gone. One that it cannot read is lost.
func (p *pass) rescue(items []pack.Item) {
	local, err := p.openStore()
	if err != nil {
		return
	}
	items = slices.DeleteFunc(items, func(item pack.Item) bool { return !item.Record.HasBlob() || local.Has(item.Hash) })
	if len(items) == 0 {
		return
	}
	published, err := vfs.Open(p.project.BuildDir(p.Profile))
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

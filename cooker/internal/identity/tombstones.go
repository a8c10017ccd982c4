package identity

import (
	"iter"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// Tombstone is a deleted asset.
type Tombstone struct {
	ID asset.ID
	// Path is relative to assets/. It is empty if the path was never known.
	Path    string
	Aliases []asset.ID

	hash sidecar.Hash
	was  []string
}

type tombstoneIndex struct {
	byID   map[asset.ID]Tombstone
	byPath map[string]Tombstone // by folded path
}

// TombstoneAt finds a deleted asset by its last path, or a former one that was in use.
func (c *Catalog) TombstoneAt(assetPath string) (Tombstone, bool) {
	tombstone, found := c.tombstones().byPath[asset.FoldPath(assetPath)]
	return tombstone, found
}

// TombstoneOf finds a deleted asset by its id or an alias.
func (c *Catalog) TombstoneOf(id asset.ID) (Tombstone, bool) {
	tombstone, found := c.tombstones().byID[id]
	return tombstone, found
}

// Tombstones yields every deleted asset.
func (c *Catalog) Tombstones() iter.Seq[Tombstone] {
	return func(yield func(Tombstone) bool) {
		for _, f := range c.Folders {
			for _, entry := range f.surveyed.Tombstones {
				tombstone := Tombstone{ID: entry.ID, Aliases: entry.Aliases, hash: entry.Hash, was: entry.Was}
				if entry.Name != "" {
					tombstone.Path = assetpath.Join(f.surveyed.Scanned.Path, entry.Name)
				}
				if !yield(tombstone) {
					return
				}
			}
		}
	}
}

func (c *Catalog) indexTombstones() tombstoneIndex {
	index := tombstoneIndex{byID: map[asset.ID]Tombstone{}, byPath: map[string]Tombstone{}}
	for tombstone := range c.Tombstones() {
		index.byID[tombstone.ID] = tombstone
		for _, alias := range tombstone.Aliases {
			index.byID[alias] = tombstone
		}
		index.byPath[asset.FoldPath(tombstone.Path)] = tombstone
		for _, former := range tombstone.was {
			if _, taken := index.byPath[asset.FoldPath(former)]; !taken {
				index.byPath[asset.FoldPath(former)] = tombstone
			}
		}
	}
	return index
}

package vfs

import (
	"slices"
	"sync/atomic"

	"github.com/galley/galley/formats/asset"
)

// Snapshot is a stack at one moment. It is safe for concurrent use, and no
// later change of the stack affects it or unmaps its bytes.
type Snapshot struct {
	overlay atomic.Pointer[overlay]
}

// newSnapshot holds an overlay that the caller is keeping alive.
func newSnapshot(o *overlay) *Snapshot {
	o.holders.Add(1)
	snapshot := new(Snapshot)
	snapshot.overlay.Store(o)
	return snapshot
}

// Release ends the life of every entry and view that came from the snapshot,
// which is empty from then on. A second call does nothing.
func (s *Snapshot) Release() { s.overlay.Swap(nothing).release() }

// Find returns the asset with that uuid or alias, in its primary variant.
func (s *Snapshot) Find(id asset.ID) (Entry, bool) { return s.overlay.Load().find(&id) }

// FindRef returns what a reference slot points to. Of a texture it returns
// the variant asked for, or else the nearest in that role, or else the primary.
func (s *Snapshot) FindRef(ref asset.Ref) (Entry, bool) { return s.overlay.Load().findRef(ref) }

// FindPath returns the asset at a path, which may have backslashes or start
// with "/" or "./".
func (s *Snapshot) FindPath(name string) (Entry, bool) { return s.overlay.Load().findPath(name) }

// Resolve finds an asset by a path or a uuid that a person typed. Its error
// suggests a near name, and wraps fs.ErrNotExist.
func (s *Snapshot) Resolve(pathOrID string) (Entry, error) { return s.overlay.Load().resolve(pathOrID) }

// Entries returns every asset and sub-asset, in the order of their paths.
func (s *Snapshot) Entries() []Entry { return slices.Clone(s.overlay.Load().entries()) }

// Parts returns an asset's sub-assets, in the order of their paths.
func (s *Snapshot) Parts(parent asset.ID) []Entry { return s.overlay.Load().parts(parent) }

// Layers describes the mounts, lowest first.
func (s *Snapshot) Layers() []Layer {
	var layers []Layer
	for _, l := range s.overlay.Load().layers {
		layers = append(layers, l.Layer)
	}
	return layers
}

// Records returns all that one of Layers holds, as it holds it, whether it
// wins or not: each variant, alias, removal and table patch.
func (s *Snapshot) Records(layer int) []Entry {
	l := s.overlay.Load().layers[layer]
	records := make([]Entry, 0, l.size())
	for _, p := range l.parts {
		for i := range p.index.Entries {
			records = append(records, p.entry(i))
		}
	}
	return records
}

// History returns the Records that have supplied, patched or removed the asset
// with a path or uuid, lowest first. It knows of assets that are now removed.
func (s *Snapshot) History(pathOrID string) []Entry { return s.overlay.Load().history(pathOrID) }

// WithModOrder returns a snapshot of the same mounts, in which the mods with those
// ids have changed places so as to lie in that order, lowest first. Release it too.
func (s *Snapshot) WithModOrder(ids []string) (*Snapshot, error) {
	layers := slices.Clone(s.overlay.Load().layers)
	var places []int
	var mods []*layer
	for i, l := range layers {
		if l.Manifest != nil && slices.Contains(ids, l.Manifest.ID) {
			places = append(places, i)
			mods = append(mods, l)
		}
	}
	slices.SortStableFunc(mods, func(a, b *layer) int { return slices.Index(ids, a.Manifest.ID) - slices.Index(ids, b.Manifest.ID) })
	for i, place := range places {
		layers[place] = mods[i]
	}
	merged, err := merge(layers)
	if err != nil {
		return nil, err
	}
	defer merged.release()
	return newSnapshot(merged), nil
}

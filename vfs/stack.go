// Package vfs stacks packs, build folders, plain folders, zips and any fs.FS
// into one overlay, in which an asset is found by uuid or by path.
//
// The search order is one rule: the last mount wins. An entry replaces the
// asset below that has its uuid, or else the one at its path, and from then on
// every name of that asset finds it. A removal hides an asset. The exception is
// a mod's table, which changes cells of the table below. Paths are compared in
// NFC and without regard to case. docs/overlay.md has the details.
//
// Bytes that come from a Stack are valid until its Close. Bytes that come from
// a Snapshot are valid until its Release, so a game that reloads uses those.
package vfs

import (
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/galley/galley/formats/asset"
)

// Stack is an ordered list of mounts. It is safe for concurrent use, and each
// change is atomic: readers see all of it or, if it fails, none.
type Stack struct {
	current atomic.Pointer[overlay]
	// viewed is current once that is pinned, and until then gate, which pins it on
	// the first look-up. Find and FindPath thus have nothing to test.
	viewed atomic.Pointer[overlay]
	gate   *overlay

	changing sync.Mutex // held for the whole of a change
	swapping sync.Mutex // guards pinned, and writes of current and viewed
	pinned   []*overlay // the overlays whose bytes were handed out until Close
	closed   bool       // guarded by changing
}

// Open mounts packs, build folders, plain folders and zips, lowest first.
func Open(paths ...string) (*Stack, error) {
	mounts := make([]Mount, len(paths))
	for i, path := range paths {
		mounts[i].Path = path
	}
	return New(mounts...)
}

// New is Open with each mount's options.
func New(mounts ...Mount) (*Stack, error) {
	stack := &Stack{gate: newOverlay(nil)}
	stack.gate.unpinned = stack
	stack.current.Store(nothing)
	stack.viewed.Store(stack.gate)
	if err := stack.Mount(mounts...); err != nil {
		return nil, err
	}
	return stack, nil
}

// Mount puts mounts on top, lowest first.
func (s *Stack) Mount(mounts ...Mount) error {
	return s.change(func(layers []*layer, open opener) ([]*layer, error) {
		for _, mount := range mounts {
			added, err := open(mount, len(layers) == 0, nil)
			if err != nil {
				return nil, err
			}
			layers = append(layers, added)
		}
		return layers, nil
	})
}

// Unmount takes out the highest mount with that name, which is its path
// unless Mount.Name was set.
func (s *Stack) Unmount(name string) error {
	return s.change(func(layers []*layer, _ opener) ([]*layer, error) {
		for i, mounted := range slices.Backward(layers) {
			if mounted.Name == name {
				return slices.Delete(layers, i, i+1), nil
			}
		}
		return nil, fmt.Errorf("nothing is mounted as %q", name)
	})
}

// Reload mounts again whatever has changed on disk.
func (s *Stack) Reload() error {
	return s.change(func(layers []*layer, open opener) (_ []*layer, err error) {
		for i, mounted := range layers {
			if mounted.stale() {
				if layers[i], err = open(mounted.mount, mounted.first, mounted); err != nil {
					return nil, err
				}
			}
		}
		return layers, nil
	})
}

// opener is openLayer.
type opener func(mount Mount, first bool, earlier *layer) (*layer, error)

// change swaps in the overlay of the layers that edit returns.
func (s *Stack) change(edit func([]*layer, opener) ([]*layer, error)) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	if s.closed {
		return fs.ErrClosed
	}
	var opened []*layer
	defer func() {
		for _, l := range opened {
			l.release()
		}
	}()
	old := s.current.Load()
	layers, err := edit(slices.Clone(old.layers), func(mount Mount, first bool, earlier *layer) (*layer, error) {
		l, err := openLayer(mount, first, earlier)
		if err == nil {
			opened = append(opened, l)
		}
		return l, err
	})
	if err != nil || slices.Equal(layers, old.layers) {
		return err
	}
	next, err := merge(layers)
	if err == nil {
		s.swap(next)
	}
	return err
}

func (s *Stack) swap(next *overlay) {
	s.swapping.Lock()
	s.viewed.Store(s.gate)
	old := s.current.Swap(next)
	s.swapping.Unlock()
	old.release()
}

// Close unmounts everything. Snapshots and open files stay valid.
func (s *Stack) Close() error {
	s.changing.Lock()
	defer s.changing.Unlock()
	s.closed = true
	s.swap(nothing)
	s.swapping.Lock()
	defer s.swapping.Unlock()
	for _, o := range s.pinned {
		o.release()
	}
	s.pinned = nil
	return nil
}

// Snapshot returns the overlay as it is now. Release it when done.
func (s *Stack) Snapshot() *Snapshot {
	s.swapping.Lock()
	defer s.swapping.Unlock()
	return newSnapshot(s.current.Load())
}

// view returns the current overlay, and keeps it until Close.
func (s *Stack) view() *overlay {
	if o := s.viewed.Load(); o != s.gate {
		return o
	}
	return s.pin()
}

func (s *Stack) pin() *overlay {
	s.swapping.Lock()
	defer s.swapping.Unlock()
	o := s.current.Load()
	if len(o.layers) > 0 && s.viewed.Load() == s.gate {
		o.holders.Add(1)
		s.pinned = append(s.pinned, o)
		s.viewed.Store(o)
	}
	return o
}

// Find is Snapshot.Find on the stack as it is now.
func (s *Stack) Find(id asset.ID) (Entry, bool) { return s.viewed.Load().find(&id) }

// FindRef is Snapshot.FindRef on the stack as it is now.
func (s *Stack) FindRef(ref asset.Ref) (Entry, bool) { return s.view().findRef(ref) }

// FindPath is Snapshot.FindPath on the stack as it is now.
func (s *Stack) FindPath(name string) (Entry, bool) { return s.viewed.Load().findPath(name) }

// Resolve is Snapshot.Resolve on the stack as it is now.
func (s *Stack) Resolve(pathOrID string) (Entry, error) { return s.view().resolve(pathOrID) }

// Entries is Snapshot.Entries on the stack as it is now.
func (s *Stack) Entries() []Entry { return slices.Clone(s.view().entries()) }

// Parts is Snapshot.Parts on the stack as it is now.
func (s *Stack) Parts(parent asset.ID) []Entry { return s.view().parts(parent) }

// Fingerprint is Snapshot.Fingerprint on the stack as it is now.
func (s *Stack) Fingerprint(ids ...asset.ID) (asset.Hash, error) {
	snapshot := s.Snapshot()
	defer snapshot.Release()
	return snapshot.Fingerprint(ids...)
}

// Open implements fs.FS. The file is valid until it is closed.
func (s *Stack) Open(name string) (fs.File, error) {
	snapshot := s.Snapshot()
	defer snapshot.Release()
	return snapshot.Open(name)
}

// Stat implements fs.StatFS.
func (s *Stack) Stat(name string) (fs.FileInfo, error) {
	snapshot := s.Snapshot()
	defer snapshot.Release()
	return snapshot.Stat(name)
}

// Assets is what a Stack and a Snapshot have in common.
type Assets interface {
	fs.StatFS
	Find(id asset.ID) (Entry, bool)
	FindRef(ref asset.Ref) (Entry, bool)
	FindPath(name string) (Entry, bool)
	Resolve(pathOrID string) (Entry, error)
	Entries() []Entry
	Parts(parent asset.ID) []Entry
	Fingerprint(ids ...asset.ID) (asset.Hash, error)
}

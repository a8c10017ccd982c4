// Package caches holds the local and the shared cache open for one build. It
// opens each only when it is needed, so a build with nothing to do touches neither.
package caches

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/remote"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk"
)

// Caches may be used from many goroutines until Close.
type Caches struct {
	// Lost holds the objects that were found damaged or missing. It changes only
	// between the passes of a build.
	Lost map[asset.Hash]bool

	ctx    context.Context
	dir    string
	disk   disk.Disk
	server *remote.Server

	localOnce sync.Once
	local     *store.Store
	localErr  error
	// stopClosing undoes the closing of the store when ctx ends.
	stopClosing func() bool

	sharedOnce sync.Once
	shared     *Shared
}

// New names the local cache's folder, and the shared cache's server if there is one.
func New(ctx context.Context, dir string, d disk.Disk, server *remote.Server) *Caches {
	return &Caches{Lost: map[asset.Hash]bool{}, ctx: ctx, dir: dir, disk: d, server: server}
}

// Local opens the local cache.
func (c *Caches) Local() (*store.Store, error) {
	c.localOnce.Do(func() {
		c.local, c.localErr = store.Open(c.ctx, c.dir, c.disk)
		if c.localErr == nil {
			// Finished work is safe at once, however long the running jobs take to stop.
			c.stopClosing = context.AfterFunc(c.ctx, func() { _ = c.local.Close() })
		}
	})
	return c.local, c.localErr
}

// Err says why the local cache could not be opened, if that was tried. It must
// not be called while another goroutine may be opening it.
func (c *Caches) Err() error { return c.localErr }

// Object returns a blob from the local cache.
func (c *Caches) Object(hash asset.Hash) ([]byte, bool) { return c.ObjectIn(nil, hash) }

// ObjectIn is Object for a caller that has room for the bytes, which may be used.
func (c *Caches) ObjectIn(room []byte, hash asset.Hash) ([]byte, bool) {
	local, err := c.Local()
	if err != nil {
		return nil, false
	}
	return local.ObjectIn(room, hash)
}

// Recent returns a blob that the local cache still has in memory. It opens
// nothing, and must not be called while another goroutine may be doing so.
func (c *Caches) Recent(hash asset.Hash) ([]byte, bool) {
	if c.local == nil {
		return nil, false
	}
	return c.local.Recent(hash)
}

// AnyLost reports whether one of an outcome's objects is known to be lost.
func (c *Caches) AnyLost(outcome *cache.Outcome) bool {
	return len(c.Lost) > 0 && slices.ContainsFunc(outcome.Objects(), func(hash asset.Hash) bool { return c.Lost[hash] })
}

// Find returns an outcome if the local cache has it whole.
func (c *Caches) Find(source store.Key, hash cache.HashInput) (cache.Outcome, bool) {
	local, err := c.Local()
	if err != nil {
		return cache.Outcome{}, false
	}
	outcome, found := cache.Find(local, source, hash)
	missing := func(hash asset.Hash) bool {
		if c.Lost[hash] {
			_, repaired := local.Object(hash)
			return !repaired
		}
		return !local.Has(hash)
	}
	return outcome, found && !slices.ContainsFunc(outcome.Objects(), missing)
}

// Close ends the use of both caches, and tidies the local one if it was opened.
// The warning is of the server's trouble, which fails no build.
func (c *Caches) Close(limit store.Limit) (warning, err error) {
	if c.shared != nil {
		warning = c.shared.Close()
	}
	if c.local == nil {
		return warning, nil
	}
	c.stopClosing()
	if err := cmp.Or(c.local.Close(), c.ctx.Err()); err != nil {
		return warning, err
	}
	return warning, store.Tidy(c.ctx, c.dir, c.disk, limit)
}

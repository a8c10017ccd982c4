package caches

import (
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/remote"
	"github.com/galley/galley/cooker/internal/store"
)

// Shared is one build's use of the shared cache.
type Shared struct{ *remote.Session }

// Shared returns nil if the build has no shared cache, or no local one to fill from it.
func (c *Caches) Shared() *Shared {
	c.sharedOnce.Do(func() {
		if c.server == nil {
			return
		}
		if local, err := c.Local(); err == nil {
			c.shared = &Shared{c.server.Start(c.ctx, local)}
		}
	})
	return c.shared
}

// Holds reports whether another checkout would find a source's outcome on the server.
func (s *Shared) Holds(source store.Key, outcome *cache.Outcome) bool {
	for _, key := range cache.Keys(source, outcome.Inputs) {
		if !s.Has(key) {
			return false
		}
	}
	return true
}

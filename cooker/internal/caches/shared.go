package caches

import (
	"sync"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/remote"
	"github.com/galley/galley/cooker/internal/store"
)

// Shared is one build's use of the shared cache. It notes the server's answers,
// so that the server is not asked again before an upload.
type Shared struct {
	*remote.Session

	mutex sync.Mutex
	// had says, for a key, whether the server had its record whole when asked.
	had map[store.Key]bool
}

// Shared returns nil if the build has no shared cache, or no local one to fill from it.
func (c *Caches) Shared() *Shared {
	c.sharedOnce.Do(func() {
		if c.server == nil {
			return
		}
		if local, err := c.Local(); err == nil {
			c.shared = &Shared{Session: c.server.Start(c.ctx, local), had: map[store.Key]bool{}}
		}
	})
	return c.shared
}

// Get returns a record, once its objects are in the local cache.
func (s *Shared) Get(key store.Key) (store.Record, bool) {
	record, found := s.Session.Get(key)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.had[key] = found
	return record, found
}

// Had reports what the server answered when Get asked for a key.
func (s *Shared) Had(key store.Key) (found, asked bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	found, asked = s.had[key]
	return found, asked
}

// Holds reports whether another checkout would find a source's outcome on the server.
func (s *Shared) Holds(source store.Key, outcome *cache.Outcome) bool {
	for _, key := range cache.Keys(source, outcome.Inputs) {
		found, asked := s.Had(key)
		if !found && (asked || !s.Has(key)) {
			return false
		}
	}
	return true
}

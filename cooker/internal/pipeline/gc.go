package pipeline

import (
	"cmp"
	"context"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/memo"
	"github.com/galley/galley/cooker/internal/store"
)

// GC trims the local cache to maxSize bytes, or if that is negative to the
// project's cache_size, and returns the bytes that it took before and after.
func GC(ctx context.Context, options Options, maxSize int64) (before, after int64, err error) {
	_, err = Run(ctx, options, func(s *Session) (err error) {
		if maxSize < 0 {
			maxSize = s.Project.Config.CacheSize
		}
		before, err = store.Size(s.cacheDir())
		if err != nil {
			return err
		}
		if err := store.Trim(ctx, s.cacheDir(), s.Disk, s.cacheLimit(maxSize)); err != nil {
			return err
		}
		after, err = store.Size(s.cacheDir())
		return err
	})
	return before, after, err
}

func (s *Session) cacheDir() string { return cmp.Or(s.CacheDir, s.Project.StatePath("cache")) }

func (s *Session) cacheLimit(bytes int64) store.Limit {
	return store.Limit{Bytes: bytes, InUse: s.keysInUse}
}

// keysInUse returns the cache keys behind the last build of every profile.
func (s *Session) keysInUse() (keys []store.Key) {
	for _, profile := range s.Project.Config.Profiles() {
		keys = append(keys, memo.Load(s.Project, profile).Keys(cache.Scope{Tool: s.scope.Tool, Profile: profile})...)
	}
	return keys
}

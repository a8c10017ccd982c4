package cooker

import (
	"context"

	"github.com/galley/galley/cooker/internal/store"
)

// Trimmed says what the cache took, in bytes, before and after GC.
type Trimmed struct {
	Before int64 `json:"before"`
	After  int64 `json:"after"`
}

// GC drops what was least recently used until the cache takes at most maxSize
// bytes, or if that is negative the project's cache_size. It waits for running builds.
func GC(ctx context.Context, options Options, maxSize int64) (Trimmed, error) {
	var trimmed Trimmed
	_, err := withBuild(ctx, options, func(b *build) (err error) {
		if maxSize < 0 {
			maxSize = b.project.Config.CacheSize
		}
		if trimmed.Before, err = store.Size(b.cacheDir()); err != nil {
			return err
		}
		if err := store.Trim(ctx, b.cacheDir(), b.disk, store.Limit{Bytes: maxSize, InUse: b.keysInUse}); err != nil {
			return err
		}
		trimmed.After, err = store.Size(b.cacheDir())
		return err
	})
	return trimmed, err
}

package publish

import (
	"context"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/wire"
)

// writeRoutes makes sure of the routes to the parts, given each one's namesKey.
// It returns the hash that names them, or zero if the build needs none.
func (f *Folder) writeRoutes(ctx context.Context, parts [][]pack.Item, keys []asset.Hash) (asset.Hash, error) {
	if len(parts) == 1 {
		return asset.Hash{}, nil
	}
	return f.writeHashed(ctx, asset.Sum(blob.Bytes(keys)), pack.RoutesName, func() ([]byte, error) { return pack.EncodeRoutes(parts) })
}

// namesKey stands for the ids and paths of a part, which are all that routes depend on.
func namesKey(items []pack.Item) asset.Hash {
	return sumOf(func(w *wire.Writer) {
		for i := range items {
			w.Raw(items[i].ID[:])
			w.String(items[i].Path)
			w.Uint(uint64(items[i].Record))
		}
	})
}

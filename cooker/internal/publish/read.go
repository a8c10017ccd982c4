package publish

import (
	"os"
	"path/filepath"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// Items returns the entries of the build that is published in dir, as far as
// they are sound. The caller holds the project's lock.
func Items(dir string) (items []pack.Item) {
	encoded, _ := os.ReadFile(filepath.Join(dir, pack.RootName))
	root, _ := pack.DecodeRoot(encoded)
	for _, part := range root.Parts {
		data, _ := os.ReadFile(filepath.Join(dir, pack.IndexName(part)))
		if index, err := pack.OpenIndex(data); err == nil && asset.Sum(data) == part {
			items = append(items, index.Items()...)
		}
	}
	return items
}

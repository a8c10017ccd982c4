package library

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/vfs"
)

// Kind reads the name of one of Galley's kinds, or of a studio's own that the build has.
func (l *Library) Kind(name string) (asset.Kind, error) {
	known := []asset.Kind{asset.Model, asset.Clip, asset.Texture, asset.Table, asset.Level, asset.Shader, asset.Atlas, asset.Sprite, asset.Raw}
	kind, err := asset.ParseKind(strings.ToLower(name))
	if err == nil && (slices.Contains(known, kind) || len(l.Search("", kind)) > 0) {
		return kind, nil
	}
	names := make([]string, len(known))
	for i, kind := range known {
		names[i] = kind.String()
	}
	return 0, fmt.Errorf("%.100q is not a kind%s", name, suggest.Among(name, names))
}

// Search returns the assets with all of the words in their paths. With no kind it leaves out sub-assets.
func (l *Library) Search(text string, kind asset.Kind) []vfs.Entry {
	words := strings.Fields(asset.FoldPath(strings.ReplaceAll(text, "*", " ")))
	return slices.DeleteFunc(l.Assets.Entries(), func(entry vfs.Entry) bool {
		if entry.Kind() != kind && (kind != 0 || !entry.Parent().IsZero()) {
			return true
		}
		path := asset.FoldPath(entry.Path())
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(path, word) })
	})
}

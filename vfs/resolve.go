package vfs

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/suggest"
)

// locateTyped is locate for a path or a uuid.
func (o *overlay) locateTyped(pathOrID string) (entry Entry, b *binding) {
	if clean, err := asset.CleanPath(pathOrID); err == nil {
		entry, b = o.locatePath(clean)
	}
	if id, err := asset.ParseID(pathOrID); err == nil && entry.part == nil && b == nil {
		return o.locate(id)
	}
	return entry, b
}

type notFoundError string

func (e notFoundError) Error() string { return string(e) }

func (notFoundError) Unwrap() error { return fs.ErrNotExist }

func (o *overlay) resolve(pathOrID string) (Entry, error) {
	entry, b := o.locateTyped(pathOrID)
	if entry, found := located(entry, b); found {
		return entry, nil
	}
	if b != nil && len(b.history) > 0 {
		return Entry{}, notFoundError(fmt.Sprintf("asset %q is removed by %s", pathOrID, b.history[len(b.history)-1].Layer().Name))
	}
	if _, err := asset.ParseID(pathOrID); err == nil {
		return Entry{}, notFoundError("no asset has the uuid " + pathOrID)
	}
	return Entry{}, notFoundError(fmt.Sprintf("no asset is named %q%s", pathOrID, suggest.Hint(pathOrID, o.namesLike(pathOrID))))
}

// namesLike returns, sorted, the paths with the same last element, or else those
// in the same folder, or else all. Comparing each with a name is slow, and a game
// may ask for an asset that is optional.
func (o *overlay) namesLike(typed string) []string {
	typed = strings.ReplaceAll(typed, `\`, "/")
	folder, base := path.Split(typed)
	var alike, neighbours, all []string
	for entry := range o.each {
		name := entry.path()
		switch itsFolder, itsBase := path.Split(name); {
		case len(itsBase) == len(base) && strings.EqualFold(itsBase, base):
			alike = append(alike, name)
		case folder != "" && len(itsFolder) == len(folder) && strings.EqualFold(itsFolder, folder):
			neighbours = append(neighbours, name)
		}
	}
	if len(alike) == 0 {
		alike = neighbours
	}
	if len(alike) > 0 {
		slices.Sort(alike)
		return alike
	}
	for _, entry := range o.entries() {
		all = append(all, entry.path())
	}
	return all
}

func (o *overlay) history(pathOrID string) []Entry {
	switch entry, b := o.locateTyped(pathOrID); {
	case entry.part != nil:
		return []Entry{entry}
	case b != nil:
		return slices.Clone(b.records())
	}
	return nil
}

package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// strays has the paths of every input and raw source, by its folded name and by its hashes.
//
// An input, such as a model's .bin, has no id, so no build follows one that is
// moved by hand. The importer that misses it knows no paths, so it is looked for here.
type strays struct {
	byName map[string][]string
	byHash map[asset.Hash][]string
}

func indexStrays(tree *scan.Tree) *strays {
	index := &strays{map[string][]string{}, map[asset.Hash][]string{}}
	for _, folder := range tree.Folders {
		for i := range folder.Files {
			file := &folder.Files[i]
			if file.Class != scan.Input && (file.Class != scan.Source || file.Kind != asset.Raw) || file.Err != nil {
				continue
			}
			name, shown := asset.FoldPath(file.Name), project.Display(folder.PathOf(file))
			index.byName[name] = append(index.byName[name], shown)
			for _, hash := range slices.Compact([]asset.Hash{file.Hash, file.TextHash}) {
				index.byHash[hash] = append(index.byHash[hash], shown)
			}
		}
	}
	return index
}

// whereIs looks for the bytes that the last build read, and else for the name.
func (index *strays) whereIs(s *source.Source, missing importer.Input, previous []plan.Job) string {
	const mostNamed = 3
	wanted := s.Join(missing.Name)
	named := index.byName[asset.FoldPath(path.Base(wanted))]
	advice := fmt.Sprintf("%s, or correct the %s", project.Display(wanted), s.File.Kind)
	var lastRead []cache.Input
	if len(previous) > 0 {
		lastRead = previous[0].Inputs
	}
	for _, before := range lastRead {
		if same := index.byHash[before.Hash]; before.Input == missing && len(same) > 0 {
			likeliest := max(0, slices.IndexFunc(same, func(shown string) bool { return slices.Contains(named, shown) }))
			return fmt.Sprintf("it is now %s; move it back to %s", same[likeliest], advice)
		}
	}
	if len(named) == 0 {
		return ""
	}
	return fmt.Sprintf("there is a %s; if that is it, move it to %s", strings.Join(named[:min(len(named), mostNamed)], ", and a "), advice)
}

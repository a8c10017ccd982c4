package inputs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/listing"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// List returns the names of the files that match a source's pattern. It looks only
// at the scanned tree, so it touches no disk and agrees with the references.
func (r *Reader) List(s *source.Source, text string) ([]string, error) {
	pattern, err := listing.Parse(text)
	if err != nil {
		return nil, err
	}
	start := s.Join(pattern.Folder)
	if start == ".." || strings.HasPrefix(start, "../") {
		return nil, errors.New("starts outside assets/, and only what is in that folder can be listed")
	}
	if gap, found := r.sources.Tree.GapAt(start); found {
		return nil, fmt.Errorf("cannot be listed, since %s %s", gap.Problem().Path, gap.Problem().Message)
	}
	var files []string
	add := func(assetPath string) {
		if rest, _ := assetpath.Below(start, assetPath); rest != "" {
			files = append(files, rest)
		}
	}
	for _, folder := range r.foldersAt(foldedPrefix(start), pattern.Deep) {
		if folder.Err != nil && !folder.Ignored {
			return nil, fmt.Errorf("cannot be listed, since %s cannot be read", project.Display(folder.Path))
		}
		candidates := folder.Files
		if !pattern.Deep {
			candidates = folder.Starting(pattern.Prefix)
		}
		for i := range candidates {
			if file := &candidates[i]; file.Class != scan.Ignored && file != s.File {
				add(folder.PathOf(file))
			}
		}
	}
	// In place of a base's asset, the source must not lose the files that the base has.
	if len(s.Mod.Overrides) > 0 {
		for _, inBase := range r.sources.Base.Paths() {
			if !asset.SamePath(inBase, s.Mod.Overrides[0].Path) {
				add(inBase)
			}
		}
	}
	return pattern.Select(files), nil
}

// foldedPrefix returns what starts the folded path of everything in a folder.
func foldedPrefix(folderPath string) string {
	if folderPath == "." {
		return ""
	}
	return asset.FoldPath(folderPath) + "/"
}

// foldedFolder is a folder with its foldedPrefix.
type foldedFolder struct {
	*scan.Folder
	prefix string
}

func (r *Reader) sortFolders() []foldedFolder {
	folders := make([]foldedFolder, len(r.sources.Tree.Folders))
	for i, folder := range r.sources.Tree.Folders {
		folders[i] = foldedFolder{folder, foldedPrefix(folder.Path)}
	}
	slices.SortStableFunc(folders, func(a, b foldedFolder) int { return cmp.Compare(a.prefix, b.prefix) })
	return folders
}

// foldersAt returns the folders with a prefix, of which there are several if their
// names differ only in case, and if deep all that are inside them.
func (r *Reader) foldersAt(prefix string, deep bool) []foldedFolder {
	folders := r.folders()
	folders = folders[sort.Search(len(folders), func(i int) bool { return folders[i].prefix >= prefix }):]
	return folders[:sort.Search(len(folders), func(i int) bool {
		return folders[i].prefix != prefix && (!deep || !strings.HasPrefix(folders[i].prefix, prefix))
	})]
}

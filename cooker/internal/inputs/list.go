package inputs

import (
	"errors"
	"fmt"
	"sort"
	"strings"

	"github.com/galley/galley/cooker/internal/listing"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/internal/project"
)

// list returns the listing of the files that match a source's pattern. It looks
// only at the scanned tree, so it touches no disk and agrees with the references.
func (r *Reader) list(s *source.Source, text string) ([]byte, error) {
	pattern, err := listing.Parse(text)
	if err != nil {
		return nil, err
	}
	start := s.Join(pattern.Folder)
	if start == ".." || strings.HasPrefix(start, "../") {
		return nil, errors.New("starts outside assets/, and only what is in that folder can be listed")
	}
	top := r.sources.Tree.Folder(start)
	if top == nil {
		return nil, nil
	}
	folders := []*scan.Folder{top}
	if pattern.Deep {
		folders = append(folders, below(r.sources.Tree, top)...)
	}
	var files []string
	for _, folder := range folders {
		if folder.Err != nil && !folder.Ignored {
			return nil, fmt.Errorf("cannot be listed, since %s cannot be read", project.Display(folder.Path))
		}
		for i := range folder.Files {
			if file := &folder.Files[i]; file.Class != scan.Ignored && file != s.File {
				files = append(files, strings.TrimPrefix(folder.PathOf(file), top.Path+"/"))
			}
		}
	}
	return pattern.Select(files), nil
}

// below returns the folders at any depth inside one. The tree sorts its folders
// by path after the root, so they lie together.
func below(tree *scan.Tree, top *scan.Folder) []*scan.Folder {
	folders := tree.Folders[1:]
	if top.Parent == nil {
		return folders
	}
	prefix := top.Path + "/"
	folders = folders[sort.Search(len(folders), func(i int) bool { return folders[i].Path >= prefix }):]
	return folders[:sort.Search(len(folders), func(i int) bool { return !strings.HasPrefix(folders[i].Path, prefix) })]
}

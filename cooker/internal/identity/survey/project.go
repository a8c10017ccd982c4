package survey

import (
	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// This file and history.go make a Survey a match.Project, for one goroutine.

// KindOf returns the kind of a source at a path, or zero if a file there would be none.
func (s *Survey) KindOf(assetPath string) asset.Kind {
	return s.options.Scan.KindAt(&s.options.Project.Config, assetPath)
}

// FirstSettings returns those with which the entry of a new file in a listing starts.
func (s *Survey) FirstSettings(listing *match.Listing, file *match.File) settings.Values {
	first := s.options.FirstSettings[file.Kind]
	if first == nil {
		return nil
	}
	folder := s.Tree.Folders[listing.Index]
	place, _ := folder.Find(file.Name) // The listing was made from the folder.
	return first(s.Tree, folder, &folder.Files[place])
}

// SourcesWith returns how many sources have a hash.
func (s *Survey) SourcesWith(hash sidecar.Hash) int {
	if s.sourcesByHash == nil {
		s.sourcesByHash = map[sidecar.Hash]int{}
		for _, file := range s.sources {
			s.sourcesByHash[sidecar.Short(file.TextHash)]++
		}
	}
	return s.sourcesByHash[hash]
}

// SourcesUnder returns how many sources are in or below a folder.
func (s *Survey) SourcesUnder(folderPath string) int {
	if s.sourcesByFolder == nil {
		s.sourcesByFolder = assetpath.Totals{}
		for _, folder := range s.Tree.Folders {
			s.sourcesByFolder.Add(folder.Path, folder.Sources)
		}
	}
	return s.sourcesByFolder[folderPath]
}

// sources yields each source of the tree, with its folder.
func (s *Survey) sources(yield func(*scan.Folder, *scan.File) bool) {
	for _, folder := range s.Tree.Folders {
		for i := range folder.Files {
			if file := &folder.Files[i]; file.Class == scan.Source && !yield(folder, file) {
				return
			}
		}
	}
}

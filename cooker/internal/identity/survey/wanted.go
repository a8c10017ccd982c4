package survey

import (
	"context"
	"os"
	"path"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// MovedOutOfSight returns the authoring files that may be assets which were moved by
// hand. Such a file is a source only where it has an entry, so the scan has left it
// out, and its entry would be taken for a deletion.
func (s *Survey) MovedOutOfSight() (paths []string) {
	names, hashes := s.missingOnDemand()
	if len(names) == 0 {
		return nil
	}
	for _, folder := range s.Tree.Folders {
		for i := range folder.Files {
			file := &folder.Files[i]
			if file.AwaitsUse() && (names[asset.FoldPath(file.Name)] || hashes[hashOf(folder, file)]) {
				paths = append(paths, folder.PathOf(file))
			}
		}
	}
	return paths
}

// missingOnDemand returns the names and hashes of the entries of authoring files that are gone.
func (s *Survey) missingOnDemand() (names map[string]bool, hashes map[sidecar.Hash]bool) {
	names, hashes = map[string]bool{}, map[sidecar.Hash]bool{}
	for i, listing := range s.listings {
		if listing == nil || listing.Sidecar == nil {
			continue
		}
		for j := range listing.Sidecar.Assets {
			entry := &listing.Sidecar.Assets[j]
			if !s.options.Scan.Types[asset.FoldPath(path.Ext(entry.Name))].OnDemand {
				continue
			}
			if _, there := s.Tree.Folders[i].Find(entry.Name); !there && !s.Tree.Lacks(path.Join(listing.Path, entry.Name)) {
				names[asset.FoldPath(entry.Name)] = true
				hashes[entry.Hash] = entry.Hash != 0
			}
		}
	}
	return names, hashes
}

// hashOf returns zero for a file that cannot be read.
func hashOf(folder *scan.Folder, file *scan.File) sidecar.Hash {
	if file.Err != nil {
		return 0
	}
	contents, err := os.Open(folder.DiskPathOf(file))
	if err != nil {
		return 0
	}
	defer func() { _ = contents.Close() }()
	hash, _ := scan.TextHash(context.Background(), contents)
	return sidecar.Short(hash)
}

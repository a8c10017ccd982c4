package survey

import (
	"context"
	"io"
	"path"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/git"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// head knows the assets of the commit that git has checked out. A pull may have
// changed a file since the last build, and a checkout brings back bytes that no
// build has seen.
type head struct {
	commit *git.Head
	hashes map[asset.ID]sidecar.Hash
	// names has the file of each id, for each folder that was looked at.
	names map[string]map[asset.ID]string
}

func openHead(root string) *head {
	return &head{commit: git.OpenHead(root), hashes: map[asset.ID]sidecar.Hash{}, names: map[string]map[asset.ID]string{}}
}

// hash returns that of an asset's file in the commit, or zero. The folder's
// sidecar in the commit says which file that is.
func (h *head) hash(folder string, id asset.ID) sidecar.Hash {
	if h.names[folder] == nil {
		h.names[folder] = h.readNames(folder)
	}
	name := h.names[folder][id]
	if _, known := h.hashes[id]; !known && name != "" {
		h.commit.Read(project.Display(path.Join(folder, name)), func(contents io.Reader) {
			hash, _ := scan.TextHash(context.Background(), contents) // It is zero after a failure.
			h.hashes[id] = sidecar.Short(hash)
		})
	}
	return h.hashes[id]
}

// readNames returns an empty map for a sidecar that is absent or broken.
func (h *head) readNames(folder string) map[asset.ID]string {
	names := map[asset.ID]string{}
	h.commit.Read(assetpath.DisplaySidecar(folder), func(contents io.Reader) {
		data, _ := io.ReadAll(io.LimitReader(contents, sidecar.MaxSize+1))
		file, err := sidecar.Parse(data)
		if err != nil {
			return
		}
		for _, entry := range file.Assets {
			names[entry.ID] = entry.Name
		}
	})
	return names
}

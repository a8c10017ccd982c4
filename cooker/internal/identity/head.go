package identity

import (
	"context"
	"io"
	"path"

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
	root string
	// commit is nil until something is asked.
	commit *git.Head
	hashes map[asset.ID]sidecar.Hash
	// names has the file of each id, for each folder that was looked at.
	names map[string]map[asset.ID]string
}

// hash returns that of an asset's file in the commit, or zero. The folder's
// sidecar in the commit says which file that is.
func (h *head) hash(folder string, id asset.ID) sidecar.Hash {
	if h.commit == nil {
		h.commit, h.names, h.hashes = git.OpenHead(h.root), map[string]map[asset.ID]string{}, map[asset.ID]sidecar.Hash{}
	}
	if h.names[folder] == nil {
		h.names[folder] = map[asset.ID]string{}
		h.commit.Read(sidecarPath(folder), func(contents io.Reader) {
			data, _ := io.ReadAll(io.LimitReader(contents, sidecar.MaxSize+1))
			if file, err := sidecar.Parse(data); err == nil {
				for _, entry := range file.Assets {
					h.names[folder][entry.ID] = entry.Name
				}
			}
		})
	}
	if _, known := h.hashes[id]; !known && h.names[folder][id] != "" {
		h.commit.Read(project.Display(path.Join(folder, h.names[folder][id])), func(contents io.Reader) {
			hash, _ := scan.TextHash(context.Background(), contents) // It is zero after a failure.
			h.hashes[id] = sidecar.Short(hash)
		})
	}
	return h.hashes[id]
}

func (h *head) close() {
	if h.commit != nil {
		h.commit.Close()
	}
}

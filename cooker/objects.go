package cooker

import (
	"errors"
	"fmt"
	"io"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/publish"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/project"
)

// This file knows where a blob's bytes are: in the store, or for a large source
// that ships as it is, in that source alone.

// leftInSource is the size from which a copy in the store costs more than
// opening the source again.
const leftInSource = 1 << 20

// staysInSource reports whether a task's blob is its source, so that it has nothing
// to cook. Text never does: its key also stands for a checkout with other line ends.
func (t *task) staysInSource() bool {
	return t.importer.spec.Verbatim && !t.importer.spec.Text && t.size >= leftInSource
}

func (p *pass) keep(part importer.Part) cache.Blob {
	hash, err := p.store.PutObject(part.Data)
	if err != nil {
		_ = p.stop(err)
	}
	return cache.Blob{Part: part.Name, Kind: part.Kind, Version: part.Version, Hash: hash, Size: int64(len(part.Data))}
}

func (b *build) object(hash asset.Hash) ([]byte, bool) {
	local, err := b.openStore()
	if err != nil {
		return nil, false
	}
	return local.Object(hash)
}

// indexInSource may run only once every job has ended.
func (p *pass) indexInSource() map[asset.Hash]*node {
	sources := map[asset.Hash]*node{}
	for n := range p.sources {
		if n.done() && n.jobs[0].InSource {
			sources[n.file.Hash] = n
		}
	}
	return sources
}

// writeBlob gives publishing the bytes of an item.
func (p *pass) writeBlob(w io.Writer, item *pack.Item) error {
	if item.Size >= leftInSource && p.inSource()[item.Hash] != nil {
		n := p.inSource()[item.Hash]
		err := n.folder.Copy(p.ctx, w, n.file)
		if errors.Is(err, scan.ErrChanged) {
			return fmt.Errorf("%s %w", project.Display(n.path()), err)
		}
		return err
	}
	data, found := p.object(item.Hash)
	if !found || uint64(len(data)) != item.Size {
		return publish.LostError{item.Hash}
	}
	_, err := w.Write(data)
	return err
}

// Package inputs serves importers all that they read beside their source, and
// says whether it has changed.
package inputs

import (
	"errors"
	"io/fs"
	"strings"
	"sync"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/listing"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/formats/asset"
)

// Reader reads inputs for the sources of one set. Its methods may be called from
// many goroutines.
type Reader struct {
	sources *source.Set
	// folders is sorted for listing, on first use.
	folders func() []foldedFolder

	mutex   sync.Mutex
	outside map[string]bool
	// unscanned has the place on disk of each file that was read and is in no tree.
	unscanned map[string]bool
}

// NewReader returns a reader for a set of sources.
func NewReader(sources *source.Set) *Reader {
	r := &Reader{sources: sources, outside: map[string]bool{}, unscanned: map[string]bool{}}
	r.folders = sync.OnceValue(r.sortFolders)
	return r
}

// Tree returns the one that the sources are from.
func (r *Reader) Tree() *scan.Tree { return r.sources.Tree }

// Hash returns an input's present hash, which is zero if it is absent. It does
// not read a file that the scan has hashed.
func (r *Reader) Hash(s *source.Source, input importer.Input) (asset.Hash, error) {
	if found := r.scanned(s, input); found.File != nil {
		return fileHash(found.File, input), found.File.Err
	}
	_, hash, err := r.readOther(s, input)
	if errors.Is(err, fs.ErrNotExist) {
		return asset.Hash{}, nil
	}
	return hash, err
}

// scanned finds an input whose hashes are known without a read, if it is one.
func (r *Reader) scanned(s *source.Source, input importer.Input) scan.Place {
	if id, identified := input.ID(); identified {
		if other := r.sources.ByID(id); other != nil {
			return scan.Place{Folder: other.Folder.Folder, File: other.File.Followed()}
		}
	} else if input.IsFile() {
		if found := s.Locate(input.Name); found.File != nil && found.File.Class >= scan.Input {
			return scan.Place{Folder: found.Folder.Folder, File: found.File.Followed()}
		}
		return r.unscannedPointer(s.Join(input.Name))
	}
	return scan.Place{}
}

func fileHash(file *scan.File, input importer.Input) asset.Hash {
	if input.Space == importer.TextFile {
		return file.TextHash
	}
	return file.Hash
}

// readScanned returns the very bytes that the scan hashed.
func (r *Reader) readScanned(s *source.Source, input importer.Input, found scan.Place) ([]byte, asset.Hash, error) {
	limit := s.Importer().MaxInputSize
	if found.File.Kind == asset.Texture && input.Space == importer.File {
		limit = found.File.MaxSize
	}
	if err := scan.CheckSize(found.File.Size, limit); err != nil {
		return nil, asset.Hash{}, err
	}
	data, err := found.Folder.Read(found.File, r.sources.Pool)
	if err != nil {
		return nil, asset.Hash{}, err
	}
	return withLineEnds(data, input), fileHash(found.File, input), nil
}

// readOther reads an input that the scan has not hashed.
func (r *Reader) readOther(s *source.Source, input importer.Input) ([]byte, asset.Hash, error) {
	var data []byte
	err := fs.ErrNotExist
	switch input.Space {
	case importer.File, importer.TextFile:
		data, err = r.readUnscanned(s.Join(input.Name), s.Importer().MaxInputSize)
		if gap, found := r.sources.Tree.GapAt(s.Join(input.Name)); found {
			err = gap.Problem()
		}
	case importer.Listing:
		var names []string
		names, err = r.List(s, input.Name)
		if err == nil {
			data, err = listing.Encode(names)
		}
	case importer.Config:
		data, err = r.sources.Project.Config.Table(input.Name)
		if data == nil && err == nil {
			err = fs.ErrNotExist
		}
	case importer.Base:
		if name, named := strings.CutPrefix(input.Name, importer.BaseAsset); named {
			data, err = r.sources.Base.ReadNamed(name)
		} else if s.PublicID() != s.ID {
			data, err = r.sources.Base.Read(s.PublicID(), input.Name)
		}
	}
	if err != nil {
		return nil, asset.Hash{}, err
	}
	data = withLineEnds(data, input)
	return data, asset.Sum(data), nil
}

func withLineEnds(data []byte, input importer.Input) []byte {
	if input.Space == importer.TextFile {
		return scan.WithLF(data)
	}
	return data
}

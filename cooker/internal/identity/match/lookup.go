package match

import (
	"iter"
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// This file has what a repair asks of a plan, to find what a person's words mean.
// The answers cover only the folders of the evidence.

// Asset is an entry or a tombstone as a plan leaves it.
type Asset struct {
	// Entry must not be changed.
	*sidecar.Entry
	Path               string
	HasFile, Tombstone bool
}

// Assets yields every entry and tombstone, and what only local state knows.
func (p *Plan) Assets() iter.Seq[Asset] {
	return func(yield func(Asset) bool) {
		for _, r := range p.records {
			if !yield(Asset{Entry: &r.Entry, Path: r.path(), HasFile: r.file != nil, Tombstone: r.tombstone}) {
				return
			}
		}
	}
}

// Holder is where the asset with some id is.
type Holder struct {
	// Path is that of its entry or tombstone, and File that of its file, or "".
	Path, File string
	// Unmoved says that the file is the one that the entry on disk names.
	Unmoved bool
}

// HolderOf finds an asset by its id or an alias.
func (p *Plan) HolderOf(id asset.ID) (Holder, bool) {
	i := slices.IndexFunc(p.records, func(r *record) bool {
		return (r.home != nil || r.isOnlyRemembered()) && slices.Contains(r.IDs(), id)
	})
	if i < 0 {
		return Holder{}, false
	}
	r := p.records[i]
	holder := Holder{Path: r.path()}
	if r.file != nil {
		holder.File = r.file.path()
		holder.Unmoved = r.read != nil && !r.wasTombstone && r.origin.find(r.read.Name) == r.file
	}
	return holder, true
}

// Placed is a file as a plan leaves it.
type Placed struct {
	// Path is spelled as the scan found it.
	Path   string
	Source bool
	// ID is zero for a file that has none yet, or that a question holds.
	ID asset.ID
}

// FileAt finds a file by the path rule.
func (p *Plan) FileAt(assetPath string) (Placed, bool) {
	f := p.fileAt(assetPath)
	if f == nil {
		return Placed{}, false
	}
	placed := Placed{Path: f.path(), Source: f.Source}
	if f.record != nil && !f.folder.held {
		placed.ID = f.record.ID
	}
	return placed, true
}

// ListingAt finds a folder by the path rule, or returns nil.
func (p *Plan) ListingAt(folderPath string) *Listing {
	if f := p.folderAt(folderPath); f != nil {
		return f.Listing
	}
	return nil
}

// Knows reports whether an id is, or was until this plan, at or under a path.
func (p *Plan) Knows(assetPath string) bool {
	return p.anyAt(assetPath, func(*record) bool { return true })
}

// HasMissing reports whether an entry that Knows finds is missing.
func (p *Plan) HasMissing(assetPath string) bool {
	return p.anyAt(assetPath, (*record).isMissing)
}

// HasLost reports whether the file of an id that Knows finds is gone from there,
// whether it is missing, moved or buried.
func (p *Plan) HasLost(assetPath string) bool {
	return p.anyAt(assetPath, func(r *record) bool {
		stillThere := r.file != nil && assetpath.Within(assetPath, r.file.path())
		return !stillThere && p.fileAt(r.former) == nil
	})
}

func (p *Plan) anyAt(assetPath string, accept func(*record) bool) bool {
	wasReadThere := func(r *record) bool {
		if r.ID.IsZero() || r.origin == nil || r.read.Name == "" {
			return false
		}
		return assetpath.Within(assetPath, assetpath.Join(r.origin.Path, r.read.Name))
	}
	return slices.ContainsFunc(p.records, func(r *record) bool {
		return (Subject{Path: assetPath}.names(r) || wasReadThere(r)) && accept(r)
	})
}

// RenamePart makes the old name of a sub-asset an alias of the new. It is the one
// decision that moves no id, and so can be added to a finished plan. The source
// is one for which FileAt has an id.
func (p *Plan) RenamePart(sourcePath, oldName, newName string) {
	p.fileAt(sourcePath).record.RenamePart(oldName, newName)
}

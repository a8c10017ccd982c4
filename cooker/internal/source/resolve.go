package source

import (
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
)

// Located is a file of the tree that was named by path. The zero value is none.
type Located struct {
	Folder *Folder
	File   *scan.File
	// Source is nil if the file is not one.
	Source *Source
	// Formers are the former paths by which it was found.
	Formers []identity.Former
}

// Path is where the file is now, relative to assets/.
func (l Located) Path() string { return l.Folder.PathOf(l.File) }

// Target is what a reference names. Source is nil if the project has no such asset.
type Target struct {
	Source *Source
	// Part names a sub-asset, which may not exist.
	Part string
	// Formers are the former paths by which the source was found.
	Formers []identity.Former
}

// Join is assetpath.Resolve for a name in this source.
func (s *Source) Join(name string) string { return assetpath.Resolve(s.Folder.Path, name) }

// Locate finds the file that the source names. The source's own folder wins over
// those that the source has moved from.
func (s *Source) Locate(name string) Located {
	set := s.Folder.set
	if found := set.Locate(s.Join(name)); found.File != nil {
		return found
	}
	for _, was := range slices.Backward(s.Details.Was) {
		if found := set.Locate(assetpath.Resolve(path.Dir(was), name)); found.File != nil {
			found.Formers = append(found.Formers, identity.Former{ID: s.ID, Path: was})
			return found
		}
	}
	return Located{}
}

// Locate finds the file at a path from assets/, or else one that has moved from there.
func (set *Set) Locate(assetPath string) Located {
	if found := set.Find(assetPath); found.File != nil {
		return found
	}
	found := set.at(set.Catalog.Former(assetPath))
	if found.Source != nil {
		found.Formers = []identity.Former{{ID: found.Source.ID, Path: assetPath}}
	}
	return found
}

// Find returns the file that is at a path from assets/ now.
func (set *Set) Find(assetPath string) Located { return set.at(set.Tree.Find(assetPath)) }

func (set *Set) at(scanned *scan.Folder, place int) Located {
	if scanned == nil {
		return Located{}
	}
	f := &set.Folders[scanned.Index]
	found := Located{Folder: f, File: &f.Files[place]}
	if found.File.Class == scan.Source {
		found.Source = &f.sources[place]
	}
	return found
}

// Resolve finds what one of the source's references names. It does not find a
// sub-asset by its id, since only the jobs know the sub-assets.
func (s *Source) Resolve(ref importer.Ref) Target {
	switch {
	case ref.Part != "":
		return Target{Source: s, Part: ref.Part}
	case ref.Path == "":
		return Target{Source: s.Folder.set.ByID(ref.ID)}
	}
	return resolvePath(ref.Path, s.Locate)
}

// Resolve finds the source or sub-asset at a path from assets/.
func (set *Set) Resolve(name string) Target {
	return resolvePath(name, func(name string) Located { return set.Locate(assetpath.Resolve(".", name)) })
}

// resolvePath prefers a file whose own name has the separator to a sub-asset.
func resolvePath(name string, locate func(string) Located) Target {
	found, part := locate(name), ""
	if i := strings.LastIndex(name, asset.PartSeparator); found.File == nil && i >= 0 {
		found, part = locate(name[:i]), name[i+1:]
	}
	if found.Source == nil {
		return Target{}
	}
	return Target{found.Source, part, found.Formers}
}

// ByID returns the source that has an id or an alias, or nil.
func (set *Set) ByID(id asset.ID) *Source { return set.byID()[id] }

func (set *Set) indexIDs() map[asset.ID]*Source {
	sources := map[asset.ID]*Source{}
	for s := range set.All {
		for _, id := range s.IDs() {
			sources[id] = s
		}
	}
	delete(sources, asset.ID{})
	return sources
}

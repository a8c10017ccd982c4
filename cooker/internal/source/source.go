// Package source joins what the scan, identity and the project's configuration
// say of each source, and finds the files that sources name. Every later phase
// reads a Set, and none changes it.
package source

import (
	"slices"
	"sync"

	"github.com/galley/galley/cooker/internal/base"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/importers"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// Known is what a Set is made of.
type Known struct {
	Project   *project.Project
	Tree      *scan.Tree
	Catalog   *identity.Catalog
	Importers *importers.Table
	// Profile has the settings that the profile overrides.
	Profile settings.Values
	Base    *base.Base
	Pool    *work.Pool
}

// Set is every source of a project at one moment. Its methods may be called from
// many goroutines.
type Set struct {
	Known
	// Folders are in the order of the tree's.
	Folders []Folder
	// Places is one more than the highest Index of a source.
	Places int

	// byID is made on first use, since few projects refer to anything by id.
	byID func() map[asset.ID]*Source
}

// Folder is one folder's sources.
type Folder struct {
	*scan.Folder
	// First is the Index that a source would have as the first of Files.
	First int

	set *Set
	// sources has a place for each of Files. Only those of sources are filled.
	sources []Source
	// defaults has the settings of a source with none of its own, for each kind that is here.
	defaults map[asset.Kind]*Settings
}

// Source is a file that becomes an asset.
type Source struct {
	Folder *Folder
	File   *scan.File
	// Index is its place in the slices in which phases keep something for each source.
	Index int
	ID    asset.ID
	// Details is what its entry in assets.toml holds beside the id.
	Details *sidecar.Details
	// Mod is what it overrides in a mod's base.
	Mod *base.Match
	// Inherited is nil unless it replaces an asset that the base has.
	Inherited *Inherited
	// Held says that it must not be cooked, since its id or its settings are in doubt.
	Held bool
	// Foreign is set if it ships raw, though an importer has its extension.
	Foreign *importers.Foreign
}

// Most sources share these.
var (
	noDetails = &sidecar.Details{}
	noMatch   = &base.Match{}
)

// NewSet lists the sources of an identified tree.
func NewSet(known Known) *Set {
	set := &Set{Known: known, Folders: make([]Folder, len(known.Tree.Folders))}
	set.byID = sync.OnceValue(set.indexIDs)
	for i, scanned := range known.Tree.Folders {
		set.Folders[i] = Folder{Folder: scanned, First: set.Places, set: set}
		set.Places += len(scanned.Files)
	}
	set.ForFolders((*Folder).fill)
	return set
}

func (f *Folder) fill() {
	identified := &f.set.Catalog.Folders[f.Index]
	f.sources = make([]Source, len(f.Files))
	f.defaults = map[asset.Kind]*Settings{}
	for i := range f.Files {
		file := &f.Files[i]
		if file.Class != scan.Source {
			continue
		}
		f.sources[i] = Source{Folder: f, File: file, Index: f.First + i, ID: identified.IDs[i], Details: noDetails, Mod: noMatch, Held: identified.Held(i)}
		if why := f.sources[i].whyRaw(identified.Details(i)); why != nil {
			f.sources[i].passOnAsRaw(why, identified.Details(i))
		}
		if f.defaults[file.Kind] == nil {
			f.defaults[file.Kind] = f.set.layerSettings(identified.Defaults, file.Kind)
		}
	}
	for i, details := range identified.Detailed() {
		f.sources[i].Details = &details
	}
	if f.set.Base != nil {
		known := f.set.Importers.ProfileSchema()
		for s := range f.All {
			s.override(known)
		}
	}
}

func (s *Source) match(details *sidecar.Details) base.Match {
	return s.Folder.set.Base.Match(s.Path(), s.File.Kind, details.Overrides, append([]asset.ID{s.ID}, details.Aliases...))
}

// whyRaw returns why a source's importer is not to have it, or nil. Any other setting
// in its entry says that it is no foreign file.
func (s *Source) whyRaw(details sidecar.Details) *importers.Foreign {
	if s.File.Kind == asset.Table && importers.IsSetRaw(s.written().With(s.Folder.set.Profile...)) {
		return importers.SetRaw
	}
	if s.File.Foreign() && len(details.Settings) == 0 {
		return s.Importer().WhyForeign(s.File.Name)
	}
	return nil
}

// passOnAsRaw makes a source raw, unless it overrides an asset of its own kind.
func (s *Source) passOnAsRaw(why *importers.Foreign, details sidecar.Details) {
	set := s.Folder.set
	if set.Base != nil && len(s.match(&details).Overrides) > 0 {
		return
	}
	s.Foreign = why
	s.File.Type = set.Importers.Raw
}

// All yields the folder's sources.
func (f *Folder) All(yield func(*Source) bool) {
	for i := range f.sources {
		if f.sources[i].File != nil && !yield(&f.sources[i]) {
			return
		}
	}
}

// All yields every source, in the tree's order.
func (set *Set) All(yield func(*Source) bool) {
	for i := range set.Folders {
		for s := range set.Folders[i].All {
			if !yield(s) {
				return
			}
		}
	}
}

// ForFolders calls visit with each folder, on every core.
func (set *Set) ForFolders(visit func(*Folder)) {
	set.Pool.For(len(set.Folders), func(i int) { visit(&set.Folders[i]) })
}

// Collect calls add with each source, on every core, and returns all that it
// appended, in the tree's order.
func Collect[T any](set *Set, add func(list []T, s *Source) []T) []T {
	lists := make([][]T, len(set.Folders))
	set.ForFolders(func(f *Folder) {
		var list []T
		for s := range f.All {
			list = add(list, s)
		}
		lists[f.Index] = list
	})
	return slices.Concat(lists...)
}

// Path is relative to assets/.
func (s *Source) Path() string { return s.Folder.PathOf(s.File) }

// PartPath joins the path of a source and the name of a sub-asset, if there is one.
func PartPath(source, part string) string {
	if part == "" {
		return source
	}
	return source + asset.PartSeparator + part
}

// Importer returns the importer of the source's own file.
func (s *Source) Importer() *importers.Entry { return s.Folder.set.Importers.ForFile(s.File) }

// IDs returns each id that resolves to the source.
func (s *Source) IDs() []asset.ID { return append([]asset.ID{s.ID}, s.Details.Aliases...) }

// PublicID is the id under which the source ships: its own, or in a mod the one that it overrides.
func (s *Source) PublicID() asset.ID {
	if len(s.Mod.Overrides) > 0 {
		return s.Mod.Overrides[0].ID
	}
	return s.ID
}

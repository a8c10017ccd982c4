package identity

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
	"github.com/galley/galley/internal/suggest"
)

// Catalog has the ids and settings of a scanned tree. Its look-ups may be
// called from many goroutines.
type Catalog struct {
	// Pending names each file whose id a preview has only imagined.
	Pending problem.List
	// Folders are in the order of the tree's.
	Folders []Folder
	// Notices say what this run moved, restored or buried.
	Notices problem.List
	// Warnings are about entries that have no effect, for as long as they are there.
	Warnings problem.List

	survey  *survey
	formers func() map[string]place
	graves  func() graves
	// vacated holds the former paths that this run added.
	vacated map[Former]bool
}

// Folder has the ids and settings of one folder's files.
type Folder struct {
	// IDs are in the order of the folder's Files. Only sources have one, and
	// not those that have never been readable.
	IDs []asset.ID
	// Defaults are its own over those that it inherits, with dotted names.
	Defaults settings.Values

	scanned *scan.Folder
	schemas *schemas
	summary
	detailed []detailed
	// loose says that a change elsewhere may concern it, whatever ids it holds.
	loose bool
	// strays are the names of entries that have neither an id nor a file.
	strays []string
	// missing are the ids of entries that have no file.
	missing []asset.ID
	// sure, in a folder that Hold found unsettled, marks the sources that need not wait.
	sure []bool
}

type detailed struct {
	place int
	sidecar.Details
}

type place struct {
	folder *scan.Folder
	index  int
}

// Tombstone is a deleted asset.
type Tombstone struct {
	ID asset.ID
	// Path is relative to assets/. It is empty if the path was never known.
	Path    string
	Aliases []asset.ID

	hash sidecar.Hash
	was  []string
}

type graves struct {
	byID   map[asset.ID]Tombstone
	byPath map[string]Tombstone
}

// Details returns what the sidecar says of the file at a place in the folder's Files.
func (f *Folder) Details(place int) sidecar.Details {
	if i, found := slices.BinarySearchFunc(f.detailed, place, func(d detailed, place int) int { return cmp.Compare(d.place, place) }); found {
		return f.detailed[i].Details
	}
	return sidecar.Details{}
}

// Detailed yields the place and details of each source that has any.
func (f *Folder) Detailed() iter.Seq2[int, sidecar.Details] {
	return func(yield func(int, sidecar.Details) bool) {
		for _, d := range f.detailed {
			if !yield(d.place, d.Details) {
				return
			}
		}
	}
}

// Settings returns a source's own settings over the defaults, each named with
// its kind, as in "model.lods".
func (f *Folder) Settings(place int) settings.Values {
	return f.Defaults.With(f.schemas.qualify(f.scanned.Files[place].Kind, f.Details(place).Settings)...)
}

// Former finds the source that once had a path, and returns its folder and its
// place there, or nil. A live file at that path wins, so look for one first.
func (c *Catalog) Former(assetPath string) (*scan.Folder, int) {
	found := c.formers()[asset.FoldPath(assetPath)]
	return found.folder, found.index
}

// TombstoneAt finds a deleted asset by its last path, or a former one that was in use.
func (c *Catalog) TombstoneAt(assetPath string) (Tombstone, bool) {
	tombstone, found := c.graves().byPath[asset.FoldPath(assetPath)]
	return tombstone, found
}

// TombstoneOf finds a deleted asset by its id or an alias.
func (c *Catalog) TombstoneOf(id asset.ID) (Tombstone, bool) {
	tombstone, found := c.graves().byID[id]
	return tombstone, found
}

// Tombstones yields every deleted asset.
func (c *Catalog) Tombstones() iter.Seq[Tombstone] {
	return func(yield func(Tombstone) bool) {
		for i := range c.Folders {
			for _, entry := range c.Folders[i].tombstones {
				tombstone := Tombstone{ID: entry.ID, Aliases: entry.Aliases, hash: entry.Hash, was: entry.Was}
				if entry.Name != "" {
					tombstone.Path = join(c.Folders[i].scanned.Path, entry.Name)
				}
				if !yield(tombstone) {
					return
				}
			}
		}
	}
}

// Missing returns the ids whose files are absent but not known to be deleted,
// and those that were last seen in a folder that now cannot be read.
func (c *Catalog) Missing() []asset.ID {
	var ids []asset.ID
	for i := range c.Folders {
		if f := &c.Folders[i]; !f.scanned.Ignored {
			ids = append(ids, f.missing...)
		}
	}
	if len(c.survey.unlisted) == 0 {
		return ids
	}
	for folderPath, encoded := range c.survey.state.All() {
		if c.survey.isUnlisted(folderPath) && !isStale(encoded) {
			for _, e := range decodeMemory(folderPath, encoded).entries {
				ids = append(ids, e.ID)
			}
		}
	}
	slices.SortFunc(ids, asset.ID.Compare)
	return slices.DeleteFunc(ids, asset.ID.IsZero)
}

func newCatalog(s *survey) *Catalog {
	c := &Catalog{Folders: s.folders, survey: s}
	c.formers, c.graves = sync.OnceValue(c.indexFormers), sync.OnceValue(c.indexGraves)
	for i := range c.Folders {
		f := &c.Folders[i]
		if f.scanned.Parent != nil {
			f.Defaults = c.Folders[f.scanned.Parent.Index].Defaults
		}
		f.Defaults = f.Defaults.With(f.defaults...)
		c.Warnings = append(c.Warnings, f.warnings()...)
	}
	return c
}

func (f *Folder) warnings() problem.List {
	if len(f.strays) == 0 || f.scanned.Ignored {
		return nil
	}
	var names []string
	for i := range f.scanned.Files {
		names = append(names, f.scanned.Files[i].Name)
	}
	var warnings problem.List
	for _, stray := range f.strays {
		warnings = append(warnings, problem.Problem{Path: sidecarPath(f.scanned.Path), Message: fmt.Sprintf("%q has an entry, but no file here has that name%s", stray, suggest.Hint(stray, names))})
	}
	return warnings
}

func (c *Catalog) indexFormers() map[string]place {
	formers := map[string]place{}
	for i := range c.Folders {
		for _, d := range c.Folders[i].detailed {
			for _, former := range d.Was {
				formers[asset.FoldPath(former)] = place{c.Folders[i].scanned, d.place}
			}
		}
	}
	return formers
}

func (c *Catalog) indexGraves() graves {
	g := graves{byID: map[asset.ID]Tombstone{}, byPath: map[string]Tombstone{}}
	for tombstone := range c.Tombstones() {
		g.byID[tombstone.ID], g.byPath[asset.FoldPath(tombstone.Path)] = tombstone, tombstone
		for _, alias := range tombstone.Aliases {
			g.byID[alias] = tombstone
		}
		for _, former := range tombstone.was {
			if _, taken := g.byPath[asset.FoldPath(former)]; !taken {
				g.byPath[asset.FoldPath(former)] = tombstone
			}
		}
	}
	return g
}

package identity

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/galley/galley/cooker/internal/identity/schema"
	"github.com/galley/galley/cooker/internal/identity/survey"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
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
	// NewExtensions are those of which this run minted the project's first raw assets.
	NewExtensions []string
	// Warnings are about entries that have no effect, for as long as they are there.
	Warnings problem.List

	options Options
	survey  *survey.Survey
	// Most builds need neither index, so each is made when it is first used.
	formers    func() map[string]location
	tombstones func() tombstoneIndex
	// added holds the former paths that this run added.
	added map[Former]bool
}

// Folder has the ids and settings of one folder's files.
type Folder struct {
	// IDs are in the order of the folder's Files. Only sources have one, and
	// not those that have never been readable.
	IDs []asset.ID
	// Defaults are its own over those that it inherits, with dotted names.
	Defaults settings.Values

	surveyed *survey.Folder
	schemas  *schema.Set
}

// location is a place in a folder's Files.
type location struct {
	folder *scan.Folder
	place  int
}

// newCatalog returns what the survey now has. The catalog does not keep the plan.
func (d *Draft) newCatalog() *Catalog {
	c := &Catalog{Folders: make([]Folder, len(d.Survey.Folders)), options: d.options, survey: d.Survey}
	c.formers = sync.OnceValue(c.indexFormers)
	c.tombstones = sync.OnceValue(c.indexTombstones)
	if d.Plan != nil {
		c.added = formerPathsOf(d.Plan)
	}
	for i := range c.Folders {
		surveyed := &d.Survey.Folders[i]
		var inherited settings.Values
		if parent := surveyed.Scanned.Parent; parent != nil {
			inherited = c.Folders[parent.Index].Defaults
		}
		c.Folders[i] = Folder{IDs: surveyed.IDs, Defaults: inherited.With(surveyed.Defaults...), surveyed: surveyed, schemas: d.schemas}
		c.Warnings = append(c.Warnings, warnings(surveyed)...)
	}
	return c
}

// Details returns what the sidecar says of the file at a place in the folder's Files.
func (f *Folder) Details(place int) sidecar.Details {
	byPlace := func(detailed survey.Detailed, place int) int { return cmp.Compare(detailed.Place, place) }
	if i, found := slices.BinarySearchFunc(f.surveyed.Detailed, place, byPlace); found {
		return f.surveyed.Detailed[i].Details
	}
	return sidecar.Details{}
}

// Detailed yields the place and details of each source that has any.
func (f *Folder) Detailed() iter.Seq2[int, sidecar.Details] {
	return func(yield func(int, sidecar.Details) bool) {
		for _, detailed := range f.surveyed.Detailed {
			if !yield(detailed.Place, detailed.Details) {
				return
			}
		}
	}
}

// Settings returns a source's own settings over the defaults, each named with
// its kind, as in "model.lods".
func (f *Folder) Settings(place int) settings.Values {
	kind := f.surveyed.Scanned.Files[place].Kind
	return f.Defaults.With(f.schemas.Qualify(kind, f.Details(place).Settings)...)
}

// Held reports whether the source at a place must wait, in a catalog from Hold.
// It has the id that the last build saw there, if any.
func (f *Folder) Held(place int) bool { return f.surveyed.Sure != nil && !f.surveyed.Sure[place] }

// Missing returns the ids whose files are absent but not known to be deleted,
// and those that were last seen in a folder that now cannot be read.
func (c *Catalog) Missing() []asset.ID { return c.survey.Missing() }

// Former finds the source that once had a path, and returns its folder and its
// place there, or nil. A live file at that path wins, so look for one first.
func (c *Catalog) Former(assetPath string) (*scan.Folder, int) {
	found := c.formers()[asset.FoldPath(assetPath)]
	return found.folder, found.place
}

func (c *Catalog) indexFormers() map[string]location {
	formers := map[string]location{}
	for _, f := range c.Folders {
		for place, details := range f.Detailed() {
			for _, former := range details.Was {
				formers[asset.FoldPath(former)] = location{f.surveyed.Scanned, place}
			}
		}
	}
	return formers
}

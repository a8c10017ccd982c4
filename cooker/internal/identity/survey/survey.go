// Package survey compares a scanned tree with local state, and reads no more
// sidecars than the differences call for.
//
// A folder that is as local state remembers it takes its ids from there, which is
// all that most builds need. The others are unsettled. They become the evidence
// for package match, and Remember takes its plan back into the survey. Nothing
// here writes to the disk.
package survey

import (
	"cmp"
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/cooker/internal/identity/schema"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// Options say how to take a survey.
type Options struct {
	Project *project.Project
	// Scan is what the tree was scanned with.
	Scan    scan.Options
	Schemas *schema.Set
	// FirstSettings are by the kind of the new source.
	FirstSettings map[asset.Kind]FirstSettings
	// KeepMissing takes an entry without a file to need no decision.
	KeepMissing bool
	// Earlier, if set, is a survey whose sidecars are not parsed again where they
	// are unchanged.
	Earlier *Survey
}

// FirstSettings returns what the entry of a new source says beside its id. It is for a
// judgement that is made once, and that later edits of the file must not reverse.
type FirstSettings = func(*scan.Tree, *scan.Folder, *scan.File) settings.Values

// Survey is what is known of the ids of one tree.
type Survey struct {
	Tree *scan.Tree
	// Folders are in the order of the tree's.
	Folders []Folder
	// State is local state, with the hashes of edited files brought up to date.
	State memory.State
	// SetAside has the paths of the files that wait for a stash to be popped.
	SetAside []string

	options Options
	// unsettled and listings are in the order of the tree's folders. A listing is
	// nil for a folder that was not read.
	unsettled []bool
	listings  []*match.Listing
	// earlier has the listings of Options.Earlier that have a sidecar, by path.
	earlier map[string]*match.Listing
	// unlistable are the folders whose contents are unknown.
	unlistable []*scan.Folder

	// What match.Project answers from is found when it is first asked for.
	sourcesByHash   map[sidecar.Hash]int
	sourcesByFolder assetpath.Totals
	history         history
}

// Take loads local state, and compares each folder with it. It reads no sidecar.
func Take(tree *scan.Tree, options Options) *Survey {
	count := len(tree.Folders)
	s := &Survey{
		Tree:      tree,
		Folders:   make([]Folder, count),
		State:     memory.Load(options.Project),
		options:   options,
		unsettled: make([]bool, count),
		listings:  make([]*match.Listing, count),
	}
	if options.Earlier != nil {
		s.earlier = options.Earlier.parsedSidecars()
		s.options.Earlier = nil // The rest of it can be collected.
	}
	options.Scan.Pool.For(count, func(i int) { s.compare(tree.Folders[i]) })
	for _, folder := range tree.Folders {
		if folder.Err != nil {
			s.unlistable = append(s.unlistable, folder)
		}
	}
	return s
}

func (s *Survey) parsedSidecars() map[string]*match.Listing {
	byPath := map[string]*match.Listing{}
	for _, listing := range s.listings {
		if listing != nil && listing.Sidecar != nil && !listing.Restored {
			byPath[listing.Path] = listing
		}
	}
	return byPath
}

// isUnknown reports whether a folder's contents are: it cannot be listed, or git has not
// checked them out.
func (s *Survey) isUnknown(folder *scan.Folder) bool {
	return folder.Err != nil || folder.Sidecar == nil && folder.Sources == 0 && s.lacksSidecar(folder.Path)
}

func (s *Survey) lacksSidecar(folderPath string) bool {
	return s.Tree.Lacks(assetpath.Join(folderPath, project.SidecarName))
}

func (s *Survey) compare(folder *scan.Folder) {
	if s.isUnknown(folder) {
		s.load(folder, "")
		return
	}
	encoded := s.lastSeen(folder)
	switch agreement := s.load(folder, encoded); {
	case agreement == unsettled || folder.Sidecar != nil && folder.Sidecar.Err != nil:
		s.unsettled[folder.Index] = true
	case agreement == edited:
		s.noteEdits(folder, encoded)
	}
}

// lastSeen returns the memory of a folder, unless a build has found it gone
// since. What is left of a folder that a branch lacks is often an empty one.
func (s *Survey) lastSeen(folder *scan.Folder) memory.Encoded {
	encoded := s.State.Get(folder.Path)
	if encoded.Gone() {
		return ""
	}
	return encoded
}

// noteEdits remembers the latest hashes, by which a later move is followed.
func (s *Survey) noteEdits(folder *scan.Folder, encoded memory.Encoded) {
	m := encoded.Decode(folder.Path)
	next := 0
	for i := range folder.Files {
		if file := &folder.Files[i]; file.Class == scan.Source {
			m.Entries[next].Latest = cmp.Or(sidecar.Short(file.TextHash), m.Entries[next].Latest)
			next++
		}
	}
	s.State.Set(folder.Path, m.Encode())
}

// isUnlistable reports whether a folder is, or lies in, one whose contents are unknown.
func (s *Survey) isUnlistable(folderPath string) bool {
	holds := func(folder *scan.Folder) bool { return assetpath.Within(folder.Path, folderPath) }
	return s.lacksSidecar(folderPath) || slices.ContainsFunc(s.unlistable, holds)
}

// Missing returns the ids whose files are absent but not known to be deleted,
// and those that were last seen in a folder that now cannot be read.
func (s *Survey) Missing() []asset.ID {
	var ids []asset.ID
	for i := range s.Folders {
		if f := &s.Folders[i]; !f.Scanned.Ignored {
			ids = append(ids, f.missing...)
		}
	}
	if len(s.unlistable) == 0 {
		return ids
	}
	for folderPath, encoded := range s.State.All() {
		if s.isUnlistable(folderPath) && !encoded.Gone() {
			for _, entry := range encoded.Decode(folderPath).Entries {
				ids = append(ids, entry.ID)
			}
		}
	}
	slices.SortFunc(ids, asset.ID.Compare)
	return slices.DeleteFunc(ids, asset.ID.IsZero)
}

package survey

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// ForBuild reads the unsettled folders, and those that they may concern. It
// returns nil if there is nothing to decide.
//
// The error is a problem.List of the sidecars that are broken, or wraps
// scan.ErrChanged if one has changed since the scan.
func (s *Survey) ForBuild() (*match.Evidence, error) {
	vanished := s.vanished(func(encoded memory.Encoded) bool { return !encoded.Gone() })
	if len(vanished) == 0 && !slices.Contains(s.unsettled, true) {
		return nil, nil
	}
	return s.gather(s.concerned(), vanished, nil)
}

// ForRepair is ForBuild with all that a person's words may mean too, and with
// what is remembered of folders that earlier builds found gone. It never returns nil.
func (s *Survey) ForRepair(named []match.Subject) (*match.Evidence, error) {
	vanished := s.vanished(func(memory.Encoded) bool { return true })
	concerned := s.concerned()
	s.addNamed(concerned, named, vanished)
	return s.gather(concerned, vanished, named)
}

// vanished returns the wanted memories of folders that are not in the tree.
func (s *Survey) vanished(wanted func(memory.Encoded) bool) []*memory.Folder {
	var memories []*memory.Folder
	for folderPath, encoded := range s.State.All() {
		folder := s.Tree.Folder(folderPath)
		isThere := folder != nil && folder.Path == folderPath
		if !isThere && !s.isUnlistable(folderPath) && wanted(encoded) {
			memories = append(memories, encoded.Decode(folderPath))
		}
	}
	return memories
}

// concerned marks the folders that are unsettled or reach out, and those with no
// source whose defaults may have to follow a move, or that may receive some.
func (s *Survey) concerned() []bool {
	unsettledBelow := make([]bool, len(s.Folders))
	for i, folder := range s.Tree.Folders {
		if !s.unsettled[i] {
			continue
		}
		for above := folder.Parent; above != nil; above = above.Parent {
			unsettledBelow[above.Index] = true
		}
	}
	concerned := make([]bool, len(s.Folders))
	for i := range s.Folders {
		f := &s.Folders[i]
		forDefaults := f.Scanned.Sources == 0 && (unsettledBelow[i] || len(f.Defaults) > 0)
		concerned[i] = s.unsettled[i] || f.reachesOut || forDefaults
	}
	return concerned
}

// addNamed marks the folders in and above what a repair names, those that were
// once gone, and those to which the tombstones of one that is gone may go.
func (s *Survey) addNamed(concerned []bool, named []match.Subject, vanished []*memory.Folder) {
	aboveVanished := map[string]bool{".": true}
	for _, m := range vanished {
		for folderPath := m.Path; folderPath != "."; folderPath = path.Dir(folderPath) {
			aboveVanished[asset.FoldPath(folderPath)] = true
		}
	}
	for i, folder := range s.Tree.Folders {
		overlaps := func(subject match.Subject) bool { return assetpath.Overlap(subject.Path, folder.Path) }
		concerned[i] = concerned[i] ||
			aboveVanished[asset.FoldPath(folder.Path)] ||
			s.State.Get(folder.Path).Gone() ||
			slices.ContainsFunc(named, overlaps)
	}
}

// gather reads the concerned folders, and then the settled ones that share an id
// with those, as the original of a copied folder does.
func (s *Survey) gather(concerned []bool, vanished []*memory.Folder, named []match.Subject) (*match.Evidence, error) {
	// What is missing may be in a folder that cannot be listed.
	mayHideFiles := slices.ContainsFunc(s.unlistable, func(folder *scan.Folder) bool { return !folder.Ignored })
	evidence := &match.Evidence{Memories: vanished, Project: s, KeepMissing: s.options.KeepMissing || mayHideFiles}
	if err := s.read(evidence, func(folder *scan.Folder) bool { return concerned[folder.Index] }); err != nil {
		return nil, err
	}
	hints, err := s.askGit(evidence)
	if err != nil {
		return nil, err
	}
	// A first build has no settled folder, and so never makes this set.
	ids := sync.OnceValue(func() map[asset.ID]bool {
		ids := idsIn(evidence, named)
		hints.addIDs(ids)
		return ids
	})
	sharesAnID := func(folder *scan.Folder) bool {
		encoded := s.State.Get(folder.Path)
		return encoded != "" && encoded.HoldsAny(ids())
	}
	if err := s.read(evidence, sharesAnID); err != nil {
		return nil, err
	}
	s.applyHints(hints, evidence)
	for _, listing := range evidence.Listings {
		s.addLacking(listing)
	}
	slices.SortFunc(evidence.Memories, func(a, b *memory.Folder) int { return cmp.Compare(a.Path, b.Path) })
	return evidence, nil
}

// read adds the wanted folders that are not read yet to the evidence, with their memories.
func (s *Survey) read(evidence *match.Evidence, wanted func(*scan.Folder) bool) error {
	failures := make([]error, len(s.listings))
	memories := make([]*memory.Folder, len(s.listings))
	s.options.Scan.Pool.For(len(s.listings), func(i int) {
		folder := s.Tree.Folders[i]
		if s.listings[i] != nil || s.isUnknown(folder) || !wanted(folder) {
			return
		}
		s.listings[i], failures[i] = s.list(folder)
		if encoded := s.State.Get(folder.Path); encoded != "" && failures[i] == nil {
			memories[i] = encoded.Decode(folder.Path)
		}
	})
	evidence.Listings = withoutNil(slices.Clone(s.listings))
	evidence.Memories = append(evidence.Memories, withoutNil(memories)...)

	var problems problem.List
	for i, err := range failures {
		folder := s.Tree.Folders[i]
		switch {
		case errors.Is(err, scan.ErrChanged):
			return fmt.Errorf("%s %w", assetpath.DisplaySidecar(folder.Path), err)
		case err != nil && !folder.Ignored:
			problems = append(problems, problem.From(assetpath.DisplaySidecar(folder.Path), project.Cause(err))...)
		}
	}
	return problems.Err()
}

func withoutNil[T any](list []*T) []*T {
	return slices.DeleteFunc(list, func(element *T) bool { return element == nil })
}

// list reads one folder's sidecar.
func (s *Survey) list(folder *scan.Folder) (*match.Listing, error) {
	listing := &match.Listing{Index: folder.Index, Path: folder.Path, Ignored: folder.Ignored, Files: listFiles(folder)}
	if folder.Sidecar == nil {
		return listing, nil
	}
	data, err := folder.Read(folder.Sidecar, nil)
	if err != nil {
		return nil, err
	}
	if earlier := s.earlier[folder.Path]; earlier != nil && earlier.Text.Digest == folder.Sidecar.Hash {
		listing.Text = earlier.Text
		listing.Sidecar = earlier.Sidecar
	} else {
		listing.Text = memory.SidecarOf(data)
		listing.Sidecar, err = sidecar.Parse(data)
		if err != nil {
			return nil, err
		}
	}
	if listing.Displaced() && s.isUnlistable(listing.WrittenFor()) {
		return nil, fmt.Errorf("may be a copy of the one in %s, which cannot be read", project.Display(listing.WrittenFor()))
	}
	return listing, nil
}

func listFiles(folder *scan.Folder) []match.File {
	files := make([]match.File, len(folder.Files))
	for i := range folder.Files {
		file := &folder.Files[i]
		files[i] = match.File{Name: file.Name, Kind: file.Kind, Unknown: file.Unknown}
		if file.Class == scan.Source {
			files[i].Source = true
			files[i].Hash = sidecar.Short(file.TextHash)
		}
	}
	return files
}

// addLacking lists the files that have an entry and that git has not checked out. Like
// an ignored file, each is there and is no source, so its entry stays as it is.
func (s *Survey) addLacking(listing *match.Listing) {
	if listing.Sidecar == nil {
		return
	}
	present := len(listing.Files)
	for i := range listing.Sidecar.Assets {
		name := listing.Sidecar.Assets[i].Name
		if !s.Tree.Lacks(assetpath.Join(listing.Path, name)) {
			continue
		}
		if _, found := s.Tree.Folders[listing.Index].Find(name); !found {
			listing.Files = append(listing.Files, match.File{Name: name})
		}
	}
	if len(listing.Files) > present {
		slices.SortStableFunc(listing.Files, func(a, b match.File) int { return cmp.Compare(asset.FoldPath(a.Name), asset.FoldPath(b.Name)) })
	}
}

// idsIn returns every id that is named, or that the evidence's sidecars and memories hold.
func idsIn(evidence *match.Evidence, named []match.Subject) map[asset.ID]bool {
	ids := map[asset.ID]bool{}
	for _, subject := range named {
		if !subject.ID.IsZero() {
			ids[subject.ID] = true
		}
	}
	for _, listing := range evidence.Listings {
		if listing.Sidecar != nil {
			addIDs(ids, listing.Sidecar.Assets...)
			addIDs(ids, listing.Sidecar.Tombstones...)
		}
	}
	for _, m := range evidence.Memories {
		addIDs(ids, m.Tombstones...)
		for i := range m.Entries {
			addIDs(ids, m.Entries[i].Entry)
		}
	}
	return ids
}

func addIDs(ids map[asset.ID]bool, entries ...sidecar.Entry) {
	for i := range entries {
		for _, id := range entries[i].IDs() {
			ids[id] = true
		}
	}
}

// UnreadSources yields the paths of the sources in the folders that the evidence left out.
func (s *Survey) UnreadSources(yield func(assetPath string) bool) {
	for folder, file := range s.sources {
		if s.listings[folder.Index] == nil && !yield(folder.PathOf(file)) {
			return
		}
	}
}

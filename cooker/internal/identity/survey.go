package identity

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
	"github.com/galley/galley/internal/statefile"
	"github.com/galley/galley/internal/wire"
)

// survey compares a tree with local state, and reads no more sidecars than the
// differences call for.
type survey struct {
	Options
	tree    *scan.Tree
	state   *statefile.File
	schemas *schemas
	// folders, agreements and listings are in the order of the tree's folders.
	folders    []Folder
	agreements []agreement
	listings   []*listing
	// unlisted are the folders whose contents are unknown.
	unlisted []*scan.Folder
	head     head
	// earlier has, by path, what an earlier survey read, to spare parsing it again.
	earlier map[string]*listing
}

func newSurvey(tree *scan.Tree, options Options, earlier []*listing) *survey {
	count := len(tree.Folders)
	s := &survey{
		Options: options, tree: tree, schemas: newSchemas(options.Schemas), state: statefile.Load(options.Project.StatePath(stateName), stateVersion),
		folders: make([]Folder, count), agreements: make([]agreement, count), listings: make([]*listing, count),
		head: head{root: options.Project.Root}, earlier: map[string]*listing{},
	}
	for _, l := range earlier {
		if l != nil && l.sidecar != nil {
			s.earlier[l.path] = l
		}
	}
	s.Scan.Pool.For(count, func(i int) { s.compare(tree.Folders[i]) })
	for _, folder := range tree.Folders {
		if folder.Err != nil {
			s.unlisted = append(s.unlisted, folder)
		}
	}
	return s
}

func (s *survey) compare(folder *scan.Folder) {
	f, encoded := &s.folders[folder.Index], s.state.Get(folder.Path)
	f.scanned, f.schemas = folder, s.schemas
	// What is left of a folder that a branch lacks is often an empty one.
	if isStale(encoded) || folder.Err != nil {
		encoded = ""
	}
	switch agreement := f.load(encoded, s.KeepMissing); {
	case folder.Err != nil:
	case agreement == unsettled || folder.Sidecar != nil && folder.Sidecar.Err != nil:
		s.agreements[folder.Index] = unsettled
	case agreement == edited:
		s.noteEdits(folder, encoded)
	}
}

func (s *survey) noteEdits(folder *scan.Folder, encoded string) {
	m, next := decodeMemory(folder.Path, encoded), 0
	for i := range folder.Files {
		if file := &folder.Files[i]; file.Class == scan.Source {
			m.entries[next].latest = cmp.Or(sidecar.Short(file.TextHash), m.entries[next].latest)
			next++
		}
	}
	s.state.Set(folder.Path, m.encode())
}

func (s *survey) isUnlisted(folderPath string) bool {
	return slices.ContainsFunc(s.unlisted, func(folder *scan.Folder) bool { return within(folder.Path, folderPath) })
}

// vanished returns the memories of folders that are gone since the last build,
// and if asked of those that were gone before.
func (s *survey) vanished(stale bool) []*memory {
	var memories []*memory
	for folderPath, encoded := range s.state.All() {
		if folder := s.tree.Folder(folderPath); folder != nil && folder.Path == folderPath || s.isUnlisted(folderPath) {
			continue
		}
		if stale || !isStale(encoded) {
			memories = append(memories, decodeMemory(folderPath, encoded))
		}
	}
	return memories
}

// world reads the folders that changed, those that a repair names, and those
// that these may concern. It returns nil if there is nothing to reconcile.
func (s *survey) world(named []subject) (*world, error) {
	w := &world{memories: s.vanished(named != nil), kindOf: s.kindOf, count: s.counter(), sources: s.sourceCounter(), checkedOut: s.head.hash, keepMissing: s.KeepMissing}
	if named == nil && len(w.memories) == 0 && !slices.Contains(s.agreements, unsettled) {
		return nil, nil
	}
	w.asked = map[string]bool{}
	w.keepMissing = w.keepMissing || slices.ContainsFunc(s.unlisted, func(folder *scan.Folder) bool { return !folder.Ignored })
	concerned := s.concerned()
	if named != nil {
		s.addNamed(concerned, named, w.memories)
	}
	if err := s.admit(w, func(i int) bool { return concerned[i] }); err != nil {
		return nil, err
	}
	ids := sync.OnceValue(func() map[asset.ID]bool { return w.ids(named) })
	sharesAnID := func(i int) bool {
		encoded := s.state.Get(s.tree.Folders[i].Path)
		return encoded != "" && holdsAny(encoded, ids())
	}
	if err := s.admit(w, sharesAnID); err != nil {
		return nil, err
	}
	slices.SortFunc(w.memories, func(a, b *memory) int { return cmp.Compare(a.path, b.path) })
	return w, nil
}

// concerned marks the folders that changed and the loose ones, and the folders
// above them that hold no source, whose defaults may have to follow a move.
func (s *survey) concerned() []bool {
	concerned, changedBelow := make([]bool, len(s.folders)), make([]bool, len(s.folders))
	for i, folder := range s.tree.Folders {
		for above := folder.Parent; s.agreements[i] == unsettled && above != nil; above = above.Parent {
			changedBelow[above.Index] = true
		}
	}
	for i, folder := range s.tree.Folders {
		concerned[i] = s.agreements[i] == unsettled || s.folders[i].loose || folder.Sources == 0 && (changedBelow[i] || len(s.folders[i].defaults) > 0)
	}
	return concerned
}

// addNamed marks the folders in and above what a repair names, those that were
// once gone, and those to which the tombstones of one that is gone may go.
func (s *survey) addNamed(concerned []bool, named []subject, vanished []*memory) {
	above := map[string]bool{".": true}
	for _, m := range vanished {
		for folderPath := m.path; folderPath != "."; folderPath = path.Dir(folderPath) {
			above[asset.FoldPath(folderPath)] = true
		}
	}
	for i, folder := range s.tree.Folders {
		concerned[i] = concerned[i] || above[asset.FoldPath(folder.Path)] || isStale(s.state.Get(folder.Path)) ||
			slices.ContainsFunc(named, func(one subject) bool { return overlap(one.path, folder.Path) })
	}
}

// admit reads the wanted folders, and their memories, into a world.
func (s *survey) admit(w *world, wanted func(index int) bool) error {
	failures := make([]error, len(s.listings))
	memories := make([]*memory, len(s.listings))
	s.Scan.Pool.For(len(s.listings), func(i int) {
		folder := s.tree.Folders[i]
		if s.listings[i] != nil || folder.Err != nil || !wanted(i) {
			return
		}
		s.listings[i], failures[i] = s.list(folder)
		if encoded := s.state.Get(folder.Path); encoded != "" && failures[i] == nil {
			memories[i] = decodeMemory(folder.Path, encoded)
		}
	})
	w.folders = slices.DeleteFunc(slices.Clone(s.listings), func(l *listing) bool { return l == nil })
	w.memories = append(w.memories, slices.DeleteFunc(memories, func(m *memory) bool { return m == nil })...)
	var problems problem.List
	for i, err := range failures {
		if folder := s.tree.Folders[i]; errors.Is(err, scan.ErrChanged) {
			return fmt.Errorf("%s %w", sidecarPath(folder.Path), err)
		} else if !folder.Ignored {
			problems = append(problems, problem.From(sidecarPath(folder.Path), project.Cause(err))...)
		}
	}
	return problems.Err()
}

func (s *survey) list(folder *scan.Folder) (*listing, error) {
	l := &listing{path: folder.Path, ignored: folder.Ignored, files: make([]listed, len(folder.Files))}
	for i := range folder.Files {
		file := &folder.Files[i]
		if l.files[i] = (listed{name: file.Name, source: file.Class == scan.Source, kind: file.Kind}); l.files[i].source {
			l.files[i].hash = sidecar.Short(file.TextHash)
		}
	}
	if folder.Sidecar == nil {
		return l, nil
	}
	data, err := folder.Read(folder.Sidecar, nil)
	if old := s.earlier[l.path]; err == nil && old != nil && old.digest == folder.Sidecar.Hash {
		l.stored, l.sidecar = old.stored, old.sidecar
	} else if err == nil {
		l.stored = storedOf(data)
		l.sidecar, err = sidecar.Parse(data)
	}
	if err == nil && l.displaced() && s.isUnlisted(l.claimed()) {
		err = fmt.Errorf("may be a copy of the one in %s, which cannot be read", project.Display(l.claimed()))
	}
	if err != nil {
		return nil, err
	}
	return l, nil
}

// ids returns every id that is named, or that the world's sidecars and memories hold.
func (w *world) ids(named []subject) map[asset.ID]bool {
	ids := map[asset.ID]bool{}
	for _, one := range named {
		if !one.id.IsZero() {
			ids[one.id] = true
		}
	}
	add := func(e *sidecar.Entry) {
		for _, id := range e.IDs() {
			ids[id] = true
		}
	}
	var lists [][]sidecar.Entry
	for _, l := range w.folders {
		if l.sidecar != nil {
			lists = append(lists, l.sidecar.Assets, l.sidecar.Tombstones)
		}
	}
	for _, m := range w.memories {
		lists = append(lists, m.tombstones)
		for i := range m.entries {
			add(&m.entries[i].Entry)
		}
	}
	for _, list := range lists {
		for i := range list {
			add(&list[i])
		}
	}
	return ids
}

// holdsAny reports whether the memory of a settled folder has one of the ids.
func holdsAny(encoded string, ids map[asset.ID]bool) bool {
	wanted := func(id asset.ID) bool { return ids[id] }
	r := wire.NewReader(encoded)
	var head summary
	if head.read(r); head.stale {
		return false
	}
	for e := new(remembered); r.More(); {
		if hasDetails := e.read(r); ids[e.ID] || hasDetails && slices.ContainsFunc(e.Aliases, wanted) {
			return true
		}
	}
	return slices.ContainsFunc(head.tombstones, func(e sidecar.Entry) bool { return slices.ContainsFunc(e.IDs(), wanted) })
}

func (s *survey) kindOf(assetPath string) asset.Kind {
	if s.Project.Config.Raw.Match(assetPath) {
		return s.Scan.Raw.Kind
	}
	return s.Scan.TypeOf(asset.FoldPath(path.Base(assetPath))).Kind
}

func (s *survey) counter() func(sidecar.Hash) int {
	counts := sync.OnceValue(func() map[sidecar.Hash]int {
		counts := map[sidecar.Hash]int{}
		for _, folder := range s.tree.Folders {
			for i := range folder.Files {
				if folder.Files[i].Class == scan.Source {
					counts[sidecar.Short(folder.Files[i].TextHash)]++
				}
			}
		}
		return counts
	})
	return func(hash sidecar.Hash) int { return counts()[hash] }
}

func (s *survey) sourceCounter() func(string) int {
	counts := sync.OnceValue(func() map[string]int {
		counts := map[string]int{}
		for _, folder := range s.tree.Folders {
			addUpward(counts, folder.Path, folder.Sources)
		}
		return counts
	})
	return func(folderPath string) int { return counts()[folderPath] }
}

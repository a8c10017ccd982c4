package powercut

import (
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/internal/disk"
)

// node is a file or a folder, apart from its names.
type node struct {
	isFolder bool
	// data is what a program reads from a file. A file only grows, and its
	// first synced bytes are on the disk.
	data   []byte
	synced int
	// name is the latest that it was given.
	name string
}

// place is a name in a folder.
type place struct {
	folder *node
	name   string
}

// change takes a node from one place, gives it another, or both.
type change struct {
	step     disk.Operation
	node     *node
	from, to place
	synced   bool
}

// folders has what each folder holds.
type folders map[*node]map[string]*node

func (f folders) apply(c *change) {
	delete(f[c.from.folder], c.from.name)
	if c.to.folder == nil {
		return
	}
	if f[c.to.folder] == nil {
		f[c.to.folder] = map[string]*node{}
	}
	f[c.to.folder][c.to.name] = c.node
}

// system is a file system that knows what is synced.
type system struct {
	root    *node
	files   []*node
	changes []*change
	// present is what a program sees: the result of all changes.
	present folders
}

func newSystem(start image) *system {
	s := &system{root: &node{isFolder: true}, present: folders{}}
	for _, name := range start.names() {
		found := start[name]
		s.add(disk.Operation{Name: name}, &node{isFolder: found.isFolder, data: []byte(found.data), synced: len(found.data)})
	}
	for _, c := range s.changes {
		c.synced = true
	}
	return s
}

func (s *system) placeOf(name string) place { return place{s.find(path.Dir(name)), path.Base(name)} }

func (s *system) find(name string) *node {
	if name == "." {
		return s.root
	}
	at := s.placeOf(name)
	return s.present[at.folder][at.name]
}

func (s *system) change(c *change) {
	s.changes = append(s.changes, c)
	s.present.apply(c)
}

func (s *system) add(step disk.Operation, added *node) {
	added.name = step.Name
	if !added.isFolder {
		s.files = append(s.files, added)
	}
	s.change(&change{step: step, node: added, to: s.placeOf(step.Name)})
}

// apply passes over a step on a file that was made without the recording's disk.
func (s *system) apply(step disk.Operation) {
	target := s.find(step.Name)
	switch {
	case step.Verb == disk.Renaming:
		if moved := s.find(step.From); moved != nil {
			moved.name = step.Name
			s.change(&change{step: step, node: moved, from: s.placeOf(step.From), to: s.placeOf(step.Name)})
		}
	case target == nil:
		if step.Verb == disk.Creating || step.Verb == disk.MakingFolder {
			s.add(step, &node{isFolder: step.Verb == disk.MakingFolder})
		}
	case step.Verb == disk.Writing || step.Verb == disk.Appending:
		target.data = append(target.data, step.Data...)
	case step.Verb == disk.Removing:
		s.change(&change{step: step, from: s.placeOf(step.Name)})
	case step.Verb == disk.Syncing:
		target.synced = len(target.data)
		for _, c := range s.changes {
			c.synced = c.synced || c.from.folder == target || c.to.folder == target
		}
	}
}

// risks lists all that is not synced.
func (s *system) risks() (risks []risk) {
	for _, c := range s.changes {
		if !c.synced {
			risks = append(risks, risk{change: c})
		}
	}
	for _, file := range s.files {
		if file.synced < len(file.data) {
			risks = append(risks, risk{file: file})
		}
	}
	return risks
}

// after returns what is left once each risk has met its fate.
func (s *system) after(risks []risk, fates []fate) image {
	fateOf := func(r risk) fate {
		if i := slices.Index(risks, r); i >= 0 {
			return fates[i]
		}
		return kept
	}
	surviving := folders{}
	for _, c := range s.changes {
		if fateOf(risk{change: c}) == kept {
			surviving.apply(c)
		}
	}
	left := image{}
	var walk func(folder *node, folderPath string)
	walk = func(folder *node, folderPath string) {
		for name, inner := range surviving[folder] {
			name = path.Join(folderPath, name)
			left[name] = content{isFolder: inner.isFolder, data: inner.after(fateOf(risk{file: inner}))}
			walk(inner, name)
		}
	}
	walk(s.root, ".")
	return left
}

func (n *node) after(f fate) string {
	unsynced := len(n.data) - n.synced
	switch f {
	case lost:
		return string(n.data[:n.synced])
	case torn:
		return string(n.data[:n.synced+unsynced/2])
	case zeroed:
		return string(n.data[:n.synced]) + strings.Repeat("\x00", unsynced)
	}
	return string(n.data)
}

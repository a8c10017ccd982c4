package mods

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/vfs"
)

// Order sorts mods, lowest first. Each goes above those that it requires or is
// after. Otherwise the preferred ids or file names go first, in their order,
// and the rest by id. Mods among the layers below count as present. The error
// explains every missing dependency, wrong version, conflict and cycle.
func Order(found []Mod, preferred []string, below []vfs.Layer) (ordered []Mod, warnings []string, err error) {
	s := sorter{byID: map[string]*candidate{}}
	for _, layer := range below {
		if layer.Manifest != nil {
			s.add(&candidate{Mod: Mod{Manifest: *layer.Manifest, Mount: vfs.Mount{Name: layer.Name}}, state: placed})
		}
	}
	for _, mod := range found {
		s.add(&candidate{Mod: mod, rank: len(preferred)})
	}
	warnings = s.rank(preferred)
	slices.SortFunc(s.all, compareCandidates)
	for _, mod := range s.all {
		s.link(mod)
	}
	for _, mod := range s.all {
		s.place(mod, nil)
	}
	if len(s.failures) > 0 {
		return nil, warnings, errors.Join(s.failures...)
	}
	return s.ordered, warnings, nil
}

type candidate struct {
	Mod
	rank  int
	lower []*candidate
	state state
}

type state uint8

const (
	waiting state = iota
	placing
	placed
)

func (c *candidate) String() string {
	return strings.TrimSpace(c.ID+" "+c.Version) + " (" + cmp.Or(c.Mount.Name, c.Mount.Path) + ")"
}

func compareCandidates(a, b *candidate) int {
	return cmp.Or(a.rank-b.rank, cmp.Compare(asset.FoldPath(a.ID), asset.FoldPath(b.ID)))
}

type sorter struct {
	all      []*candidate
	byID     map[string]*candidate
	ordered  []Mod
	failures []error
}

func (s *sorter) fail(message string) { s.failures = append(s.failures, errors.New(message)) }

func (s *sorter) add(mod *candidate) {
	if other := s.byID[asset.FoldPath(mod.ID)]; other != nil {
		s.fail(fmt.Sprintf("two mods have one id: %s and %s; keep one", other, mod))
		return
	}
	s.all, s.byID[asset.FoldPath(mod.ID)] = append(s.all, mod), mod
}

func (s *sorter) rank(preferred []string) (warnings []string) {
	names, ids := map[string]*candidate{}, []string{}
	for _, mod := range s.all {
		file := path.Base(strings.ReplaceAll(filepath.ToSlash(cmp.Or(mod.Mount.Name, mod.Mount.Path)), ":", "/"))
		names[asset.FoldPath(file)], ids = mod, append(ids, mod.ID)
	}
	for rank, name := range preferred {
		if mod := cmp.Or(s.byID[asset.FoldPath(name)], names[asset.FoldPath(name)]); mod != nil {
			mod.rank = min(mod.rank, rank)
		} else {
			warnings = append(warnings, fmt.Sprintf("%s names %q, which is not among the mods%s", OrderName, name, suggest.Hint(name, ids)))
		}
	}
	return warnings
}

// lookUp returns the mod that a dependency names, if present, and whether its
// version is one that is meant.
func (s *sorter) lookUp(text string) (other *candidate, matches bool) {
	dependency, err := pack.ParseDependency(text)
	if err != nil {
		s.fail(err.Error())
		return nil, false
	}
	other = s.byID[asset.FoldPath(dependency.ID)]
	return other, other != nil && dependency.Matches(&other.Manifest)
}

// link checks a mod's manifest against the others, and notes what goes below it.
func (s *sorter) link(mod *candidate) {
	for _, text := range mod.Requires {
		switch other, matches := s.lookUp(text); {
		case other == nil:
			s.fail(fmt.Sprintf("mod %s requires %q, which is missing", mod, text))
		case !matches:
			s.fail(fmt.Sprintf("mod %s requires %q, and the version here is %s", mod, text, other))
		case mod.state == placed && other.state != placed:
			s.fail(fmt.Sprintf("mod %s requires %s, and is mounted below it", mod, other))
		default:
			mod.lower = append(mod.lower, other)
		}
	}
	for _, text := range mod.After {
		if other, matches := s.lookUp(text); matches {
			mod.lower = append(mod.lower, other)
		}
	}
	for _, text := range mod.Conflicts {
		if other, matches := s.lookUp(text); matches && other != mod {
			s.fail(fmt.Sprintf("mod %s conflicts with %s; remove one of them", mod, other))
		}
	}
	slices.SortFunc(mod.lower, compareCandidates)
	mod.lower = slices.Compact(mod.lower)
}

// place appends a mod after all that go below it. Trail has the ids that led here.
func (s *sorter) place(mod *candidate, trail []string) {
	trail = append(trail, mod.ID)
	switch mod.state {
	case placing:
		cycle := trail[slices.Index(trail, mod.ID):]
		s.fail("mods form a cycle, in which each requires or is after the next: " + strings.Join(cycle, " -> "))
	case waiting:
		mod.state = placing
		for _, lower := range mod.lower {
			s.place(lower, trail)
		}
		mod.state = placed
		s.ordered = append(s.ordered, mod.Mod)
	}
}

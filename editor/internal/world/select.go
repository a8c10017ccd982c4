package world

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/internal/suggest"
)

// Selector picks the entities that meet all of its conditions.
type Selector struct {
	IDs      []level.EntityID `json:"ids,omitempty"`
	IDRange  []level.EntityID `json:"id_range,omitempty" jsonschema:"[first, last], as scatter answers"`
	Name     param.Label      `json:"name,omitempty" jsonschema:"in any letter case; * matches anything"`
	Model    param.Label      `json:"model,omitempty" jsonschema:"its own model or its type's"`
	Type     param.Label      `json:"type,omitempty" jsonschema:"of a unit, building or deposit"`
	Owner    *uint8           `json:"owner,omitempty" jsonschema:"a player from 1, or 0 for nobody"`
	Has      []string         `json:"has,omitempty" jsonschema:"components that it must have, such as light"`
	Area     *Area            `json:"area,omitempty" jsonschema:"holds its position"`
	Touching bool             `json:"touching,omitempty" jsonschema:"it is enough for its bounds to reach the area"`
}

type condition func(*Node) bool

// Find returns what a selector picks, in order of id.
func (w *World) Find(s *Selector) ([]*Node, error) {
	conditions, err := w.conditions(s)
	if err != nil {
		return nil, err
	}
	region, err := s.Area.shape()
	if err != nil {
		return nil, err
	}
	candidates := slices.Values(w.Nodes)
	if s.Area != nil {
		candidates = w.Index.Overlapping(region.Bounds)
		conditions = append(conditions, func(n *Node) bool { return n.isIn(region, s.Touching) })
	}
	if s.IDs != nil {
		named, err := w.Named(s.IDs...)
		if err != nil {
			return nil, err
		}
		candidates = slices.Values(named)
	}
	var found []*Node
	for n := range candidates {
		if n.Entity != nil && !slices.ContainsFunc(conditions, func(holds condition) bool { return !holds(n) }) {
			found = append(found, n)
		}
	}
	return slices.Compact(SortByID(found)), nil
}

// Named fails unless the level has them all.
func (w *World) Named(ids ...level.EntityID) ([]*Node, error) {
	nodes := make([]*Node, len(ids))
	for i, id := range ids {
		nodes[i] = w.ByID[id]
		if nodes[i] == nil || nodes[i].Entity == nil {
			return nil, fmt.Errorf("there is no entity %d", id)
		}
	}
	return nodes, nil
}

func (w *World) conditions(s *Selector) (all []condition, err error) {
	if s.IDRange != nil {
		if len(s.IDRange) != 2 {
			return nil, errors.New("id_range is [first, last]")
		}
		all = append(all, func(n *Node) bool { return n.ID >= s.IDRange[0] && n.ID <= s.IDRange[1] })
	}
	if s.Type != "" {
		is, err := w.isOfType(string(s.Type))
		if err != nil {
			return nil, err
		}
		all = append(all, is)
	}
	if s.Owner != nil {
		all = append(all, func(n *Node) bool { return n.Entity.Owner == *s.Owner })
	}
	if s.Model != "" {
		uses, err := w.usesModel(string(s.Model))
		if err != nil {
			return nil, err
		}
		all = append(all, uses)
	}
	for _, component := range slices.Compact(slices.Sorted(slices.Values(s.Has))) {
		has, err := w.hasComponent(component)
		if err != nil {
			return nil, err
		}
		all = append(all, has)
	}
	if s.Name != "" {
		pattern, err := regexp.Compile("(?is)^" + strings.ReplaceAll(regexp.QuoteMeta(norm.NFC.String(string(s.Name))), `\*`, ".*") + "$")
		if err != nil {
			return nil, errors.New("the name to look for is too long")
		}
		all = append(all, func(n *Node) bool { return n.Entity.Name != "" && pattern.MatchString(n.Entity.Name) })
	}
	return all, nil
}

// usesModel also takes a name that only the level has, so that a broken one can be found and mended.
func (w *World) usesModel(name string) (condition, error) {
	spelt := func(n *Node) bool { return n.Entity != nil && n.Entity.Model.Name == name }
	entry, err := w.Library.Resolve(name, asset.Model)
	if err == nil {
		id := entry.ID()
		return func(n *Node) bool { return n.Look != nil && n.Look.ID == id }, nil
	}
	if slices.ContainsFunc(w.Nodes, spelt) {
		return spelt, nil
	}
	return nil, err
}

// isOfType likewise takes a type that only the level has.
func (w *World) isOfType(name string) (condition, error) {
	is := func(n *Node) bool { return n.Entity != nil && n.Entity.Type == name }
	var known []string
	for _, types := range w.Library.Types {
		known = slices.AppendSeq(known, maps.Keys(types))
	}
	if slices.Contains(known, name) || slices.ContainsFunc(w.Nodes, is) {
		return is, nil
	}
	slices.Sort(known)
	return nil, fmt.Errorf("no table or entity has the type %.100q%s", name, suggest.Among(name, known))
}

func (w *World) hasComponent(name string) (condition, error) {
	known := []string{"name", "model", "unit", "building", "deposit", "amount", "owner", "obstacle", "light"}
	for _, component := range w.Doc.Schema() {
		known = append(known, component.Name)
	}
	if !slices.Contains(known, name) {
		return nil, fmt.Errorf("has cannot name %.100q%s", name, suggest.Among(name, known))
	}
	return func(n *Node) bool { return has(n.Entity, name) }, nil
}

func has(entity *leveldoc.Entity, component string) bool {
	switch component {
	case "name":
		return entity.Name != ""
	case "model":
		return entity.Model.Name != ""
	case "amount":
		return entity.Amount != 0
	case "owner":
		return entity.Owner != 0
	case "obstacle":
		return entity.Obstacle != 0
	case "light":
		return entity.Light != nil
	}
	return entity.Class.String() == component || slices.ContainsFunc(entity.Custom, func(c leveldoc.Custom) bool { return c.Name == component })
}

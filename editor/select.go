package editor

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/suggest"
)

// maxPoints bounds an outline, a path, and a list of areas.
const maxPoints = 1024

// area is a part of the ground, as a caller gives it.
type area struct {
	Min     *place  `json:"min,omitempty" jsonschema:"with max, a box"`
	Max     *place  `json:"max,omitempty"`
	Center  *place  `json:"center,omitempty" jsonschema:"with radius, a circle"`
	Radius  length  `json:"radius,omitempty"`
	Path    []place `json:"path,omitempty" jsonschema:"with width, a strip along a line"`
	Width   length  `json:"width,omitempty"`
	Polygon []place `json:"polygon,omitempty" jsonschema:"an outline"`
}

// shape returns the area, or all of the ground for nil.
func (a *area) shape() (*space.Area, error) {
	if a == nil {
		return space.Block(space.Everything), nil
	}
	keys := given(a.Min != nil, a.Max != nil, a.Center != nil, a.Radius > 0, a.Path != nil, a.Width > 0, a.Polygon != nil)
	switch {
	case len(a.Path) > maxPoints || len(a.Polygon) > maxPoints:
		return nil, fmt.Errorf("an area has at most %d points", maxPoints)
	case keys == 2 && a.Min != nil && a.Max != nil:
		box := space.Around(a.Min.Vec3).Union(space.Around(a.Max.Vec3))
		if a.Min.onGround || a.Max.onGround {
			box.Min[1], box.Max[1] = -space.Far, space.Far
		}
		return space.Block(box), nil
	case keys == 2 && a.Center != nil && a.Radius > 0:
		return space.Path([]vec.Vec2{a.Center.plan()}, float32(a.Radius)), nil
	case keys == 2 && len(a.Path) >= 2 && a.Width > 0:
		return space.Path(plans(a.Path), float32(a.Width)/2), nil
	case keys == 1 && len(a.Polygon) >= 3:
		return space.Polygon(plans(a.Polygon)), nil
	}
	return nil, errors.New("an area is one of {min, max}, {center, radius}, {path, width} with 2 points or more, and {polygon} with 3 or more")
}

func plans(places []place) []vec.Vec2 {
	points := make([]vec.Vec2, len(places))
	for i, p := range places {
		points[i] = p.plan()
	}
	return points
}

// selector picks the entities that meet all of its conditions.
type selector struct {
	IDs      []level.EntityID `json:"ids,omitempty"`
	IDRange  []level.EntityID `json:"id_range,omitempty" jsonschema:"[first, last], as scatter answers"`
	Name     label            `json:"name,omitempty" jsonschema:"in any letter case; * matches anything"`
	Model    label            `json:"model,omitempty" jsonschema:"its own model or its type's"`
	Type     label            `json:"type,omitempty" jsonschema:"of a unit, building or deposit"`
	Owner    *uint8           `json:"owner,omitempty" jsonschema:"a player from 1, or 0 for nobody"`
	Has      []string         `json:"has,omitempty" jsonschema:"components that it must have, such as light"`
	Area     *area            `json:"area,omitempty" jsonschema:"holds its position"`
	Touching bool             `json:"touching,omitempty" jsonschema:"it is enough for its bounds to reach the area"`
}

type condition func(*node) bool

// find returns what a selector picks, in order of id.
func (w *world) find(s *selector) ([]*node, error) {
	conditions, err := w.conditions(s)
	if err != nil {
		return nil, err
	}
	region, err := s.Area.shape()
	if err != nil {
		return nil, err
	}
	candidates := slices.Values(w.nodes)
	if s.Area != nil {
		candidates = w.index.Overlapping(region.Bounds)
		conditions = append(conditions, func(n *node) bool { return n.isIn(region, s.Touching) })
	}
	if s.IDs != nil {
		named, err := w.named(s.IDs...)
		if err != nil {
			return nil, err
		}
		candidates = slices.Values(named)
	}
	var found []*node
	for n := range candidates {
		if n.entity != nil && !slices.ContainsFunc(conditions, func(holds condition) bool { return !holds(n) }) {
			found = append(found, n)
		}
	}
	return slices.Compact(sortByID(found)), nil
}

func sortByID(nodes []*node) []*node {
	slices.SortFunc(nodes, func(a, b *node) int { return cmp.Compare(a.id, b.id) })
	return nodes
}

func (w *world) named(ids ...level.EntityID) ([]*node, error) {
	nodes := make([]*node, len(ids))
	for i, id := range ids {
		if nodes[i] = w.byID[id]; nodes[i] == nil || nodes[i].entity == nil {
			return nil, fmt.Errorf("there is no entity %d", id)
		}
	}
	return nodes, nil
}

func (n *node) isIn(region *space.Area, touching bool) bool {
	box := space.Around(n.position())
	if touching {
		box = n.bounds
	}
	return region.Reaches(box)
}

func (w *world) conditions(s *selector) (all []condition, err error) {
	if s.IDRange != nil {
		if len(s.IDRange) != 2 {
			return nil, errors.New("id_range is [first, last]")
		}
		all = append(all, func(n *node) bool { return n.id >= s.IDRange[0] && n.id <= s.IDRange[1] })
	}
	if s.Type != "" {
		is, err := w.isOfType(string(s.Type))
		if err != nil {
			return nil, err
		}
		all = append(all, is)
	}
	if s.Owner != nil {
		all = append(all, func(n *node) bool { return n.entity.Owner == *s.Owner })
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
		all = append(all, func(n *node) bool { return n.entity.Name != "" && pattern.MatchString(n.entity.Name) })
	}
	return all, nil
}

// usesModel also takes a name that only the level has, so that a broken one can be found and mended.
func (w *world) usesModel(name string) (condition, error) {
	spelt := func(n *node) bool { return n.entity != nil && n.entity.Model.Name == name }
	entry, err := w.library.resolve(name, asset.Model)
	if err == nil {
		id := entry.ID()
		return func(n *node) bool { return n.look != nil && n.look.id == id }, nil
	}
	if slices.ContainsFunc(w.nodes, spelt) {
		return spelt, nil
	}
	return nil, err
}

// isOfType likewise takes a type that only the level has.
func (w *world) isOfType(name string) (condition, error) {
	is := func(n *node) bool { return n.entity != nil && n.entity.Type == name }
	var known []string
	for _, types := range w.library.types {
		known = slices.AppendSeq(known, maps.Keys(types))
	}
	if slices.Contains(known, name) || slices.ContainsFunc(w.nodes, is) {
		return is, nil
	}
	slices.Sort(known)
	return nil, fmt.Errorf("no table or entity has the type %.100q%s", name, suggest.Among(name, known))
}

func (w *world) hasComponent(name string) (condition, error) {
	known := []string{"name", "model", "unit", "building", "deposit", "amount", "owner", "obstacle", "light"}
	for _, component := range w.doc.Schema() {
		known = append(known, component.Name)
	}
	if !slices.Contains(known, name) {
		return nil, fmt.Errorf("has cannot name %.100q%s", name, suggest.Among(name, known))
	}
	return func(n *node) bool { return has(n.entity, name) }, nil
}

func has(entity *level.Entity, component string) bool {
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
	return entity.Class.String() == component || slices.ContainsFunc(entity.Custom, func(c level.Custom) bool { return c.Name == component })
}

// target is what a write applies to.
type target struct {
	ID    level.EntityID `json:"id,omitempty" jsonschema:"one entity"`
	Where *selector      `json:"where,omitempty" jsonschema:"all that meet these conditions, in place of id"`
}

func (c *call) targets(t target) ([]*node, error) {
	if given(t.ID != 0, t.Where != nil) != 1 {
		return nil, errors.New(`give either "id" or "where"`)
	}
	if t.Where == nil {
		return c.named(t.ID)
	}
	nodes, err := c.find(t.Where)
	if err == nil && len(nodes) == 0 {
		c.warnings.add(`a "where" matched no entity`)
	}
	return nodes, err
}

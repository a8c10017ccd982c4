package levelpatch

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/table"
)

// Mod is a valid patch, and what its reference slots point to.
type Mod struct {
	Patch
	Refs []asset.Ref
	// ID tells the entities that it adds from those of every other mod.
	ID string
}

// Merge applies patches, in order, to a level. It returns the new level and its
// reference slots. Patches that do not clash give the same bytes in any order.
//
// It tells observe, if not nil, of each edit, as a table's merge does. A subject
// such as "entity 12" is the row, and a property is the column.
func Merge(base Linked, mods []Mod, observe func(table.Edit)) ([]byte, []asset.Ref, error) {
	lacksRefs := func(mod Mod) bool { return int(mod.Slots) > len(mod.Refs) }
	if int(base.Slots) > len(base.Refs) || slices.ContainsFunc(mods, lacksRefs) {
		return nil, nil, errors.New("the level or a patch of it has more reference slots than its index fills")
	}
	isTooHeavy := func(mod Mod) bool { return mod.weigh() > maxWork }
	if weigh(base.Level) > maxWork || slices.ContainsFunc(mods, isTooHeavy) {
		return nil, nil, errTooLarge
	}
	m := newMerger(base, observe)
	for m.patch = range mods {
		mod := &mods[m.patch]
		m.applyHeights(mod)
		for _, c := range mod.changes {
			m.apply(mod, c)
			if m.searched > maxSearched {
				return nil, nil, errTooLarge
			}
		}
	}
	return m.write()
}

// maxSearched is far more than a patch within its limits needs, unless it is made to waste time.
const maxSearched = 16 * maxChanges

// merger holds a level, and what patches have done to it so far.
type merger struct {
	base    *reader
	observe func(table.Edit)
	// patch counts the one that is being applied.
	patch int
	// searched counts the properties that unset has gone through.
	searched int

	// places finds the base's entities.
	places map[subject]int
	// drafts has each setting, and each entity that a patch has touched.
	drafts map[subject]*draft
	// order has the settings, and then what patches add.
	order  []subject
	counts map[sort]int
	// fields has the type of each declared one, from the first level or patch that has it.
	fields map[key]shape

	// heights is nil until a patch changes one. shapers then has, for each corner,
	// the last patch that did, counted from 1.
	heights []uint16
	shapers []int32
}

// draft is a subject as it now stands.
type draft struct {
	// properties is nil once it is removed.
	properties
	// patch is the last that touched it.
	patch int
}

func newMerger(base Linked, observe func(table.Edit)) *merger {
	m := &merger{base: newReader(base), observe: observe, drafts: map[subject]*draft{}, counts: map[sort]int{}}
	m.fields = m.base.fields()
	m.places = make(map[subject]int, len(base.IDs))
	for i, s := range m.base.entities {
		m.places[s] = i
	}
	for _, s := range m.base.settings() {
		m.drafts[s.subject] = &draft{properties: s.properties}
		m.order = append(m.order, s.subject)
		m.counts[s.sort]++
	}
	return m
}

// find returns a subject for a patch to change, or nil if it is not there.
func (m *merger) find(s subject) *draft {
	d := m.drafts[s]
	if place, inBase := m.places[s]; d == nil && inBase {
		d = &draft{properties: m.base.entity(place, properties{})}
		m.drafts[s] = d
	}
	if d == nil || d.properties == nil {
		return nil
	}
	d.patch = m.patch
	return d
}

// own gives an entity that the mod adds the name that other patches know it by.
func (mod *Mod) own(s subject) subject {
	if s.sort == ownSort {
		return subject{entitySort, mod.ID, s.id}
	}
	return s
}

func (m *merger) apply(mod *Mod, c change) {
	s := mod.own(mod.subject(c.Subject))
	d := m.find(s)
	e := edit{patch: m.patch, action: c.Action, subject: s}
	if c.Action >= set {
		e.key = mod.key(c)
	}
	switch {
	case c.Action == add:
		if d == nil {
			e.missed = m.add(s)
		}
	case d == nil:
		e.missed = "the level has no " + s.String()
	case c.Action == remove:
		d.properties = nil
		m.counts[s.sort]--
	case c.Action == unset:
		m.unset(d, e)
		return
	default:
		v := mod.value(c)
		v.entity = mod.own(v.entity)
		if v.of == level.AssetField && v.slot != level.None {
			v.ref = mod.Refs[v.slot]
		}
		m.set(d, e, v)
		return
	}
	m.tell(e)
}

// add makes a subject, or says why it cannot.
func (m *merger) add(s subject) (missed string) {
	switch count := m.counts[s.sort]; {
	case s.sort == playerSort && int(s.id) != count+1:
		return fmt.Sprintf("the level has no player %d", count+1)
	case s.sort == groundSort && m.base.Width == 0:
		return "the level has no terrain"
	case s.sort == groundSort && count == level.MaxGrounds:
		return fmt.Sprintf("the level already has %d grounds", count)
	}
	if m.drafts[s] == nil {
		m.order = append(m.order, s)
	}
	m.drafts[s] = &draft{properties{}, m.patch}
	m.counts[s.sort]++
	return ""
}

func (m *merger) set(d *draft, e edit, v value) {
	_, hasComponent := d.properties[e.key.whole()]
	was, known := m.fields[e.key]
	switch {
	case e.key.field != "" && !hasComponent:
		e.missed = "it has no " + e.key.component
	case known && was != v.shape:
		e.missed = "the field already has another type"
	case e.key == ownerKey && int(v.whole) > m.counts[playerSort]:
		e.missed = fmt.Sprintf("the level has no player %d", v.whole)
	default:
		if old, had := d.properties[e.key]; had {
			e.before = &old
		}
		e.after = &v
		d.properties[e.key] = v
		if e.key.declared && e.key.field != "" {
			m.fields[e.key] = v.shape
		}
	}
	m.tell(e)
}

// unset drops a property, and with a component each of its fields.
func (m *merger) unset(d *draft, e edit) {
	m.searched += len(d.properties)
	var dropped []key
	for k := range d.properties {
		if k == e.key || k.whole() == e.key {
			dropped = append(dropped, k)
		}
	}
	slices.SortFunc(dropped, compareKeys)
	for _, e.key = range dropped {
		e.before = new(d.properties[e.key])
		delete(d.properties, e.key)
		m.tell(e)
	}
}

// settings returns the players or the grounds that are left.
func (m *merger) settings(of sort) (list []setting) {
	for _, s := range m.order {
		if s.sort == of && m.drafts[s].properties != nil {
			list = append(list, setting{s, m.drafts[s].properties})
		}
	}
	return list
}

// entities returns those that are left: the base's, and then each mod's, by the
// mods' ids. The order in which they are mounted plays no part.
func (m *merger) entities() []subject {
	added := slices.DeleteFunc(slices.Clone(m.order), func(s subject) bool {
		_, inBase := m.places[s]
		return s.sort != entitySort || inBase
	})
	slices.SortStableFunc(added, func(a, b subject) int { return cmp.Compare(a.name, b.name) })
	return slices.DeleteFunc(slices.Concat(m.base.entities, added), func(s subject) bool {
		d := m.drafts[s]
		return d != nil && d.properties == nil
	})
}

// sortedKeys returns a map's keys in the order of a level's sections.
func sortedKeys[V value | shape | *component](of map[key]V) []key {
	return slices.SortedFunc(maps.Keys(of), compareKeys)
}

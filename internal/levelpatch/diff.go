package levelpatch

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/level"
)

// Diff returns the patch that makes edited of base. The patch has the reference
// slots of edited. It fails for a difference that no patch can hold.
func Diff(base, edited Linked) (*Patch, error) {
	before, after := newReader(base), newReader(edited)
	if err := checkFit(before, after); err != nil {
		return nil, err
	}
	d := differ{subjectPlaces: map[subject]uint32{}, keyPlaces: map[typedKey]uint32{}}
	d.summary = &summary{Width: base.Width, Depth: base.Depth, Slots: edited.Slots}
	d.compareSettings(before.settings(), after.settings())
	d.compareHeights(base.Heights, edited.Heights)
	d.compareEntities(before, after)
	if err := d.checkSize(); err != nil {
		return nil, err
	}
	return &d.Patch, d.Validate()
}

func checkFit(before, after *reader) error {
	switch {
	case before.Width != after.Width || before.Depth != after.Depth:
		return errors.New("its terrain has another size")
	case len(after.Players) < len(before.Players):
		return errors.New("it has fewer players")
	}
	known, wanted := before.fields(), after.fields()
	for _, k := range sortedKeys(wanted) {
		if was, found := known[k]; found && was != wanted[k] {
			return fmt.Errorf("its field %s has another type", k)
		}
	}
	return nil
}

// compareKeys puts a component before its fields.
func compareKeys(a, b key) int {
	return cmp.Or(cmp.Compare(a.component, b.component), cmp.Compare(a.field, b.field), cmp.Compare(flag(a.declared).whole, flag(b.declared).whole))
}

// IsAnotherLevel reports whether a patch leaves so little of its base that other
// mods' changes to that, and the game's own later ones, would make no sense in it:
// it moves most of the ground, and moves or removes most of the entities.
func (p *Patch) IsAnotherLevel(base *level.Level) bool {
	displaced := 0
	for _, c := range p.changes {
		if p.subjects[c.Subject].Sort == entitySort && (c.Action == remove || c.Action == set && p.key(c) == positionKey) {
			displaced++
		}
	}
	return 2*displaced > len(base.IDs) && 2*len(p.heights) > len(base.Heights)
}

type typedKey struct {
	key
	shape
}

// differ writes a patch.
type differ struct {
	Patch
	subjectPlaces map[subject]uint32
	keyPlaces     map[typedKey]uint32
}

func (d *differ) compareSettings(before, after []setting) {
	left := map[subject]properties{}
	for _, s := range before {
		left[s.subject] = s.properties
	}
	// Removals come first, to make room.
	for _, s := range before {
		if !slices.ContainsFunc(after, func(other setting) bool { return other.subject == s.subject }) {
			d.write(remove, s.subject)
		}
	}
	for _, s := range after {
		if left[s.subject] == nil {
			d.write(add, s.subject)
		}
		d.compare(s.subject, left[s.subject], s.properties)
	}
}

func (d *differ) compareHeights(before, after []uint16) {
	for corner, height := range after {
		if height == before[corner] {
			continue
		}
		if corner == 0 || after[corner-1] == before[corner-1] {
			d.runs = append(d.runs, run{First: uint32(corner)})
		}
		d.runs[len(d.runs)-1].Count++
		d.heights = append(d.heights, height)
	}
}

func (d *differ) compareEntities(before, after *reader) {
	places := make(map[level.EntityID]int, len(before.IDs))
	for i, id := range before.IDs {
		places[id] = i
	}
	kept := make([]bool, len(before.IDs))
	for i, id := range after.IDs {
		after.entities[i].sort = ownSort
		if place, found := places[id]; found {
			after.entities[i] = before.entities[place]
			kept[place] = true
		}
	}
	for i, s := range before.entities {
		if !kept[i] {
			d.write(remove, s)
		}
	}
	old, now := properties{}, properties{}
	for i, s := range after.entities {
		if s.sort == ownSort {
			d.write(add, s)
			clear(old)
		} else {
			before.entity(places[after.IDs[i]], old)
		}
		d.compare(s, old, after.entity(i, now))
	}
}

func (d *differ) compare(s subject, before, after properties) {
	if maps.EqualFunc(before, after, value.equal) {
		return
	}
	for _, k := range sortedKeys(before) {
		if _, stays := after[k]; !stays && k.field == "" {
			d.write(unset, s).Key = d.keyPlace(typedKey{key: k})
		}
	}
	for _, k := range sortedKeys(after) {
		if old, had := before[k]; !had || !old.equal(after[k]) {
			c := d.write(set, s)
			c.Key = d.keyPlace(typedKey{k, after[k].shape})
			c.Words = d.encode(after[k])
		}
	}
}

// write adds a change, which is valid until the next.
func (d *differ) write(a action, s subject) *change {
	d.changes = append(d.changes, change{Action: a, Subject: d.subjectPlace(s)})
	return &d.changes[len(d.changes)-1]
}

func (d *differ) encode(v value) [4]uint32 {
	switch v.of {
	case level.TextField:
		place := d.text.Add(v.text)
		return [4]uint32{place.Offset, place.Size}
	case level.EntityField:
		return [4]uint32{d.subjectPlace(v.entity)}
	case level.AssetField:
		return [4]uint32{uint32(v.slot)}
	}
	return v.words()
}

func (d *differ) name(name string) blob.Text {
	if name == "" {
		return blob.Text{}
	}
	return d.text.Add(name)
}

func (d *differ) subjectPlace(s subject) uint32 {
	place, known := d.subjectPlaces[s]
	if !known {
		place = uint32(len(d.subjects))
		d.subjectPlaces[s] = place
		d.subjects = append(d.subjects, subjectRecord{ID: s.id, Name: d.name(s.name), Sort: s.sort})
	}
	return place
}

func (d *differ) keyPlace(k typedKey) uint32 {
	place, known := d.keyPlaces[k]
	if !known {
		place = uint32(len(d.keys))
		d.keyPlaces[k] = place
		d.keys = append(d.keys, keyRecord{
			Component: d.name(k.component), Field: d.name(k.field), Declared: uint32(flag(k.declared).whole), Type: k.of, Kind: k.kind,
		})
	}
	return place
}

package leveldoc

import (
	"cmp"
	"slices"

	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/internal/tomldoc"
)

// Base is the level that a mod's source overrides.
type Base struct {
	// Level must be valid, and stay so for as long as the document is used.
	Level *level.Level
	// Name returns the path or uuid of each slot.
	Name func(level.Slot) string
}

// Form says how a source stands to its base.
type Form uint8

// The forms.
const (
	Full        Form = iota // has the whole level, of which the differences ship
	Short                   // has only what changes: patch = true
	Replacement             // has the whole level, and ships whole: patch = false
)

// The keys of the short form.
const (
	patchKey  = "patch"
	removeKey = "remove"
	unsetKey  = "unset"
)

// formOf looks at a source's top-level keys, and leaves its faults to the reader. One
// that leaves out the terrain of its base does not mean to drop it.
func formOf(text string, base *level.Level) Form {
	s := tomldoc.Scan(text)
	defer s.Close()
	whole := base.Width == 0
	for s.Next() {
		switch s.Path[0] {
		case patchKey:
			var top tomldoc.Node
			if s.AddTo(&top, 0) == nil && len(top.Children) == 1 && top.Children[0].Text == "false" {
				return Replacement
			}
			return Short
		case "terrain":
			// A table ends the top-level keys, but patch may follow an inline one.
			if s.IsHeader {
				return Full
			}
			whole = true
		}
	}
	if whole {
		return Full
	}
	return Short
}

// with returns the schema, and any components and fields of a level that it lacks.
func (s Schema) with(l *level.Level) Schema {
	s = slices.Clone(s)
	for _, c := range l.Components {
		name := l.String(c.Name)
		if s.Find(name) == nil {
			s = append(s, ComponentSpec{Name: name})
		}
		spec := s.Find(name)
		spec.Fields = slices.Clone(spec.Fields)
		for _, field := range l.FieldsOf(c) {
			spec.Fields = append(spec.Fields, fieldSpec(l, field))
		}
		slices.SortStableFunc(spec.Fields, func(a, b FieldSpec) int { return cmp.Compare(a.Name, b.Name) })
		spec.Fields = slices.CompactFunc(spec.Fields, func(a, b FieldSpec) bool { return a.Name == b.Name })
	}
	slices.SortFunc(s, func(a, b ComponentSpec) int { return cmp.Compare(a.Name, b.Name) })
	return s
}

// inherit starts a short document as its base, and returns the base's entities.
func (doc *Document) inherit(base *Base) []Entity {
	l := base.Level
	for _, table := range l.Tables {
		doc.Tables = append(doc.Tables, TableSpec{l.String(table.Name), Ref{Name: base.Name(table.Slot)}})
	}
	for _, p := range l.Players {
		doc.Players = append(doc.Players, PlayerSpec{l.String(p.Name), p.Color, p.Start})
	}
	if l.Width > 0 {
		doc.Terrain = &TerrainSpec{Width: l.Width, Depth: l.Depth, Height: l.Height, Water: l.Water, MaxSlope: l.MaxSlope, Heights: l.Heights}
	}
	for _, g := range l.Grounds {
		ground := GroundSpec{Name: l.String(g.Name), Below: g.Below, Color: g.Color, Walkable: g.Walkable != 0}
		if g.Texture != level.None {
			ground.Texture.Name = base.Name(g.Texture)
		}
		doc.Terrain.Grounds = append(doc.Terrain.Grounds, ground)
	}
	entities := sourceEntities(l, base.Name)
	doc.inherited = make(map[level.EntityID]*Entity, len(entities))
	for i := range entities {
		doc.inherited[entities[i].ID] = &entities[i]
	}
	return entities
}

// addInherited gives a record with no text to each entity that the source leaves alone.
func (doc *Document) addInherited(entities []Entity) {
	for i := range entities {
		if e := &entities[i]; doc.byID[e.ID] == nil {
			r := &record{id: e.ID, lead: doc.tail, entity: e}
			doc.tail = ""
			doc.records = append(doc.records, r)
			doc.byID[e.ID] = r
			doc.highest = max(doc.highest, e.ID)
		}
	}
}

// changedEntity reads an entity of a short document. It returns nil for one that is removed.
func (d *decoder) changedEntity(n *tomldoc.Node, doc *Document) (level.EntityID, *Entity) {
	written := n.Find("id")
	if written == nil {
		d.fail(n, `this entity has no "id"`)
		return 0, nil
	}
	faults := len(d.errors)
	id := level.EntityID(d.integer(written, 1, level.MaxEntityID))
	if len(d.errors) > faults {
		return 0, nil
	}
	original := doc.inherited[id]
	removal, unset := instruction(n, removeKey), instruction(n, unsetKey)
	if original == nil && (removal != nil || unset != nil) {
		d.fail(n, "the base's level has no entity %d to take anything from", id)
		return id, nil
	}
	if original == nil {
		return id, d.entity(n, doc.schema)
	}
	if removal != nil && d.flag(removal) {
		return id, nil
	}
	root, _ := parseKeys(original.Text()) // Text is always well formed.
	place(&root, n.Line)
	if unset != nil {
		d.unset(&root, unset, doc.schema)
	}
	for i := range n.Children {
		if child := &n.Children[i]; child != removal && child != unset {
			overlay(&root, *child)
		}
	}
	return id, d.entity(&root, doc.schema)
}

// instruction finds remove or unset. A table is a declared component of that name.
func instruction(entity *tomldoc.Node, key string) *tomldoc.Node {
	if n := entity.Find(key); n != nil && n.Type != tomldoc.Table {
		return n
	}
	return nil
}

// place moves a node, and all that it holds, to a line.
func place(n *tomldoc.Node, line int) {
	n.Line = line
	for i := range n.Children {
		place(&n.Children[i], line)
	}
}

func drop(n *tomldoc.Node, keys ...string) {
	n.Children = slices.DeleteFunc(n.Children, func(child tomldoc.Node) bool { return slices.Contains(keys, child.Key) })
}

func (d *decoder) unset(entity, list *tomldoc.Node, schema Schema) {
	if list.Type != tomldoc.Array {
		d.fail(list, `%q must be a list of keys, such as ["obstacle"]`, unsetKey)
		return
	}
	for _, element := range d.list(list, tomldoc.MaxKeys) {
		key := d.name(&element)
		if !slices.Contains(entityKeys, key) && schema.Find(key) == nil {
			d.custom(&tomldoc.Node{Key: key, Line: element.Line}, schema)
		}
		drop(entity, key)
	}
}

// overlay gives an entity a key. A table changes only the fields that it has.
func overlay(entity *tomldoc.Node, value tomldoc.Node) {
	old := entity.Find(value.Key)
	if old != nil && old.Type == tomldoc.Table && value.Type == tomldoc.Table {
		for _, field := range value.Children {
			drop(old, field.Key)
			old.Children = append(old.Children, field)
		}
		return
	}
	// A new class takes the place of the old, and of what only that could have.
	switch {
	case old != nil:
		drop(entity, value.Key)
	case value.Key == "unit" || value.Key == "building":
		dropInherited(entity, "unit", "building", "deposit", "amount")
	case value.Key == "deposit":
		dropInherited(entity, "unit", "building", "owner")
	}
	entity.Children = append(entity.Children, value)
}

// dropInherited tells the base's keys by their line, which is the entity's own.
func dropInherited(entity *tomldoc.Node, keys ...string) {
	for _, key := range keys {
		if old := entity.Find(key); old != nil && old.Line == entity.Line {
			drop(entity, key)
		}
	}
}

// differences returns what a short document writes for one of its base's entities.
func differences(original, e *Entity) assignments {
	before, after := original.assignments(), e.assignments()
	list := assignments{after[0]}
	var unset []string
	for _, a := range before {
		// A table is written whole, and must not keep the fields that it has lost.
		if now := after.find(a.key); now == "" || now != a.value && a.value[0] == '{' {
			unset = append(unset, a.key)
		}
	}
	list.addIf(unset != nil, unsetKey, tomldoc.List(unset, tomldoc.Quote))
	for _, a := range after {
		list.addIf(before.find(a.key) != a.value, a.key, a.value)
	}
	return list
}

// find returns the value of a key, or "".
func (list assignments) find(key string) string {
	for _, a := range list {
		if a.key == key {
			return a.value
		}
	}
	return ""
}

// changesOverBase is Changes for one of the base's entities, or with no e Removal.
func (doc *Document) changesOverBase(id level.EntityID, e *Entity) (changes []Change) {
	r := doc.byID[id]
	wanted := assignments{{"id", whole(id)}, {removeKey, "true"}}
	if e != nil {
		if r.entity != nil && r.entity.Text() == e.Text() {
			return nil
		}
		wanted = differences(doc.inherited[id], e)
	}
	original := split(r.original)
	if r.component(original, headerComponent) == "" {
		changes = append(changes, doc.headerChange(id))
	}
	// A key with no value goes.
	for _, p := range slices.Concat(original, r.edits) {
		listed := slices.ContainsFunc(wanted, func(a assignment) bool { return a.key == p.component })
		wanted.addIf(!listed && p.component != headerComponent, p.component, "")
	}
	for _, a := range wanted {
		statement := ""
		if a.value != "" {
			statement = a.String()
		}
		before := r.component(original, a.key)
		if after := tomldoc.Rewrite(before, statement, doc.format.LineEnd); after != before {
			changes = append(changes, Change{id, a.key, before, after})
		}
	}
	return changes
}

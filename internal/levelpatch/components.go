package levelpatch

import (
	"errors"

	"github.com/galley/galley/formats/level"
)

// maxWork bounds the bytes of text, and those of components, that a merge goes
// through. Entities share both, so a small level or patch could stand for far more.
const maxWork = 1 << 28

var errTooLarge = errors.New("the level is too large to be patched: it has too much text or too many fields")

// weigh counts a level's text once for each use.
func weigh(l *level.Level) (bytes uint64) {
	for _, name := range l.Names {
		bytes += uint64(name.Size)
	}
	for _, piece := range l.Pieces {
		bytes += uint64(piece.Type.Size)
	}
	for _, origin := range l.Origins {
		bytes += uint64(origin.Mod.Size)
	}
	for _, table := range l.Tables {
		bytes += uint64(table.Name.Size)
	}
	for _, c := range l.Components {
		uses := uint64(c.Count) + 1
		bytes += min(uses*uint64(c.Name.Size), maxWork+1)
		for _, field := range l.FieldsOf(c) {
			bytes += min(uses*(uint64(c.Name.Size)+uint64(field.Name.Size)), maxWork+1)
			for row := 0; field.Type == level.TextField && row < int(c.Count); row++ {
				bytes += uint64(l.Words[int(field.Values)+2*row+1])
			}
		}
	}
	return bytes
}

// weigh counts a patch's names once for each change that uses them.
func (mod *Mod) weigh() (bytes uint64) {
	nameOf := func(subject uint32) uint64 { return uint64(len(mod.own(mod.subject(subject)).name)) }
	for _, c := range mod.changes {
		bytes += nameOf(c.Subject)
		if c.Action < set {
			continue
		}
		k := mod.keys[c.Key]
		bytes += uint64(k.Component.Size) + uint64(k.Field.Size)
		if c.Action == set && k.Type == level.EntityField {
			bytes += nameOf(c.Words[0])
		}
	}
	return bytes
}

// component gathers a declared one: the entities that have it, and their fields.
type component struct {
	entities []uint32
	fields   []key
	values   map[fieldOf]value
}

type fieldOf struct {
	field  string
	entity uint32
}

func (w *writer) gatherComponents(entity uint32, p properties) {
	for k, v := range p {
		if !k.declared {
			continue
		}
		c := w.components[k.whole()]
		if c == nil {
			c = &component{values: map[fieldOf]value{}}
			w.components[k.whole()] = c
		}
		if k.field == "" {
			c.entities = append(c.entities, entity)
		} else {
			c.values[fieldOf{k.field, entity}] = v
		}
	}
}

// addComponents gives each every field that the level or any patch knows of.
func (w *writer) addComponents() error {
	var bytes uint64
	for _, k := range sortedKeys(w.m.fields) {
		if c := w.components[k.whole()]; c != nil {
			c.fields = append(c.fields, k)
			bytes += uint64(len(c.entities)) * uint64(4*w.m.fields[k].of.Words()+len(k.field))
		}
	}
	if bytes > maxWork {
		return errTooLarge
	}
	for _, k := range sortedKeys(w.components) {
		c := w.components[k]
		w.Components = append(w.Components, level.Component{
			Name: w.texts.Place(k.component), Entities: uint32(len(w.Words)), Count: uint32(len(c.entities)),
			FirstField: uint32(len(w.Fields)), Fields: uint32(len(c.fields)),
		})
		w.Words = append(w.Words, c.entities...)
		for _, field := range c.fields {
			w.addField(c, field)
		}
	}
	return nil
}

func (w *writer) addField(c *component, k key) {
	s := w.m.fields[k]
	w.Fields = append(w.Fields, level.Field{Name: w.texts.Place(k.field), Type: s.of, Kind: s.kind, Values: uint32(len(w.Words))})
	for _, entity := range c.entities {
		v := c.values[fieldOf{k.field, entity}]
		words := v.words()
		switch s.of {
		case level.TextField:
			place := w.texts.Place(v.text)
			words = [4]uint32{place.Offset, place.Size}
		case level.AssetField:
			words[0] = uint32(w.slot(v))
		case level.EntityField:
			words[0] = uint32(w.follow(w.subjects[entity], k, v))
		}
		w.Words = append(w.Words, words[:s.of.Words()]...)
	}
}

// follow returns the entity that a field names. If that has gone the field is
// emptied, and the edit counts as one of the patch that removed it.
func (w *writer) follow(holder subject, k key, v value) level.Index {
	if v.entity.sort == nothing {
		return level.None
	}
	if w.indices == nil {
		w.indices = make(map[subject]level.Index, len(w.subjects))
		for i, s := range w.subjects {
			w.indices[s] = level.Index(i)
		}
	}
	if index, found := w.indices[v.entity]; found {
		return index
	}
	e := edit{action: set, subject: holder, key: k, before: &v}
	if target := w.m.drafts[v.entity]; target != nil {
		e.patch = target.patch
		e.after = new(text("none, as " + v.entity.String() + " is removed"))
	} else {
		// Only a patch can name what the base never had.
		e.patch = w.m.drafts[holder].patch
		e.missed = "the level has no " + v.entity.String()
	}
	w.m.tell(e)
	return level.None
}

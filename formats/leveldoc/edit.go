package leveldoc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/internal/tomldoc"
)

// headerComponent is the component that an entity's [[entity]] line stands for.
const headerComponent = "entity"

// Change replaces the text of one component of one entity, comments included.
// A component is named by its key, such as "position", and the [[entity]] line
// is "entity". An absent component has no text but comments. Swapping Before and
// After undoes it.
type Change struct {
	ID            level.EntityID
	Component     string
	Before, After string
}

// Undo returns the changes that take back the given ones exactly.
func Undo(changes []Change) []Change {
	undo := make([]Change, len(changes))
	for i, c := range changes {
		undo[len(undo)-1-i] = Change{c.ID, c.Component, c.After, c.Before}
	}
	return undo
}

// record is an entity's place in the text. It outlives the entity, and keeps
// the original text beside the edits, so that undoing gives back the same bytes.
type record struct {
	id level.EntityID
	// line is that of its header when it was parsed.
	line           int
	lead, original string
	edits          []part
	// entity is nil once removed.
	entity *Entity
}

// part is the text of a component, or of one of its statements.
type part struct {
	component, text string
	// nested marks a statement in a table such as [entity.light].
	nested bool
}

// split cuts the text of a whole entity into statements.
func split(text string) []part {
	if text == "" {
		return nil
	}
	parts := make([]part, 0, strings.Count(text, "=")+1)
	s := tomldoc.Scan(text)
	defer s.Close()
	for s.Next() {
		// A path is "entity", and then the component unless this is the [[entity]] line.
		component := s.Path[min(1, len(s.Path)-1)]
		nested := len(s.Path) > 1 && (s.IsHeader || s.Under > 1)
		at := s.Span()
		parts = append(parts, part{component, text[at.Start:at.End], nested})
	}
	return parts
}

func indexOf(parts []part, component string) int {
	return slices.IndexFunc(parts, func(p part) bool { return p.component == component })
}

func textOf(parts []part, component string) (text string) {
	for _, p := range parts {
		if p.component == component {
			text += p.text
		}
	}
	return text
}

// component returns a component's present text, given the parts of the original.
func (r *record) component(original []part, name string) string {
	if at := indexOf(r.edits, name); at >= 0 {
		return r.edits[at].text
	}
	return textOf(original, name)
}

// text puts each edit where its component was. New ones, and those that were
// tables, go after the last plain key, since a table would swallow what follows.
func (r *record) text(lineEnd string) string {
	if r.edits == nil {
		return r.original
	}
	return r.edited(split(r.original), lineEnd)
}

// edited is text, given the parts of the original.
func (r *record) edited(original []part, lineEnd string) string {
	out := tomldoc.Lines{LineEnd: lineEnd}
	out.Grow(2 * len(r.original))
	edits := slices.DeleteFunc(slices.Clone(r.edits), func(e part) bool { return e.text == textOf(original, e.component) })
	for _, nested := range [...]bool{false, true} {
		for _, p := range original {
			if at := indexOf(edits, p.component); p.nested == nested && at < 0 {
				out.Add(p.text)
			} else if p.nested == nested {
				out.Add(edits[at].text)
				edits[at].text = ""
			}
		}
		for i := range edits {
			out.Add(edits[i].text)
			edits[i].text = ""
		}
	}
	return out.String()
}

// Changes returns what would give the document e, in place of the entity with
// its id or else at the end. Components with the same value are left alone, and
// those that change or go leave their comments.
func (doc *Document) Changes(e *Entity) []Change {
	if doc.inherited[e.ID] != nil {
		return doc.changesOverBase(e.ID, e)
	}
	r, wanted := doc.byID[e.ID], e.assignments()
	var changes []Change
	var old []assignment
	if r == nil || r.entity == nil {
		r = &record{}
		changes = append(changes, doc.headerChange(e.ID))
	} else {
		old = r.entity.assignments()
	}
	original := split(r.original)
	change := func(key, statement string) {
		before := r.component(original, key)
		changes = append(changes, Change{e.ID, key, before, tomldoc.Rewrite(before, statement, doc.format.LineEnd)})
	}
	for _, a := range wanted {
		if !slices.Contains(old, a) {
			change(a.key, a.String())
		}
	}
	for _, a := range old {
		if !slices.ContainsFunc(wanted, func(w assignment) bool { return w.key == a.key }) {
			change(a.key, "")
		}
	}
	return changes
}

// headerChange starts an entity's text.
func (doc *Document) headerChange(id level.EntityID) Change {
	return Change{id, headerComponent, "", doc.format.LineEnd + "[[entity]]" + doc.format.LineEnd}
}

// Removal returns what would remove an entity, or nil if there is none.
func (doc *Document) Removal(id level.EntityID) []Change {
	if doc.Entity(id) == nil {
		return nil
	}
	if doc.inherited[id] != nil {
		return doc.changesOverBase(id, nil)
	}
	r := doc.byID[id]
	original := split(r.original)
	var changes []Change
	for _, p := range slices.Concat(original, r.edits) {
		text := r.component(original, p.component)
		if text != "" && !slices.ContainsFunc(changes, func(c Change) bool { return c.Component == p.component }) {
			changes = append(changes, Change{id, p.component, text, ""})
		}
	}
	return changes
}

// Apply makes all of the changes, or none. It fails if a Before is not the
// present text, or if an entity would be left that Parse would refuse.
func (doc *Document) Apply(changes []Change) error {
	// lasts has the index of each entity's last change.
	lasts, drafts := map[level.EntityID]int{}, map[level.EntityID]*record{}
	for i, c := range slices.Backward(changes) {
		if _, seen := lasts[c.ID]; !seen {
			lasts[c.ID] = i
		}
	}
	order := make([]level.EntityID, 0, len(lasts))
	var draft *record
	var original []part
	for i, c := range changes {
		if i == 0 || changes[i-1].ID != c.ID {
			draft = drafts[c.ID]
			if draft == nil {
				draft = doc.draft(c.ID)
				drafts[c.ID], order = draft, append(order, c.ID)
			}
			original = split(draft.original)
		}
		if draft.component(original, c.Component) != c.Before {
			return fmt.Errorf("entity %d: %q is not as the change expects", c.ID, c.Component)
		}
		if at := indexOf(draft.edits, c.Component); at >= 0 {
			draft.edits[at].text = c.After
		} else {
			draft.edits = append(draft.edits, part{component: c.Component, text: c.After})
		}
		if lasts[c.ID] != i {
			continue
		}
		if err := doc.reread(c.ID, draft, draft.edited(original, doc.format.LineEnd)); err != nil {
			return fmt.Errorf("entity %d: %s", c.ID, err.Message)
		}
	}
	for _, id := range order {
		doc.commit(id, drafts[id])
	}
	return nil
}

// draft returns a copy of an entity's record, without the entity.
func (doc *Document) draft(id level.EntityID) *record {
	if r := doc.byID[id]; r != nil {
		return &record{id: id, lead: r.lead, original: r.original, edits: slices.Clone(r.edits)}
	}
	return &record{id: id}
}

// reread parses a draft's text, which must be nothing or exactly one entity.
func (doc *Document) reread(id level.EntityID, draft *record, text string) *Error {
	if text == "" {
		draft.entity = doc.inherited[id]
		return nil
	}
	alone := &Document{schema: doc.schema, inherited: doc.inherited}
	r := reader{doc: alone, text: text}
	r.current.Children = make([]tomldoc.Node, 0, strings.Count(text, "="))
	switch fault := r.read(); {
	case fault != nil:
		return fault
	case len(r.errors) > 0:
		return &r.errors[0]
	case len(alone.records) != 1 || len(r.top.Children) > 0 || alone.records[0].id != id:
		return &Error{Message: "the text would not be one entity with that id"}
	}
	draft.entity = alone.records[0].entity
	if draft.entity != nil {
		draft.entity.Line = 0
	}
	return doc.checkOwner(draft.entity)
}

func (doc *Document) commit(id level.EntityID, draft *record) {
	if r := doc.byID[id]; r != nil {
		*r = *draft
		return
	}
	draft.lead, doc.tail = doc.tail, ""
	doc.records, doc.byID[id], doc.highest = append(doc.records, draft), draft, max(doc.highest, id)
}

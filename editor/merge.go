package editor

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/galley/galley/editor/internal/autosave"
	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/internal/suggest"
)

// offer is an autosave that an earlier session left.
type offer struct {
	Name     string    `json:"name"`
	Time     time.Time `json:"time,omitzero"`
	Entities int       `json:"entities"`
	Error    string    `json:"error,omitempty"`
}

func (o offer) String() string {
	if o.Error != "" {
		return "an earlier session left an autosave that cannot be read: " + o.Error
	}
	return fmt.Sprintf("a session that ended at %s left unsaved edits (entities: %d); recover applies or discards them", o.Time.Format(time.DateTime), o.Entities)
}

// offers lists the autosaves, newest first.
func (r *reading) offers() []offer {
	offers := []offer{}
	for _, name := range r.log.Abandoned() {
		edits, at, err := r.log.Read(name)
		offers = append(offers, offer{Name: name, Time: at.Truncate(time.Second), Entities: len(edits)})
		if err != nil {
			offers[len(offers)-1].Error = err.Error()
		}
	}
	return offers
}

// preference settles what becomes of an entity that both sides of a merge have changed.
type preference struct {
	Prefer string `json:"prefer,omitempty" jsonschema:"where both changed one entity, keep the \"edits\" or the \"level\"; by default the call fails"`
}

type recoverItem struct {
	Name    param.Label `json:"name,omitempty" jsonschema:"as status lists it; by default, the newest"`
	Discard bool        `json:"discard,omitempty" jsonschema:"delete it for good instead"`
	preference
}

func (c *call) recover(item *recoverItem) (changed, error) {
	names, name := c.log.Abandoned(), string(item.Name)
	switch {
	case len(names) == 0:
		return changed{}, errors.New("no earlier session left unsaved edits to this level")
	case name == "":
		name = names[0]
	case !slices.Contains(names, name):
		return changed{}, fmt.Errorf("there is no autosave %.100q%s", name, suggest.Among(name, names))
	}
	c.finish = func(kept, autosaved bool) {
		if kept {
			c.notices = slices.DeleteFunc(slices.Clone(c.notices), func(notice string) bool { return notice == c.offered })
		}
		if autosaved && !item.Discard {
			_ = c.log.Discard(name) // If it stays, it is offered again and changes nothing.
		}
	}
	if item.Discard {
		return c.changed(), c.log.Discard(name)
	}
	edits, _, err := c.log.Read(name)
	if err != nil {
		return changed{}, err
	}
	return c.merge(edits, item.preference)
}

type reloadItem struct {
	Discard bool `json:"discard,omitempty" jsonschema:"leave the unsaved edits behind, in an autosave"`
	preference
}

func (c *call) reload(item *reloadItem) (changed, error) {
	fresh, err := c.load(c.ctx)
	if err != nil {
		return changed{}, err
	}
	old := c.reading
	c.reading, fresh.nextID = fresh, max(fresh.nextID, old.nextID)
	c.finish = func(kept, autosaved bool) {
		if !kept {
			c.reading, old = old, fresh
		}
		old.Library.Assets.Release()
		// A log that cannot be deleted or closed is only offered once more.
		if autosaved && !item.Discard && item.Prefer != "level" {
			_ = old.log.Clear()
		} else {
			_ = old.log.Abandon()
		}
	}
	if item.Discard {
		return c.changed(), nil
	}
	return c.merge(old.log.Edits(), item.preference)
}

// merge makes edits that were made to another state of the level, entity by entity.
func (c *call) merge(edits []autosave.Edit, p preference) (changed, error) {
	if !slices.Contains([]string{"", "edits", "level"}, p.Prefer) {
		return changed{}, errors.New(`prefer is "edits" or "level"`)
	}
	renumbered := c.renumber(edits)
	var changes []leveldoc.Change
	var conflicts []level.EntityID
	for _, edit := range edits {
		present := textOf(c.Doc.Entity(edit.ID))
		if conflict := present != edit.Saved && present != edit.Now && renumbered[edit.ID] == 0; conflict && p.Prefer != "edits" {
			conflicts = append(conflicts, edit.ID)
			continue
		}
		more, err := c.changesFor(edit, renumbered)
		if err != nil {
			return changed{}, fmt.Errorf("entity %d: %w", edit.ID, err)
		}
		changes = append(changes, more...)
	}
	if len(conflicts) > 0 && p.Prefer == "" {
		return changed{}, fmt.Errorf(`the level and the unsaved edits both changed %d of the entities, such as %v; set prefer to "edits" or "level"`, len(conflicts), conflicts[:min(len(conflicts), 10)])
	}
	if err := c.apply(changes); err != nil {
		return changed{}, err
	}
	return c.changed(), nil
}

// renumber gives a new id to each created entity whose own the level has since given to another.
func (c *call) renumber(edits []autosave.Edit) map[level.EntityID]level.EntityID {
	renumbered, next := map[level.EntityID]level.EntityID{}, c.nextID
	for _, edit := range edits {
		next = max(next, edit.ID+1)
	}
	for _, edit := range edits {
		if present := textOf(c.Doc.Entity(edit.ID)); edit.Saved == "" && present != "" && present != edit.Now {
			c.warnings.add("the level had given the id of a new entity to another, so it has this one now", next)
			renumbered[edit.ID] = next
			next++
		}
	}
	return renumbered
}

func (c *call) changesFor(edit autosave.Edit, renumbered map[level.EntityID]level.EntityID) ([]leveldoc.Change, error) {
	if edit.Now == "" {
		return c.Doc.Removal(edit.ID), nil
	}
	entity, err := c.Doc.ParseEntity(edit.Now)
	if err != nil {
		return nil, err
	}
	if id := renumbered[entity.ID]; id != 0 {
		entity.ID = id
	}
	for _, value := range valuesOf(entity, level.EntityField) {
		if id := renumbered[level.EntityID(value.Int)]; id != 0 {
			value.Int = int64(id)
		}
	}
	return c.Doc.Changes(entity), nil
}

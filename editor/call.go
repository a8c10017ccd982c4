package editor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/galley/galley/editor/internal/autosave"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/internal/suggest"
)

// Answer is what a call gives back.
type Answer struct {
	// Result is a JSON object.
	Result json.RawMessage
	// Pictures has the PNG file of each screenshot.
	Pictures [][]byte
}

// ErrUnknownVerb and ErrBadParams mark a call that was malformed, as against one that could not be done.
var (
	ErrUnknownVerb = errors.New("unknown verb")
	ErrBadParams   = errors.New("bad params")
)

// longestCall bounds a read or an edit, for which every other caller waits. No
// limit on counts can, since the work is a product of items, entities and points.
var longestCall = 20 * time.Second

var errTooSlow = fmt.Errorf("the call was stopped after %v, and changed nothing; ask for less at a time", longestCall)

// step is one call's changes, which is what undo takes back.
type step struct {
	verb    string
	changes []leveldoc.Change
}

// call is one verb at work. Its apply is the only code that writes a component.
type call struct {
	*Editor
	ctx context.Context
	step
	// before has each touched entity as the call found it, or nil. touched is in order.
	before  map[level.EntityID]*leveldoc.Entity
	touched []level.EntityID
	// travels marks undo and redo, which are no steps themselves.
	travels bool
	// finish, if set, learns whether the edits were kept, and whether they are in an autosave.
	finish func(kept, autosaved bool)

	warnings warnings
	pictures []picture
	// spent counts toward the limits that hold for a whole call.
	spent map[*limit]int
}

// Call runs a verb. Params is a list of items, {"items": [...]}, one item, or
// empty. After an error the level is as it was.
func (e *Editor) Call(ctx context.Context, name string, params json.RawMessage) (Answer, error) {
	at := slices.IndexFunc(verbs(), func(v verb) bool { return v.name == name })
	if at < 0 {
		return Answer{}, fmt.Errorf("%w %.100q%s", ErrUnknownVerb, name, suggest.Among(name, verbNames()))
	}
	run, err := verbs()[at].parse(params)
	if err != nil {
		return Answer{}, fmt.Errorf("%w: %w", ErrBadParams, err)
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.closed {
		return Answer{}, fs.ErrClosed
	}
	e.refresh()
	if verbs()[at].effect != manages {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, longestCall, errTooSlow)
		defer cancel()
	}
	c := &call{Editor: e, ctx: ctx, step: step{verb: name}, before: map[level.EntityID]*leveldoc.Entity{}, spent: map[*limit]int{}}
	nextID := e.nextID
	result, err := run(c)
	if err == nil && !c.travels {
		err = c.checkLinks()
	}
	var pictures [][]byte
	if err == nil {
		pictures, err = c.writePictures()
	}
	if ctx.Err() != nil && errors.Is(err, context.DeadlineExceeded) {
		err = context.Cause(ctx)
	}
	if err != nil {
		return Answer{}, errors.Join(err, c.rollBack(nextID))
	}
	c.commit()
	return Answer{c.warnings.addTo(result), pictures}, nil
}

func (c *call) apply(changes []leveldoc.Change) error {
	for _, change := range changes {
		if _, seen := c.before[change.ID]; !seen {
			c.before[change.ID], c.touched = c.Doc.Entity(change.ID), append(c.touched, change.ID)
		}
	}
	if err := c.Doc.Apply(changes); err != nil {
		return err
	}
	c.changes = append(c.changes, changes...)
	for i, change := range changes {
		if i == 0 || changes[i-1].ID != change.ID {
			c.Follow(change.ID)
			c.nextID = max(c.nextID, change.ID+1)
		}
	}
	return nil
}

// write gives the level entities, each in place of any with its id.
func (c *call) write(entities ...*leveldoc.Entity) error {
	var changes []leveldoc.Change
	for _, entity := range entities {
		changes = append(changes, c.Doc.Changes(entity)...)
	}
	return c.apply(changes)
}

func (c *call) rollBack(nextID level.EntityID) (err error) {
	if len(c.changes) > 0 {
		err = c.apply(leveldoc.Undo(c.changes))
		c.nextID = nextID
	}
	if c.finish != nil {
		c.finish(false, false)
	}
	return err
}

func (c *call) commit() {
	if len(c.changes) > 0 && !c.travels {
		c.done, c.undone = append(c.done, c.step), nil
		c.inspect()
	}
	err := c.autosave()
	if err != nil {
		c.warnings.add(fmt.Sprintf("the autosave failed, so save soon: %v", err))
	}
	if c.finish != nil {
		c.finish(true, err == nil)
	}
	for _, notice := range c.notices {
		c.warnings.add(notice)
	}
	c.notices = nil
}

func (c *call) autosave() error {
	if len(c.touched) == 0 {
		return nil
	}
	edits := make([]autosave.Edit, len(c.touched))
	for i, id := range c.touched {
		edits[i] = autosave.Edit{ID: id, Saved: textOf(c.before[id]), Now: textOf(c.Doc.Entity(id))}
	}
	return c.log.Record(edits)
}

func textOf(entity *leveldoc.Entity) string {
	if entity == nil {
		return ""
	}
	return entity.Text()
}

// unlocked lets other callers in during slow work. The call must have changed nothing.
// It fails if the editor was closed meanwhile, since the assets are then unmapped.
func (c *call) unlocked(work func() error) error {
	c.mutex.Unlock()
	err := work()
	c.mutex.Lock()
	if c.closed {
		return fs.ErrClosed
	}
	return err
}

// checkLinks refuses to leave a field that names a missing entity, which would not cook.
func (c *call) checkLinks() error {
	if len(c.Doc.Schema()) == 0 {
		return nil
	}
	suspects := make([]*world.Node, 0, len(c.touched))
	for _, id := range c.touched {
		suspects = append(suspects, c.ByID[id])
		if c.Doc.Entity(id) == nil {
			suspects = c.Nodes
			break
		}
	}
	for _, n := range suspects {
		for component, value := range valuesOf(n.Entity, level.EntityField) {
			target := level.EntityID(value.Int)
			_, holderTouched := c.before[n.ID]
			if _, removed := c.before[target]; c.Doc.Entity(target) == nil && (holderTouched || removed) {
				return fmt.Errorf("%s.%s of entity %d would name entity %d, which would not exist; change that field first", component, value.Name, n.ID, target)
			}
		}
	}
	return nil
}

// valuesOf yields the fields of one type in an entity's declared components, each after its component's name.
func valuesOf(entity *leveldoc.Entity, fieldType level.FieldType) func(func(string, *leveldoc.Value) bool) {
	return func(yield func(string, *leveldoc.Value) bool) {
		if entity == nil {
			return
		}
		for _, custom := range entity.Custom {
			for i := range custom.Values {
				if custom.Values[i].Type == fieldType && !yield(custom.Name, &custom.Values[i]) {
					return
				}
			}
		}
	}
}

package editor

import (
	"fmt"
	"slices"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/leveldoc"
)

type travelItem struct {
	Steps *uint32 `json:"steps,omitempty" jsonschema:"how many calls; default 1"`
	All   bool    `json:"all,omitempty" jsonschema:"every step that there is"`
}

// changed is the answer of a verb that may both write and remove entities.
type changed struct {
	group
	Removed int `json:"removed"`
}

type traveled struct {
	Verbs []string `json:"verbs"`
	changed
	Undo int `json:"undo"`
	Redo int `json:"redo"`
}

func (c *call) undo(item *travelItem) (traveled, error) {
	return c.travel(item, &c.done, &c.undone, leveldoc.Undo)
}

func (c *call) redo(item *travelItem) (traveled, error) {
	return c.travel(item, &c.undone, &c.done, func(changes []leveldoc.Change) []leveldoc.Change { return changes })
}

// travel applies the last steps of one list, and moves them to the other.
func (c *call) travel(item *travelItem, from, to *[]step, direct func([]leveldoc.Change) []leveldoc.Change) (traveled, error) {
	c.travels = true
	count := int(param.Or(item.Steps, 1))
	if item.All {
		count = len(*from)
	}
	if count > len(*from) {
		return traveled{}, fmt.Errorf("cannot %s %d of %d steps", c.verb, count, len(*from))
	}
	steps := slices.Clone((*from)[len(*from)-count:])
	slices.Reverse(steps)
	answer := traveled{Verbs: []string{}}
	for _, s := range steps {
		if err := c.apply(direct(s.changes)); err != nil {
			return traveled{}, err
		}
		answer.Verbs = append(answer.Verbs, s.verb)
	}
	*from, *to = (*from)[:len(*from)-count], append(*to, steps...)
	answer.changed, answer.Undo, answer.Redo = c.changed(), len(c.done), len(c.undone)
	return answer, nil
}

// changed sums up all that the call has touched.
func (c *call) changed() (answer changed) {
	var present []*world.Node
	for _, id := range c.touched {
		if n := c.ByID[id]; n.Entity != nil {
			present = append(present, n)
		} else if c.before[id] != nil {
			answer.Removed++
		}
	}
	answer.group = c.summary(world.SortByID(present))
	return answer
}

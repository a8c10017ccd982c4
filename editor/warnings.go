package editor

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/level"
)

// warning is one cause, with the first of the entities that have it.
type warning struct {
	Message string           `json:"message"`
	Count   int              `json:"count,omitempty"`
	IDs     []level.EntityID `json:"ids,omitempty"`
}

type warnings []warning

func (list *warnings) add(message string, ids ...level.EntityID) {
	const mostCauses, mostIDs = 100, 10
	at := slices.IndexFunc(*list, func(w warning) bool { return w.Message == message })
	if at < 0 && len(*list) == mostCauses {
		return
	} else if at < 0 {
		at, *list = len(*list), append(*list, warning{Message: message})
	}
	w := &(*list)[at]
	w.Count += len(ids)
	w.IDs = append(w.IDs, ids[:min(len(ids), mostIDs-len(w.IDs))]...)
}

// addTo puts the warnings into a result, which is an object with some other key.
func (list warnings) addTo(result json.RawMessage) json.RawMessage {
	if len(list) == 0 {
		return result
	}
	encoded, _ := json.Marshal(list) // It holds only text and whole numbers.
	return fmt.Appendf(result[:len(result)-1], `,"warnings":%s}`, encoded)
}

// inspect warns of what is allowed but probably not meant, in the entities that the call wrote.
func (c *call) inspect() {
	newSun, neighbours := false, 0
	for i, id := range c.touched {
		n := c.ByID[id]
		if n.Entity == nil {
			continue
		}
		doubts := c.Doubts(n)
		if i < mostCompared && neighbours < mostNeighbours {
			doubts = append(doubts, c.DoubtNeighbours(n, &neighbours))
		}
		for _, doubt := range doubts {
			if doubt != "" {
				c.warnings.add(doubt, id)
			}
		}
		newSun = newSun || world.IsSun(n.Entity) && !world.IsSun(c.before[id])
	}
	if !newSun {
		return
	}
	var suns []level.EntityID
	for _, n := range c.Nodes {
		if world.IsSun(n.Entity) {
			suns = append(suns, n.ID)
		}
	}
	if len(suns) > 1 {
		c.warnings.add("the level has more than one sun, and only the first is drawn", suns...)
	}
}

// A call compares only so many entities with so many neighbours in all, since
// that takes quadratic time where they are heaped up.
const mostCompared, mostNeighbours = 2000, 2_000_000

package editor

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/suggest"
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
		n := c.byID[id]
		if n.entity == nil {
			continue
		}
		doubts := c.doubts(n)
		if i < mostCompared && neighbours < mostNeighbours {
			doubts = append(doubts, c.doubtNeighbours(n, &neighbours))
		}
		for _, doubt := range doubts {
			if doubt != "" {
				c.warnings.add(doubt, id)
			}
		}
		newSun = newSun || isSun(n.entity) && !isSun(c.before[id])
	}
	if !newSun {
		return
	}
	var suns []level.EntityID
	for _, n := range c.nodes {
		if isSun(n.entity) {
			suns = append(suns, n.id)
		}
	}
	if len(suns) > 1 {
		c.warnings.add("the level has more than one sun, and only the first is drawn", suns...)
	}
}

// doubts returns what is probably wrong with an entity by itself, among empty texts.
func (w *world) doubts(n *node) []string {
	return []string{w.doubtPlace(n), doubtRotation(n.entity), doubtScale(n), doubtLight(n), w.doubtPiece(n.entity)}
}

func isSun(entity *level.Entity) bool {
	return entity != nil && entity.Light != nil && entity.Light.Type == level.Sun
}

func (w *world) doubtPlace(n *node) string {
	p := space.Plan(n.position())
	switch {
	case isSun(n.entity) || !n.isSolid() && n.entity.Light == nil:
	case w.land().Gap(p) > 0:
		return fmt.Sprintf("it is outside the terrain, which covers [0, 0] to [%d, %d]", w.terrain.Width, w.terrain.Depth)
	case w.clearance(n) < -max(n.bounds.Size()[1]/4, 0.05) && (w.doc.Terrain != nil || n.entity.OnGround):
		return "it is sunk into the ground; drop stands it up"
	case w.doc.Terrain == nil:
	case n.position()[1] < w.doc.Terrain.Water && w.isFlooded(p):
		return "it is under water"
	}
	return ""
}

func doubtRotation(entity *level.Entity) string {
	if q := entity.Rotation; q != (vec.Quat{}) && math.Abs(float64(q.Dot(q))-1) > 0.05 {
		return "its quaternion is not of unit length; the order is [x, y, z, w]"
	}
	// A scatter's angles have one decimal, and so never look like these.
	for _, angle := range entity.Euler {
		for _, radians := range [...]float64{math.Pi / 4, math.Pi / 2, math.Pi, 3 * math.Pi / 2, 2 * math.Pi} {
			if math.Abs(math.Abs(float64(angle))-radians) < 0.005 {
				return "its rotation looks like radians, and angles are in degrees"
			}
		}
	}
	return ""
}

func doubtScale(n *node) string {
	scale, size := n.transform.Scale, n.bounds.Size()
	switch longest := max(size[0], size[1], size[2]); {
	case scale[0]*scale[1]*scale[2] < 0:
		return "its scale is negative, which mirrors it"
	case n.look != nil && longest > 200:
		return "it is over 200 metres long; lengths are in metres"
	case n.look != nil && longest < 0.02:
		return "it is under 2 centimetres long; lengths are in metres"
	}
	return ""
}

func doubtLight(n *node) string {
	switch light := n.entity.Light; {
	case light == nil:
	case light.Intensity == 0 || light.Color == level.Color{3: 255}:
		return "its light is black or has no intensity"
	case light.Type == level.Sun && n.forward()[1] > 0.01:
		return `the sun points up, so it lights nothing from above; try "aim": [-1, -2, -1]`
	case light.Type == level.Sun && n.forward()[1] > -0.01:
		return `the sun shines along the horizon, so level ground is dark; try "aim": [-1, -2, -1]`
	}
	return ""
}

func (w *world) doubtPiece(entity *level.Entity) string {
	if entity.Class == level.NoClass {
		return ""
	}
	types := w.library.types[entity.Class]
	if _, known := types[entity.Type]; !known {
		return fmt.Sprintf("the table of %s has no %.100q%s", tableOfClass[entity.Class], entity.Type, suggest.Among(entity.Type, slices.Sorted(maps.Keys(types))))
	}
	if entity.Owner == 0 && entity.Class != level.Deposit {
		return "a unit or a building needs an owner before the level can be played"
	}
	return ""
}

// A call compares only so many entities with so many neighbours in all, since
// that takes quadratic time where they are heaped up.
const mostCompared, mostNeighbours = 2000, 2_000_000

// doubtNeighbours finds a model that doubles another, or that floats and touches none. It counts the others that it looks at.
func (w *world) doubtNeighbours(n *node, seen *int) string {
	const gap = 0.25
	if n.look == nil {
		return ""
	}
	reach, floats := n.bounds, w.doc.Terrain != nil && w.clearance(n) > gap && n.bounds.Min[1] > w.doc.Terrain.Water
	reach.Min[1] -= gap
	for other := range w.index.Overlapping(reach) {
		if *seen++; other != n && other.look == n.look && other.transform == n.transform {
			return "another entity has the same model in the same place"
		}
		floats = floats && (other == n || other.look == nil)
	}
	if floats {
		return "it floats above the ground; drop stands it there"
	}
	return ""
}

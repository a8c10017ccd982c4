package editor

import (
	"maps"
	"slices"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/vec"
)

type status struct {
	Level    string     `json:"level"`
	Entities int        `json:"entities"`
	Bounds   *space.Box `json:"bounds,omitempty"`
	// Models counts the entities that draw each.
	Models  map[string]int `json:"models"`
	Terrain *terrainFacts  `json:"terrain"`
	Players []playerFacts  `json:"players"`
	// Types lists what unit, building and deposit may be.
	Types      map[string][]string          `json:"types"`
	Components map[string]map[string]string `json:"components"`

	Unsaved       int     `json:"unsaved"`
	ChangedOnDisk bool    `json:"changed_on_disk"`
	Undo          int     `json:"undo"`
	Redo          int     `json:"redo"`
	Autosaves     []offer `json:"autosaves"`
}

type terrainFacts struct {
	Size     [2]int32 `json:"size"`
	Lowest   float32  `json:"lowest"`
	Highest  float32  `json:"highest"`
	Water    float32  `json:"water"`
	MaxSlope float32  `json:"max_slope"`
	Grounds  []string `json:"grounds"`
}

type playerFacts struct {
	Owner int      `json:"owner"`
	Name  string   `json:"name"`
	Start vec.Vec2 `json:"start"`
}

func (c *call) status(*struct{}) (status, error) {
	nodes, err := c.Find(&world.Selector{})
	s := status{
		Level: c.Path, Entities: len(nodes), Bounds: c.group(nodes, nil).Bounds, Models: map[string]int{},
		Terrain: c.terrainFacts(), Players: []playerFacts{}, Types: map[string][]string{}, Components: map[string]map[string]string{},
		Unsaved: c.log.Len(), ChangedOnDisk: c.checkDisk() != nil, Undo: len(c.done), Redo: len(c.undone), Autosaves: c.offers(),
	}
	for _, n := range nodes {
		if n.Look != nil {
			s.Models[n.Look.Path]++
		}
	}
	for i, player := range c.Doc.Players {
		s.Players = append(s.Players, playerFacts{i + 1, player.Name, player.Start})
	}
	for class, types := range c.Library.Types {
		s.Types[class.String()] = slices.Sorted(maps.Keys(types))
	}
	for _, component := range c.Doc.Schema() {
		s.Components[component.Name] = map[string]string{}
		for _, field := range component.Fields {
			s.Components[component.Name][field.Name] = field.TypeName()
		}
	}
	return s, err
}

func (r *reading) terrainFacts() *terrainFacts {
	spec := r.Doc.Terrain
	if spec == nil {
		return nil
	}
	metres := func(value uint16) float32 { return space.Rounded(float32(value) * r.Terrain.Height / (1<<16 - 1)) }
	return &terrainFacts{
		Size:   [2]int32{r.Terrain.Width, r.Terrain.Depth},
		Lowest: metres(slices.Min(r.Terrain.Values)), Highest: metres(slices.Max(r.Terrain.Values)),
		Water: spec.Water, MaxSlope: spec.MaxSlope, Grounds: r.GroundNames(),
	}
}

package describe

import (
	"encoding/json"

	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
)

type terrainFacts struct {
	Size      [2]int32 `json:"size"`
	Chunks    int      `json:"chunks"`
	Triangles int      `json:"triangles"`
	Grounds   []string `json:"grounds"`
}

func describeLevel(data []byte) ([]byte, error) {
	l, err := level.Open(data)
	if err != nil {
		return nil, err
	}
	type bounds struct {
		Min vec.Vec3 `json:"min"`
		Max vec.Vec3 `json:"max"`
	}
	facts := struct {
		Bounds     bounds         `json:"bounds"`
		Terrain    *terrainFacts  `json:"terrain,omitempty"`
		Players    []string       `json:"players"`
		Entities   int            `json:"entities"`
		Components map[string]int `json:"components"`
	}{Bounds: bounds{l.Min, l.Max}, Players: []string{}, Entities: len(l.IDs), Components: countComponents(&l)}
	for _, player := range l.Players {
		facts.Players = append(facts.Players, l.String(player.Name))
	}
	if l.Width > 0 {
		facts.Terrain = &terrainFacts{Size: [2]int32{l.Width, l.Depth}, Chunks: len(l.Chunks), Triangles: len(l.Indices) / 3}
		for _, ground := range l.Grounds {
			facts.Terrain.Grounds = append(facts.Terrain.Grounds, l.String(ground.Name))
		}
	}
	return json.Marshal(facts)
}

func countComponents(l *level.Level) map[string]int {
	counts := map[string]int{}
	add := func(name string, count int) {
		if count > 0 {
			counts[name] += count
		}
	}
	for _, slot := range l.Models {
		if slot != level.None {
			add("model", 1)
		}
	}
	for _, piece := range l.Pieces {
		add(piece.Class.String(), 1)
	}
	add("obstacle", len(l.Obstacles))
	add("light", len(l.Lights))
	for _, component := range l.Components {
		add(l.String(component.Name), int(component.Count))
	}
	return counts
}

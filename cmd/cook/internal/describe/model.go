package describe

import (
	"encoding/json"
	"math"
	"path"
	"slices"

	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/measure"
)

// modelFacts counts triangles as they are drawn, and vertices as they are stored.
type modelFacts struct {
	Bounds struct {
		Min vec.Vec3 `json:"min"`
		Max vec.Vec3 `json:"max"`
	} `json:"bounds"`
	Triangles     int        `json:"triangles"`
	LODs          []lodFacts `json:"lods"`
	Vertices      int        `json:"vertices"`
	VertexBytes   []uint32   `json:"vertex_bytes"`
	ACMR          float64    `json:"acmr"`
	Nodes         int        `json:"nodes"`
	Joints        int        `json:"joints"`
	MorphTargets  int        `json:"morph_targets"`
	Lights        int        `json:"lights"`
	Materials     []string   `json:"materials"`
	Clips         []string   `json:"clips"`
	PositionError float32    `json:"position_error"`
	UVError       float32    `json:"uv_error"`
	modelDetails
}

type lodFacts struct {
	Triangles int     `json:"triangles"`
	Error     float32 `json:"error"`
}

func describeModel(data []byte, textures []string) ([]byte, error) {
	m, err := model.Open(data)
	if err == nil {
		err = m.Validate()
	}
	if err != nil {
		return nil, err
	}
	facts := modelFacts{
		LODs: describeLODs(&m), Nodes: len(m.Nodes), Joints: len(slices.Compact(slices.Sorted(slices.Values(m.Joints)))), Lights: len(m.Lights),
		PositionError: m.PositionError, UVError: m.UVError, VertexBytes: []uint32{}, Materials: []string{}, Clips: []string{},
	}
	facts.Bounds.Min, facts.Bounds.Max, facts.Triangles = m.Bounds.Min, m.Bounds.Max, facts.LODs[0].Triangles
	facts.addGeometry(&m)
	facts.modelDetails = describeDetails(&m, textures)
	for _, cooked := range m.Meshes {
		facts.MorphTargets += int(cooked.Targets.Count)
	}
	for _, material := range m.Materials {
		facts.Materials = append(facts.Materials, m.Name(material.Name))
	}
	for i := range int(m.Clips.Count) {
		facts.Clips = append(facts.Clips, path.Base(m.ClipName(i)))
	}
	return json.Marshal(facts)
}

func describeLODs(m *model.Model) []lodFacts {
	levels := make([]lodFacts, m.Levels())
	for i := range levels {
		levels[i].Triangles, levels[i].Error = m.Drawn(i)
	}
	return levels
}

func (f *modelFacts) addGeometry(m *model.Model) {
	seen := map[model.Primitive]bool{}
	var transformed, triangles float64
	for _, p := range m.Primitives {
		if seen[p.Geometry()] {
			continue
		}
		seen[p.Geometry()] = true
		f.Vertices, f.VertexBytes = f.Vertices+int(p.VertexCount), append(f.VertexBytes, p.Vertices.Stride)
		if p.Topology == model.Triangles {
			indices := m.AppendIndices(nil, &p, m.LOD(&p, 0))
			triangles += float64(len(indices) / 3)
			transformed += float64(measure.ACMR(indices)) * float64(len(indices)/3)
		}
	}
	slices.Sort(f.VertexBytes)
	f.VertexBytes, f.ACMR = slices.Compact(f.VertexBytes), math.Round(1000*transformed/max(triangles, 1))/1000
}

package gltf_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/gltf"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
)

// armed has a skinned body, and in its hand a sword, and a shield with a boss.
const armed = `{"asset": {"version": "2.0"},
"nodes": [{"name": "body", "mesh": 0, "skin": 0}, {"name": "hand", "children": [2, 3]}, {"name": "Sword", "mesh": 0},
	{"name": "Round_Shield", "mesh": 1, "children": [4]}, {"name": "boss", "mesh": 1}],
"skins": [{"joints": [1]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}, {"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
"materials": [{"name": "paint", "emissiveTexture": {"index": 0}}], "textures": [{"source": 0}], "images": [{"uri": "paint.png"}],
"buffers": [{"uri": "a.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}, {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 3, "byteOffset": 4}],
"animations": [{"samplers": [{"input": 1, "output": 0}], "channels": [
	{"sampler": 0, "target": {"node": 1, "path": "translation"}}, {"sampler": 0, "target": {"node": 4, "path": "translation"}}]}]}`

func TestDroppedNodesTakeAlongWhatOnlyTheyUse(t *testing.T) {
	files := fstest.MapFS{"a": {Data: []byte(armed)}, "a.bin": {Data: blob.Bytes([]float32{0, 0, 0, 1, 0, 0, 0, 1, 0})}}
	for pattern, want := range map[string][]string{
		"*shield": {"body", "hand", "Sword"},
		"hand":    {"body", "hand"}, // The body's skin needs it.
	} {
		source, err := importertest.Source(gltf.Importer{}, files, "a", settings.Value{Name: "drop_nodes", Type: settings.String, Text: pattern})
		if err != nil {
			t.Fatal(err)
		}
		job, result, err := importertest.Cook(t.Context(), gltf.Importer{}, source)
		if err != nil || result.Warnings != nil {
			t.Fatal(err, result.Warnings)
		}
		cooked, _ := model.Open(result.Data)
		var names []string
		for _, node := range cooked.Nodes {
			names = append(names, cooked.Name(node.Name))
		}
		moves, _ := clip.Open(result.Parts[0].Data)
		if !slices.Equal(names, want) || len(cooked.Meshes) != 1 || len(job.Refs) != 0 || len(moves.Tracks) != 1 {
			t.Errorf("without %s: nodes %q, %d meshes, textures %v, %d tracks", pattern, names, len(cooked.Meshes), job.Refs, len(moves.Tracks))
		}
	}
}

//go:build ci

package mesh_test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"testing"
	"time"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/corpus"
)

func TestTangentsAgainstMikkTSpace(t *testing.T) {
	arguments := []string{"testdata/mikktspace.cjs"}
	for _, name := range corpus.Glob(t,
		"gltf/khronos-samples/*/glTF/*.gltf", "gltf/khronos-samples/*/glTF-Binary/*.glb",
		"kits/kenney-city/models/*.glb", "kits/kenney-platformer/models/*.glb",
		"kits/kaykit-adventurers/Characters/gltf/*.glb", "kits/kaykit-hexagon/Assets/gltf/buildings/red/*.gltf",
	) {
		arguments = append(arguments, corpus.Path(t, name))
	}
	output, err := exec.Command("node", arguments...).Output()
	if err != nil {
		t.Fatal(err)
	}
	compared, differing, undefined := 0, 0, 0
	for line := range bytes.Lines(output) {
		var p struct {
			File                                       string
			Indices, Positions, Normals, UVs, Tangents []byte
		}
		if err := json.Unmarshal(line, &p); err != nil {
			t.Fatal(err)
		}
		m := mesh.Mesh{Indices: blob.Cast[uint32](p.Indices), Positions: blob.Cast[vec.Vec3](p.Positions), Normals: blob.Cast[vec.Vec3](p.Normals), UVs: [][]vec.Vec2{blob.Cast[vec.Vec2](p.UVs)}}
		m.GenerateTangents(0)
		wrong := 0
		for c, want := range blob.Cast[vec.Vec4](p.Tangents) {
			got, direction := m.Tangents[m.Indices[c]], vec.Vec3(want[:3])
			// Where the UVs give no direction, MikkTSpace gives zero or the X axis, whatever the normal.
			if along := direction.Dot(m.Normals[m.Indices[c]]); direction.Length() < 0.9 || max(along, -along) > 0.01 {
				undefined++
				continue
			}
			const cosineOfOneDegree = 0.99985
			compared++
			if direction.Dot(vec.Vec3(got[:3])) < cosineOfOneDegree || got[3] != -want[3] {
				wrong++
			}
		}
		// The two may link triangles differently where those overlap or are slivers.
		differing += wrong
		if wrong > len(m.Indices)/100 {
			t.Errorf("%s: %d of %d corners differ", p.File, wrong, len(m.Indices))
		}
	}
	t.Logf("%d of %d corners differ by a degree or in sign; MikkTSpace gives no tangent for %d more", differing, compared, undefined)
	if compared < 100_000 || differing > compared/50_000 {
		t.Error("too few corners agree")
	}
}

// TestMillions would not end if a stage took quadratic time.
func TestMillions(t *testing.T) {
	for name, build := range map[string]func(triangles int) *mesh.Mesh{"scan": meshtest.Scan, "spindle": spindle, "book": book} {
		for _, triangles := range []int{500_000, 5_000_000} {
			m, start := build(triangles), time.Now()
			mesh.Optimize(m, mesh.Options{LODs: 3})
			t.Logf("%s of %d triangles: %v", name, triangles, time.Since(start))
			checkIndices(t, m)
			if name != "book" && len(m.LODs) != 3 {
				t.Errorf("%s has %d LODs", name, len(m.LODs))
			}
		}
	}
}

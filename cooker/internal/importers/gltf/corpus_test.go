package gltf_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	library "github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"

	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/corpus"
)

func mustCook(t *testing.T, name string) cooked {
	t.Helper()
	c, err := cookFile(os.DirFS(corpus.Path(t, ".")), name)
	if err != nil {
		t.Fatal(name, ": ", err)
	}
	return c
}

func TestGeneratorModelsLoadAsTheirManifestSays(t *testing.T) {
	const root = "gltf/khronos-generator/Positive"
	var groups []struct {
		Folder string
		Models []struct {
			FileName string
			Loadable bool
		}
	}
	if err := json.Unmarshal(corpus.Read(t, root+"/Manifest.json"), &groups); err != nil {
		t.Fatal(err)
	}
	files, count := os.DirFS(corpus.Path(t, root)), 0
	for _, group := range groups {
		for _, m := range group.Models {
			name := path.Join(group.Folder, m.FileName)
			if _, err := fs.Stat(files, name); err != nil {
				continue
			}
			if _, err := cookFile(files, name); (err == nil) != m.Loadable {
				t.Errorf("%s: %v", name, err)
			}
			count++
		}
	}
	if count < 150 {
		t.Errorf("only %d models were found", count)
	}
}

// The generator draws one square, or its outline or a row of points, in every mode.
func TestEveryModeBecomesAList(t *testing.T) {
	names := corpus.Glob(t, "gltf/khronos-generator/Positive/Mesh_PrimitiveMode/*.gltf")
	topologies := map[model.Topology]int{}
	for _, name := range names {
		c := mustCook(t, name)
		p := &c.Primitives[0]
		vertices := c.Vertices(p)
		var size float32
		for corners := range slices.Chunk(c.AppendIndices(nil, p, c.LOD(p, 0)), p.Topology.Corners()) {
			edge := func(i int) vec.Vec3 {
				return vertices.Position(int(corners[i])).Sub(vertices.Position(int(corners[0])))
			}
			switch p.Topology {
			case model.Triangles:
				size += edge(1).Cross(edge(2))[2] / 2
			case model.Lines:
				size += edge(1).Length()
			}
		}
		topologies[p.Topology]++
		if p.Topology == model.Triangles && size != 1 || p.Topology == model.Lines && (size < 3 || size > 4) {
			t.Errorf("%s: its area or length is %v", name, size)
		}
	}
	if topologies[model.Points] != 2 || topologies[model.Lines] != 6 || topologies[model.Triangles] != 8 {
		t.Errorf("topologies: %v", topologies)
	}
}

func TestVertexSizes(t *testing.T) {
	for name, want := range map[string][2]uint32{
		"gltf/khronos-samples/NormalTangentMirrorTest/glTF/NormalTangentMirrorTest.gltf": {16, 16},
		"kits/kaykit-hexagon/Assets/gltf/tiles/base/hex_grass.gltf":                      {16, 16},
		"kits/kaykit-adventurers/Characters/gltf/Knight.glb":                             {16, 24},
	} {
		var strides []uint32
		for _, p := range mustCook(t, name).Primitives {
			strides = append(strides, p.Vertices.Stride)
			if p.IndexSize != 2 {
				t.Errorf("%s has 32-bit indices", name)
			}
		}
		if got := [2]uint32{slices.Min(strides), slices.Max(strides)}; got != want {
			t.Errorf("%s has vertices of %v bytes, want %v", name, got, want)
		}
	}
}

// Sources are read here by another library than ours.
func TestEqualCornersOfHexagonTilesStayEqual(t *testing.T) {
	names := corpus.Glob(t, "kits/kaykit-hexagon/Assets/gltf/tiles/*/*.gltf")
	landed, shared := map[vec.Vec3]vec.Vec3{}, 0
	for _, name := range names {
		c := mustCook(t, name)
		source, err := library.Open(corpus.Path(t, name))
		if err != nil || len(source.Meshes) != 1 || len(c.Primitives) != 1 || !strings.Contains(name, "hex_") {
			t.Fatal(name, err)
		}
		points, err := modeler.ReadPosition(source, source.Accessors[source.Meshes[0].Primitives[0].Attributes[library.POSITION]], nil)
		if err != nil {
			t.Fatal(name, err)
		}
		decoded := make([]vec.Vec3, c.Primitives[0].VertexCount)
		vertices := c.Vertices(&c.Primitives[0])
		for i := range decoded {
			decoded[i] = vertices.Position(i)
		}
		for _, point := range points {
			before, seen := landed[point]
			if seen && !slices.Contains(decoded, before) {
				t.Fatalf("%s: %v is at %v in another tile, and not here", name, point, before)
			} else if seen {
				shared++
				continue
			}
			landed[point] = slices.MinFunc(decoded, func(a, b vec.Vec3) int {
				return int(1e9*min(a.Sub(point).Length(), 1) - 1e9*min(b.Sub(point).Length(), 1))
			})
		}
	}
	if shared < 1000 {
		t.Errorf("only %d corners were shared", shared)
	}
}

package roundtrip

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	library "github.com/qmuntal/gltf"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/export/glb"
	"github.com/galley/galley/internal/packtest"
)

func ExampleEncode() {
	var raw modelbuild.Model
	raw.AddMesh("Ramp", modelbuild.Primitive{Material: model.None, Mesh: mesh.Mesh{
		Positions: []vec.Vec3{{0, 0, 0}, {2, 0, 0}, {0, 1, -3}},
		Indices:   []uint32{0, 1, 2},
	}})
	built, _ := modelbuild.Build(context.Background(), &raw, modelbuild.NewOptions(nil, nil), new(modelbuild.Warnings))

	file, err := glb.Encode(built.Data, glb.Options{})
	if err != nil {
		panic(err)
	}
	var doc library.Document
	_ = library.NewDecoder(bytes.NewReader(file)).Decode(&doc)
	positions := doc.Accessors[doc.Meshes[0].Primitives[0].Attributes[library.POSITION]]
	fmt.Println(doc.Nodes[0].Name, positions.Min, positions.Max)
	// Output: Ramp [0 0 -3] [2 1 0]
}

// lamp has a value that is not the default wherever a model can.
const lamp = `{"asset":{"version":"2.0","copyright":"CC0","extras":{"by":"\"x\""},"extensions":{"KHR_xmp_json_ld":{"packet":0}}},"extras":[1.50,null,false,{}],
"scenes":[{"name":"Lit","nodes":[0],"extras":{"fog":true}},{"nodes":[3]}],
"cameras":[{"name":"Eye","type":"perspective","perspective":{"yfov":0.7,"znear":0.1},"extras":{"f":2.8}},{"type":"orthographic","orthographic":{"xmag":1,"ymag":2,"znear":0,"zfar":9}}],
"extensions":{"KHR_xmp_json_ld":{"packets":[{"dc:title":"Lamp"}]},"KHR_materials_variants":{"variants":[{"name":"Off"}]},"KHR_lights_punctual":{"lights":[{"type":"spot","name":"Beam","color":[1,0.5,0],"intensity":0,"range":3,"spot":{"innerConeAngle":0.1,"outerConeAngle":0.2}},{"type":"directional","extras":{"flicker":1}}]}},
"nodes":[
 {"name":"Lamp","mesh":0,"weights":[0.25,0],"children":[1,2],"translation":[1,2,3],"rotation":[0,1,0,0],"scale":[-1,1,1],
  "extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}},
 {"scale":[0,0,0],"camera":0,"extras":{"z":1,"a":2},"extensions":{"KHR_lights_punctual":{"light":0}}},{"extensions":{"KHR_lights_punctual":{"light":1},"KHR_node_visibility":{"visible":false}}},{"mesh":0,"camera":1}],
"meshes":[{"extras":{"targetNames":["Bent",""],"lod":0},"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0},{}],"material":0,"extras":{"part":"shade"},"extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[0]}]}}},{"attributes":{"POSITION":0},"mode":0,"material":1}]}],
"materials":[
 {"name":"Glass","alphaMode":"MASK","alphaCutoff":0,"doubleSided":true,"emissiveFactor":[1,0,0.5],"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4},
   "KHR_materials_ior":{},"KHR_materials_volume":{"attenuationColor":[1,0,0]},"KHR_materials_clearcoat":{"clearcoatFactor":0.5,"clearcoatNormalTexture":{"index":1,"scale":2}}},"extras":{"sound":"tink"},
  "pbrMetallicRoughness":{"baseColorFactor":[0,0,0,0],"metallicFactor":0,"roughnessFactor":0.1},
  "normalTexture":{"index":0,"scale":0,"extensions":{"KHR_texture_transform":{"offset":[1,2],"scale":[0,0],"rotation":0.5,"texCoord":1}}},
  "occlusionTexture":{"index":1,"strength":0.5}},
 {"alphaMode":"BLEND","extensions":{"KHR_materials_unlit":{}}}],
"textures":[{"source":0,"sampler":0},{"source":0}],"images":[{"uri":"a.png"}],"samplers":[{"wrapS":33071,"wrapT":33648,"magFilter":9728,"minFilter":9985}],
"accessors":[{"bufferView":0,"componentType":5120,"count":3,"type":"VEC3"}],"bufferViews":[{"buffer":0,"byteLength":9}],"buffers":[{"uri":"data:,%00%00%00%01%00%00%00%02%00"}]}`

func TestAnExportCooksToTheSameTables(t *testing.T) {
	data, options, err := cook(t, fstest.MapFS{"lamp": {Data: []byte(lamp)}}, "lamp")
	if err != nil {
		t.Fatal(err)
	}
	file, err := glb.Encode(data, options)
	if err != nil {
		t.Fatal(err)
	}
	again, _, err := cook(t, fstest.MapFS{"lamp": {Data: file}}, "lamp")
	if err != nil {
		t.Fatal(err)
	}
	want, _ := model.Open(data)
	got, _ := model.Open(again)
	if len(want.Lights) != 2 || len(want.Instances) != 3 || want.Materials[0].Maps[model.NormalMap].UVSet != 1 {
		t.Fatalf("the import lost something: %+v", want)
	}
	if !slices.Equal(got.Materials, want.Materials) || !slices.Equal(got.Lights, want.Lights) || !slices.Equal(got.Nodes, want.Nodes) ||
		!slices.Equal(got.Rest, want.Rest) || !slices.Equal(got.Instances, want.Instances) || !slices.Equal(got.Weights, want.Weights) ||
		!slices.Equal(got.Meshes, want.Meshes) || !bytes.Equal(got.Text, want.Text) || got.Bounds != want.Bounds {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	_, wantSections := packtest.Sections(data)
	_, gotSections := packtest.Sections(again)
	for i := model.Layout.Sections - model.Layout.Optional; i < model.Layout.Sections; i++ {
		if len(wantSections[i]) == 0 || !bytes.Equal(gotSections[i], wantSections[i]) {
			t.Errorf("section %d: got %v, want %v", i, gotSections[i], wantSections[i])
		}
	}
}

func TestRefusals(t *testing.T) {
	data, options, err := cook(t, os.DirFS("../../../../../assets"), "units/worker.glb")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := glb.Encode(data, glb.Options{LOD: 9}); err == nil || !strings.Contains(err.Error(), "no LOD 9") {
		t.Errorf("LOD 9: %v", err)
	}
	options.Texture = func(int) (glb.Image, error) { return glb.Image{}, os.ErrNotExist }
	if _, err := glb.Encode(data, options); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing texture: %v", err)
	}
	cooked, _ := model.Open(data)
	cooked.Primitives[0].VertexCount = 1
	if _, err := glb.Encode(data, glb.Options{}); !errors.Is(err, blob.ErrMalformed) {
		t.Errorf("a damaged blob: %v", err)
	}
}

package describe

import (
	"encoding/json"

	"github.com/galley/galley/formats/shader"
)

type shaderBinding struct {
	Group   uint32 `json:"group"`
	Binding uint32 `json:"binding"`
	Kind    string `json:"kind"`
	Slot    uint8  `json:"slot"`
}

type entryPoint struct {
	Name             string          `json:"name"`
	Stage            string          `json:"stage"`
	Samplers         uint8           `json:"samplers"`
	StorageTextures  uint8           `json:"storage_textures"`
	StorageBuffers   uint8           `json:"storage_buffers"`
	WritableTextures uint8           `json:"writable_textures"`
	WritableBuffers  uint8           `json:"writable_buffers"`
	Uniforms         uint8           `json:"uniform_buffers"`
	Bindings         []shaderBinding `json:"bindings"`
}

func describeShader(data []byte) ([]byte, error) {
	cooked, err := shader.Open(data)
	if err != nil {
		return nil, err
	}
	points := []entryPoint{}
	for _, e := range cooked.Entries {
		bindings, c := []shaderBinding{}, e.Counts
		for _, r := range cooked.ResourcesOf(&e) {
			bindings = append(bindings, shaderBinding{r.Group, r.Binding, r.Kind.String(), r.Slot})
		}
		points = append(points, entryPoint{
			cooked.String(e.Name), e.Stage.String(), c.Samplers, c.StorageTextures, c.StorageBuffers, c.WritableTextures, c.WritableBuffers, c.Uniforms, bindings,
		})
	}
	return json.Marshal(map[string][]entryPoint{"entry_points": points})
}

package gltf

import (
	"maps"
	"math"

	json "github.com/goccy/go-json"

	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// These types hold only what cooking reads, and have no decoding methods of
// their own. A character is mostly JSON, and so it is decoded in one pass.

// whole is a count, an offset or an index. JSON may spell it as 3.0 or 3e0.
type whole float64

// int returns -1 for a number that is negative, fractional or absurd.
func (w whole) int() int {
	if w < 0 || w > math.MaxInt32 || w != whole(int32(w)) {
		return -1
	}
	return int(w)
}

type document struct {
	Asset struct {
		Version    string          `json:"version"`
		MinVersion string          `json:"minVersion"`
		Copyright  json.RawMessage `json:"copyright"`
		Extras     json.RawMessage `json:"extras"`
		Extensions struct {
			Metadata struct {
				Packet *whole `json:"packet"`
			} `json:"KHR_xmp_json_ld"`
		} `json:"extensions"`
	} `json:"asset"`
	ExtensionsUsed     []string `json:"extensionsUsed"`
	ExtensionsRequired []string `json:"extensionsRequired"`
	Extensions         struct {
		Lights struct {
			Lights []light `json:"lights"`
		} `json:"KHR_lights_punctual"`
		Variants struct {
			Variants []struct {
				Name string `json:"name"`
			} `json:"variants"`
		} `json:"KHR_materials_variants"`
		Metadata struct {
			Packets []json.RawMessage `json:"packets"`
		} `json:"KHR_xmp_json_ld"`
	} `json:"extensions"`
	Extras json.RawMessage `json:"extras"`

	Scene  *whole `json:"scene"`
	Scenes []struct {
		Name   string          `json:"name"`
		Nodes  []whole         `json:"nodes"`
		Extras json.RawMessage `json:"extras"`
	} `json:"scenes"`
	Nodes       []node       `json:"nodes"`
	Meshes      []meshObject `json:"meshes"`
	Skins       []skin       `json:"skins"`
	Cameras     []camera     `json:"cameras"`
	Animations  []animation  `json:"animations"`
	Materials   []material   `json:"materials"`
	Textures    []texture    `json:"textures"`
	Samplers    []sampler    `json:"samplers"`
	Images      []image      `json:"images"`
	Accessors   []accessor   `json:"accessors"`
	BufferViews []bufferView `json:"bufferViews"`
	Buffers     []buffer     `json:"buffers"`
}

type node struct {
	Name        string    `json:"name"`
	Children    []whole   `json:"children"`
	Mesh        *whole    `json:"mesh"`
	Skin        *whole    `json:"skin"`
	Camera      *whole    `json:"camera"`
	Matrix      []float64 `json:"matrix"`
	Translation []float64 `json:"translation"`
	Rotation    []float32 `json:"rotation"`
	Scale       []float32 `json:"scale"`
	Weights     []float32 `json:"weights"`
	Extensions  struct {
		Light *struct {
			Light whole `json:"light"`
		} `json:"KHR_lights_punctual"`
		Instancing struct {
			Attributes attributes `json:"attributes"`
		} `json:"EXT_mesh_gpu_instancing"`
		Visibility struct {
			Visible *bool `json:"visible"`
		} `json:"KHR_node_visibility"`
	} `json:"extensions"`
	Extras json.RawMessage `json:"extras"`
}

// attributes names accessors by their meaning.
type attributes map[string]whole

type meshObject struct {
	Name       string          `json:"name"`
	Primitives []primitive     `json:"primitives"`
	Weights    []float32       `json:"weights"`
	Extras     json.RawMessage `json:"extras"`
}

type primitive struct {
	Attributes attributes   `json:"attributes"`
	Indices    *whole       `json:"indices"`
	Material   *whole       `json:"material"`
	Mode       *whole       `json:"mode"`
	Targets    []attributes `json:"targets"`
	Extensions struct {
		Draco    *dracoPrimitive `json:"KHR_draco_mesh_compression"`
		Variants struct {
			Mappings []struct {
				Material whole   `json:"material"`
				Variants []whole `json:"variants"`
			} `json:"mappings"`
		} `json:"KHR_materials_variants"`
	} `json:"extensions"`
	Extras json.RawMessage `json:"extras"`

	// swaps are the mappings, once their materials have been selected.
	swaps []model.Swap
}

type skin struct {
	Name                string          `json:"name"`
	Joints              []whole         `json:"joints"`
	InverseBindMatrices *whole          `json:"inverseBindMatrices"`
	Extras              json.RawMessage `json:"extras"`
}

type light struct {
	Name      string    `json:"name"`
	Type      string    `json:"type"`
	Color     []float32 `json:"color"`
	Intensity *float32  `json:"intensity"`
	Range     float32   `json:"range"`
	Spot      struct {
		InnerConeAngle float32  `json:"innerConeAngle"`
		OuterConeAngle *float32 `json:"outerConeAngle"`
	} `json:"spot"`
	Extras json.RawMessage `json:"extras"`
}

type camera struct {
	Name         string          `json:"name"`
	Type         string          `json:"type"`
	Perspective  *lens           `json:"perspective"`
	Orthographic *lens           `json:"orthographic"`
	Extras       json.RawMessage `json:"extras"`
}

type lens struct {
	YFov        float32 `json:"yfov"`
	AspectRatio float32 `json:"aspectRatio"`
	XMag        float32 `json:"xmag"`
	YMag        float32 `json:"ymag"`
	ZNear       float32 `json:"znear"`
	ZFar        float32 `json:"zfar"`
}

type animation struct {
	Name     string             `json:"name"`
	Channels []animationChannel `json:"channels"`
	Samplers []animationSampler `json:"samplers"`
	Extras   json.RawMessage    `json:"extras"`
}

type animationChannel struct {
	Sampler whole `json:"sampler"`
	Target  struct {
		Node       *whole `json:"node"`
		Path       string `json:"path"`
		Extensions *struct {
			Pointer struct {
				Pointer string `json:"pointer"`
			} `json:"KHR_animation_pointer"`
		} `json:"extensions"`
	} `json:"target"`
}

type animationSampler struct {
	Input         whole  `json:"input"`
	Output        whole  `json:"output"`
	Interpolation string `json:"interpolation"`
}

type material struct {
	Name string `json:"name"`
	PBR  struct {
		BaseColorFactor          []float32   `json:"baseColorFactor"`
		BaseColorTexture         *textureUse `json:"baseColorTexture"`
		MetallicFactor           *float32    `json:"metallicFactor"`
		RoughnessFactor          *float32    `json:"roughnessFactor"`
		MetallicRoughnessTexture *textureUse `json:"metallicRoughnessTexture"`
	} `json:"pbrMetallicRoughness"`
	NormalTexture    *textureUse     `json:"normalTexture"`
	OcclusionTexture *textureUse     `json:"occlusionTexture"`
	EmissiveTexture  *textureUse     `json:"emissiveTexture"`
	EmissiveFactor   vec.Vec3        `json:"emissiveFactor"`
	AlphaMode        string          `json:"alphaMode"`
	AlphaCutoff      *float32        `json:"alphaCutoff"`
	DoubleSided      bool            `json:"doubleSided"`
	Extras           json.RawMessage `json:"extras"`
	RawExtensions    json.RawMessage `json:"extensions"`

	// decodeMaterialExtensions fills these.
	NamedExtensions map[string]json.RawMessage `json:"-"`
	Extensions      struct {
		Unlit    *struct{} `json:"KHR_materials_unlit"`
		Emissive struct {
			Strength *float32 `json:"emissiveStrength"`
		} `json:"KHR_materials_emissive_strength"`
		SpecularGlossiness *specularGlossiness `json:"KHR_materials_pbrSpecularGlossiness"`
	} `json:"-"`
}

type specularGlossiness struct {
	DiffuseFactor    []float32   `json:"diffuseFactor"`
	DiffuseTexture   *textureUse `json:"diffuseTexture"`
	SpecularFactor   []float32   `json:"specularFactor"`
	GlossinessFactor *float32    `json:"glossinessFactor"`
	Texture          *textureUse `json:"specularGlossinessTexture"`
}

type textureUse struct {
	Index      *whole   `json:"index"`
	TexCoord   whole    `json:"texCoord"`
	Scale      *float32 `json:"scale"`
	Strength   *float32 `json:"strength"`
	Extensions struct {
		Transform struct {
			Offset   vec.Vec2  `json:"offset"`
			Rotation float32   `json:"rotation"`
			Scale    []float32 `json:"scale"`
			TexCoord *whole    `json:"texCoord"`
		} `json:"KHR_texture_transform"`
	} `json:"extensions"`
}

type texture struct {
	Sampler    *whole `json:"sampler"`
	Source     *whole `json:"source"`
	Extensions struct {
		WebP  *otherSource `json:"EXT_texture_webp"`
		Basis *otherSource `json:"KHR_texture_basisu"`
		AVIF  *struct{}    `json:"EXT_texture_avif"`
		DDS   *otherSource `json:"MSFT_texture_dds"`
	} `json:"extensions"`
}

// otherSource is an image that an extension offers in place of a texture's own.
type otherSource struct {
	Source *whole `json:"source"`
}

type sampler struct {
	MagFilter whole `json:"magFilter"`
	MinFilter whole `json:"minFilter"`
	WrapS     whole `json:"wrapS"`
	WrapT     whole `json:"wrapT"`
}

type image struct {
	Name       string `json:"name"`
	URI        string `json:"uri"`
	BufferView *whole `json:"bufferView"`
}

type accessor struct {
	BufferView    *whole  `json:"bufferView"`
	ByteOffset    whole   `json:"byteOffset"`
	ComponentType whole   `json:"componentType"`
	Count         whole   `json:"count"`
	Type          string  `json:"type"`
	Normalized    bool    `json:"normalized"`
	Sparse        *sparse `json:"sparse"`

	// unpacked is set in the accessors that unpackDraco adds, and is their elements.
	unpacked *run
}

type sparse struct {
	Count   whole `json:"count"`
	Indices struct {
		BufferView    whole `json:"bufferView"`
		ByteOffset    whole `json:"byteOffset"`
		ComponentType whole `json:"componentType"`
	} `json:"indices"`
	Values struct {
		BufferView whole `json:"bufferView"`
		ByteOffset whole `json:"byteOffset"`
	} `json:"values"`
}

type bufferView struct {
	Buffer     whole `json:"buffer"`
	ByteOffset whole `json:"byteOffset"`
	ByteLength whole `json:"byteLength"`
	ByteStride whole `json:"byteStride"`
	Extensions *struct {
		EXT *compressedView `json:"EXT_meshopt_compression"`
		KHR *compressedView `json:"KHR_meshopt_compression"`
	} `json:"extensions"`
}

type compressedView struct {
	Buffer     whole  `json:"buffer"`
	ByteOffset whole  `json:"byteOffset"`
	ByteLength whole  `json:"byteLength"`
	ByteStride whole  `json:"byteStride"`
	Count      whole  `json:"count"`
	Mode       string `json:"mode"`
	Filter     string `json:"filter"`
}

type buffer struct {
	URI string `json:"uri"`
}

// or returns an optional value, or its default.
func or[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

// factor returns a colour or a scale. Lanes that the file leaves out, as when it
// gives a colour no alpha, are one.
func factor[T vec.Vec2 | vec.Vec3 | vec.Vec4](given []float32) (value T) {
	for i := range len(value) {
		value[i] = 1
		if i < len(given) {
			value[i] = given[i]
		}
	}
	return value
}

// forgetUnset clears the optional numbers that are -1, which is how libraries in
// C and C# hold one that is absent, and how some exporters then write it.
func (d *document) forgetUnset() {
	forget(&d.Scene)
	for i := range d.Nodes {
		forget(&d.Nodes[i].Mesh, &d.Nodes[i].Skin, &d.Nodes[i].Camera)
	}
	for _, mesh := range d.Meshes {
		for i := range mesh.Primitives {
			p := &mesh.Primitives[i]
			forget(&p.Indices, &p.Material, &p.Mode)
			maps.DeleteFunc(p.Attributes, func(_ string, index whole) bool { return index == unset })
		}
	}
	for i := range d.Skins {
		forget(&d.Skins[i].InverseBindMatrices)
	}
	for i := range d.Textures {
		forget(&d.Textures[i].Sampler, &d.Textures[i].Source)
	}
	for i := range d.Images {
		forget(&d.Images[i].BufferView)
	}
	for i := range d.Accessors {
		forget(&d.Accessors[i].BufferView)
	}
}

const unset whole = -1

func forget(numbers ...**whole) {
	for _, number := range numbers {
		if or(*number, 0) == unset {
			*number = nil
		}
	}
}

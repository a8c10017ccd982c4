package modelbuild

import (
	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// Model is a model as an importer or a generator describes it. Build never
// changes it, so its slices may be shared.
type Model struct {
	// Nodes keep their indices when cooked. A parent comes before its children.
	// Build may add some at the end.
	Nodes     []Node
	Meshes    []Mesh
	Materials []Material
	Skins     []Skin
	Lights    []Light
	// Scenes starts with the one that is shown. It may be empty.
	Scenes []Scene
	// Variants names the material variants.
	Variants []string
	// Extras, AssetExtras and Metadata are those of model.OfFile, OfAsset and OfMetadata.
	Extras, AssetExtras, Metadata Extras
	Copyright                     string
	// ReadError is the farthest that the importer moved a vertex to fit it in floats, in the source's units.
	ReadError float32
	// Clips are the part names of the model's clips.
	Clips []string
	// ClipExtras is empty, or has those of each of Clips.
	ClipExtras []Extras
	// CookClips returns those parts, if there are any. Build calls it once it
	// has measured the model, and then measures the skins in the clips' poses.
	CookClips func(Rig) ([]importer.Part, error)
}

// Scene is a named set of roots, which Node.Scenes lists.
type Scene struct {
	Name   string
	Extras Extras
}

// Node is one place in the tree. Start from NewNode.
type Node struct {
	Name string
	// Parent, Mesh, Skin and Light are indices, or model.None.
	Parent, Mesh, Skin, Light int32
	Rest                      vec.Transform
	// ReadError is how far the importer moved its translation to fit it in floats, in the source's units.
	ReadError float32
	// Weights are the defaults for the mesh's morph targets. Missing ones are zero.
	Weights   []float32
	Instances []vec.Transform
	Camera    *Camera
	Extras    Extras
	// Scenes lists those that a root is in, if the model has several.
	Scenes []uint32
	// Hidden keeps the mesh and the light out of sight and of the bounds.
	// Invisible says that this node is the cause, and not its parent or its scene.
	Hidden, Invisible bool
}

// NewNode returns a root at the origin that holds nothing.
func NewNode(name string) Node {
	return Node{Name: name, Parent: model.None, Mesh: model.None, Skin: model.None, Light: model.None, Rest: vec.Identity()}
}

// Mesh is what one node draws.
type Mesh struct {
	Name       string
	Primitives []Primitive
	// Targets has a name, which may be empty, for each morph target.
	Targets []string
	Extras  Extras
}

// Primitive is geometry with its material. Build adds flat normals to
// triangles that have none, and tangents where a normal map needs them.
type Primitive struct {
	mesh.Mesh
	// Material is an index, or model.None for glTF's default material.
	Material int32
	// Swaps are in order of variant. Build fills in their Primitive.
	Swaps  []model.Swap
	Extras Extras
	// Key, if it is not empty, promises that primitives with the same key have
	// the same geometry. Meshes that differ only in materials then share theirs.
	Key string
}

// Material is a named material. Start from NewMaterial, and give it textures
// with Slots.Bind.
type Material struct {
	Name string
	model.Material
	// Properties are in order. Build fills in their Material.
	Properties []model.MaterialProperty
	Extras     Extras
}

// NewMaterial returns glTF's default material under a name.
func NewMaterial(name string) Material {
	return Material{Name: name, Material: model.DefaultMaterial()}
}

// Skin binds a mesh to nodes.
type Skin struct {
	Name   string
	Joints []uint32
	// InverseBinds has a matrix for each joint.
	InverseBinds []vec.Mat4
	Extras       Extras
}

// Light is a named light.
type Light struct {
	Name string
	model.Light
	Extras Extras
}

// Camera is a named camera. Build fills in its Node.
type Camera struct {
	Name string
	model.Camera
	Extras Extras
}

// AddMesh adds a mesh and a root node of the same name that draws it.
func (m *Model) AddMesh(name string, primitives ...Primitive) {
	node := NewNode(name)
	node.Mesh = int32(len(m.Meshes))
	m.Nodes = append(m.Nodes, node)
	m.Meshes = append(m.Meshes, Mesh{Name: name, Primitives: primitives})
}

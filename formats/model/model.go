// Package model is the layout of a cooked model: a tree of nodes, and the
// meshes, materials, skins, lights, cameras and extras that hang from it. Its
// vertex and index sections go to a GPU as they lie.
// docs/formats/model.md has every byte.
//
// Open is enough for a blob that the game's own cooker made. Call Validate on
// any other before using it.
package model

import (
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// Layout names this version of the format.
var Layout = blob.Layout{Kind: asset.Model, Version: 1, Sections: sectionCount, Optional: sectionCount - sectionScenes}

const (
	sectionSummary = iota
	sectionNodes
	sectionParents
	sectionRest
	sectionInstances
	sectionWeights
	sectionMeshes
	sectionPrimitives
	sectionAttributes
	sectionLODs
	sectionMaterials
	sectionSkins
	sectionJoints
	sectionInverseBinds
	sectionLights
	sectionNames
	sectionText
	sectionIndices
	sectionVertices
	sectionScenes
	sectionAttachments
	sectionValues
	sectionProperties
	sectionCameras
	sectionVariants
	sectionSwaps
	sectionHidden
	sectionRoots
	sectionCount
)

// None stands where an index names nothing.
const None = -1

// Model is a view of a blob's sections, which must not be changed.
type Model struct {
	*Summary
	// Nodes, Parents and Rest have an element for each node. A parent comes
	// before its children, and a root's parent is None. A rotation has unit
	// length only as nearly as its source was rounded.
	Nodes   []Node
	Parents []int32
	Rest    []vec.Transform
	// Instances are relative to the node that draws them.
	Instances []vec.Transform
	// Weights are the default morph weights of all nodes.
	Weights    []float32
	Meshes     []Mesh
	Primitives []Primitive
	Attributes []Attribute
	LODs       []LOD
	Materials  []Material
	Skins      []Skin
	// Joints are node indices, and InverseBinds has a matrix for each.
	Joints       []uint32
	InverseBinds []vec.Mat4
	Lights       []Light
	// Names lists the names of clips and of morph targets.
	Names      []blob.Text
	Text       []byte
	IndexData  []byte
	VertexData []byte

	// Scenes has the name of each scene. Nodes shows the first. A model that
	// lists none has one, with no name.
	Scenes []blob.Text
	// Attachments and Values are read through Extras.
	Attachments []Attachment
	Values      []Value
	// Properties are in order of material, and are read through Property.
	Properties []MaterialProperty
	// Cameras are in order of node.
	Cameras []Camera
	// Variants has the name of each material variant, and MaterialIn reads Swaps.
	Variants []blob.Text
	Swaps    []Swap
	// Hidden is in order of node, and is read through Reveal.
	Hidden []Hidden
	// Roots is empty unless there are several scenes.
	Roots []Root
}

// Summary holds the facts about a whole model.
type Summary struct {
	// Bounds holds every vertex that is shown at rest, in model space.
	Bounds Box
	// PositionError is the farthest that cooking moved a vertex at rest, in
	// metres of model space.
	PositionError float32
	// UVError is the most that cooking changed a texture coordinate.
	UVError float32
	// Slots is the number of reference slots.
	Slots uint32
	// Clips is a range of Names. Each is a part name, such as "clip/Walk",
	// from which asset.ID.Part derives the clip's id.
	Clips Range
}

// Range is a run of elements in another section.
type Range struct {
	First, Count uint32
}

// Slice returns the elements of section that r names.
func Slice[T any](section []T, r Range) []T { return section[r.First:][:r.Count] }

// Box is an axis-aligned box. That of an empty model is all zero.
type Box struct {
	Min, Max vec.Vec3
}

// Extent returns the length of the longest side.
func (b Box) Extent() float32 {
	size := b.Max.Sub(b.Min)
	return max(size[0], size[1], size[2])
}

// Node is what hangs from one place in the tree.
type Node struct {
	Name blob.Text
	// Mesh, Skin and Light are indices, or None. A skinned mesh is placed by
	// its joints alone, and ignores its own node's transform.
	Mesh, Skin, Light int32
	// Weights has one weight for each of the mesh's morph targets.
	Weights Range
	// Instances is empty for a mesh that is drawn once.
	Instances Range
}

// Mesh is the primitives that one node draws. They share one position grid.
type Mesh struct {
	Name       blob.Text
	Primitives Range
	// Targets is a range of Names, with one for each morph target.
	Targets Range
	// Bounds is in the mesh's own space, before morphing and skinning.
	Bounds Box
}

// Topology says what a primitive's indices list.
type Topology uint8

// The topologies. Strips, loops and fans are cooked to lists.
const (
	Triangles Topology = iota
	Lines
	Points
)

// Corners returns how many indices make one element.
func (t Topology) Corners() int { return 3 - int(t) }

// Primitive is one draw call. Two may share all but their Material.
type Primitive struct {
	Material    uint32
	VertexCount uint32
	Vertices    Stream
	// Deltas holds VertexCount records for each morph target in turn. It has
	// no attributes if no target moves this primitive.
	Deltas Stream
	// LODs starts with the full mesh, and each later one is coarser.
	LODs     Range
	Topology Topology
	// IndexSize is 2 or 4 bytes.
	IndexSize uint8
	_         uint16
}

// Geometry returns p without its material. It is equal for primitives that
// share their vertices and indices.
func (p Primitive) Geometry() Primitive {
	p.Material = 0
	return p
}

// LOD is one list of indices into its primitive's vertices.
type LOD struct {
	// Offset is in bytes from the start of IndexData, and a multiple of 4.
	Offset uint32
	Count  uint32
	// Error is how far it strays from the full mesh, in the mesh's own units.
	Error float32
}

// Skin binds a mesh to nodes. A vertex's joint numbers count from Joints.First.
type Skin struct {
	Name blob.Text
	// Joints is a range of both Joints and InverseBinds.
	Joints Range
}

// LightType is the shape of a light.
type LightType uint32

// The types of light. Directional and Spot shine along their node's -Z.
const (
	Directional LightType = iota
	Point
	Spot
)

// Light is a punctual light, in the terms of KHR_lights_punctual.
type Light struct {
	Name  blob.Text
	Type  LightType
	Color vec.Vec3
	// Intensity is in lux for a Directional light, and otherwise in candela.
	Intensity float32
	// Range is in metres. Zero has no limit.
	Range float32
	// InnerCone and OuterCone are a Spot's angles from its axis, in radians.
	InnerCone, OuterCone float32
}

// Open views data as a model. It checks the header and the bounds of each
// section, and neither copies nor allocates.
func Open(data []byte) (m Model, err error) {
	view, err := Layout.Open(data)
	if err != nil {
		return m, err
	}
	m.Summary = blob.Record[Summary](&view, sectionSummary)
	m.Nodes = blob.Section[Node](&view, sectionNodes)
	m.Parents = blob.Section[int32](&view, sectionParents)
	m.Rest = blob.Section[vec.Transform](&view, sectionRest)
	m.Instances = blob.Section[vec.Transform](&view, sectionInstances)
	m.Weights = blob.Section[float32](&view, sectionWeights)
	m.Meshes = blob.Section[Mesh](&view, sectionMeshes)
	m.Primitives = blob.Section[Primitive](&view, sectionPrimitives)
	m.Attributes = blob.Section[Attribute](&view, sectionAttributes)
	m.LODs = blob.Section[LOD](&view, sectionLODs)
	m.Materials = blob.Section[Material](&view, sectionMaterials)
	m.Skins = blob.Section[Skin](&view, sectionSkins)
	m.Joints = blob.Section[uint32](&view, sectionJoints)
	m.InverseBinds = blob.Section[vec.Mat4](&view, sectionInverseBinds)
	m.Lights = blob.Section[Light](&view, sectionLights)
	m.Names = blob.Section[blob.Text](&view, sectionNames)
	m.Text = blob.Section[byte](&view, sectionText)
	m.IndexData = blob.Section[byte](&view, sectionIndices)
	m.VertexData = blob.Section[byte](&view, sectionVertices)
	m.Scenes = blob.Section[blob.Text](&view, sectionScenes)
	m.Attachments = blob.Section[Attachment](&view, sectionAttachments)
	m.Values = blob.Section[Value](&view, sectionValues)
	m.Properties = blob.Section[MaterialProperty](&view, sectionProperties)
	m.Cameras = blob.Section[Camera](&view, sectionCameras)
	m.Variants = blob.Section[blob.Text](&view, sectionVariants)
	m.Swaps = blob.Section[Swap](&view, sectionSwaps)
	m.Hidden = blob.Section[Hidden](&view, sectionHidden)
	m.Roots = blob.Section[Root](&view, sectionRoots)
	return m, view.Err()
}

// Encode writes m as a blob.
func (m *Model) Encode() []byte {
	return Layout.Encode(slices.Concat(m.tables(), [][]byte{m.IndexData, m.VertexData}, m.optionalTables())...)
}

// EncodeWithRoom is Encode with that many zeros in place of the indices and the
// vertices, for a writer that opens the blob and fills them in.
func (m *Model) EncodeWithRoom(indexBytes, vertexBytes int) []byte {
	return Layout.EncodeAroundRoom(m.tables(), []int{indexBytes, vertexBytes}, m.optionalTables())
}

// tables returns the sections before the indices.
func (m *Model) tables() [][]byte {
	return [][]byte{
		sectionSummary:      blob.Bytes([]Summary{*m.Summary}),
		sectionNodes:        blob.Bytes(m.Nodes),
		sectionParents:      blob.Bytes(m.Parents),
		sectionRest:         blob.Bytes(m.Rest),
		sectionInstances:    blob.Bytes(m.Instances),
		sectionWeights:      blob.Bytes(m.Weights),
		sectionMeshes:       blob.Bytes(m.Meshes),
		sectionPrimitives:   blob.Bytes(m.Primitives),
		sectionAttributes:   blob.Bytes(m.Attributes),
		sectionLODs:         blob.Bytes(m.LODs),
		sectionMaterials:    blob.Bytes(m.Materials),
		sectionSkins:        blob.Bytes(m.Skins),
		sectionJoints:       blob.Bytes(m.Joints),
		sectionInverseBinds: blob.Bytes(m.InverseBinds),
		sectionLights:       blob.Bytes(m.Lights),
		sectionNames:        blob.Bytes(m.Names),
		sectionText:         m.Text,
	}
}

// optionalTables returns the sections after the vertices.
func (m *Model) optionalTables() [][]byte {
	return [][]byte{
		sectionScenes:      blob.Bytes(m.Scenes),
		sectionAttachments: blob.Bytes(m.Attachments),
		sectionValues:      blob.Bytes(m.Values),
		sectionProperties:  blob.Bytes(m.Properties),
		sectionCameras:     blob.Bytes(m.Cameras),
		sectionVariants:    blob.Bytes(m.Variants),
		sectionSwaps:       blob.Bytes(m.Swaps),
		sectionHidden:      blob.Bytes(m.Hidden),
		sectionRoots:       blob.Bytes(m.Roots),
	}[sectionScenes:]
}

// Name returns a name as a view of the blob.
func (m *Model) Name(name blob.Text) string { return name.In(m.Text) }

// ClipName returns the part name of clip i, such as "clip/Walk".
func (m *Model) ClipName(i int) string { return m.Name(Slice(m.Names, m.Clips)[i]) }

// FindClip returns the place in Clips of the one with a name such as "Walk", or None.
func (m *Model) FindClip(name string) int {
	return slices.IndexFunc(Slice(m.Names, m.Clips), func(part blob.Text) bool { return strings.TrimPrefix(m.Name(part), "clip/") == name })
}

// FindNode returns the first node with that name, or None.
func (m *Model) FindNode(name string) int {
	for i := range m.Nodes {
		if m.Name(m.Nodes[i].Name) == name {
			return i
		}
	}
	return None
}

// LOD returns one of p's levels, or its coarsest if it has no more.
func (m *Model) LOD(p *Primitive, level int) LOD {
	levels := Slice(m.LODs, p.LODs)
	return levels[min(level, len(levels)-1)]
}

// AppendIndices appends the indices of one of p's levels.
func (m *Model) AppendIndices(indices []uint32, p *Primitive, lod LOD) []uint32 {
	data := m.IndexData[lod.Offset:]
	if p.IndexSize == 4 {
		return append(indices, blob.Cast[uint32](data)[:lod.Count]...)
	}
	for _, index := range blob.Cast[uint16](data)[:lod.Count] {
		indices = append(indices, uint32(index))
	}
	return indices
}

// Levels returns the most LODs that any primitive has, and at least one.
func (m *Model) Levels() int {
	levels := 1
	for i := range m.Primitives {
		levels = max(levels, int(m.Primitives[i].LODs.Count))
	}
	return levels
}

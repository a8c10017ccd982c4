// Package shader is the layout of a cooked shader: for each entry point its
// SPIR-V, its Metal source, and the resources that it binds, in the slots that
// SDL_GPU expects. docs/formats/shader.md has every byte.
//
// Open is enough for a blob that the game's own cooker made. Call Validate on
// any other, and read in docs/shaders.md what that cannot promise.
package shader

import (
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// Layout names this version of the format.
var Layout = blob.Layout{Kind: asset.Shader, Version: 1, Sections: sectionCount}

const (
	sectionEntries = iota
	sectionResources
	sectionWords
	sectionText
	sectionCount
)

// MaxLocations is the number of inputs, and of outputs, that an entry point may have.
const MaxLocations = 16

// Shader is a view of a blob's sections, which must not be changed. That of a
// file that is only included has no entries.
type Shader struct {
	Entries   []Entry
	Resources []Resource
	Words     []uint32
	Text      []byte
}

// Stage is the part of a pipeline that an entry point is for.
type Stage uint32

// The stages.
const (
	Vertex Stage = iota
	Fragment
	Compute
)

func (s Stage) String() string {
	return [...]string{"vertex", "fragment", "compute", "unknown"}[min(s, Compute+1)]
}

// Range is a run of elements in another section.
type Range struct {
	First, Count uint32
}

// Entry is one entry point, compiled by itself.
type Entry struct {
	// Name is that of the function in WGSL and in SPIR-V.
	Name blob.Text
	// Metal is the source in the Metal Shading Language, and MetalName its function.
	Metal, MetalName blob.Text
	// Code is a range of Words that holds a SPIR-V 1.3 module.
	Code      Range
	Resources Range
	Stage     Stage
	// Workgroup is the size of a compute shader's workgroup.
	Workgroup [3]uint32
	Counts    Counts
	Ports
}

// Ports are an entry point's inputs and outputs, by location.
type Ports struct {
	Inputs, Outputs [MaxLocations]Port
}

// Port is the type at one location: one of the scalars plus a count of lanes,
// from 1 to 4. Zero is a location that is not used.
type Port uint8

// The scalars.
const (
	Float Port = (iota + 1) << 4
	Signed
	Unsigned
)

// Scalar returns p without its lanes.
func (p Port) Scalar() Port { return p &^ 15 }

// Counts are the numbers of slots that an entry point binds, as SDL_GPU asks for them.
type Counts struct {
	// Samplers counts pairs of a texture and a sampler.
	Samplers                          uint8
	StorageTextures, StorageBuffers   uint8
	WritableTextures, WritableBuffers uint8
	Uniforms                          uint8
	_                                 [2]uint8
}

// Kind says what a resource is.
type Kind uint8

// The kinds. Only a compute shader has the writable ones.
const (
	Texture      Kind = iota // texture_2d<f32>
	DepthTexture             // texture_depth_2d
	OtherTexture             // any other that is sampled
	Sampler
	ComparisonSampler
	StorageTexture
	StorageBuffer
	WritableTexture
	WritableBuffer
	Uniform
)

func (k Kind) String() string {
	return [...]string{
		"texture", "depth texture", "texture of another shape", "sampler", "comparison sampler",
		"storage texture", "storage buffer", "writable texture", "writable buffer", "uniform buffer", "unknown",
	}[min(k, Uniform+1)]
}

// Resource is something that an entry point uses.
type Resource struct {
	// Group and Binding are what the source calls it.
	Group, Binding uint32
	Kind           Kind
	// Slot is where to bind it, among the slots of its sort.
	Slot uint8
	_    uint16
}

// Open views data as a shader. It checks the header and the bounds of each
// section, and neither copies nor allocates.
func Open(data []byte) (Shader, error) {
	view, err := Layout.Open(data)
	if err != nil {
		return Shader{}, err
	}
	return Shader{
		Entries:   blob.Section[Entry](&view, sectionEntries),
		Resources: blob.Section[Resource](&view, sectionResources),
		Words:     blob.Section[uint32](&view, sectionWords),
		Text:      blob.Section[byte](&view, sectionText),
	}, view.Err()
}

// Encode writes s as a blob.
func (s *Shader) Encode() []byte {
	return Layout.Encode(blob.Bytes(s.Entries), blob.Bytes(s.Resources), blob.Bytes(s.Words), s.Text)
}

// String returns a piece of the text section, as a view of the blob.
func (s *Shader) String(text blob.Text) string { return text.In(s.Text) }

// Find returns the entry point of that name, or nil.
func (s *Shader) Find(name string) *Entry {
	for i := range s.Entries {
		if s.String(s.Entries[i].Name) == name {
			return &s.Entries[i]
		}
	}
	return nil
}

// SPIRV returns an entry point's module.
func (s *Shader) SPIRV(e *Entry) []uint32 { return s.Words[e.Code.First:][:e.Code.Count] }

// ResourcesOf returns what an entry point uses, in order of group and binding.
func (s *Shader) ResourcesOf(e *Entry) []Resource {
	return s.Resources[e.Resources.First:][:e.Resources.Count]
}

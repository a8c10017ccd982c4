package glb

import (
	"slices"
	"strconv"

	"github.com/qmuntal/gltf"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// addMeshes returns each mesh's index in the document, or nil for one with
// nothing to draw, which glTF cannot hold.
func (w *writer) addMeshes(level int) []*int {
	type extras struct {
		TargetNames []string `json:"targetNames"`
	}
	indices, written := make([]*int, len(w.model.Meshes)), map[model.Primitive]gltf.Primitive{}
	for i, cooked := range w.model.Meshes {
		if cooked.Primitives.Count == 0 {
			continue
		}
		mesh := &gltf.Mesh{Name: w.model.Name(cooked.Name), Extras: w.extras(model.OfMesh, i)}
		var names []string
		for _, name := range model.Slice(w.model.Names, cooked.Targets) {
			names = append(names, w.model.Name(name))
		}
		// Extras that were kept have the names in them.
		if mesh.Extras == nil && slices.ContainsFunc(names, func(name string) bool { return name != "" }) {
			mesh.Extras = extras{names}
		}
		for j, p := range model.Slice(w.model.Primitives, cooked.Primitives) {
			primitive, shared := written[p.Geometry()]
			if !shared {
				primitive = w.geometry(&p, level, len(names))
				written[p.Geometry()] = primitive
			}
			primitive.Material = new(int(p.Material))
			primitive.Extras = w.extras(model.OfPrimitive, int(cooked.Primitives.First)+j)
			mesh.Primitives = append(mesh.Primitives, &primitive)
		}
		indices[i], w.doc.Meshes = new(len(w.doc.Meshes)), append(w.doc.Meshes, mesh)
	}
	return indices
}

var modes = [...]gltf.PrimitiveMode{model.Triangles: gltf.PrimitiveTriangles, model.Lines: gltf.PrimitiveLines, model.Points: gltf.PrimitivePoints}

func (w *writer) geometry(p *model.Primitive, level, targets int) gltf.Primitive {
	indices := w.model.AppendIndices(nil, p, w.model.LOD(p, level))
	used := compact(indices, p.VertexCount)
	primitive := gltf.Primitive{
		Mode:       modes[p.Topology],
		Indices:    new(w.accessor(blob.Bytes(indices), gltf.ComponentUint, gltf.AccessorScalar, gltf.TargetElementArrayBuffer)),
		Attributes: gltf.PrimitiveAttributes{},
	}
	for _, attribute := range model.Slice(w.model.Attributes, p.Vertices.Attributes) {
		primitive.Attributes[attributeName(attribute)] = w.attribute(p, attribute, used)
	}
	for target := range targets {
		primitive.Targets = append(primitive.Targets, w.target(p, target, used))
	}
	return primitive
}

// compact renumbers indices over just the vertices that they use, and lists those.
func compact(indices []uint32, vertexCount uint32) (used []int) {
	numbers, used := make([]uint32, vertexCount), make([]int, 0, min(int(vertexCount), len(indices)))
	for i, index := range indices {
		if numbers[index] == 0 {
			used = append(used, int(index))
			numbers[index] = uint32(len(used))
		}
		indices[i] = numbers[index] - 1
	}
	return used
}

var semantics = [...]struct {
	name string
	kind gltf.AccessorType
}{
	model.Position: {gltf.POSITION, gltf.AccessorVec3},
	model.Normal:   {gltf.NORMAL, gltf.AccessorVec3},
	model.Tangent:  {gltf.TANGENT, gltf.AccessorVec4},
	model.UV:       {"TEXCOORD_", gltf.AccessorVec2},
	model.Color:    {"COLOR_", gltf.AccessorVec4},
	model.Joints:   {"JOINTS_", gltf.AccessorVec4},
	model.Weights:  {"WEIGHTS_", gltf.AccessorVec4},
}

func attributeName(attribute model.Attribute) string {
	if attribute.Semantic <= model.Tangent {
		return semantics[attribute.Semantic].name
	}
	return semantics[attribute.Semantic].name + strconv.Itoa(int(attribute.Set))
}

// gather decodes the first lanes of each vertex in a list.
func (w *writer) gather(vertices []int, lanes int, decode func(vertex int) vec.Vec4) []float32 {
	const run = 1 << 15
	values := make([]float32, len(vertices)*lanes)
	w.pool.Ranges(len(vertices), run, func(first, end int) {
		for i := first; i < end; i++ {
			value := decode(vertices[i])
			copy(values[i*lanes:], value[:lanes])
		}
	})
	return values
}

func (w *writer) attribute(p *model.Primitive, attribute model.Attribute, used []int) int {
	column, _ := w.model.Column(p.Vertices, attribute.Semantic, int(attribute.Set))
	vertices, kind := w.model.Vertices(p), semantics[attribute.Semantic].kind
	values := w.gather(used, kind.Components(), func(i int) (value vec.Vec4) {
		switch attribute.Semantic {
		case model.Normal:
			*(*vec.Vec3)(value[:]) = vertices.Normal(i)
			return value
		case model.Tangent:
			return vertices.Tangent(i)
		}
		return column.At(i)
	})
	if attribute.Semantic != model.Joints {
		return w.boundedFloats(values, kind, gltf.TargetArrayBuffer)
	}
	joints := make([]uint16, len(values))
	for i, value := range values {
		joints[i] = uint16(value)
	}
	return w.accessor(blob.Bytes(joints), gltf.ComponentUshort, kind, gltf.TargetArrayBuffer)
}

func (w *writer) target(p *model.Primitive, target int, used []int) gltf.PrimitiveAttributes {
	attributes := gltf.PrimitiveAttributes{}
	for semantic := range model.Tangent + 1 {
		column, found := w.model.Column(p.Deltas, semantic, 0)
		if !found {
			continue
		}
		deltas := w.gather(used, 3, func(i int) vec.Vec4 { return column.At(target*int(p.VertexCount) + i) })
		attributes[semantics[semantic].name] = w.boundedFloats(deltas, gltf.AccessorVec3, gltf.TargetArrayBuffer)
	}
	// A target cannot be empty. An accessor with no data is all zero.
	if len(attributes) == 0 {
		attributes[gltf.POSITION] = len(w.doc.Accessors)
		w.doc.Accessors = append(w.doc.Accessors, &gltf.Accessor{
			ComponentType: gltf.ComponentFloat, Type: gltf.AccessorVec3, Count: len(used), Min: make([]float64, 3), Max: make([]float64, 3),
		})
	}
	return attributes
}

package modelbuild

import (
	"fmt"
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// assembly fills in a model's tables.
type assembly struct {
	model.Model
	text                  blob.Texts
	vertexSize, indexSize uint64
	defaultMaterial       int32
	attached              []attachment
}

// assemble returns the blob, with room for each part to write its
// vertices and indices.
func (b *builder) assemble() ([]byte, error) {
	a := &assembly{defaultMaterial: model.None}
	a.Summary = &model.Summary{Bounds: b.inModelSpace(b.bounds())}
	a.Clips = a.addNames(b.Clips)
	for _, material := range b.Materials {
		a.addMaterial(material)
	}
	a.addNodes(&b.Model)
	const usualAttributes = 3
	a.Attributes, a.Primitives = make([]model.Attribute, 0, usualAttributes*len(b.parts)), make([]model.Primitive, 0, len(b.parts))
	a.LODs, a.Meshes = make([]model.LOD, 0, len(b.parts)), make([]model.Mesh, 0, len(b.shapeOf))
	for _, s := range b.shapes {
		for _, p := range s.parts {
			p.cooked = a.addGeometry(p)
		}
	}
	for i, s := range b.shapeOf {
		a.addMesh(&b.Meshes[i], s)
	}
	for _, skin := range b.Skins {
		a.InverseBinds = append(a.InverseBinds, skin.InverseBinds...)
		a.Skins = append(a.Skins, model.Skin{Name: a.text.Add(skin.Name), Joints: extend(&a.Joints, skin.Joints...)})
	}
	for _, light := range b.Lights {
		light.Light.Name = a.text.Add(light.Name)
		a.Lights = append(a.Lights, light.Light)
	}
	if size := a.vertexSize + a.indexSize; size > maxGeometryBytes {
		return nil, fmt.Errorf("the model's vertices and indices would take %d MiB, and the limit is %d MiB", size>>20, maxGeometryBytes>>20)
	}
	if err := b.addOptional(a); err != nil {
		return nil, err
	}
	a.Text = a.text
	return a.EncodeWithRoom(int(a.indexSize), int(a.vertexSize)), nil
}

// extend appends values to a section and returns their range.
func extend[T any](section *[]T, values ...T) model.Range {
	first := len(*section)
	*section = append(*section, values...)
	return model.Range{First: uint32(first), Count: uint32(len(values))}
}

func (a *assembly) addNames(names []string) model.Range {
	texts := make([]blob.Text, len(names))
	for i, name := range names {
		texts[i] = a.text.Add(name)
	}
	return extend(&a.Names, texts...)
}

func (a *assembly) addMaterial(material Material) int32 {
	material.Material.Name = a.text.Add(material.Name)
	for _, bound := range material.Maps {
		a.Slots = max(a.Slots, uint32(bound.Slot+1))
	}
	return int32(extend(&a.Materials, material.Material).First)
}

func (a *assembly) addNodes(raw *Model) {
	rig := raw.hierarchy()
	a.Parents, a.Rest, a.Weights = rig.Parents, rig.Rest, rig.Weights
	a.Nodes = make([]model.Node, len(raw.Nodes))
	for i := range raw.Nodes {
		node := &raw.Nodes[i]
		a.Nodes[i] = model.Node{
			Name: a.text.Add(node.Name), Mesh: node.Mesh, Skin: node.Skin, Light: node.Light,
			Weights: rig.NodeWeights[i], Instances: extend(&a.Instances, node.Instances...),
		}
	}
}

func (a *assembly) addMesh(raw *Mesh, s *shape) {
	primitives := make([]model.Primitive, len(s.parts))
	for i, p := range s.parts {
		primitives[i] = p.cooked
		primitives[i].Material = a.materialNumber(raw.Primitives[p.index].Material)
	}
	a.PositionError = max(a.PositionError, s.positionError)
	a.Meshes = append(a.Meshes, model.Mesh{Name: a.text.Add(raw.Name), Primitives: extend(&a.Primitives, primitives...), Targets: a.addNames(raw.Targets), Bounds: s.box})
}

func (a *assembly) materialNumber(index int32) uint32 {
	if index != model.None {
		return uint32(index)
	}
	if a.defaultMaterial == model.None {
		a.defaultMaterial = a.addMaterial(NewMaterial(""))
	}
	return uint32(a.defaultMaterial)
}

// addGeometry returns a primitive that lacks only its material.
func (a *assembly) addGeometry(p *part) model.Primitive {
	cooked := model.Primitive{VertexCount: uint32(len(p.Positions)), Topology: topologies[p.Topology], IndexSize: 2}
	// Index 65535 is left unused, since some GPUs always restart a strip at it.
	if len(p.Positions) > math.MaxUint16 {
		cooked.IndexSize = 4
	}
	var room [8]model.Attribute
	cooked.Vertices = a.addStream(p.vertexLayout(room[:0]), len(p.Positions))
	if deltas := p.deltaLayout(); deltas.stride > 0 {
		cooked.Deltas = a.addStream(deltas, len(p.Positions)*p.shape.targets)
	}
	cooked.LODs = model.Range{First: uint32(len(a.LODs)), Count: uint32(1 + len(p.LODs))}
	for _, level := range p.levels() {
		a.LODs = append(a.LODs, model.LOD{Offset: uint32(a.indexSize), Count: uint32(len(level.Indices)), Error: level.Error})
		a.indexSize += (uint64(len(level.Indices))*uint64(cooked.IndexSize) + 3) &^ 3
	}
	return cooked
}

func (p *part) levels() []mesh.LOD { return append([]mesh.LOD{{Indices: p.Indices}}, p.LODs...) }

func (a *assembly) addStream(l layout, records int) model.Stream {
	stream := model.Stream{Offset: uint32(a.vertexSize), Stride: l.stride, Attributes: extend(&a.Attributes, l.attributes...)}
	a.vertexSize = blob.Align(a.vertexSize + uint64(records)*uint64(l.stride))
	return stream
}

// layout places attributes in a record, each at a multiple of 4 bytes.
type layout struct {
	attributes []model.Attribute
	stride     uint32
}

func (l *layout) add(attribute model.Attribute, lanes int) {
	attribute.Offset = l.stride
	l.attributes = append(l.attributes, attribute)
	l.stride += uint32(lanes * attribute.Format.Size())
}

func plain(semantic model.Semantic, set int, format model.Format, lanes uint8) model.Attribute {
	return model.Attribute{Semantic: semantic, Set: uint8(set), Format: format, Lanes: lanes, Scale: unit}
}

// vertexLayout appends the attributes to room.
func (p *part) vertexLayout(room []model.Attribute) layout {
	l := layout{attributes: room}
	l.add(p.position, 4)
	if len(p.Tangents) > 0 {
		tangent := plain(model.Tangent, 0, p.position.Format, 1)
		tangent.Offset = uint32(3 * tangent.Format.Size())
		l.attributes = append(l.attributes, tangent)
	}
	if len(p.Normals) > 0 {
		l.add(plain(model.Normal, 0, model.Snorm16, 2), 2)
	}
	for _, uv := range p.uvs {
		l.add(uv, 2)
	}
	for set, colors := range p.Colors {
		l.add(plain(model.Color, set, colorFormat(colors), 4), 4)
	}
	jointFormat := model.Uint8
	if p.lastJoint() > math.MaxUint8 {
		jointFormat = model.Uint16
	}
	for set := range p.Joints {
		l.add(plain(model.Joints, set, jointFormat, 4), 4)
		l.add(plain(model.Weights, set, p.weights, 4), 4)
	}
	return l
}

// deltaLayout keeps position deltas whole, so that they cost none of the budget
// at any weight.
func (p *part) deltaLayout() layout {
	var l layout
	if slices.ContainsFunc(p.Targets, func(target mesh.Target) bool { return len(target.Positions) > 0 }) {
		l.add(plain(model.Position, 0, model.Float32, 3), 3)
	}
	for _, direction := range []struct {
		semantic model.Semantic
		base     int
	}{{model.Normal, len(p.Normals)}, {model.Tangent, len(p.Tangents)}} {
		var largest float32
		for _, target := range p.Targets {
			h := hullOf(deltas(target, direction.semantic))
			largest = max(largest, -slices.Min(h.Min[:]), slices.Max(h.Max[:]))
		}
		if largest > 0 && direction.base > 0 {
			attribute := plain(direction.semantic, 0, model.Snorm16, 3)
			attribute.Scale = vec.Vec4{largest, largest, largest, 1}
			l.add(attribute, 4)
		}
	}
	return l
}

func deltas(target mesh.Target, semantic model.Semantic) []vec.Vec3 {
	return [...][]vec.Vec3{model.Position: target.Positions, model.Normal: target.Normals, model.Tangent: target.Tangents}[semantic]
}

package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/galley/galley/formats/blob"
)

// MaxSets is the most attributes of one semantic that a vertex may have.
const MaxSets = 8

// maxStride is the largest vertex that every GPU takes.
const maxStride = 2048

// Validate checks every index, range and offset, down to each vertex index and
// joint number, in time proportional to the size of the blob. After it, no
// method of Model panics on a primitive, level or vertex that the model lists,
// and no draw reads outside its buffers. Reference slots are below Slots.
func (m *Model) Validate() error {
	check := validator{Model: m, jointsNeeded: make([]uint32, len(m.Meshes)), checked: map[Primitive]geometry{}}
	steps := []func() error{check.tables, check.order, check.materials, check.properties, check.meshes, check.scenes, check.nodes, check.extras}
	for _, step := range steps {
		if err := step(); err != nil {
			return fmt.Errorf("%w: model has %w", blob.ErrMalformed, err)
		}
	}
	return nil
}

type validator struct {
	*Model
	// jointsNeeded is, for each mesh, one more than its highest joint number.
	jointsNeeded []uint32
	checked      map[Primitive]geometry
	// Primitives, their vertices and their indices are each in order, and shared
	// whole or not at all, which bounds the work. These are where the last ones ended.
	primitiveEnd, lodEnd, vertexEnd, indexEnd uint64
}

// geometry is what is known of a primitive that has passed.
type geometry struct {
	targets, joints uint32
}

func (r Range) end() uint64 { return uint64(r.First) + uint64(r.Count) }

func (r Range) within(length int) bool { return r.end() <= uint64(length) }

func optional(index int32, length int) bool { return index >= None && int(index) < length }

// claim moves end past a run that must start at or after it and fit in length.
func claim(end *uint64, start, size uint64, length int) bool {
	fits := start >= *end && start <= uint64(length) && size <= uint64(length)-start
	*end = start + size
	return fits
}

func (v *validator) tables() error {
	if len(v.Parents) != len(v.Nodes) || len(v.Rest) != len(v.Nodes) || len(v.InverseBinds) != len(v.Joints) || !v.Clips.within(len(v.Names)) {
		return errors.New("tables of unequal lengths")
	}
	for i, name := range v.Names {
		if !name.Within(v.Text) {
			return fmt.Errorf("name %d out of bounds", i)
		}
	}
	for i, joint := range v.Joints {
		if uint64(joint) >= uint64(len(v.Nodes)) {
			return fmt.Errorf("no node for joint %d", i)
		}
	}
	for i, skin := range v.Skins {
		if !skin.Name.Within(v.Text) || !skin.Joints.within(len(v.Joints)) || skin.Joints.Count == 0 {
			return fmt.Errorf("a bad skin %d", i)
		}
	}
	for i, light := range v.Lights {
		if !light.Name.Within(v.Text) || light.Type > Spot {
			return fmt.Errorf("a bad light %d", i)
		}
	}
	return nil
}

func (m *Map) valid(slots uint32) bool {
	return m.Slot >= None && int64(m.Slot) < int64(slots) && m.UVSet < MaxSets && m.WrapU <= Mirror && m.WrapV <= Mirror && m.Filter < 2*NoMips
}

func (v *validator) materials() error {
	badMap := func(m Map) bool { return !m.valid(v.Slots) }
	if uint64(v.Slots) > uint64(len(v.Materials))*MapCount+uint64(len(v.Properties)) {
		return errors.New("more reference slots than maps")
	}
	for i := range v.Materials {
		material := &v.Materials[i]
		if !material.Name.Within(v.Text) || material.AlphaMode > Blend || slices.ContainsFunc(material.Maps[:], badMap) {
			return fmt.Errorf("a bad material %d", i)
		}
	}
	return nil
}

func (v *validator) nodes() error {
	var weightEnd, instanceEnd uint64
	for i := range v.Nodes {
		node := v.Reveal(i)
		linked := optional(v.Parents[i], i) && optional(node.Mesh, len(v.Meshes)) && optional(node.Skin, len(v.Skins)) && optional(node.Light, len(v.Lights))
		placed := claim(&weightEnd, uint64(node.Weights.First), uint64(node.Weights.Count), len(v.Weights)) &&
			claim(&instanceEnd, uint64(node.Instances.First), uint64(node.Instances.Count), len(v.Instances))
		if !linked || !placed || !node.Name.Within(v.Text) {
			return fmt.Errorf("a bad node %d", i)
		}
		if node.Mesh == None {
			continue
		}
		if node.Weights.Count != v.Meshes[node.Mesh].Targets.Count {
			return fmt.Errorf("the wrong number of morph weights on node %d", i)
		}
		if node.Skin != None && v.jointsNeeded[node.Mesh] > v.Skins[node.Skin].Joints.Count {
			return fmt.Errorf("a vertex on node %d whose joint is not in its skin", i)
		}
	}
	return nil
}

func (v *validator) meshes() error {
	for i, mesh := range v.Meshes {
		if !mesh.Name.Within(v.Text) || !mesh.Targets.within(len(v.Names)) || uint64(mesh.Primitives.First) != v.primitiveEnd || !mesh.Primitives.within(len(v.Primitives)) {
			return fmt.Errorf("a bad mesh %d", i)
		}
		for v.primitiveEnd < mesh.Primitives.end() {
			p := &v.Primitives[v.primitiveEnd]
			if uint64(p.Material) >= uint64(len(v.Materials)) {
				return fmt.Errorf("no material for primitive %d", v.primitiveEnd)
			}
			known, shared := v.checked[p.Geometry()]
			if !shared || known.targets != mesh.Targets.Count {
				if fault := v.primitive(p, mesh.Targets.Count); fault != "" {
					return fmt.Errorf("bad %s in primitive %d", fault, v.primitiveEnd)
				}
				known = geometry{mesh.Targets.Count, v.jointCount(p)}
				v.checked[p.Geometry()] = known
			}
			v.jointsNeeded[i] = max(v.jointsNeeded[i], known.joints)
			v.primitiveEnd++
		}
	}
	if v.primitiveEnd != uint64(len(v.Primitives)) {
		return errors.New("primitives outside any mesh")
	}
	return nil
}

// primitive names what is wrong with p, if anything.
func (v *validator) primitive(p *Primitive, targets uint32) string {
	switch {
	case p.Topology > Points || p.IndexSize != 2 && p.IndexSize != 4:
		return "settings"
	case p.VertexCount == 0 || !v.stream(p.Vertices, uint64(p.VertexCount)) || !v.vertexLayout(p):
		return "vertices"
	case p.Deltas != Stream{} && !v.stream(p.Deltas, uint64(p.VertexCount)*uint64(targets)):
		return "morph targets"
	case p.LODs.Count == 0 || !claim(&v.lodEnd, uint64(p.LODs.First), uint64(p.LODs.Count), len(v.LODs)):
		return "LODs"
	case slices.ContainsFunc(Slice(v.LODs, p.LODs), func(lod LOD) bool { return !v.indices(p, lod) }):
		return "indices"
	}
	return ""
}

func (v *validator) stream(s Stream, records uint64) bool {
	if s.Offset%blob.Alignment != 0 || s.Stride%4 != 0 || s.Stride == 0 || s.Stride > maxStride || records > uint64(len(v.VertexData)) ||
		!claim(&v.vertexEnd, uint64(s.Offset), records*uint64(s.Stride), len(v.VertexData)) || !s.Attributes.within(len(v.Attributes)) {
		return false
	}
	var seen [Weights + 1][MaxSets]bool
	for _, a := range Slice(v.Attributes, s.Attributes) {
		size := uint64(a.Format.Size())
		if a.Semantic > Weights || a.Set >= MaxSets || seen[a.Semantic][a.Set] || a.Format > Snorm16 || a.Lanes == 0 || a.Lanes > 4 ||
			uint64(a.Offset)%size != 0 || uint64(a.Offset)+size*uint64(a.Lanes) > uint64(s.Stride) {
			return false
		}
		seen[a.Semantic][a.Set] = true
	}
	return true
}

// vertexLayout checks that each attribute comes with those that it needs.
func (v *validator) vertexLayout(p *Primitive) bool {
	has := func(semantic Semantic, set uint8) bool {
		_, found := v.Column(p.Vertices, semantic, int(set))
		return found
	}
	for _, a := range Slice(v.Attributes, p.Vertices.Attributes) {
		plainIntegers := (a.Format == Uint8 || a.Format == Uint16) && a.Lanes == 4 && a.Bias == [4]float32{} && a.Scale == [4]float32{1, 1, 1, 1}
		if a.Set > 0 && !has(a.Semantic, a.Set-1) || a.Semantic == Tangent && !has(Normal, 0) || a.Semantic == Weights && !has(Joints, a.Set) ||
			a.Semantic == Joints && (!plainIntegers || !has(Weights, a.Set)) {
			return false
		}
	}
	return has(Position, 0)
}

func (v *validator) indices(p *Primitive, lod LOD) bool {
	size := uint64(lod.Count) * uint64(p.IndexSize)
	if lod.Offset%4 != 0 || lod.Count == 0 || lod.Count%uint32(p.Topology.Corners()) != 0 || !claim(&v.indexEnd, uint64(lod.Offset), size, len(v.IndexData)) {
		return false
	}
	data := v.IndexData[lod.Offset:][:size]
	if p.IndexSize == 2 {
		return uint32(slices.Max(blob.Cast[uint16](data))) < p.VertexCount
	}
	return slices.Max(blob.Cast[uint32](data)) < p.VertexCount
}

// jointCount returns one more than the highest joint number in p.
func (v *validator) jointCount(p *Primitive) uint32 {
	var count uint32
	for set := range MaxSets {
		joints, found := v.Column(p.Vertices, Joints, set)
		if !found {
			break
		}
		for i := range int(p.VertexCount) {
			numbers := joints.At(i)
			count = max(count, 1+uint32(slices.Max(numbers[:])))
		}
	}
	return count
}

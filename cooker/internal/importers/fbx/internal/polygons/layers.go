package polygons

import (
	"fmt"
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/record"
	"github.com/galley/galley/cooker/internal/importers/paint"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// layer is an attribute, of which each corner has one value.
type layer[T comparable] struct {
	values []T
	// indices has the place in values for each corner. It is nil if that is the corner's own.
	indices []int32
}

func (l *layer[T]) at(corner int32) *T {
	if l.indices != nil {
		corner = l.indices[corner]
	}
	return &l.values[corner]
}

func (m *Mesh) readLayers() {
	for element := range m.object.Children() {
		switch string(element.Name()) {
		case "LayerElementNormal":
			if m.normals.values == nil {
				m.normals = readLayer(m, element, "Normals", "NormalsIndex", vec.Vec3{})
			}
		case "LayerElementUV":
			m.readUVs(element)
		case "LayerElementColor":
			m.readColors(element)
		case "LayerElementMaterial":
			if m.slots == nil {
				m.readSlots(element)
			}
		}
	}
	m.fillEmptyUVs()
	// Exporters add a set of white to meshes that nobody painted.
	if len(m.colors) == 1 && !slices.ContainsFunc(m.colors[0].values, func(color vec.Vec4) bool { return color != white }) {
		m.colors = nil
	}
}

func (m *Mesh) hasRoom(sets int, noun string) bool {
	if sets == model.MaxSets {
		m.Warn(codes.DroppedAttribute, fmt.Sprintf("sets of %s past the first %d are dropped", noun, model.MaxSets))
	}
	return sets < model.MaxSets
}

func (m *Mesh) readUVs(element record.Record) {
	if !m.hasRoom(len(m.uvs), "UVs") {
		return
	}
	uvs := readLayer(m, element, "UV", "UVIndex", vec.Vec2{})
	// FBX counts V from the bottom of a picture.
	for i := range uvs.values {
		uvs.values[i][1] = 1 - uvs.values[i][1]
	}
	m.uvs = append(m.uvs, uvs)
}

// fillEmptyUVs keeps the place of an empty set before another, since textures go by that.
func (m *Mesh) fillEmptyUVs() {
	for len(m.uvs) > 0 && m.uvs[len(m.uvs)-1].values == nil {
		m.uvs = m.uvs[:len(m.uvs)-1]
	}
	for set := range m.uvs {
		if m.uvs[set].values == nil {
			m.uvs[set] = layer[vec.Vec2]{make([]vec.Vec2, 1), make([]int32, len(m.corners))}
		}
	}
}

var white = vec.Vec4{1, 1, 1, 1}

func (m *Mesh) readColors(element record.Record) {
	if !m.hasRoom(len(m.colors), "colours") {
		return
	}
	colors := readLayer(m, element, "Colors", "ColorIndex", white)
	for i, c := range colors.values {
		colors.values[i] = vec.Vec4{paint.Linear(c[0]), paint.Linear(c[1]), paint.Linear(c[2]), paint.Clamp(c[3])}
	}
	if colors.values != nil {
		m.colors = append(m.colors, colors)
	}
}

func (m *Mesh) readSlots(element record.Record) {
	slots := record.Array[int32](element.Child("Materials"))
	if len(slots) == 0 || slices.Min(slots) == 0 && slices.Max(slots) == 0 {
		return
	}
	owners := m.owners(element)
	m.slots = make([]int32, m.polygons())
	for polygon := range m.slots {
		owner := m.starts[polygon]
		if owners != nil {
			owner = owners[owner]
		}
		m.slots[polygon] = slots[min(int(owner), len(slots)-1)]
	}
}

func mappingOf(element record.Record) string {
	return string(element.Child("MappingInformationType").Values().Bytes())
}

// owners returns, for each corner, the number of the thing that an element has a
// value for. It returns nil if those things are the corners.
func (m *Mesh) owners(element record.Record) []int32 {
	switch mappingOf(element) {
	case "ByVertice", "ByVertex", "ByControlPoint":
		return m.corners
	case "ByPolygon":
		owners := make([]int32, len(m.corners))
		for polygon := range m.polygons() {
			for corner := m.starts[polygon]; corner < m.starts[polygon+1]; corner++ {
				owners[corner] = int32(polygon)
			}
		}
		return owners
	case "ByEdge":
		return m.edgeNumbers()
	case "AllSame":
		return make([]int32, len(m.corners))
	}
	return nil
}

// readLayer returns no values for an element that has none. A corner that is given
// none, as with an index of -1, gets the one for unset.
func readLayer[T vec.Vec2 | vec.Vec3 | vec.Vec4](m *Mesh, element record.Record, valuesName, indexName string, unset T) (l layer[T]) {
	l.values = blob.Cast[T](blob.Bytes(record.Array[float32](element.Child(valuesName))))
	if len(l.values) == 0 || mappingOf(element) == "NoMappingInformation" {
		return layer[T]{}
	}
	l.indices = m.owners(element)
	if string(element.Child("ReferenceInformationType").Values().Bytes()) != "Direct" {
		if listed := record.Array[int32](element.Child(indexName)); listed != nil {
			l.indices = m.through(l.indices, listed)
		}
	}
	count := int32(len(l.values))
	if l.indices == nil && int(count) >= len(m.corners) {
		return l
	}
	if l.indices == nil {
		l.indices = make([]int32, len(m.corners))
		for corner := range l.indices {
			l.indices[corner] = int32(corner)
		}
	}
	if slices.Min(l.indices) >= 0 && slices.Max(l.indices) < count {
		return l
	}
	if slices.Max(l.indices) >= count {
		m.Warn(codes.DroppedAttribute, "normals, UVs or colours that a mesh refers to and does not have are left blank")
	}
	l.values, l.indices = append(slices.Clip(l.values), unset), slices.Clone(l.indices)
	for corner, index := range l.indices {
		if index < 0 || index > count {
			l.indices[corner] = count
		}
	}
	return l
}

// through looks up each corner's owner in a list.
func (m *Mesh) through(owners, listed []int32) []int32 {
	if owners == nil && len(listed) >= len(m.corners) {
		return listed[:len(m.corners)]
	}
	indices := make([]int32, len(m.corners))
	for corner := range indices {
		owner := corner
		if owners != nil {
			owner = int(owners[corner])
		}
		indices[corner] = math.MaxInt32
		if owner < len(listed) {
			indices[corner] = listed[owner]
		}
	}
	return indices
}

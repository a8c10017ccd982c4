package mesh

import (
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// none is the index of no vertex, corner or triangle.
const none = ^uint32(0)

// pick makes the mesh's vertices copies of those that sources lists. It leaves
// the indices to the caller.
func (m *Mesh) pick(sources []uint32) {
	w := m.space
	m.Positions = gather(w, m.Positions, sources)
	m.Normals = gather(w, m.Normals, sources)
	m.Tangents = gather(w, m.Tangents, sources)
	m.UVs = gatherSets(w, m.UVs, sources)
	m.Colors = gatherSets(w, m.Colors, sources)
	m.Joints = gatherSets(w, m.Joints, sources)
	m.Weights = gatherSets(w, m.Weights, sources)
	m.Targets = mapped(m.Targets, func(t Target) Target {
		return Target{gather(w, t.Positions, sources), gather(w, t.Normals, sources), gather(w, t.Tangents, sources)}
	})
}

// renumber replaces each index i, in every list, with numbers[i].
func (m *Mesh) renumber(numbers []uint32) {
	w := m.space
	m.Indices = gather(w, numbers, m.Indices)
	m.LODs = mapped(m.LODs, func(lod LOD) LOD { return LOD{gather(w, numbers, lod.Indices), lod.Error} })
}

// gather returns values[i] for each i of sources. An absent attribute stays absent.
func gather[T blob.Plain](w *workspace, values []T, sources []uint32) []T {
	if len(values) == 0 {
		return nil
	}
	picked := result[T](w, len(sources))
	if len(sources) <= sharedVertices {
		gatherInto(picked, values, sources)
	} else {
		w.cores().Ranges(len(sources), sharedVertices, func(first, end int) { gatherInto(picked[first:], values, sources[first:end]) })
	}
	return picked
}

func gatherInto[T any](picked, values []T, sources []uint32) {
	picked = picked[:len(sources)]
	for i, source := range sources {
		picked[i] = values[source]
	}
}

func gatherSets[T blob.Plain](w *workspace, sets [][]T, sources []uint32) [][]T {
	return mapped(sets, func(set []T) []T { return gather(w, set, sources) })
}

// stream is one attribute, as up to four 32-bit words for each vertex.
type stream struct {
	words []uint32
	width int
	// floats says that the words are floats, whose two zeros are equal.
	floats bool
}

func floatStream[T vec.Vec2 | vec.Vec3 | vec.Vec4](values []T) stream {
	var value T
	return stream{words(values), len(value), true}
}

// words views values as the 32-bit words in them.
func words[T blob.Plain](values []T) []uint32 { return blob.Cast[uint32](blob.Bytes(values)) }

// streams lists the attributes that the mesh has, positions first.
func (m *Mesh) streams() []stream {
	streams := make([]stream, 0, 8)
	add := func(s stream) {
		if len(s.words) > 0 {
			streams = append(streams, s)
		}
	}
	add(floatStream(m.Positions))
	add(floatStream(m.Normals))
	add(floatStream(m.Tangents))
	for _, set := range m.UVs {
		add(floatStream(set))
	}
	for _, set := range m.Colors {
		add(floatStream(set))
	}
	for _, set := range m.Joints {
		aligned := temporary[uint32](m.space, 2*len(set))
		copy(blob.Bytes(aligned), blob.Bytes(set))
		add(stream{words: aligned, width: 2})
	}
	for _, set := range m.Weights {
		add(floatStream(set))
	}
	for _, target := range m.Targets {
		add(floatStream(target.Positions))
		add(floatStream(target.Normals))
		add(floatStream(target.Tangents))
	}
	return streams
}

// Sequence returns the indices 0 to count-1, for a mesh that has none.
func Sequence(count int) []uint32 {
	indices := make([]uint32, count)
	for i := range indices {
		indices[i] = uint32(i)
	}
	return indices
}

func filled[T any](count int, value T) []T {
	values := make([]T, count)
	for i := range values {
		values[i] = value
	}
	return values
}

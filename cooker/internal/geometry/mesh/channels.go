package mesh

import (
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// An attribute's error counts as a distance: its change, times one of these
// weights, times the width of the faces that show it.
const (
	normalWeight = 0.1
	colorWeight  = 0.3
	uvWeight     = 2
	skinWeight   = 0.5
)

// channel is two numbers of each vertex that simplification tries to keep.
// Those of vertex v are pairs[v*stride].
type channel struct {
	pairs  []vec.Vec2
	stride int
	weight float32
}

// loadChannels lists every attribute but normals.
func (w *wedges) loadChannels(m *Mesh, s *surface) {
	w.channels = w.channels[:0]
	addFour := func(values []vec.Vec4, weight float32) {
		if pairs := blob.Cast[vec.Vec2](blob.Bytes(values)); len(pairs) > 0 {
			w.channels = append(w.channels, channel{pairs, 2, weight}, channel{pairs[1:], 2, weight})
		}
	}
	for _, set := range m.UVs {
		w.channels = append(w.channels, channel{set, 1, uvWeight / repeats(set)})
	}
	for _, set := range m.Colors {
		addFour(set, colorWeight)
	}
	addFour(m.skinSignatures(), skinWeight)
	// A morph's error is a distance already, so the width of a face is divided out.
	faceWidth := 3 * s.size / vec.Sqrt(float32(s.live+1))
	addFour(m.morphSignatures(), s.scale/faceWidth)
}

// repeats returns about how often a texture tiles across the mesh.
func repeats(uvs []vec.Vec2) float32 {
	widest := float32(2)
	for i := range uvs {
		if span := abs(uvs[i][0]-uvs[0][0]) + abs(uvs[i][1]-uvs[0][1]); span > widest && span < 1e6 {
			widest = span
		}
	}
	return widest / 2
}

// skinSignatures sums up each vertex's influences in four numbers. Weights are
// squared so that even a steady blend of two joints, which bends, keeps its rings.
func (m *Mesh) skinSignatures() []vec.Vec4 {
	if len(m.Weights) == 0 {
		return nil
	}
	sums := make([]vec.Vec4, len(m.Positions))
	for set, weights := range m.Weights {
		for v := range weights {
			for i, weight := range weights[v] {
				addSignature(&sums[v], uint32(m.Joints[set][v][i]), weight*weight)
			}
		}
	}
	return sums
}

// morphSignatures sums up in four numbers how all the targets move each vertex.
func (m *Mesh) morphSignatures() []vec.Vec4 {
	if len(m.Targets) == 0 {
		return nil
	}
	sums := make([]vec.Vec4, len(m.Positions))
	for t, target := range m.Targets {
		for v, delta := range target.Positions {
			for axis, distance := range delta {
				addSignature(&sums[v], uint32(3*t+axis), distance)
			}
		}
	}
	return sums
}

// addSignature adds a multiple of a fixed, arbitrary direction of about unit
// length. Such a projection of many dimensions onto few tends to keep distances.
func addSignature(sum *vec.Vec4, dimension uint32, amount float32) {
	if amount == 0 {
		return
	}
	hash := scramble(dimension)
	for i := range sum {
		sum[i] = vec.MulAdd(float32(int8(hash>>(32+8*i)))*(1.0/128), amount, sum[i])
	}
}

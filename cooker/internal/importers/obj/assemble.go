package obj

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/vec"
)

// batchKey is what the elements of one primitive have in common.
type batchKey struct {
	object, material int32
	kind             kind
}

// batch lists those elements.
type batch struct {
	batchKey
	spans             []span
	corners, elements int
	// dropped says that some elements may have been left with no corners.
	dropped bool
}

type span struct {
	chunk      *chunk
	first, end int
	// cornersBefore counts those of the batch's earlier spans.
	cornersBefore int
}

// assemble makes a mesh of each object, with a primitive for each material and kind of element.
func (f *file) assemble(p *pools, placed placing) *modelbuild.Model {
	primitives := make([][]modelbuild.Primitive, len(f.objects))
	batches := batchElements(f.chunks)
	if len(batches) == 0 {
		primitives[0] = []modelbuild.Primitive{{Mesh: p.cloud()}}
	}
	b := builder{pools: p, cores: f.source.Pool}
	for _, batch := range batches {
		if batch.corners > 0 {
			primitives[batch.object] = append(primitives[batch.object], modelbuild.Primitive{Mesh: b.build(batch), Material: batch.material})
		}
	}
	raw := &modelbuild.Model{Materials: f.materials, ReadError: placed.moved}
	for i, name := range f.objects {
		if len(primitives[i]) > 0 {
			raw.AddMesh(f.cookedName(name), primitives[i]...)
			if len(placed.origins) > 0 {
				raw.Nodes[len(raw.Nodes)-1].Rest.Translation = placed.origins[i].translation
			}
		}
	}
	return raw
}

func batchElements(chunks []chunk) []*batch {
	var batches []*batch
	byKey := map[batchKey]*batch{}
	for i := range chunks {
		c := &chunks[i]
		for _, r := range c.runs {
			for first, end := r.first, r.first; first < r.end; first = end {
				key := batchKey{r.state.object, r.state.material, c.shapes[first].kind}
				for end < r.end && c.shapes[end].kind == key.kind {
					end++
				}
				b := byKey[key]
				if b == nil {
					b = &batch{batchKey: key}
					byKey[key], batches = b, append(batches, b)
				}
				b.spans, b.elements = append(b.spans, span{c, first, end, b.corners}), b.elements+end-first
				b.dropped = b.dropped || c.short > 0
				b.corners += len(c.cornersOf(first, end))
			}
		}
	}
	return batches
}

// cloud returns every vertex as a point, which is what a file with no elements means.
func (p *pools) cloud() mesh.Mesh {
	m := mesh.Mesh{Topology: mesh.Points, Positions: p.positions[1:], Indices: mesh.Sequence(len(p.positions) - 1)}
	if len(p.normals) == len(p.positions) {
		m.Normals = p.normals[1:]
	}
	if len(p.colors) > 0 {
		m.Colors = [][]vec.Vec4{p.colors[1:]}
	}
	return m
}

// builder turns corners, which index three lists, into vertices.
type builder struct {
	pools    *pools
	cores    *work.Pool
	vertices []vertex
	// latest is, for each position, its newest vertex in this primitive, plus one.
	latest []uint32
}

type vertex struct {
	corner corner
	// earlier is the vertex before it at the same position, plus one.
	earlier uint32
}

// maxLookBack bounds the search for an equal corner. Welding finds any beyond it.
const maxLookBack = 6

func (b *builder) vertexOf(c *corner) uint32 {
	if c[normal] >= b.pools.sharedNormals {
		b.vertices = append(b.vertices, vertex{corner: *c})
		return uint32(len(b.vertices) - 1)
	}
	latest := &b.latest[c[position]]
	for v, tries := *latest, 0; v != 0 && tries < maxLookBack; tries++ {
		other := &b.vertices[v-1]
		if other.corner[normal] == c[normal] && other.corner[uv] == c[uv] {
			return v - 1
		}
		v = other.earlier
	}
	b.vertices = append(b.vertices, vertex{*c, *latest})
	*latest = uint32(len(b.vertices))
	return *latest - 1
}

var topologies = [otherLine]mesh.Topology{faceLine: mesh.Triangles, polyline: mesh.Lines, pointsLine: mesh.Points}

func (b *builder) build(batch *batch) mesh.Mesh {
	outlines := make([]uint32, batch.corners)
	m, found := b.sharedVertices(batch, outlines)
	if !found {
		m = b.ownVertices(batch, outlines[:0])
	}
	m.Topology, m.Indices = topologies[batch.kind], batch.indices(outlines, m.Positions)
	return m
}

// sharedVertices takes the pools themselves as the vertices if it can. Programs
// that hold one list of vertices, as those for scans do, write a corner's index
// once for each attribute.
func (b *builder) sharedVertices(batch *batch, outlines []uint32) (m mesh.Mesh, found bool) {
	p := b.pools
	uvMask, uvsMatch := maskOf(len(p.uvs), len(p.positions))
	normalMask, normalsMatch := maskOf(len(p.normals), len(p.positions))
	if batch.corners < 3*len(p.positions) || !uvsMatch || !normalsMatch {
		return m, false
	}
	var differ atomic.Uint32
	b.cores.For(len(batch.spans), func(i int) {
		s, bits := batch.spans[i], uint32(0)
		corners, into := s.chunk.cornersOf(s.first, s.end), outlines[s.cornersBefore:]
		for j := range corners {
			c := &corners[j]
			into[j], bits = c[position]-1, bits|(c[normal]^c[position]&normalMask)|(c[uv]^c[position]&uvMask)
		}
		differ.Or(bits)
	})
	// A vertex that no face uses often has a normal of zero, which is worth no warning.
	if differ.Load() != 0 || slices.Contains(p.normals[1:], vec.Vec3{}) {
		return m, false
	}
	m.Positions, m.Normals = p.positions[1:], p.normals[1:]
	if uvMask != 0 {
		m.UVs = [][]vec.Vec2{p.uvs[1:]}
	}
	if slices.ContainsFunc(p.colors, func(color vec.Vec4) bool { return color != white }) {
		m.Colors = [][]vec.Vec4{p.colors[1:]}
	}
	return m, true
}

// maskOf returns all ones for a list that has an entry for each position, and
// zero for one that the file lacks. Any other does not match.
func maskOf(length, positions int) (mask uint32, matches bool) {
	if length == 1 {
		return 0, true
	}
	return math.MaxUint32, length == positions
}

// ownVertices makes a vertex of each distinct corner, and appends its number to outlines.
func (b *builder) ownVertices(batch *batch, outlines []uint32) mesh.Mesh {
	if b.latest == nil {
		b.latest = make([]uint32, len(b.pools.positions))
	}
	likely := max(len(b.pools.positions), len(b.pools.uvs), len(b.pools.normals)) * 9 / 8
	if int(b.pools.sharedNormals) < len(b.pools.normals) {
		likely = batch.corners
	}
	b.vertices = slices.Grow(b.vertices[:0], min(batch.corners, likely))
	for _, s := range batch.spans {
		corners := s.chunk.cornersOf(s.first, s.end)
		for i := range corners {
			outlines = append(outlines, b.vertexOf(&corners[i]))
		}
	}
	return b.attributes()
}

// attributes looks up the vertices, and forgets them. An attribute that no
// vertex has is left out, and so are normals that only some have.
func (b *builder) attributes() mesh.Mesh {
	p := b.pools
	m := mesh.Mesh{Positions: lookUp(b, p.positions, position)}
	if !slices.ContainsFunc(b.vertices, func(v vertex) bool { return v.corner[normal] == 0 }) {
		m.Normals = lookUp(b, p.normals, normal)
	}
	if slices.ContainsFunc(b.vertices, func(v vertex) bool { return v.corner[uv] != 0 }) {
		m.UVs = [][]vec.Vec2{lookUp(b, p.uvs, uv)}
	}
	if len(p.colors) > 0 && slices.ContainsFunc(b.vertices, func(v vertex) bool { return p.colors[v.corner[position]] != white }) {
		m.Colors = [][]vec.Vec4{lookUp(b, p.colors, position)}
	}
	for i := range b.vertices {
		b.latest[b.vertices[i].corner[position]] = 0
	}
	return m
}

func lookUp[T vec.Vec2 | vec.Vec3 | vec.Vec4](b *builder, pool []T, list int) []T {
	values := make([]T, len(b.vertices))
	b.cores.Ranges(len(values), 1<<14, func(first, end int) {
		for i, v := range b.vertices[first:end] {
			values[first+i] = pool[v.corner[list]]
		}
	})
	return values
}

// indices cuts the elements, whose vertices follow each other in outlines, into
// triangles, segments or points.
func (b *batch) indices(outlines []uint32, positions []vec.Vec3) []uint32 {
	if b.kind == pointsLine || b.kind == faceLine && !b.dropped && b.corners == 3*b.elements {
		return outlines
	}
	indices := make([]uint32, 0, max(3*(b.corners-2*b.elements), 0))
	for _, s := range b.spans {
		for element := s.first; element < s.end; element++ {
			count := len(s.chunk.cornersOf(element, element+1))
			if b.kind == polyline {
				for i := 1; i < count; i++ {
					indices = append(indices, outlines[i-1], outlines[i])
				}
			} else if count > 0 {
				indices = mesh.Triangulate(indices, outlines[:count], positions)
			}
			outlines = outlines[count:]
		}
	}
	return indices
}

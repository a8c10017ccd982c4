package mesh

import (
	"math"
	"slices"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/vec"
)

// FlatNormals gives each triangle its own normal, as glTF asks where a mesh has
// none. Morph targets get the normals of their own shapes, and tangents are
// dropped. Triangles with equal normals go on sharing their vertices.
func (m *Mesh) FlatNormals() {
	if m.Topology != Triangles {
		return
	}
	w := m.space
	faces := Mesh{Normals: faceNormals(w, m.Indices, m.Positions), space: w}
	for _, target := range m.Targets {
		var turns []vec.Vec3
		if len(target.Positions) > 0 {
			turns = faceNormals(w, m.Indices, morphed(m.Positions, target.Positions))
			for f, normal := range faces.Normals {
				turns[f] = turns[f].Sub(normal)
			}
		}
		faces.Targets = append(faces.Targets, Target{Normals: turns})
	}
	numbers, corners := numberFirsts(w, firstCorners(w, m.Indices, firstEqual(w, faces.streams(), len(faces.Normals))))
	m.dropDirections()
	m.pick(gather(w, m.Indices, corners))
	for v := range corners {
		corners[v] /= 3
	}
	faces.pick(corners)
	m.Indices, m.LODs, m.Normals = numbers, nil, faces.Normals
	for i := range m.Targets {
		m.Targets[i].Normals = faces.Targets[i].Normals
	}
}

// dropDirections leaves the mesh and its morph targets no normals or tangents.
func (m *Mesh) dropDirections() {
	m.Normals, m.Tangents = nil, nil
	m.Targets = mapped(m.Targets, func(t Target) Target { return Target{Positions: t.Positions} })
}

func faceNormals(w *workspace, indices []uint32, positions []vec.Vec3) []vec.Vec3 {
	normals := temporary[vec.Vec3](w, len(indices)/3)
	w.cores().Ranges(len(normals), sharedVertices, func(first, end int) {
		for f := first; f < end; f++ {
			origin := pointOf(&positions[indices[3*f]])
			normal := unitOrUp(pointOf(&positions[indices[3*f+1]]).sub(origin).cross(pointOf(&positions[indices[3*f+2]]).sub(origin)))
			normals[f][0], normals[f][1], normals[f][2] = normal[0], normal[1], normal[2]
		}
	})
	return normals
}

// firstCorners is firstEqual for corners, which are equal if their vertices and
// the classes of their faces are. On a curved surface most faces are alone in
// their class, and cost no search.
func firstCorners(w *workspace, indices, classes []uint32) []uint32 {
	shared := temporary[bool](w, len(classes))
	for f, class := range classes {
		if class != uint32(f) {
			shared[f], shared[class] = true, true
		}
	}
	first := temporary[uint32](w, len(indices))
	var corners, keys []uint32
	for c, v := range indices {
		first[c] = uint32(c)
		if shared[c/3] {
			corners, keys = append(corners, uint32(c)), append(keys, v, classes[c/3])
		}
	}
	for i, earlier := range firstEqual(w, []stream{{words: keys, width: 2}}, len(corners)) {
		first[corners[i]] = corners[earlier]
	}
	return first
}

// SmoothNormals returns a unit normal for each vertex: the mean of those of its
// triangles, weighted by their angles there, so that it does not depend on how
// polygons were cut (Thürmer and Wüthrich, "Computing Vertex Normals from
// Polygonal Facets", 1998). The pool may be nil.
func SmoothNormals(indices []uint32, positions []vec.Vec3, pool *work.Pool) []vec.Vec3 {
	const run = 3 << 11
	sums, shares := make([]point, len(positions)), make([]point, min(len(indices), 16*run))
	for batch := range slices.Chunk(indices, 16*run) {
		pool.Ranges(len(batch), run, func(first, end int) {
			for i := first; i+2 < end; i += 3 {
				p, q, r := pointOf(&positions[batch[i]]), pointOf(&positions[batch[i+1]]), pointOf(&positions[batch[i+2]])
				ab, bc, ca := q.sub(p).unit(), r.sub(q).unit(), p.sub(r).unit()
				normal := ab.cross(bc).unit()
				shares[i], shares[i+1], shares[i+2] = normal.scale(arcCosine(-ca.dot(ab))), normal.scale(arcCosine(-ab.dot(bc))), normal.scale(arcCosine(-bc.dot(ca)))
			}
		})
		for i, v := range batch {
			sums[v] = sums[v].add(shares[i])
		}
	}
	normals := make([]vec.Vec3, len(positions))
	for v, sum := range sums {
		normals[v] = unitOrUp(sum)
	}
	return normals
}

// unitOrUp gives even a face with no area a normal that a shader can use.
func unitOrUp(normal point) vec.Vec3 {
	normal = normal.unit()
	if normal == (point{}) {
		normal.y = 1
	}
	return normal.vec()
}

// arcCosine is formula 4.4.46 of Abramowitz and Stegun's "Handbook of
// Mathematical Functions". Unlike math.Acos, it is the same on every processor.
func arcCosine(cosine float32) float32 {
	x := abs(cosine)
	if !(x < 1) {
		x = 1
	}
	angle := vec.MulAdd(-0.0012624911, x, 0.0066700901)
	angle = vec.MulAdd(vec.MulAdd(vec.MulAdd(angle, x, -0.0170881256), x, 0.0308918810), x, -0.0501743046)
	angle = vec.MulAdd(vec.MulAdd(vec.MulAdd(angle, x, 0.0889789874), x, -0.2145988016), x, 1.5707963050)
	angle = float32(angle * vec.Sqrt(1-x))
	if cosine < 0 {
		return math.Pi - angle
	}
	return angle
}

// morphed returns an attribute under a morph target's full weight.
func morphed(base, deltas []vec.Vec3) []vec.Vec3 {
	if len(deltas) == 0 {
		return base
	}
	sums := make([]vec.Vec3, len(base))
	for v := range sums {
		sums[v] = base[v].Add(deltas[v])
	}
	return sums
}

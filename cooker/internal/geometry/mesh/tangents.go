package mesh

import "github.com/galley/galley/formats/vec"

// GenerateTangents gives the mesh and its morph targets the cornerTangents for
// a normal map that is read with the given set of UVs. It splits the vertices
// whose corners disagree. The mesh must have normals and that set.
func (m *Mesh) GenerateTangents(uvSet int) {
	if m.Topology != Triangles {
		return
	}
	base := cornerTangents(m.Indices, m.Positions, m.Normals, m.UVs[uvSet])
	numbers, corners := numberFirsts(nil, firstEqual(nil, []stream{{words: m.Indices, width: 1}, floatStream(base)}, len(m.Indices)))
	m.Tangents, m.LODs = nil, nil
	m.pick(gather(nil, m.Indices, corners))
	m.Indices, m.Tangents = numbers, gather(nil, base, corners)
	for i := range m.Targets {
		target := &m.Targets[i]
		target.Tangents = nil
		if len(target.Positions) == 0 && len(target.Normals) == 0 {
			continue
		}
		turned := cornerTangents(m.Indices, morphed(m.Positions, target.Positions), morphed(m.Normals, target.Normals), m.UVs[uvSet])
		target.Tangents = make([]vec.Vec3, len(corners))
		for v, c := range corners {
			target.Tangents[v] = vec.Vec3(turned[c][:3]).Sub(vec.Vec3(base[c][:3]))
		}
	}
}

// cornerTangents returns the tangent of each corner in MikkTSpace, the space in
// which normal maps are baked (Mikkelsen, "Simulation of Wrinkled Surfaces
// Revisited", 2008). Its w is glTF's, which for the same UVs is the opposite of
// MikkTSpace's own.
//
// Corners share a tangent if they have the same position, normal and UV, and
// are joined by edges between triangles that are all mirrored in the texture or
// all not. It is the mean direction of rising U, weighted by angle. Where the
// UVs give no direction, it is still a unit vector across the normal.
func cornerTangents(indices []uint32, positions, normals []vec.Vec3, uvs []vec.Vec2) []vec.Vec4 {
	first := firstEqual(nil, []stream{floatStream(positions), floatStream(normals), floatStream(uvs)}, len(positions))
	t := tangentSpace{indices: gather(nil, first, indices), positions: positions, normals: normals}
	t.tangents = make([]vec.Vec4, len(indices))
	t.findSlopes(uvs)
	t.linkCorners()
	for c := range t.indices {
		if slope := &t.slopes[c/3]; slope.known && t.tangents[c][3] == 0 {
			t.shareTangent(uint32(c), slope.sign)
		}
	}
	t.fillGaps()
	return t.tangents
}

type tangentSpace struct {
	indices            []uint32
	positions, normals []vec.Vec3
	slopes             []slope
	// beside holds, for each corner, the corners at its vertex across its two edges.
	beside [][2]uint32
	// tangents have a w of zero until they are found.
	tangents []vec.Vec4
	group    []uint32
}

// slope is how the texture lies on one triangle.
type slope struct {
	// alongU is the unit direction in which U rises.
	alongU point
	// sign is the tangent's w. A triangle whose slope is not known takes the
	// sign of the first neighbour that reaches it.
	sign  float32
	known bool
	// collapsed triangles have two corners in one place, and join no others.
	collapsed bool
}

func (t *tangentSpace) findSlopes(uvs []vec.Vec2) {
	const tiny = 0x1p-126
	t.slopes = make([]slope, len(t.indices)/3)
	for i := range t.slopes {
		a, b, c := t.indices[3*i], t.indices[3*i+1], t.indices[3*i+2]
		p, q, r := pointOf(&t.positions[a]), pointOf(&t.positions[b]), pointOf(&t.positions[c])
		if p == q || q == r || r == p || a == b || b == c || c == a {
			t.slopes[i].collapsed = true
			continue
		}
		toB, toC := q.sub(p), r.sub(p)
		uB, vB, uC, vC := uvs[b][0]-uvs[a][0], uvs[b][1]-uvs[a][1], uvs[c][0]-uvs[a][0], uvs[c][1]-uvs[a][1]
		area := float32(uB*vC) - float32(vB*uC)
		alongU, alongV := toB.scale(vC).sub(toC.scale(vB)).unit(), toC.scale(uB).sub(toB.scale(uC))
		switch {
		case alongU == point{} || alongV == point{}:
		case area > tiny:
			t.slopes[i] = slope{alongU: alongU, sign: -1, known: true}
		case area < -tiny:
			t.slopes[i] = slope{alongU: alongU.scale(-1), sign: 1, known: true}
		}
	}
}

// others returns the vertices after and before a corner.
func (t *tangentSpace) others(c uint32) (after, before uint32) {
	triangle := t.indices[c-c%3:]
	return triangle[(c+1)%3], triangle[(c+2)%3]
}

// linkCorners pairs the edges that leave each vertex with those that arrive.
// Where more than two triangles meet, it pairs them in their order.
func (t *tangentSpace) linkCorners() {
	t.beside = filled(len(t.indices), [2]uint32{none, none})
	adjacent := newAdjacency(nil, t.indices, len(t.positions))
	// leaving starts, for each neighbour, a list of the corners with an edge to it.
	leaving, next := filled(len(t.positions), none), make([]uint32, len(t.indices))
	var corners []uint32
	for v := range uint32(len(t.positions)) {
		corners = corners[:0]
		for _, triangle := range adjacent.around(v) {
			for c := 3 * triangle; c < 3*triangle+3 && !t.slopes[triangle].collapsed; c++ {
				if t.indices[c] == v {
					corners = append(corners, c)
				}
			}
		}
		for i := len(corners) - 1; i >= 0; i-- {
			after, _ := t.others(corners[i])
			next[corners[i]], leaving[after] = leaving[after], corners[i]
		}
		for _, c := range corners {
			if _, before := t.others(c); leaving[before] != none {
				other := leaving[before]
				t.beside[c][0], t.beside[other][1], leaving[before] = other, c, next[other]
			}
		}
		for _, c := range corners {
			after, _ := t.others(c)
			leaving[after] = none
		}
	}
}

// shareTangent finds the tangent of a corner and of all that share it.
func (t *tangentSpace) shareTangent(start uint32, sign float32) {
	t.group = append(t.group[:0], start)
	t.tangents[start][3] = sign
	for side := range 2 {
		for c := t.beside[start][side]; c != none && t.tangents[c][3] == 0; c = t.beside[c][side] {
			slope := &t.slopes[c/3]
			if slope.sign == -sign {
				break
			}
			slope.sign, t.tangents[c][3] = sign, sign
			t.group = append(t.group, c)
		}
	}
	origin, normal := pointOf(&t.positions[t.indices[start]]), pointOf(&t.normals[t.indices[start]]).unit()
	direction := func(v uint32) point { return pointOf(&t.positions[v]).sub(origin).across(normal).unit() }
	var sum point
	for _, c := range t.group {
		after, before := t.others(c)
		angle := arcCosine(direction(after).dot(direction(before)))
		sum = sum.add(t.slopes[c/3].alongU.across(normal).unit().scale(angle))
	}
	tangent := tangentAcross(normal, sum, sign)
	for _, c := range t.group {
		t.tangents[c] = tangent
	}
}

// fillGaps gives a tangent to the corners that no known slope reached.
func (t *tangentSpace) fillGaps() {
	lender := filled(len(t.positions), none)
	for c, v := range t.indices {
		if t.slopes[c/3].collapsed {
			continue
		}
		if t.tangents[c][3] == 0 {
			t.tangents[c] = tangentAcross(pointOf(&t.normals[v]).unit(), point{}, 1)
		}
		lender[v] = min(lender[v], uint32(c))
	}
	for c, v := range t.indices {
		switch {
		case t.tangents[c][3] != 0:
		case lender[v] != none:
			t.tangents[c] = t.tangents[lender[v]]
		default:
			t.tangents[c] = tangentAcross(pointOf(&t.normals[v]).unit(), point{}, 1)
		}
	}
}

// tangentAcross returns the unit vector across a normal that is nearest to
// wanted, or failing that to the X or the Y axis.
func tangentAcross(normal, wanted point, sign float32) vec.Vec4 {
	tangent := wanted.unit().across(normal)
	if tangent.square() < 0.01 {
		tangent = point{x: 1}.across(normal)
	}
	if tangent.square() < 0.01 {
		tangent = point{y: 1}.across(normal)
	}
	tangent = tangent.unit()
	return vec.Vec4{tangent.x, tangent.y, tangent.z, sign}
}

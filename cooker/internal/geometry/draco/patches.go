package draco

// fan is the triangles around a vertex.
type fan struct {
	// first is the leftmost corner, or was when the fan closed.
	first corner
	// valence counts the edges.
	valence int32
	// mergedInto is the vertex that this one turned out to be, or 0.
	mergedInto int32
	closed     bool
}

// patches is a surface while it is put together.
type patches struct {
	table
	fans []fan
	// gates has, for each patch, the corner that faces its gate.
	gates []corner
	// merged lists the vertices that were merged into others.
	merged []int32
}

// assemble follows a script. Every join is of two free edges with the same
// ends, so even a damaged script gives a table that is safe to walk.
func assemble(s *script) (*patches, error) {
	corners := 4 * (s.triangles + 1)
	p := &patches{fans: make([]fan, 1, s.vertices+1)}
	p.vertex = make([]int32, corners)
	p.opposite = make([]corner, corners)
	if !p.addLetters(s) || !p.addCaps(s) {
		return nil, errTriangles
	}
	p.settle()
	return p, nil
}

func (p *patches) addLetters(s *script) bool {
	waiting := map[int]corner{}
	handles := s.handles
	var gate corner
	for i := range s.length {
		c := firstCorner + corner(4*i)
		// The gate belongs to the last triangle, whose vertices no merge has outdated.
		right, left := p.vertex[gate+1], p.vertex[gate+2]
		var fits bool
		switch found := s.letters.next(p.fans[right].valence); {
		case found == letterE:
			fits = p.startPatch(c, gate)
		case gate.outside():
		case found == letterC:
			fits = p.closeFan(c, gate, right, left)
		case found == letterR:
			fits = p.addVertex(c+2, c, c+1, gate, right, left)
		case found == letterL:
			fits = p.addVertex(c+1, c+2, c, gate, right, left)
		case found == letterS:
			if second, isHandle := waiting[i]; isHandle {
				p.gates = append(p.gates, second)
			}
			fits = p.joinPatches(c, gate, right, left)
		}
		if !fits {
			return false
		}
		gate = c
		for ; len(handles) > 0 && handles[0].from == i; handles = handles[1:] {
			waiting[handles[0].to] = c + 2 - corner(oneIf(handles[0].right))
		}
	}
	if !gate.outside() {
		p.gates = append(p.gates, gate)
	}
	return len(handles) == 0
}

// newVertex reports whether the script announced so many.
func (p *patches) newVertex(c corner) bool {
	if len(p.fans) == cap(p.fans) {
		return false
	}
	p.vertex[c] = int32(len(p.fans))
	p.fans = append(p.fans, fan{first: c, valence: 2})
	return true
}

// extend gives a corner to the two ends of a new triangle's base, each of which gains an edge.
func (p *patches) extend(rightCorner, leftCorner corner, right, left int32) {
	p.vertex[rightCorner] = right
	p.vertex[leftCorner] = left
	p.fans[right].valence++
	p.fans[left].valence++
	p.fans[left].first = leftCorner
}

func (p *patches) startPatch(c, gate corner) bool {
	if !gate.outside() {
		p.gates = append(p.gates, gate)
	}
	return p.newVertex(c) && p.newVertex(c+1) && p.newVertex(c+2)
}

func (p *patches) addVertex(tip, leftCorner, rightCorner, gate corner, right, left int32) bool {
	p.extend(rightCorner, leftCorner, right, left)
	return p.join(gate, tip) && p.newVertex(tip)
}

// borderAfter returns the corner that faces the border's edge on the far side
// of a vertex, and that edge's other end.
func (p *patches) borderAfter(vertex int32) (facing corner, end int32) {
	first := p.fans[vertex].first
	return first.next(), p.vertexAt(first.previous())
}

func (p *patches) closeFan(c, gate corner, right, left int32) bool {
	facing, end := p.borderAfter(right)
	p.vertex[c] = right
	p.fans[right].closed = true
	p.extend(c+1, c+2, end, left)
	return p.join(gate, c+1) && p.join(facing, c+2) && right != left && right != end
}

// joinPatches finds that the gate's right end is the left end of the gate
// before it. Renaming its corners now could take quadratic time, so they keep
// the old name until settle.
func (p *patches) joinPatches(c, gate corner, right, left int32) bool {
	if len(p.gates) == 0 {
		return false
	}
	other := p.popGate()
	kept := p.vertexAt(other.previous())
	if kept == right || left == right {
		return false
	}
	p.vertex[c] = kept
	p.fans[right].mergedInto = kept
	p.merged = append(p.merged, right)
	p.extend(c+1, c+2, p.vertexAt(other.next()), left)
	p.fans[kept].valence += p.fans[right].valence
	p.fans[kept].first = p.fans[right].first
	return p.join(other, c+2) && p.join(gate, c+1)
}

func (p *patches) popGate() corner {
	gate := p.gates[len(p.gates)-1]
	p.gates = p.gates[:len(p.gates)-1]
	return gate
}

// vertexAt follows merges, and shortens the way for the next time.
func (p *patches) vertexAt(c corner) int32 {
	vertex := p.vertex[c]
	for p.fans[vertex].mergedInto != 0 {
		f := &p.fans[vertex]
		if further := p.fans[f.mergedInto].mergedInto; further != 0 {
			f.mergedInto = further
		}
		vertex = f.mergedInto
	}
	return vertex
}

// addCaps closes the patches whose border is the triangle that the encoder began with.
func (p *patches) addCaps(s *script) bool {
	c := firstCorner + corner(4*s.length)
	for len(p.gates) > 0 {
		gate := p.popGate()
		if !s.capped.next() {
			continue
		}
		right := p.vertexAt(gate.next())
		second, tip := p.borderAfter(right)
		third, left := p.borderAfter(tip)
		if c == p.end() || left != p.vertexAt(gate.previous()) || !p.join(gate, c) || !p.join(second, c+1) || !p.join(third, c+2) {
			return false
		}
		for k, vertex := range [3]int32{tip, left, right} {
			p.vertex[c+corner(k)] = vertex
			p.fans[vertex].closed = true
		}
		c += 4
	}
	return c == p.end()
}

// settle renames the corners of merged vertices, and marks the borders.
func (p *patches) settle() {
	if len(p.merged) > 0 {
		for c := range p.end() {
			p.vertex[c] = p.vertexAt(c)
		}
	}
	p.open = make([]bool, len(p.fans))
	for vertex := range p.fans {
		p.open[vertex] = !p.fans[vertex].closed
	}
}

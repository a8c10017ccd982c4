package draco

import (
	"bytes"
	"slices"
)

// surface is the triangles of an Edgebreaker stream. A vertex is a place on it.
// Where an attribute has a seam, such as the edge of a UV island, one vertex is
// several of the mesh's points.
type surface struct {
	*patches
	// cut has a table for each attribute but the positions, in which its seams are
	// borders. Attributes with equal seams share one, and those with none have the whole's.
	cut []*table
	// distinct lists the tables that have seams, once each.
	distinct []*table
	// onSeam marks the vertices that any seam touches.
	onSeam []bool
	// pointCorners has a corner of each point.
	pointCorners []corner
}

func (d *decoder) readSurface() error {
	script, err := d.readScript()
	if err != nil || d.short {
		return err
	}
	whole, err := assemble(script)
	if err != nil {
		return err
	}
	s := &surface{patches: whole, onSeam: make([]bool, len(whole.fans))}
	if err := s.cutAll(script.seams, d.allow); err != nil {
		return err
	}
	d.surface = s
	d.mesh.Indices = make([]uint32, 3*script.triangles)
	s.numberPoints(d.mesh.Indices)
	d.mesh.Points = len(s.pointCorners)
	return nil
}

func (s *surface) cutAll(seams []flags, allow Allowance) error {
	if len(seams) == 0 {
		return nil
	}
	edges := s.innerEdges()
	for i, seam := range seams {
		same := slices.IndexFunc(seams[:i], func(f flags) bool {
			return f.state == seam.state && f.ones == seam.ones && bytes.Equal(f.coded, seam.coded)
		})
		if same >= 0 {
			s.cut = append(s.cut, s.cut[same])
			continue
		}
		t, err := s.cutAlong(edges, seam, allow)
		if err != nil {
			return err
		}
		s.cut = append(s.cut, t)
	}
	return nil
}

// innerEdges lists the earlier corner of each pair that face each other.
func (t *table) innerEdges() []corner {
	edges := make([]corner, len(t.opposite)/4*3/2+1)
	var count int32
	for c, facing := range t.opposite {
		edges[count] = corner(c)
		count += oneIf(facing > corner(c))
	}
	return edges[:count]
}

// cutAlong returns the table that is cut at each edge whose flag is set.
func (s *surface) cutAlong(edges []corner, isSeam flags, allow Allowance) (*table, error) {
	if err := allow(len(edges), 4); err != nil {
		return nil, err
	}
	var seams []corner
	for _, c := range edges {
		if isSeam.next() {
			seams = append(seams, c)
		}
	}
	if len(seams) == 0 {
		return &s.table, nil
	}
	if err := allow(len(s.vertex)/4, tableSize); err != nil {
		return nil, err
	}
	t := &table{vertex: slices.Clone(s.vertex), opposite: slices.Clone(s.opposite)}
	t.open = append(make([]bool, 0, len(s.open)+2*len(seams)), s.open...)
	for _, c := range seams {
		t.opposite[s.opposite[c]] = 0
		t.opposite[c] = 0
	}
	// Each side of a seam is the left edge of one piece of a fan, which becomes a
	// vertex. A fan on a border keeps its name for the piece that starts there.
	for _, c := range seams {
		for _, first := range [2]corner{c.previous(), s.opposite[c].previous()} {
			s.onSeam[s.vertex[first]] = true
			for at := first; !at.outside(); at = t.right(at) {
				t.vertex[at] = int32(len(t.open))
			}
			t.open = append(t.open, true)
		}
	}
	s.distinct = append(s.distinct, t)
	return t, nil
}

// numberPoints fills in the triangles' points, and pointCorners.
func (s *surface) numberPoints(indices []uint32) {
	order := s.vertexOrder()
	pointOf := make([]uint32, len(s.fans))
	room := len(order)
	for _, t := range s.distinct {
		room = max(room, len(order)+len(t.open)-len(s.open))
	}
	s.pointCorners = make([]corner, 0, room)
	for _, vertex := range order {
		if s.onSeam[vertex] {
			s.numberFan(s.fans[vertex], indices)
			continue
		}
		pointOf[vertex] = uint32(len(s.pointCorners))
		s.pointCorners = append(s.pointCorners, s.fans[vertex].first)
	}
	// Of a corner's index and its vertex's point, one is still zero.
	for i, c := 0, firstCorner; i < len(indices); i, c = i+3, c+4 {
		triangle, vertices := indices[i:i+3], s.vertex[c:c+3]
		triangle[0] |= pointOf[vertices[0]]
		triangle[1] |= pointOf[vertices[1]]
		triangle[2] |= pointOf[vertices[2]]
	}
}

// vertexOrder lists the vertices that were not merged, in the order of their
// points. That is the order of their making, but in a stream with no flags for
// seams the last ones fill the gaps.
func (s *surface) vertexOrder() []int32 {
	order := make([]int32, len(s.fans))
	for vertex := range order {
		order[vertex] = int32(vertex)
	}
	isGap := func(vertex int32) bool { return s.fans[vertex].mergedInto != 0 }
	if len(s.cut) == 0 {
		for _, gap := range s.merged {
			for isGap(order[len(order)-1]) {
				order = order[:len(order)-1]
			}
			if last := len(order) - 1; int(gap) < last {
				order[gap] = order[last]
				order = order[:last]
			}
		}
	}
	return slices.DeleteFunc(order[1:], isGap)
}

// numberFan goes right around a vertex, and starts a point wherever an attribute changes.
func (s *surface) numberFan(f fan, indices []uint32) {
	start := f.first
	if f.closed {
		start = s.firstChange(start)
	}
	s.pointCorners = append(s.pointCorners, start)
	for c := start; ; {
		indices[3*(c.triangle()-1)+int32(c&3)] = uint32(len(s.pointCorners) - 1)
		before := c
		c = s.right(c)
		if c.outside() || c == start {
			return
		}
		for _, t := range s.distinct {
			if t.vertex[c] != t.vertex[before] {
				s.pointCorners = append(s.pointCorners, c)
				break
			}
		}
	}
}

// firstChange finds the first attribute that changes around a closed fan, and
// returns the first corner to the right at which it does.
func (s *surface) firstChange(start corner) corner {
	for _, t := range s.distinct {
		if t.vertex[start] == s.vertex[start] {
			continue
		}
		for c := s.right(start); c != start && !c.outside(); c = s.right(c) {
			if t.vertex[c] != t.vertex[start] {
				return c
			}
		}
	}
	return start
}

package draco

// corner is four times a triangle's number, plus 0, 1 or 2. The spare fourth
// place saves a division at every step.
//
// Triangles and vertices count from one. Triangle 0 stands for the outside, so
// that zeroed memory is a table in which nothing is joined, and a step over a
// border needs no test before it is taken.
type corner int32

const firstCorner corner = 4

func (c corner) next() corner     { return c + 1 - c&2 - c&2>>1 }
func (c corner) previous() corner { return c - 1 + (c&3-1)>>31&3 }
func (c corner) triangle() int32  { return int32(c >> 2) }
func (c corner) outside() bool    { return c < firstCorner }

// table is a corner table: Rossignac, Safonova and Szymczak, "3D compression
// made simple", 2001.
type table struct {
	// vertex is each corner's vertex, and opposite the corner that faces it across an edge.
	vertex   []int32
	opposite []corner
	// open marks the vertices that are on a border.
	open []bool
	// walks has those that have been made, by their kind.
	walks [walkKinds]*walk
}

// tableSize is about what a table and its walk take for a triangle, in bytes.
const tableSize = 48

func (t *table) end() corner { return corner(len(t.vertex)) }

// left and right turn about a corner's vertex, to its corner in the next
// triangle. As corners face each other in pairs, turning ends outside or where it began.
func (t *table) left(c corner) corner  { return t.opposite[c.next()].next() }
func (t *table) right(c corner) corner { return t.opposite[c.previous()].previous() }

// join makes two corners face each other. It reports whether the old one faced none.
func (t *table) join(old, added corner) bool {
	free := t.opposite[old] == 0
	t.opposite[old] = added
	t.opposite[added] = old
	return free
}

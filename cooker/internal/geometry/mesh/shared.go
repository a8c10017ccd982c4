package mesh

import (
	"math"
	"math/bits"

	"github.com/galley/galley/formats/vec"
)

// Piece is one primitive where it is drawn. All pieces are in one space, and
// their points are finite.
type Piece struct {
	Points []vec.Vec3
	// Triangles is empty for lines and points.
	Triangles []uint32
	// Mirrored says that its triangles are clockwise from the front.
	Mirrored bool
	// Copy is the same for the pieces of one mesh in one place, which follow each other.
	// It never falls from one piece to the next.
	Copy int
}

// Element is a vertex or a triangle of a piece.
type Element struct{ Piece, Number uint32 }

// SharedVertices returns groups of vertices that are in one place, give or take a
// tolerance along each axis. Each has vertices of several copies.
func SharedVertices(pieces []Piece, tolerance float32) (groups [][]Element) {
	if len(pieces) == 0 {
		return nil
	}
	candidates := nearOtherCopies(pieces, tolerance)
	count := len(candidates)
	t := placeTable{tolerance: tolerance, slots: make([]uint32, 1<<bits.Len(uint(count+count/2)))}
	placeOf, shared := make([]uint32, 0, count), uint32(0)
	for _, e := range candidates {
		piece := &pieces[e.Piece]
		number := t.findOrAdd(piece.Points[e.Number], piece.Copy)
		if found := &t.list[number]; found.group == 0 && int(found.firstCopy) != piece.Copy {
			shared++
			found.group = shared
		}
		placeOf = append(placeOf, number)
	}
	groups = make([][]Element, shared)
	for i, e := range candidates {
		if group := t.list[placeOf[i]].group; group != 0 {
			groups[group-1] = append(groups[group-1], e)
		}
	}
	return groups
}

// nearOtherCopies lists the vertices that are in the box around all other copies.
// Of a house with a door, that leaves those of the doorway.
func nearOtherCopies(pieces []Piece, tolerance float32) (near []Element) {
	// Two points of one place may each be a tolerance from its first.
	margin := point{2 * tolerance, 2 * tolerance, 2 * tolerance}
	copies := pieces[len(pieces)-1].Copy + 1
	own := filled(copies, emptyBox())
	for i := range pieces {
		own[pieces[i].Copy] = own[pieces[i].Copy].around(pieces[i].Points)
	}
	others, earlier, later := filled(copies, emptyBox()), emptyBox(), emptyBox()
	for i := range own {
		last := copies - 1 - i
		others[i] = others[i].merged(earlier)
		others[last] = others[last].merged(later)
		earlier, later = earlier.merged(own[i]), later.merged(own[last])
	}
	for i := range pieces {
		around := others[pieces[i].Copy]
		low, high := around.low.sub(margin), around.high.add(margin)
		for v := range pieces[i].Points {
			p := pointOf(&pieces[i].Points[v])
			if sign(p.x-low.x)|sign(p.y-low.y)|sign(p.z-low.z)|sign(high.x-p.x)|sign(high.y-p.y)|sign(high.z-p.z) == 0 {
				near = append(near, Element{uint32(i), uint32(v)})
			}
		}
	}
	return near
}

// placeTable is a hash table, with open addressing, of the cells of a fine grid.
type placeTable struct {
	tolerance float32
	// A slot holds a number in list, plus one.
	slots []uint32
	list  []place
}

type place struct {
	point     vec.Vec3
	firstCopy int32
	// group is its number in the result plus one, once it has one.
	group uint32
}

// findOrAdd returns the number of a point's place. It looks in every cell that is
// within the tolerance, which is mostly just one.
func (t *placeTable) findOrAdd(point vec.Vec3, inCopy int) uint32 {
	// A cell is this many tolerances wide. Round numbers are kept off its sides.
	const cellWidth, shift = 16, 0.382
	perCell := 1 / (cellWidth * float64(t.tolerance))
	var own, low, high [3]int64
	for axis, x := range point {
		cells := float64(float64(x)*perCell) + shift
		own[axis], low[axis], high[axis] = int64(math.Floor(cells)), int64(math.Floor(cells-1.0/cellWidth)), int64(math.Floor(cells+1.0/cellWidth))
	}
	for x := low[0]; x <= high[0]; x++ {
		for y := low[1]; y <= high[1]; y++ {
			for z := low[2]; z <= high[2]; z++ {
				if slot := t.probe([3]int64{x, y, z}, point); *slot != 0 {
					return *slot - 1
				}
			}
		}
	}
	t.list = append(t.list, place{point: point, firstCopy: int32(inCopy)})
	*t.probe(own, point) = uint32(len(t.list))
	return uint32(len(t.list) - 1)
}

// probe returns the slot of a place near a point, or else an empty one for the cell.
func (t *placeTable) probe(cell [3]int64, point vec.Vec3) *uint32 {
	var hash uint64
	for _, number := range cell {
		hash = (hash ^ hash>>29 ^ uint64(number)) * golden
	}
	for at := hash >> 32; ; at++ {
		slot := &t.slots[at&uint64(len(t.slots)-1)]
		if *slot == 0 {
			return slot
		}
		if other := &t.list[*slot-1].point; within(other[0]-point[0], t.tolerance) && within(other[1]-point[1], t.tolerance) && within(other[2]-point[2], t.tolerance) {
			return slot
		}
	}
}

func within(x, limit float32) bool { return x*x <= limit*limit }

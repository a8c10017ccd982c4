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
	Copy int
}

// Element is a vertex or a triangle of a piece.
type Element struct{ Piece, Number uint32 }

// SharedVertices returns groups of vertices that are in one place, give or take a
// tolerance along each axis. Each has one vertex from each of several copies.
func SharedVertices(pieces []Piece, tolerance float32) (groups [][]Element) {
	count := 0
	for i := range pieces {
		count += len(pieces[i].Points)
	}
	t := placeTable{pieces: pieces, tolerance: tolerance, slots: make([]uint32, 1<<bits.Len(uint(count+count/2)))}
	for i := range pieces {
		for v := range pieces[i].Points {
			vertex := Element{uint32(i), uint32(v)}
			found := t.findOrAdd(vertex)
			if found.lastCopy == int32(pieces[i].Copy) {
				continue
			}
			if found.group == 0 {
				groups = append(groups, []Element{found.first})
				found.group = uint32(len(groups))
			}
			groups[found.group-1], found.lastCopy = append(groups[found.group-1], vertex), int32(pieces[i].Copy)
		}
	}
	return groups
}

// placeTable is a hash table, with open addressing, of the cells of a fine grid.
type placeTable struct {
	pieces    []Piece
	tolerance float32
	// A slot holds a number in list, plus one.
	slots []uint32
	list  []place
}

type place struct {
	point    vec.Vec3
	first    Element
	lastCopy int32
	// group is its number in the result plus one, once it has one.
	group uint32
}

// findOrAdd looks in every cell that is within the tolerance, which is mostly just one.
func (t *placeTable) findOrAdd(vertex Element) *place {
	// A cell is this many tolerances wide. Round numbers are kept off its sides.
	const cellWidth, shift = 32, 0.382
	point, perCell := t.pieces[vertex.Piece].Points[vertex.Number], 1/(cellWidth*float64(t.tolerance))
	var own, low, high [3]int64
	for axis, x := range point {
		cells := float64(float64(x)*perCell) + shift
		own[axis], low[axis], high[axis] = int64(math.Floor(cells)), int64(math.Floor(cells-1.0/cellWidth)), int64(math.Floor(cells+1.0/cellWidth))
	}
	for x := low[0]; x <= high[0]; x++ {
		for y := low[1]; y <= high[1]; y++ {
			for z := low[2]; z <= high[2]; z++ {
				if slot := t.probe([3]int64{x, y, z}, point); *slot != 0 {
					return &t.list[*slot-1]
				}
			}
		}
	}
	t.list = append(t.list, place{point: point, first: vertex, lastCopy: int32(t.pieces[vertex.Piece].Copy)})
	*t.probe(own, point) = uint32(len(t.list))
	return &t.list[len(t.list)-1]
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

package sim

import (
	"math/bits"
	"slices"

	"github.com/galley/galley/formats/grid"
)

// region is an index into the graph's Regions.
type region = uint32

// The costs of a step between blocks, in the ratio of a side to a diagonal.
const sideCost, diagonalCost = 5, 7

// regionGraph is the coarse grid that flow fields lie on. Its cells are those of
// the obstacles at the last update.
type regionGraph struct {
	grid.Grid
	// former is the grid before the last update, whose unchanged blocks are copied.
	former grid.Grid
	// successors has the present number of each of former's regions, if its block is unchanged.
	successors []region
	nodes      []node
	// steps holds the links of each region that has been asked for its own.
	steps []link
	// before and after are the links around a change.
	before, after []link
}

type node struct {
	block Cell
	// The region's links are steps[first:end], once linked.
	first, end uint32
	linked     bool
	// island is the same for all regions that reach each other, or zero if not yet known.
	island uint32
}

func newRegionGraph(o *obstacles) regionGraph {
	r := regionGraph{Grid: grid.Grid{Width: o.Width, Depth: o.Depth, Open: slices.Clone(o.Open)}}
	r.Connect(o.terrain)
	room := len(r.Regions) + headroom
	r.Regions, r.nodes, r.steps = slices.Grow(r.Regions, headroom), make([]node, 0, room), make([]link, 0, 8*room)
	r.former = grid.Grid{Width: r.Width, Depth: r.Depth, Open: slices.Clone(r.Open), Regions: make([]uint64, 0, room), First: slices.Clone(r.First)}
	r.successors = make([]region, 0, room)
	r.before, r.after = make([]link, 0, headroom), make([]link, 0, headroom)
	r.unlink()
	return r
}

// update takes the obstacles' cells, and reports whether the graph is as it was.
// It usually is, since most buildings and trees neither open a way nor close one.
func (r *regionGraph) update(o *obstacles) bool {
	r.before = r.appendAround(r.before[:0], o.changes)
	r.Grid, r.former = r.former, r.Grid
	copy(r.Open, o.Open)
	r.Connect(&r.former)
	r.after = r.appendAround(r.after[:0], o.changes)
	same := len(o.changes) < cap(o.changes) && slices.Equal(r.before, r.after)
	if same {
		return true
	}
	r.unlink()
	r.successors = r.successors[:0]
	for block, first := range r.First[:len(r.Open)] {
		for i := range r.former.First[block+1] - r.former.First[block] {
			r.successors = append(r.successors, first+i)
		}
	}
	return false
}

// appendAround appends the links of the regions in and around some areas. Each
// block's range of regions, and each region's links, start with a marker.
func (r *regionGraph) appendAround(list []link, areas []Rect) []link {
	for _, area := range areas {
		for block := range blocksOf(area).Grow(1).Cells {
			first, end := r.regionsOf(block)
			list = append(list, link{to: first}, link{to: end})
			for at := first; at < end; at++ {
				list = r.appendLinks(append(list, link{to: at}), r.Regions[at], block)
			}
		}
	}
	return list
}

// blocksOf returns the blocks that an area touches.
func blocksOf(area Rect) Rect {
	return Rect{Cell{area.Min.X >> 3, area.Min.Z >> 3}, Cell{(area.Max.X + 7) >> 3, (area.Max.Z + 7) >> 3}}
}

func (r *regionGraph) unlink() {
	r.nodes, r.steps = r.nodes[:0], r.steps[:0]
	for block := range (Rect{Max: Cell{r.Columns(), r.Rows()}}).Cells {
		for _, end := r.regionsOf(block); uint32(len(r.nodes)) < end; {
			r.nodes = append(r.nodes, node{block: block})
		}
	}
}

func (r *regionGraph) regionsOf(block Cell) (first, end region) { return regionsIn(&r.Grid, block) }

func regionsIn(g *grid.Grid, block Cell) (first, end region) {
	columns := uint32(g.Width+7) >> 3
	if uint32(block.X) >= columns || uint32(block.Z) >= uint32(g.Depth+7)>>3 {
		return 0, 0
	}
	index := uint32(block.Z)*columns + uint32(block.X)
	return g.First[index], g.First[index+1]
}

// regionAt returns the region of a cell, if it is open.
func (r *regionGraph) regionAt(c Cell) (region, bool) {
	for at, end := r.regionsOf(Cell{c.X >> 3, c.Z >> 3}); at < end; at++ {
		if r.Regions[at]&grid.Bit(c.X, c.Z) != 0 {
			return at, true
		}
	}
	return 0, false
}

// cellOf returns the cell that a bit of a region's block stands for.
func (r *regionGraph) cellOf(at region, bit int) Cell { return cellIn(r.nodes[at].block, bit) }

func (r *regionGraph) firstCell(at region) Rect {
	return r.cellOf(at, bits.TrailingZeros64(r.Regions[at])).rect()
}

func cellIn(block Cell, bit int) Cell {
	return Cell{block.X<<3 + int32(bit&7), block.Z<<3 + int32(bit>>3)}
}

// link is a step to a neighbouring region.
type link struct {
	to   region
	cost uint32
}

// links returns the steps from a region to those that adjoin it.
func (r *regionGraph) links(from region) []link {
	n := &r.nodes[from]
	if !n.linked {
		n.first, r.steps = uint32(len(r.steps)), r.appendLinks(r.steps, r.Regions[from], n.block)
		n.end, n.linked = uint32(len(r.steps)), true
	}
	return r.steps[n.first:n.end]
}

func (r *regionGraph) appendLinks(list []link, cells uint64, block Cell) []link {
	for _, side := range [...]struct {
		block Cell
		faced uint64
	}{
		{Cell{block.X + 1, block.Z}, cells >> 7 & grid.FirstColumn},
		{Cell{block.X - 1, block.Z}, cells & grid.FirstColumn << 7},
		{Cell{block.X, block.Z + 1}, cells >> 56},
		{Cell{block.X, block.Z - 1}, cells << 56},
	} {
		for to, end := r.regionsOf(side.block); to < end; to++ {
			if r.Regions[to]&side.faced != 0 {
				list = append(list, link{to, sideCost})
			}
		}
	}
	for _, corner := range [...]struct {
		bit  int
		x, z int32
	}{{0, -1, -1}, {7, 1, -1}, {56, -1, 1}, {63, 1, 1}} {
		c := cellIn(block, corner.bit)
		if cells>>corner.bit&1 == 0 || !r.IsOpen(c.X+corner.x, c.Z) || !r.IsOpen(c.X, c.Z+corner.z) {
			continue
		}
		if to, open := r.regionAt(Cell{c.X + corner.x, c.Z + corner.z}); open {
			list = append(list, link{to, diagonalCost})
		}
	}
	return list
}

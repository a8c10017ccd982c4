package mesh

import (
	"cmp"
	"slices"
	"sync"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/vec"
)

// Layer is a triangle that hides part of another, which is just behind it and
// about parallel. They may face the same way or opposite ways.
type Layer struct {
	Upper, Lower Element
	// Normal points from the lower to the upper.
	Normal vec.Vec3
	// Gap is the least distance between them.
	Gap float32
}

// Gaps says which layers to look for.
type Gaps struct {
	// Noise is the widest gap that is only rounding. Such triangles are in one plane.
	Noise float32
	// Near is the widest gap under any triangle. Sheet is that under one of an open
	// shell, if the other faces the same way to within sheetTilt.
	Near, Sheet float32
}

// Layers finds them, and reports whether it found all. It gives up on heaps of
// long triangles that would take time out of proportion to their number.
//
// A small model is searched whole. One that is large, or has fans of triangles
// whose boxes all meet, is first sorted by slope. That gives each core a share,
// and leaves groups that often lie in one plane.
func Layers(pieces []Piece, gaps Gaps, pool *work.Pool) (layers []Layer, complete bool) {
	s := layerSearches.Get().(*layerSearch)
	defer s.release()
	s.pieces, s.Gaps, s.shells = pieces, gaps, make([]shells, len(pieces))
	pool.For(len(pieces), s.loadShells)
	if len(pieces) == 1 && len(pieces[0].Triangles) >= largePiece && len(s.shells[0].open) == 1 {
		return nil, true
	}
	if !s.searchWhole() {
		s.searchBySlope(pool)
	}
	groups := s.groups
	for i := range groups {
		layers = append(layers, groups[i].layers...)
	}
	// Triangles that are near a cut meet on both sides of it.
	slices.SortStableFunc(layers, func(a, b Layer) int { return cmp.Or(a.Upper.compare(b.Upper), a.Lower.compare(b.Lower)) })
	layers = slices.CompactFunc(layers, func(a, b Layer) bool { return a.Upper == b.Upper && a.Lower == b.Lower })
	return layers, !slices.ContainsFunc(groups, func(g slabGroup) bool { return g.pairs < 0 })
}

func (s *layerSearch) triangles() (count int) {
	for i := range s.pieces {
		count += len(s.pieces[i].Triangles) / 3
	}
	return count
}

// searchWhole reports false if that would take too long.
func (s *layerSearch) searchWhole() bool {
	count := s.triangles()
	if count > wholeTriangles {
		return false
	}
	g := &resize(&s.groups, 1)[0]
	g.start(s)
	g.slabs = slices.Grow(g.slabs, count)
	for i := range s.pieces {
		for t := range uint32(len(s.pieces[i].Triangles) / 3) {
			g.add(Element{uint32(i), t})
		}
	}
	g.compare(pairsPerWholeSlab)
	return g.pairs >= 0
}

func (s *layerSearch) searchBySlope(pool *work.Pool) {
	sorted, starts := s.sortByNormal()
	groups := resize(&s.groups, min(1+len(sorted)/groupTriangles, normalCells))
	pool.For(len(groups), func(i int) {
		g := &groups[i]
		g.start(s)
		for cell := i; cell < normalCells && g.pairs >= 0; cell += len(groups) {
			triangles := sorted[starts[cell]:starts[cell+1]]
			if s.oneLargeShell(triangles) {
				continue
			}
			g.slabs = slices.Grow(g.slabs[:0], len(triangles))
			for _, e := range triangles {
				g.add(e)
			}
			g.compare(pairsPerSlab)
		}
		if len(groups) > 1 {
			g.slabs, g.keys = nil, nil
		}
	})
}

type layerSearch struct {
	Gaps
	pieces []Piece
	shells []shells
	groups []slabGroup
	// These are sortByNormal's.
	listed, sorted []Element
	cells          []uint8
	starts         [normalCells + 2]uint32
}

const (
	// groupTriangles is about how many one core compares at a time.
	groupTriangles = 1 << 15
	// wholeTriangles is the most that are searched without sorting.
	wholeTriangles = 1 << 14
)

// layerSearches keeps memory between models, since a kit is hundreds of small ones.
var layerSearches = sync.Pool{New: func() any { return new(layerSearch) }}

func (s *layerSearch) release() {
	s.pieces, s.shells = nil, nil
	if len(s.groups) <= 1 {
		layerSearches.Put(s)
	}
}

func (e Element) compare(other Element) int {
	return cmp.Or(cmp.Compare(e.Piece, other.Piece), cmp.Compare(e.Number, other.Number))
}

// shells is what findShells says of a piece, or nothing where that is not needed.
type shells struct {
	of   []uint32
	open []bool
}

// largePiece is the fewest indices of a piece whose shells are not compared with
// themselves. A scan is one shell, and would take longer to search than to cook.
const largePiece = 3 << 14

func (s *layerSearch) loadShells(i int) {
	if p := &s.pieces[i]; len(p.Triangles) >= largePiece || len(p.Triangles) > 0 && s.Sheet > s.Near {
		s.shells[i].of, s.shells[i].open = findShells(p.Triangles, p.Points)
	}
}

// oneLargeShell spares most slopes of a scan that has a few loose specks.
func (s *layerSearch) oneLargeShell(triangles []Element) bool {
	if len(triangles) == 0 {
		return true
	}
	first := triangles[0]
	indices, shellOf := s.pieces[first.Piece].Triangles, s.shells[first.Piece].of
	if len(indices) < largePiece {
		return false
	}
	shell := shellOf[indices[3*first.Number]]
	return !slices.ContainsFunc(triangles, func(e Element) bool { return e.Piece != first.Piece || shellOf[indices[3*e.Number]] != shell })
}

// Normals are sorted into the cells of a grid, of which opposite ones are one. A
// normal that is within the tilt of a cell's side goes in the cell beyond too, so
// two that differ by up to twice that, which is over five degrees, always meet.
const (
	cellsPerUnit = 2.3
	cellsAcross  = 5
	normalCells  = (cellsAcross*cellsAcross*cellsAcross + 1) / 2
	tilt         = 0.045
	sheetTilt    = 0.022
)

// sortByNormal returns the triangles of cell i from starts[i] up to starts[i+1].
func (s *layerSearch) sortByNormal() (sorted []Element, starts []uint32) {
	count := s.triangles()
	listed, cells := resize(&s.listed, 2*count)[:0], resize(&s.cells, 2*count)[:0]
	starts = s.starts[:]
	clear(starts)
	for i := range s.pieces {
		p := &s.pieces[i]
		for t := range uint32(len(p.Triangles) / 3) {
			normal, flat := normalOf(p.corners(t))
			if !flat {
				continue
			}
			lowX, highX := cellsOf(normal.x)
			lowY, highY := cellsOf(normal.y)
			lowZ, highZ := cellsOf(normal.z)
			for x := lowX; x <= highX; x++ {
				for y := lowY; y <= highY; y++ {
					for z := lowZ; z <= highZ; z++ {
						cell := (x*cellsAcross+y)*cellsAcross + z
						cell = min(cell, 2*(normalCells-1)-cell)
						listed, cells = append(listed, Element{uint32(i), t}), append(cells, uint8(cell))
						starts[cell+2]++
					}
				}
			}
		}
	}
	for cell := 2; cell < len(starts); cell++ {
		starts[cell] += starts[cell-1]
	}
	sorted = resize(&s.sorted, len(listed))
	for i, cell := range cells {
		sorted[starts[cell+1]] = listed[i]
		starts[cell+1]++
	}
	return sorted, starts
}

func cellsOf(lane float32) (low, high int) {
	const middle = cellsAcross / 2.0
	cells := float32(lane * cellsPerUnit)
	return int(cells + (middle - tilt*cellsPerUnit)), int(cells + (middle + tilt*cellsPerUnit))
}

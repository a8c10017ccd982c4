package mesh

import (
	"math"
	"slices"
)

// slabGroup compares triangles that face about the same way.
type slabGroup struct {
	*layerSearch
	slabs []slab
	// lists holds the parts of the group that are under way, as numbers in slabs.
	lists []uint32
	// pairs is how many more may be looked at.
	pairs  int
	gaveUp bool
	layers []Layer
}

// slab is a triangle, with the box around what it may lie over.
type slab struct {
	low, high [3]float32
	corners   [3]point
	normal    point
	element   Element
	// reach is the widest gap under it that counts.
	reach float32
	// shell is the same for triangles that are not compared, or else zero.
	shell uint64
}

const (
	// fewSlabs are quicker to compare each with each than to part.
	fewSlabs = 24
	// pairsPerSlab is many times what real models take.
	pairsPerSlab = 1024
	// pairsPerLayer is what one that is found counts as, which bounds their memory too.
	pairsPerLayer = 32
)

func (g *slabGroup) compare(triangles []Element) {
	g.slabs, g.lists = slices.Grow(g.slabs[:0], len(triangles))[:len(triangles)], g.lists[:0]
	for i, e := range triangles {
		g.slabs[i].set(g.layerSearch, e)
		g.lists = append(g.lists, uint32(i))
	}
	g.pairs += pairsPerSlab * len(triangles)
	g.part(g.lists)
}

func (s *slab) set(in *layerSearch, e Element) {
	p := &in.pieces[e.Piece]
	a, b, c := p.corners(e.Number)
	s.corners, s.element, s.reach, s.shell = [3]point{a, b, c}, e, in.Near, 0
	s.normal, _ = normalOf(a, b, c)
	if shells := &in.shells[e.Piece]; shells.of != nil {
		shell := shells.of[p.Triangles[3*e.Number]]
		if shells.open[shell] {
			s.reach = max(in.Near, in.Sheet)
		}
		if len(p.Triangles) >= largePiece {
			s.shell = uint64(e.Piece+1)<<32 | uint64(shell)
		}
	}
	down := s.normal.scale(-s.reach)
	s.low[0], s.high[0] = swept(a.x, b.x, c.x, down.x)
	s.low[1], s.high[1] = swept(a.y, b.y, c.y, down.y)
	s.low[2], s.high[2] = swept(a.z, b.z, c.z, down.z)
}

// swept returns the range of three numbers as they move by another.
func swept(a, b, c, move float32) (low, high float32) {
	return min(a, b, c) + min(move, 0), max(a, b, c) + max(move, 0)
}

// part cuts a list in two across space for as long as that saves pairs.
func (g *slabGroup) part(list []uint32) {
	if len(list) < 2 || g.gaveUp || g.oneSurface(list) {
		return
	}
	if len(list) > fewSlabs {
		axis, middle := g.widest(list)
		start := len(g.lists)
		for _, i := range list {
			if g.slabs[i].low[axis] <= middle {
				g.lists = append(g.lists, i)
			}
		}
		split := len(g.lists)
		for _, i := range list {
			if g.slabs[i].high[axis] > middle {
				g.lists = append(g.lists, i)
			}
		}
		below, above := g.lists[start:split], g.lists[split:]
		g.pairs -= len(list)
		saves := max(len(below), len(above)) < len(list) && 2*(len(below)+len(above)) <= 3*len(list)
		if saves {
			g.part(below)
			g.part(above)
		}
		g.lists = g.lists[:start]
		if saves {
			return
		}
	}
	g.pairs -= len(list) * len(list) / 2
	g.gaveUp = g.pairs < 0
	for i := 1; i < len(list) && !g.gaveUp; i++ {
		a := &g.slabs[list[i]]
		for _, j := range list[:i] {
			if b := &g.slabs[j]; a.meets(b) {
				g.test(a, b)
			}
		}
		g.gaveUp = g.pairs < 0
	}
}

// oneSurface reports whether all of a list are of one large shell, or in one plane.
func (g *slabGroup) oneSurface(list []uint32) bool {
	first := &g.slabs[list[0]]
	if first.shell != 0 && !slices.ContainsFunc(list, func(i uint32) bool { return g.slabs[i].shell != first.shell }) {
		return true
	}
	return !slices.ContainsFunc(list[1:], func(i uint32) bool {
		a, b, c := first.heights(&g.slabs[i])
		return !within(a, g.Noise/2) || !within(b, g.Noise/2) || !within(c, g.Noise/2)
	})
}

// widest returns the axis along which the boxes are most spread for their size, and their mean on it.
func (g *slabGroup) widest(list []uint32) (axis int, middle float32) {
	const samples = 16
	best, stride := float32(-1), 1+len(list)/samples
	for k := range 3 {
		var size, sum, count float32
		low, high := float32(math.MaxFloat32), float32(-math.MaxFloat32)
		for i := 0; i < len(list); i += stride {
			s := &g.slabs[list[i]]
			size, sum, count = size+(s.high[k]-s.low[k]), sum+s.low[k]+s.high[k], count+1
			low, high = min(low, s.low[k]), max(high, s.high[k])
		}
		if spread := (high - low) / (size + g.Noise); spread > best {
			best, axis, middle = spread, k, sum/(2*count)
		}
	}
	return axis, middle
}

// meets looks at the signs of six differences at once, since each alone is a coin toss.
func (s *slab) meets(other *slab) bool {
	apart := math.Float32bits(s.high[0]-other.low[0]) | math.Float32bits(other.high[0]-s.low[0]) |
		math.Float32bits(s.high[1]-other.low[1]) | math.Float32bits(other.high[1]-s.low[1]) |
		math.Float32bits(s.high[2]-other.low[2]) | math.Float32bits(other.high[2]-s.low[2])
	return int32(apart) >= 0
}

package mesh

import (
	"math"
	"slices"

	"github.com/galley/galley/formats/vec"
)

// slabGroup compares triangles with each other.
type slabGroup struct {
	*layerSearch
	slabs []slab
	// lists holds the parts of the group that are under way, as numbers in slabs.
	lists []uint32
	// pairs is how many more may be looked at. Below zero, the group has given up.
	pairs  int
	sieve  sieve
	keys   []sieveKey
	layers []Layer
}

// slab is a triangle, with the box around what it may lie over.
type slab struct {
	low, high vec.Vec3
	corners   [3]point
	normal    point
	element   Element
	vertices  [3]uint32
	// reach is the widest gap under it that counts.
	reach float32
	// shell is the same for triangles that are not compared, or else zero.
	shell uint64
}

const (
	// fewSlabs are quicker to sift than to part.
	fewSlabs = 1024
	// pairsPerSlab is many times what real models take.
	pairsPerSlab = 1024
	// pairsPerWholeSlab take about as long as sorting by slope does.
	pairsPerWholeSlab = 48
	// pairsPerLayer is what one that is found counts as, which bounds their memory too.
	pairsPerLayer = 32
)

func (g *slabGroup) start(in *layerSearch) {
	g.layerSearch, g.slabs, g.pairs, g.layers = in, g.slabs[:0], 0, nil
}

// compare searches the slabs, and may look at so many pairs for each.
func (g *slabGroup) compare(pairs int) {
	g.lists = g.lists[:0]
	for i := range g.slabs {
		g.lists = append(g.lists, uint32(i))
	}
	g.pairs += pairs * len(g.slabs)
	g.part(g.lists)
}

// add makes a slab of a triangle that has an area. There is room for it.
func (g *slabGroup) add(e Element) {
	in := g.layerSearch
	p := &in.pieces[e.Piece]
	a, b, c := p.corners(e.Number)
	normal, flat := normalOf(a, b, c)
	if !flat {
		return
	}
	g.slabs = g.slabs[:len(g.slabs)+1]
	s := &g.slabs[len(g.slabs)-1]
	s.corners[0], s.corners[1], s.corners[2] = a, b, c
	s.vertices = [3]uint32(p.Triangles[3*e.Number:])
	s.normal, s.element, s.reach, s.shell = normal, e, in.Near, 0
	if shells := &in.shells[e.Piece]; shells.of != nil {
		shell := shells.of[s.vertices[0]]
		if shells.open[shell] {
			s.reach = max(in.Near, in.Sheet)
		}
		if len(p.Triangles) >= largePiece {
			s.shell = uint64(e.Piece+1)<<32 | uint64(shell)
		}
	}
	// It reaches Near up and its reach down, which is as far both ways from a point between.
	middle, half := normal.scale((in.Near-s.reach)/2), normal.unsigned().scale((in.Near+s.reach)/2)
	s.low[0], s.high[0] = swept(a.x, b.x, c.x, middle.x, half.x)
	s.low[1], s.high[1] = swept(a.y, b.y, c.y, middle.y, half.y)
	s.low[2], s.high[2] = swept(a.z, b.z, c.z, middle.z, half.z)
}

// swept returns the range of three numbers as they move by middle, give or take half.
func swept(a, b, c, middle, half float32) (low, high float32) {
	return min(a, b, c) + (middle - half), (middle + half) - min(-a, -b, -c)
}

// part cuts a list in two across space for as long as that saves pairs.
func (g *slabGroup) part(list []uint32) {
	if len(list) < 2 || g.pairs < 0 || g.oneSurface(list) {
		return
	}
	if len(list) > fewSlabs {
		axis, middle := g.widest(list)
		start := len(g.lists)
		g.lists = slices.Grow(g.lists, 2*len(list))[:start+2*len(list)]
		below, above := g.split(list, axis, middle, g.lists[start:])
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
	g.sift(list)
}

// split lists the slabs that reach each side of a plane, in room for twice as many.
func (g *slabGroup) split(list []uint32, axis int, middle float32, room []uint32) (below, above []uint32) {
	below, above = room[:len(list)], room[len(list):]
	var belows, aboves int
	for _, i := range list {
		s := &g.slabs[i]
		belows = keepIf(s.low[axis] <= middle, below, belows, i)
		aboves = keepIf(s.high[axis] > middle, above, aboves, i)
	}
	return below[:belows], above[:aboves]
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

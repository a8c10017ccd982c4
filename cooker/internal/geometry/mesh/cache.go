package mesh

import (
	"math/bits"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/internal/measure"
)

// cacheSize is how many transformed vertices the modelled GPU remembers.
const cacheSize = measure.CacheSize

// OrderForCache reorders every triangle list so as to reuse transformed
// vertices. It takes a long list a region at a time.
func (m *Mesh) OrderForCache() {
	m.reorder(func(indices []uint32) []uint32 {
		if isSoup(indices, len(m.Positions)) && nearlyPerfect(m.space, indices, len(m.Positions)) {
			return indices
		}
		r := newRegions(indices, m.Positions)
		if len(r) == 1 {
			return cacheOrder(m.space, indices, len(m.Positions))
		}
		sorted, starts := group(m.space, r, blob.Cast[[3]uint32](blob.Bytes(indices)), m.Positions)
		m.space.cores().For(len(r), func(i int) {
			part := words(sorted[starts[i]:starts[i+1]])
			w := borrowWorkspace(len(part))
			vertices := w.localize(part, len(m.Positions))
			gatherInto(part, vertices, cacheOrder(w, part, len(vertices)))
			w.release()
		})
		return words(sorted)
	})
}

// isSoup reports whether faces share about as few vertices as flat-shaded quads do.
func isSoup(indices []uint32, vertexCount int) bool { return 5*len(indices) <= 8*vertexCount }

// cacheOrder returns the triangles in an order that reuses transformed vertices.
//
// It emits all the triangles around one vertex at a time, while following the
// cache exactly (Sander, Nehab and Barczak, "Fast Triangle Reordering for Vertex
// Locality and Reduced Overdraw", 2007). The next vertex is chosen among all in
// the cache, as in Lin and Yu, "An Improved Vertex Caching Scheme for 3D Mesh
// Rendering", 2006.
func cacheOrder(w *workspace, indices []uint32, vertexCount int) []uint32 {
	f := fanner{
		adjacency: newAdjacency(w, indices, vertexCount),
		indices:   indices,
		vertices:  temporary[cachedVertex](w, vertexCount),
		emitted:   temporary[bool](w, len(indices)/3),
		ordered:   result[uint32](w, len(indices))[:0],
		clock:     cacheSize + 1,
	}
	for v := range f.vertices {
		f.vertices[v].pending = f.starts[v+1] - f.starts[v]
	}
	for len(f.ordered) < len(indices) {
		hub := f.bestCached()
		if hub == none {
			hub = f.restart()
		}
		f.emitFan(hub)
	}
	return f.ordered
}

// nearlyPerfect reports whether hardly any vertex is loaded twice.
func nearlyPerfect(w *workspace, indices []uint32, vertexCount int) bool {
	loaded, clock, spare := temporary[uint32](w, vertexCount), uint32(cacheSize), len(indices)/2048
	for _, v := range indices {
		if loaded[v]-1 < clock-cacheSize {
			spare--
			if spare < 0 {
				return false
			}
		}
		clock, loaded[v] = touch(clock, loaded[v])
	}
	return true
}

type fanner struct {
	adjacency
	indices  []uint32
	vertices []cachedVertex
	emitted  []bool
	ordered  []uint32

	// clock counts misses. cache holds the vertex of each of the latest.
	clock uint32
	cache [cacheSize]uint32
	// open has a bit for each age at which a cached vertex has triangles pending,
	// and reloaded one for each at which it is in the cache not for the first time.
	open, reloaded uint32
	// evicted holds vertices that left the cache with triangles pending.
	evicted []uint32
	// unseen is the first triangle that may not have been emitted.
	unseen int
}

type cachedVertex struct {
	// pending counts the triangles that are still to be emitted.
	pending uint32
	// loaded is the clock just after the vertex last missed.
	loaded uint32
}

// fanScores rates a cached vertex as the next hub, by its age and by how many
// triangles it has pending beyond one. An old vertex is about to be lost, and a
// small fan loads few others. A fan that would push out its own hub comes last.
var fanScores = func() (scores [cacheSize][8]uint32) {
	for age := range scores {
		for extra := range scores[age] {
			scores[age][extra] = uint32(1200 - 120*extra - age)
			if age+2*extra <= cacheSize {
				scores[age][extra] += uint32(600 + 11*age)
			}
		}
	}
	return scores
}()

// reloadPenalty steers away from ground that was covered before. That keeps
// the front narrow enough to fit in the cache.
const reloadPenalty = 250

func (f *fanner) bestCached() uint32 {
	var best uint64
	for open := f.open; open != 0; open &= open - 1 {
		age := uint32(bits.TrailingZeros32(open)) % cacheSize
		v := f.cache[(f.clock-age)%cacheSize]
		score := fanScores[age][min(f.vertices[v].pending-1, 7)] - f.reloaded>>age&1*reloadPenalty
		best = max(best, uint64(score)<<32|uint64(v+1))
	}
	return uint32(best) - 1
}

// restart finds a vertex when none in the cache has triangles pending.
func (f *fanner) restart() uint32 {
	for len(f.evicted) > 0 {
		v := f.evicted[len(f.evicted)-1]
		f.evicted = f.evicted[:len(f.evicted)-1]
		if f.vertices[v].pending > 0 {
			return v
		}
	}
	for f.emitted[f.unseen] {
		f.unseen++
	}
	return f.indices[3*f.unseen]
}

func (f *fanner) emitFan(hub uint32) {
	vertices, clock, open := f.vertices, f.clock, f.open
	for _, t := range f.around(hub) {
		if f.emitted[t] {
			continue
		}
		f.emitted[t] = true
		triangle := f.indices[3*int(t):][:3]
		f.ordered = append(f.ordered, triangle[0], triangle[1], triangle[2])
		for _, v := range triangle {
			vertex := &vertices[v]
			if clock-vertex.loaded >= cacheSize {
				clock++
				if open >= 1<<(cacheSize-1) {
					f.evicted = append(f.evicted, f.cache[clock%cacheSize])
				}
				f.reloaded = f.reloaded<<1 | min(vertex.loaded, 1)
				f.cache[clock%cacheSize], vertex.loaded, open = v, clock, (open<<1|1)%(1<<cacheSize)
			}
			vertex.pending--
			open &^= (1 - min(vertex.pending, 1)) << ((clock - vertex.loaded) % cacheSize)
		}
		if vertices[hub].pending == 0 {
			break
		}
	}
	f.clock, f.open = clock, open
}

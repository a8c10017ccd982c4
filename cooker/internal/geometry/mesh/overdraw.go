package mesh

import (
	"slices"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

const (
	// For smaller clusters, vertices may be loaded again one time in this many more.
	cacheSlack = 12
	// More clusters than this hide little more, and scatter memory reads.
	maxClusters = 4096
)

// OrderForOverdraw reorders every triangle list so that those come first
// that hide others from most directions.
func (m *Mesh) OrderForOverdraw() {
	m.reorder(func(indices []uint32) []uint32 { return overdrawOrder(m.space, indices, m.Positions) })
}

// overdrawOrder takes triangles from cacheOrder.
// It cuts the list where that costs the cache little, and sorts the clusters by
// how far out they lie along their normals (Sander, Nehab and Barczak, "Fast
// Triangle Reordering for Vertex Locality and Reduced Overdraw", 2007).
func overdrawOrder(w *workspace, indices []uint32, positions []vec.Vec3) []uint32 {
	clusters := findClusters(w, indices, positions)
	if len(clusters) < 2 {
		return indices
	}
	var whole cluster
	for i := range clusters {
		whole.moment, whole.area = whole.moment.add(clusters[i].moment), whole.area+clusters[i].area
	}
	centre, reach := whole.centre(), float32(0)
	for i := range clusters {
		c := &clusters[i]
		c.outward = c.centre().sub(centre).dot(c.normal.unit())
		if !(abs(c.outward) < 1e30) {
			c.outward = 0
		}
		reach = max(reach, abs(c.outward))
	}
	return sortClusters(w, clusters, indices, reach+1e-30)
}

// findClusters cuts and measures them. It takes a long list in pieces.
func findClusters(w *workspace, indices []uint32, positions []vec.Vec3) []cluster {
	find := func(w *workspace, loaded [][2]uint32, first, end int) []cluster {
		clusters := cutClusters(w, indices, first, end, loaded)
		for i := range clusters {
			clusters[i].measure(indices, positions)
		}
		return clusters
	}
	if len(indices) < 2*regionIndices {
		return find(w, temporary[[2]uint32](w, len(positions)), 0, len(indices))
	}
	pieces := make([][]cluster, (len(indices)+regionIndices-1)/regionIndices)
	w.cores().Ranges(len(indices), regionIndices, func(first, end int) {
		own := borrowWorkspace(0)
		loaded := blob.Cast[[2]uint32](blob.Bytes(resize(&own.zeros, 2*len(positions))))
		pieces[first/regionIndices] = find(nil, loaded, first, end)
		for _, v := range indices[first:end] {
			loaded[v] = [2]uint32{}
		}
		own.release()
	})
	return slices.Concat(pieces...)
}

// sortClusters is a counting sort, outermost first, on a scale up to reach.
func sortClusters(w *workspace, clusters []cluster, indices []uint32, reach float32) []uint32 {
	const steps = 128
	var starts [2*steps + 2]uint32
	step := func(c *cluster) int { return steps - int(c.outward/reach*steps) }
	for i := range clusters {
		starts[step(&clusters[i])+1] += clusters[i].end - clusters[i].first
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	ordered := result[uint32](w, len(indices))
	for i := range clusters {
		start := &starts[step(&clusters[i])]
		*start += uint32(copy(ordered[*start:], indices[clusters[i].first:clusters[i].end]))
	}
	return ordered
}

// cluster is a run of triangles, with sums that are weighted by area.
type cluster struct {
	first, end     uint32
	moment, normal point
	area           float32
	outward        float32
}

func (c *cluster) measure(indices []uint32, positions []vec.Vec3) {
	var moment, sum point
	var area float32
	for rest := indices[c.first:c.end]; len(rest) >= 3; rest = rest[3:] {
		p, q, r := pointOf(&positions[rest[0]]), pointOf(&positions[rest[1]]), pointOf(&positions[rest[2]])
		normal := q.sub(p).cross(r.sub(p))
		weight := vec.Sqrt(normal.square())
		moment, sum, area = moment.add(p.add(q).add(r).scale(weight)), sum.add(normal), area+weight
	}
	c.moment, c.normal, c.area = moment, sum, area
}

func (c *cluster) centre() point { return c.moment.scale(1 / (3 * c.area)) }

// cutClusters follows two caches: one from first to end, and one that is
// emptied at each cut. It cuts wherever the second has missed little more.
func cutClusters(w *workspace, indices []uint32, first, end int, loaded [][2]uint32) []cluster {
	const start = cacheSize + 1
	whole, cut, flushes, distinct := uint32(start), uint32(start), uint32(0), uint32(0)
	shortest := 3 * (1 + len(indices)/3/maxClusters)
	clusters := temporary[cluster](w, (end-first)/shortest/2+1)[:0]
	for i := first; i+2 < end; i += 3 {
		triangle := indices[i : i+3]
		if i-first >= shortest {
			// A cut costs nothing before a triangle that shares no cached vertex.
			fresh := cut-max(loaded[triangle[0]][1], loaded[triangle[1]][1], loaded[triangle[2]][1]) >= cacheSize
			misses := cut - start - flushes*cacheSize
			if !fresh {
				misses += cacheSize / 2
			}
			if loads := whole - start; misses <= loads+(loads-distinct)/cacheSlack {
				clusters, first = append(clusters, cluster{first: uint32(first), end: uint32(i)}), i
				cut, flushes = cut+cacheSize, flushes+1
			}
		}
		for _, v := range triangle {
			stamps := &loaded[v]
			distinct += (stamps[0] - 1) >> 31
			whole, stamps[0] = touch(whole, stamps[0])
			cut, stamps[1] = touch(cut, stamps[1])
		}
	}
	return append(clusters, cluster{first: uint32(first), end: uint32(end)})
}

// touch uses a vertex that was loaded at some time on a clock that counts misses.
func touch(clock, loaded uint32) (newClock, newLoaded uint32) {
	if clock-loaded >= cacheSize {
		return clock + 1, clock + 1
	}
	return clock, loaded
}

package mesh

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/galley/galley/formats/vec"
)

const (
	// regionIndices is the fewest that a region is meant to hold. Vertices on
	// the line between two regions are loaded twice, so smaller ones cost cache misses.
	regionIndices  = 3 << 16
	maxRegionDepth = 8
	regionSamples  = 64
)

// regions cuts space into boxes that hold about equal shares of a mesh, for
// cores to work on apart. It is a k-d tree whose root is element 1, and whose
// length is the number of boxes. That number depends on the mesh alone.
type regions []cut

type cut struct {
	axis int
	at   float32
}

func newRegions(indices []uint32, positions []vec.Vec3) regions {
	r := make(regions, 1<<min(bits.Len(uint(len(indices)/(2*regionIndices))), maxRegionDepth))
	if len(r) > 1 {
		samples := make([]vec.Vec3, regionSamples*len(r))
		for i := range samples {
			if p := positions[indices[scramble(uint32(i))%uint64(len(indices))]]; finite(p[0] + p[1] + p[2]) {
				samples[i] = p
			}
		}
		r.split(1, samples)
	}
	return r
}

// split cuts samples at their median along their longest side.
func (r regions) split(branch int, samples []vec.Vec3) {
	if branch >= len(r) {
		return
	}
	low, high := samples[0], samples[0]
	for _, p := range samples {
		low, high = low.Min(p), high.Max(p)
	}
	sides := high.Sub(low)
	axis, middle := slices.Index(sides[:], slices.Max(sides[:])), len(samples)/2
	slices.SortStableFunc(samples, func(a, b vec.Vec3) int { return cmp.Compare(a[axis], b[axis]) })
	r[branch] = cut{axis, samples[middle][axis]}
	r.split(2*branch, samples[:middle])
	r.split(2*branch+1, samples[middle:])
}

func (r regions) find(p *vec.Vec3) uint8 {
	branch := 1
	for branch < len(r) {
		c := r[branch]
		branch *= 2
		if p[c.axis] >= c.at {
			branch++
		}
	}
	return uint8(branch - len(r))
}

// group sorts items by the region of a vertex of each, and otherwise keeps their
// order. Region i then lies from starts[i] up to starts[i+1].
func group[T uint32 | [3]uint32](w *workspace, r regions, items []T, positions []vec.Vec3) (sorted []T, starts []int) {
	const run = 4 * sharedVertices
	vertices := words(items)
	width := len(vertices) / len(items)
	homes, places := make([]uint8, len(items)), make([][1 << maxRegionDepth]int, (len(items)+run-1)/run)
	w.cores().Ranges(len(items), run, func(first, end int) {
		counts := &places[first/run]
		for i := first; i < end; i++ {
			homes[i] = r.find(&positions[vertices[i*width]])
			counts[homes[i]]++
		}
	})
	starts = make([]int, len(r)+1)
	for home := range r {
		next := starts[home]
		for i := range places {
			places[i][home], next = next, next+places[i][home]
		}
		starts[home+1] = next
	}
	sorted = make([]T, len(items))
	w.cores().Ranges(len(items), run, func(first, end int) {
		next := &places[first/run]
		for i := first; i < end; i++ {
			sorted[next[homes[i]]] = items[i]
			next[homes[i]]++
		}
	})
	return sorted, starts
}

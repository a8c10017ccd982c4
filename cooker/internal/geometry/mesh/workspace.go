package mesh

import (
	"math/bits"
	"runtime"
	"sync"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/blob"
)

// workspace is what Optimize lends to the stages: cores for a large mesh, and
// for a small one memory that is in the cache already. A nil one has neither.
type workspace struct {
	pool *work.Pool
	// spare is what is left of arena, which the next mesh will overwrite.
	arena, spare []byte
	// last says that the results of the stage that is running outlive the workspace.
	last bool
	// borrowed says that it goes back to workspaces.
	borrowed bool
	// zeros is a table of all of a large mesh's vertices, for a piece that has few
	// of them. Each user puts back the zeros that it changed.
	zeros []uint32
}

const (
	arenaBytesPerIndex = 64
	maxArenaBytes      = 4 << 20
	// sharedVertices is how many vertices one core takes at a time.
	sharedVertices = 1 << 14
)

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func newWorkspace(m *Mesh, pool *work.Pool) *workspace {
	if len(m.Indices) >= regionIndices {
		return &workspace{pool: pool}
	}
	return borrowWorkspace(len(m.Indices))
}

// borrowWorkspace returns one for a small mesh, or for a piece of a large one,
// that has about so many indices.
func borrowWorkspace(indices int) *workspace {
	w := workspaces.Get().(*workspace)
	if wanted := min(arenaBytesPerIndex*indices, maxArenaBytes); len(w.arena) < wanted {
		w.arena = blob.Make(1 << bits.Len(uint(wanted-1)))
	}
	w.spare, w.last, w.borrowed = w.arena, false, true
	return w
}

func (w *workspace) release() {
	if w.borrowed {
		workspaces.Put(w)
	}
}

func (w *workspace) cores() *work.Pool {
	if w == nil {
		return nil
	}
	return w.pool
}

// temporary returns zeros that last until Optimize returns.
func temporary[T blob.Plain](w *workspace, count int) []T {
	if w == nil {
		return make([]T, count)
	}
	values := blob.Cast[T](w.spare)
	if len(values) <= count {
		return make([]T, count)
	}
	values = values[:count:count]
	w.spare = w.spare[blob.Align(uint64(len(blob.Bytes(values)))):]
	clear(values)
	return values
}

// result returns zeros for a stage to leave in the mesh.
func result[T blob.Plain](w *workspace, count int) []T {
	if w != nil && w.last {
		return make([]T, count)
	}
	return temporary[T](w, count)
}

// Reclaim is told about how many bytes a stage has let go of, and collects them
// at once if they are many. The collector would wait for the heap to double,
// and the next stage would take new memory meanwhile.
func Reclaim(bytes int) {
	if bytes >= 64<<20 {
		runtime.GC()
	}
}

// resize gives a slice that length, with whatever it held before.
func resize[T any](values *[]T, count int) []T {
	if cap(*values) < count {
		*values = make([]T, count)
	}
	*values = (*values)[:count]
	return *values
}

// reset gives a slice that many zeros.
func reset[T any](values *[]T, count int) []T {
	clear((*values)[:min(count, cap(*values))])
	return resize(values, count)
}

// localize numbers the vertices of a piece of a long list from zero, in place,
// so that a table of them stays in the cache. It returns those vertices.
func (w *workspace) localize(indices []uint32, vertexCount int) (vertices []uint32) {
	numbers := resize(&w.zeros, vertexCount)
	vertices = numberInOrder(indices, indices, numbers, temporary[uint32](w, len(indices)+1)[:0])
	for _, v := range vertices {
		numbers[v] = 0
	}
	return vertices
}

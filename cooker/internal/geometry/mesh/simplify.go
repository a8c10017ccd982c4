package mesh

import (
	"math"
	"sync"

	"github.com/galley/galley/cooker/work"
)

// Simplify returns indices for at most that many triangles over the vertices of
// a mesh of triangles, or for as few as keep its borders and seams.
//
// It collapses edges onto one of their ends, cheapest first by quadric error
// (Garland and Heckbert 1997), with attributes after Hoppe, "New Quadric Metric
// for Simplifying Meshes with Appearance Attributes", 1999. In place of a heap
// it sweeps the nodes in memory order under a rising threshold.
func Simplify(m *Mesh, triangles int) []uint32 {
	s := newSimplifier(m)
	defer s.release()
	s.reduce(triangles, math.MaxFloat32)
	return s.remaining(nil)
}

// maxValence is the most faces that a node may have and still move. It bounds
// the work of one collapse; the hub of a larger fan waits for its rim to thin.
const maxValence = 48

// Costs are squared distances. These two are above any that is reached.
const (
	blocked = math.MaxFloat32 / 2 // no collapse is allowed until a neighbour moves
	fixed   = math.MaxFloat32     // the node is on a border, or has gone
)

type simplifier struct {
	surface
	wedges wedges
	gauge  gauge
	// plain says that the mesh has only positions, and wedges are unused.
	plain bool

	// These are indexed by node.
	quadrics []quadric
	// costs estimate, mostly from below, each node's cheapest collapse.
	costs []float32
	// joined is the node that each has moved to, or itself.
	joined []uint32
	// grown is the last sweep in which each absorbed another.
	grown []uint16
	// lists is the room for the sweepers' lists of nodes.
	lists []uint32

	pool *work.Pool
	// sweepers has one for each region. The straddler takes the nodes between regions.
	sweepers  []sweeper
	straddler sweeper
	sweeps    uint16
	// worst is the highest cost paid so far.
	worst float32
}

// simplifierBytes is about what a simplifier takes for each index.
const simplifierBytes = 44

// simplifiers keeps memory between meshes, since a kit is hundreds of small ones.
var simplifiers = sync.Pool{New: func() any { return new(simplifier) }}

func newSimplifier(m *Mesh) *simplifier {
	s := simplifiers.Get().(*simplifier)
	s.load(m.space, m.Indices, m.Positions)
	reset(&s.wedges.charts, len(s.nodes))
	s.plain = len(m.streams()) <= 1
	if !s.plain {
		s.wedges.load(m, &s.surface)
	}
	count := len(s.nodes)
	reset(&s.quadrics, count)
	resize(&s.costs, count)
	resize(&s.joined, count)
	resize(&s.lists, 2*count)
	reset(&s.grown, count)
	s.pool, s.sweeps, s.worst = m.space.cores(), 0, 0
	s.pool.Ranges(count, count/min(s.pool.Cores(), len(s.starts)-1, 8)+1, s.startNodes)
	for n := 0; n < count && len(m.Anchors) > 0; n++ {
		if m.Anchors[m.Positions[s.vertexOf[n]]] {
			s.costs[n] = fixed
		}
	}
	s.straddler.start(s, 0, count)
	for i := range resize(&s.sweepers, len(s.starts)-1) {
		s.sweepers[i].start(s, s.starts[i], s.starts[i+1])
	}
	return s
}

func (s *simplifier) release() {
	s.wedges.forget()
	s.pool, s.gauge.indices = nil, nil
	if len(s.sweepers) <= 4 {
		simplifiers.Put(s)
	}
}

// each calls a function with the sweeper of every region.
func (s *simplifier) each(call func(*sweeper)) {
	if len(s.sweepers) == 1 {
		call(&s.sweepers[0])
		return
	}
	s.pool.For(len(s.sweepers), func(i int) { call(&s.sweepers[i]) })
}

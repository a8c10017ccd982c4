package mesh

import (
	"math"

	"github.com/galley/galley/formats/vec"
)

// wedges carries a mesh's attributes through simplification. A wedge is one of
// the vertices at a node.
//
// Wedges that differ only in their normals and tangents form a chart. A corner
// may pass from one wedge of a chart to another at the price of its shading,
// which is what lets flat-shaded art reduce. It never passes to another chart,
// which is what keeps the seams of UVs, colours, skinning and morphs.
type wedges struct {
	normals  []vec.Vec3
	channels []channel

	// These are indexed by vertex.
	// chart is the first vertex of each one's chart.
	chart []uint32
	// sibling links the wedges of a chart in a list that starts at that vertex.
	sibling   []uint32
	nextChart []uint32

	// charts is indexed by node, and is over one where a node has several.
	charts []uint8
}

func (w *wedges) load(m *Mesh, s *surface) {
	w.normals = m.Normals
	w.loadChannels(m, s)
	w.findCharts(m, s)
}

// forget lets go of the mesh.
func (w *wedges) forget() {
	w.normals = nil
	clear(w.channels)
}

// manyCharts bounds the search for a wedge's chart. One that it misses starts its own.
const manyCharts = 16

func (w *wedges) findCharts(m *Mesh, s *surface) {
	count, charts := len(m.Positions), w.charts
	chart, sibling := resize(&w.chart, count), resize(&w.sibling, count)
	for v := range chart {
		chart[v], sibling[v] = uint32(v), none
	}
	if len(s.nodes) == count {
		return
	}
	// nextChart links the charts of a node, from its first vertex.
	streams, nextChart := m.chartStreams()[1:], resize(&w.nextChart, count)
	for v, n := range s.nodeOf {
		first, known := s.vertexOf[n], charts[n]
		for ; known > 0 && !equalVertices(streams, v, int(first)); known-- {
			first = nextChart[first]
		}
		if known > 0 {
			chart[v], sibling[v], sibling[first] = first, sibling[first], uint32(v)
		} else if charts[n] < manyCharts {
			head := s.vertexOf[n]
			nextChart[v], nextChart[head] = nextChart[head], uint32(v)
			charts[n]++
		}
	}
}

// chartStreams lists the attributes that are equal within a chart, positions first.
func (m *Mesh) chartStreams() []stream {
	bare := *m
	bare.dropDirections()
	streams := bare.streams()
	if len(m.Tangents) > 0 {
		mirrored := make([]uint32, len(m.Tangents))
		for v := range mirrored {
			if m.Tangents[v][3] < 0 {
				mirrored[v] = 1
			}
		}
		streams = append(streams, stream{words: mirrored, width: 1})
	}
	return streams
}

// plan finds the wedge of the target that each of the hub's corners would get,
// and returns blocked if some chart does not reach along the edge.
//
// Otherwise it returns the worst change of a normal, counted by the length of
// the face that shows it. To go by area, as drift does, is too little where
// slivers lie side by side, as in a flat plate around a dome.
func (w *wedges) plan(faces []face, ring []spoke, e *edge) float32 {
	outFace, inFace := &faces[e.out.corner.face()], &faces[e.in.corner.face()]
	out, outTo := outFace[e.out.corner.own()].vertex, outFace[e.out.corner.after()].vertex
	in, inTo := inFace[e.in.corner.own()].vertex, inFace[e.in.corner.before()].vertex
	if outTo != inTo && w.chart[out] == w.chart[in] && w.chart[outTo] != w.chart[inTo] {
		return blocked
	}
	var worst uint32
	last, to, change := none, none, float32(0)
	for i := range ring {
		sp := &ring[i]
		if sp.touches(e.target) {
			continue
		}
		if from := faces[sp.corner.face()][sp.corner.own()].vertex; from != last {
			last = from
			switch {
			case from == out && (out != in || outTo == inTo):
				to = outTo
			case from == in && out != in:
				to = inTo
			case w.chart[from] == w.chart[out]:
				to = w.shadedLike(from, outTo)
			case w.chart[from] == w.chart[in]:
				to = w.shadedLike(from, inTo)
			default:
				return blocked
			}
			if len(w.normals) > 0 {
				change = pointOf(&w.normals[to]).sub(pointOf(&w.normals[from])).square()
			}
		}
		sp.to[e.plan] = to
		worst = max(worst, magnitude(change*sp.toAfter.square()), magnitude(change*sp.toBefore.square()))
	}
	return float32(math.Float32frombits(worst) * (normalWeight * normalWeight))
}

// shadedLike returns the wedge in the chart of to whose normal is nearest that of from.
func (w *wedges) shadedLike(from, to uint32) uint32 {
	if len(w.normals) == 0 {
		return to
	}
	wanted := pointOf(&w.normals[from])
	miss := func(v uint32) uint32 { return magnitude(pointOf(&w.normals[v]).sub(wanted).square()) }
	nearest, least := to, miss(to)
	for v, tries := w.chart[to], 0; v != none && tries < maxValence; v, tries = w.sibling[v], tries+1 {
		if own := miss(v); own < least || own == least && v < nearest {
			nearest, least = v, own
		}
	}
	return nearest
}

// drift returns how far a planned collapse would move the attributes, as a
// squared distance. Each face that stays predicts the values at the target,
// and its error counts by its area. This is the memoryless form of Hoppe's
// quadric, which needs nothing stored for each vertex.
func (w *wedges) drift(faces []face, ring []spoke, e *edge) float32 {
	var sum float32
	for i := range ring {
		sp := &ring[i]
		was := sp.normal.square()
		if sp.touches(e.target) || !(was > 1e-30) {
			continue
		}
		// The move is about u times toAfter plus v times toBefore.
		side, perWas := e.move.cross(sp.normal), 1/was
		u, v := float32(-side.dot(sp.toBefore)*perWas), float32(side.dot(sp.toAfter)*perWas)
		rest := 1 - u - v
		f := &faces[sp.corner.face()]
		hub, after, before, to := int(f[sp.corner.own()].vertex), int(f[sp.corner.after()].vertex), int(f[sp.corner.before()].vertex), int(sp.to[e.plan])
		var square float32
		if n := w.normals; len(n) > 0 {
			own := pointOf(&n[hub])
			miss := pointOf(&n[after]).sub(own).scale(u).add(pointOf(&n[before]).sub(own).scale(v)).sub(pointOf(&n[to]).sub(own))
			square = float32(miss.square() * (normalWeight * normalWeight))
		}
		for k := range w.channels {
			c := &w.channels[k]
			own, a, b, t := &c.pairs[hub*c.stride], &c.pairs[after*c.stride], &c.pairs[before*c.stride], &c.pairs[to*c.stride]
			x := (float32((a[0]-own[0])*u) + float32((b[0]-own[0])*v) - (t[0] - own[0])) * c.weight
			y := (float32((a[1]-own[1])*u) + float32((b[1]-own[1])*v) - (t[1] - own[1])) * c.weight
			square += float32(x*x) + float32(y*y)
		}
		// The face grows by a factor of rest. A sliver that grows predicts far
		// beyond itself, and overstates the error by as much.
		sum += square * vec.Sqrt(was) / math.Float32frombits(max(magnitude(rest), magnitude(1)))
	}
	return float32(sum * (1.0 / 6))
}

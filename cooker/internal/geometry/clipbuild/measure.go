package clipbuild

import (
	"math"
	"slices"

	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/clipkernel"
	"github.com/galley/galley/internal/lane"
)

// comparer plays a clip with a game's sampler, beside its source.
type comparer struct {
	pose clip.Pose
	// comparisons and moves start with the parent of the roots, and then have each node.
	comparisons []clipkernel.Comparison
	moves       []bool
	// moving are the curves of nodes that change, and morphs those of all weights.
	moving, morphs []*curve
	worstMorph     float32
}

// miss is how far a clip is from its source, in metres.
type miss struct {
	// joint is for a point jointRadius from any node, and named for one from a
	// node that the clip names.
	joint, named, vertex float32
}

func (m miss) worst(other miss) miss {
	return miss{max(m.joint, other.joint), max(m.named, other.named), max(m.vertex, other.vertex)}
}

// stated returns the error that a clip states. It is twice that of the nodes
// which the clip names, and so usually covers a hat or a sword that hangs from
// one: models that differ only in those state the same, and can share the clip.
// It doubles again until it does cover them, but not past a budget that they meet.
func (m miss) stated(budget float32) float32 {
	// Where the clip is exact, a game's own 32-bit sums still round.
	const least = 1.0 / 128
	bound := max(2*m.named, budget*least)
	for bound < m.joint {
		bound *= 2
	}
	return max(min(bound, budget), m.joint)
}

func (r *rig) within(m miss) bool { return m.joint <= r.jointBudget && m.vertex <= r.vertexBudget }

// measure plays the clip at a sampling's times.
func (b *builder) measure(source *sampling) miss {
	for _, w := range b.workers {
		w.startComparisons(source)
	}
	b.eachBlock(source, func(w *worker, first, end int) { w.compareBlock(source, first, end) })
	var joint, named, vertex int32
	var morphError float32
	for _, w := range b.workers {
		morphError = max(morphError, w.worstMorph)
		for node := range w.parents {
			at := &w.comparisons[1+node]
			joint, vertex = max(joint, slices.Max(at.Joint[:])), max(vertex, slices.Max(at.Vertex[:]))
			if node < b.named {
				named = max(named, slices.Max(at.Joint[:]))
			}
		}
	}
	metres := func(bits int32) float32 { return math.Float32frombits(uint32(bits)) }
	return miss{joint: metres(joint), named: metres(named), vertex: metres(vertex) + morphError}
}

func (w *worker) compareBlock(source *sampling, first, end int) {
	// The first pose has the folded tracks already.
	changing := w.cooked.Tracks[:w.cooked.Moving]
	for ; first < end; first += lane.Count {
		for l, time := range source.times[first:][:lane.Count] {
			w.cooked.ApplyTracks(w.pose, changing, time)
			w.notePlayed(changing, l)
			w.worstMorph = max(w.worstMorph, w.morphError(first+l))
		}
		for _, c := range w.moving {
			c.load(&w.comparisons[1+c.Target].Source.Local[c.Property], first, len(source.times))
		}
		for node := range w.parents {
			if w.moves[1+node] {
				w.compare(node)
			}
		}
	}
}

func (w *worker) compare(node int) {
	clipkernel.Compare.Run(lane.Count, &w.comparisons[1+node], &w.comparisons[1+max(w.parents[node], -1)])
}

// startComparisons sets all that stays the same from frame to frame, and
// compares the nodes that never move.
func (w *worker) startComparisons(sampled *sampling) {
	w.pose = clip.Pose{Nodes: append(w.pose.Nodes[:0], w.rest.Nodes...), Weights: append(w.pose.Weights[:0], w.rest.Weights...)}
	w.cooked.ApplyTracks(w.pose, w.cooked.Tracks, 0)
	w.moving, w.worstMorph = w.moving[:0], 0
	count := 1 + len(w.parents)
	w.comparisons, w.moves, w.morphs = reuse(w.comparisons, count), reuse(w.moves, count), w.morphs[:0]
	for axis := range 3 {
		w.comparisons[0].Source.Columns[axis][axis].Fill(1)
		w.comparisons[0].Played.Columns[axis][axis].Fill(1)
	}
	source := slices.Clone(w.rest.Nodes)
	for i := range sampled.curves {
		switch c := &sampled.curves[i]; {
		case c.Property == clip.Weight:
			w.morphs = append(w.morphs, c)
		case c.low == c.high:
			(&clip.Pose{Nodes: source}).Set(c.Property, int(c.Target), &c.low)
		default:
			w.moving, w.moves[1+c.Target] = append(w.moving, c), true
		}
	}
	for _, track := range w.cooked.Tracks[:w.cooked.Moving] {
		if track.Property != clip.Weight {
			w.moves[1+track.Target] = true
		}
	}
	for node, parent := range w.parents {
		at := &w.comparisons[1+node]
		fill(&at.Source, &source[node])
		fill(&at.Played, &w.pose.Nodes[node])
		at.Radius.Fill(w.sensitivities[node].radius)
		at.Reach.Fill(w.sensitivities[node].reach)
		w.moves[1+node] = w.moves[1+node] || w.moves[1+max(parent, -1)]
		if !w.moves[1+node] {
			w.compare(node)
		}
	}
}

func fill(p *clipkernel.Placement, from *vec.Transform) {
	for i := range 3 {
		p.Local[clip.Translation][i].Fill(from.Translation[i])
		p.Local[clip.Scale][i].Fill(from.Scale[i])
	}
	for i, value := range from.Rotation {
		p.Local[clip.Rotation][i].Fill(value)
	}
}

// notePlayed copies what tracks wrote in the pose to one lane of the comparisons.
func (w *worker) notePlayed(tracks []clip.Track, l int) {
	l %= lane.Count
	for i := range tracks {
		track := &tracks[i]
		if track.Property == clip.Weight {
			continue
		}
		node, into := &w.pose.Nodes[track.Target], &w.comparisons[1+track.Target].Played.Local[track.Property]
		switch track.Property {
		case clip.Rotation:
			into[0][l], into[1][l], into[2][l], into[3][l] = node.Rotation[0], node.Rotation[1], node.Rotation[2], node.Rotation[3]
		case clip.Translation:
			into[0][l], into[1][l], into[2][l] = node.Translation[0], node.Translation[1], node.Translation[2]
		default:
			into[0][l], into[1][l], into[2][l] = node.Scale[0], node.Scale[1], node.Scale[2]
		}
	}
}

// morphError bounds how far the errors of all weights together move a vertex.
func (w *worker) morphError(frame int) (sum float32) {
	for _, c := range w.morphs {
		gap := c.low[0] - w.pose.Weights[c.Target]
		if c.samples != nil {
			gap = c.samples[frame] - w.pose.Weights[c.Target]
		}
		sum = vec.MulAdd(max(gap, -gap), w.weightReach[c.Target], sum)
	}
	return sum
}

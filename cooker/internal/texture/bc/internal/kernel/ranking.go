package kernel

import "github.com/galley/galley/internal/lane"

// Ranking is the search for a partition of an opaque block into three subsets.
// Blocks that need three have colours which lie in no plane, so unlike a Survey
// it works in all three channels, on one partition at a time.
type Ranking struct {
	// Shortlist has the best prospects so far, in order. Their choice is a
	// partition's number.
	Shortlist [4]lane.Ints

	// The moments of the whole block.
	sums     [4]lane.Floats
	products [4][4]lane.Floats
}

// Candidate is a partition to rank.
type Candidate struct {
	number lane.Ints
	// later has a bit for each texel of the second subset, and of the third.
	later [2]lane.Pairs
	// kept is the share of the scatter along a line that its indices keep.
	kept lane.Floats
}

// NewCandidates lists the first partitions, for indices of two or three bits.
func NewCandidates(count, indexBits int) []Candidate {
	loss := float32(coarseSplitLoss)
	if indexBits == 3 {
		loss = fineSplitLoss
	}
	candidates := make([]Candidate, count)
	for number := range candidates {
		c := &candidates[number]
		for l := range c.number {
			c.number[l] = int32(number)
		}
		for i, members := range laterSubsets[number] {
			c.later[i].Fill(int(members))
		}
		c.kept.Fill(1 - loss)
	}
	return candidates
}

// The share of a small subset's scatter that is lost to indices of two and three bits.
const (
	coarseSplitLoss = 0.02
	fineSplitLoss   = 0.004
)

// StartRanking empties the shortlists of the gathered blocks, and Rank gives one
// candidate its place in them.
var (
	StartRanking = lane.Define("StartRanking", startRanking)
	Rank         = lane.Define("Rank", rank)
)

func startRanking(l lane.Lane, w *Work, _ *Batch) {
	var all moments
	all.measure(l, &w.Lines[Block].texels, colors, nil)
	for c := range colors {
		l.SetFloat(&w.Ranking.sums[c], all.sums[c])
	}
	all.products.store(l, &w.Ranking.products, colors)
	for i := range w.Ranking.Shortlist {
		l.SetInt(&w.Ranking.Shortlist[i], lane.I(-1))
	}
}

func rank(l lane.Lane, w *Work, candidate *Candidate) {
	first := moments{count: lane.F(16)}
	for c := range colors {
		first.sums[c] = l.Float(&w.Ranking.sums[c])
	}
	first.products.load(l, &w.Ranking.products, colors)
	kept := l.Float(&candidate.kept)
	var estimate lane.Float
	for i := range candidate.later {
		var part moments
		part.measure(l, &w.Lines[Block].texels, colors, new(maskOf(l.Pair(&candidate.later[i]))))
		first.remove(&part, colors)
		estimate = estimate.Add(part.lineError(kept))
	}
	estimate = estimate.Add(first.lineError(kept))
	w.Ranking.insert(l, prospect(estimate, l.Int(&candidate.number)))
}

// lineError estimates what a line through the texels loses: all their scatter
// but what it keeps of that along its axis.
func (m *moments) lineError(kept lane.Float) lane.Float {
	var scatter matrix
	scatter.scatter(m, colors)
	axis := scatter.axis(colors)
	image := scatter.apply(axis, colors)
	along := dot(&image, &axis, colors).Div(dot(&axis, &axis, colors).Max(lane.F(tiny)))
	return scatter.trace(colors).Sub(along.Mul(kept)).Div(m.count)
}

// insert passes a prospect down the shortlist, where each place keeps the lesser.
func (r *Ranking) insert(l lane.Lane, prospect lane.Int) {
	for i := range r.Shortlist {
		held := l.Int(&r.Shortlist[i])
		lesser := held.Min(prospect)
		prospect = prospect.Xor(held).Xor(lesser)
		l.SetInt(&r.Shortlist[i], lesser)
	}
}

package bc

import (
	"github.com/galley/galley/cooker/internal/texture/bc/internal/kernel"
	"github.com/galley/galley/internal/lane"
)

// The estimates that improve goes by suit colours that are spread evenly, as in
// a photograph. A block of a sprite has a few colours far apart, and the mean
// error of its band is high, so improve passes over much that would help. The
// searches here take the blocks whose error is large in itself, and fit modes to
// them without asking what that promises.

// searchOpaque fits two subsets and then three to the hard opaque blocks.
func (e *bc7Encoder) searchOpaque(blocks *queue) {
	e.splitInTwo(e.worseThan(e.effort.hard, blocks, &e.hard), &opaqueModes)
	if e.hard.length == 0 {
		return
	}
	for b, lanes := range e.worseThan(e.effort.hard, blocks, &e.hard).all {
		for i := range threeSubsetModes {
			e.splitInThree(b, lanes, &threeSubsetModes[i])
		}
	}
}

// searchWithAlpha fits each form of modes 4 and 5, with alpha in a plane of its
// own, to the blocks over one error, and then two subsets to those over another.
func (e *bc7Encoder) searchWithAlpha(blocks *queue, modes *family, planesOver, splitOver int32) {
	for b, lanes := range e.worseThan(planesOver, blocks, &e.hard).all {
		for i := range modes.planes {
			e.fit(b, lanes, &modes.planes[i])
		}
	}
	e.splitInTwo(e.worseThan(splitOver, blocks, &e.hard), modes)
}

func (e *bc7Encoder) splitInTwo(blocks *queue, modes *family) {
	forWideSpread := &modes.splits[len(modes.splits)-1]
	for b, lanes := range blocks.all {
		modes.survey(e.work, b, lanes, true)
		for range e.effort.inTwo {
			b.choosePartitions(2, &e.work.Survey.Split)
			e.fit(b, lanes, forWideSpread)
			kernel.NextSplit.Run(lanes, e.work, &b.Batch)
		}
	}
}

func (e *bc7Encoder) splitInThree(b *batch, lanes int, m *threeSubsets) {
	kernel.GatherRGB.Run(lanes, e.work, &b.Batch)
	kernel.StartRanking.Run(lanes, e.work, &b.Batch)
	for i := range m.candidates {
		kernel.Rank.Run(lanes, e.work, &m.candidates[i])
	}
	for place := range e.effort.inThree {
		b.choosePartitions(3, &e.work.Ranking.Shortlist[place])
		b.FindThirds()
		e.fit(b, lanes, &m.mode)
	}
}

// choosePartitions gives each block the partition of its prospect.
func (b *batch) choosePartitions(subsets int, prospects *lane.Ints) {
	for l, prospect := range prospects {
		b.Choice[l] = kernel.Partition(subsets, kernel.PartitionNumber(prospect))
	}
}

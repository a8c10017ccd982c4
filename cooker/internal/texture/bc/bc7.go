package bc

import (
	"github.com/galley/galley/cooker/internal/texture/bc/internal/kernel"
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

// effort is what a Quality means for BC7.
type effort struct {
	// A block is fitted in another mode when it is estimated to gain more than
	// these, and has its partitions scored when its error is over poor. All
	// three are multiples of the band's mean error in mode 6.
	planesGain, splitGain, poor float32
	// hope is how many times too high an estimate may be.
	hope float32
	// thorough tries every promising form of modes 4 and 5, and all 64 partitions.
	thorough bool
	// partitions is how many of the best partitions are fitted.
	partitions int
	// refinements counts the rounds of each fit.
	refinements int
}

var efforts = [...]effort{
	Default: {planesGain: 0.2, splitGain: 0.3, poor: 1.4, hope: 1, partitions: 1, refinements: 1},
	Best:    {hope: 4, thorough: true, partitions: 4, refinements: 2},
}

// slight is an error that cannot be seen. A band's fitted blocks count as having
// at least that, so that one which is all but exact asks for no more work.
const slight = 36

// smallSpread is the scatter under which mode 3's finer endpoints are worth more
// than mode 1's finer indices.
const smallSpread = 600

// outcome is the error of a block as it stands in the output.
type outcome struct{ all, alpha int32 }

// bc7Encoder encodes a band in passes. Each pass works through a queue, so that
// its kernels have all lanes busy, and replaces a block only with a better one.
type bc7Encoder struct {
	work   *kernel.Work
	effort *effort
	// dst is the present strip, within which blocks are numbered.
	dst      [][16]byte
	outcomes []outcome
	// repeats lists the blocks that have the texels of the one before.
	repeats []int32
	// Every block that is neither solid nor a repeat is in one of these.
	opaque, translucent queue
	// poor waits for partitions, and tries for the modes of the present pass.
	poor  queue
	tries [3]queue
}

// stripBlocks is about how many blocks go through the passes together, few
// enough to stay in a core's own cache.
const stripBlocks = 2048

func (e *bc7Encoder) encode(dst [][16]byte, band Band) (loss Loss) {
	columns := band.Width / bcn.BlockSide
	rows := max(stripBlocks/columns, 1)
	var sum, fitted int64
	for first := 0; first < len(dst); first += rows * columns {
		e.dst = dst[first:min(first+rows*columns, len(dst))]
		e.classify(band, first/columns)
		sum += e.fitWhole(&e.opaque, &opaqueModes) + e.fitWhole(&e.translucent, &translucentModes)
		fitted += int64(e.opaque.length + e.translucent.length)
		loss.Add(e.improve(float32(max(sum, slight*fitted)) / float32(first+len(e.dst))))
	}
	e.dst = nil
	return loss
}

// improve runs the passes after mode 6, given its mean error in the band so far.
func (e *bc7Encoder) improve(mean float32) Loss {
	e.tryPlanes(&e.opaque, &opaqueModes, mean)
	e.trySplits(&e.opaque, &opaqueModes, mean)
	e.tryPlanes(&e.translucent, &translucentModes, mean)
	e.trySplits(&e.translucent, &translucentModes, mean)
	for _, block := range e.repeats {
		e.dst[block], e.outcomes[block] = e.dst[block-1], e.outcomes[block-1]
	}
	var all, alpha uint64
	for _, o := range e.outcomes {
		all, alpha = all+uint64(o.all), alpha+uint64(o.alpha)
	}
	return Loss{Color: all - alpha, Alpha: alpha}
}

// fitWhole encodes blocks in mode 6, and returns their summed error.
func (e *bc7Encoder) fitWhole(blocks *queue, modes *family) (sum int64) {
	packed, outcomes, dst := &e.work.Packed, e.outcomes, e.dst
	for b, lanes := range blocks.all {
		modes.whole.start(e.work, b, lanes)
		modes.estimatePlanes.Run(lanes, e.work, &b.Batch)
		modes.whole.refine(e.work, b, lanes)
		for l, block := range b.blocks[:lanes] {
			sum += int64(packed.Error[l])
			outcomes[block] = outcome{packed.Error[l], packed.AlphaError[l]}
			storeBlock(&dst[block], packed, uint(l))
		}
		for range e.effort.refinements - 1 {
			modes.whole.refine(e.work, b, lanes)
			e.keepBetter(b, lanes)
		}
	}
	return sum
}

// tryPlanes fits modes 4 and 5 to the blocks that they promise to suit.
func (e *bc7Encoder) tryPlanes(blocks *queue, modes *family, mean float32) {
	var ceilings lane.Ints
	for b, lanes := range blocks.all {
		e.ceilings(&ceilings, b, int32(mean*e.effort.planesGain))
		prospects := b.Planes[len(modes.planes):]
		if e.effort.thorough {
			prospects = b.Planes[:len(modes.planes)]
		}
		for i := range prospects {
			for l := range below(&prospects[i], &ceilings, lanes).all {
				choice := kernel.Choice(prospects[i][l])
				e.tries[choice/4].push(b.Offsets[l], b.blocks[l], int32(choice%4))
			}
		}
	}
	e.fitTries(modes.planes)
}

// trySplits fits two subsets to the blocks that are still poor.
func (e *bc7Encoder) trySplits(blocks *queue, modes *family, mean float32) {
	var limit, errors lane.Ints
	for l := range limit {
		limit[l] = int32(mean * e.effort.poor)
	}
	e.poor.clear()
	for b, lanes := range blocks.all {
		e.errors(&errors, b)
		for l := range below(&limit, &errors, lanes).all {
			e.poor.push(b.Offsets[l], b.blocks[l], 0)
		}
	}
	for b, lanes := range e.poor.all {
		e.choosePartitions(b, lanes, modes, int32(mean*e.effort.splitGain))
	}
	e.fitTries(modes.splits)
}

func (e *bc7Encoder) choosePartitions(b *batch, lanes int, modes *family, gain int32) {
	var ceilings lane.Ints
	e.ceilings(&ceilings, b, gain)
	modes.gather.Run(lanes, e.work, &b.Batch)
	modes.flatten.Run(lanes, e.work, &b.Batch)
	kernel.ScoreCommon.Run(lanes, e.work, &b.Batch)
	if e.effort.thorough {
		kernel.ScoreRare.Run(lanes, e.work, &b.Batch)
	}
	survey := &e.work.Survey
	for n := range e.effort.partitions {
		if n > 0 {
			kernel.NextSplit.Run(lanes, e.work, &b.Batch)
		}
		for l := range below(&survey.Split, &ceilings, lanes).all {
			number := kernel.Choice(survey.Split[l])
			mode := min(count(survey.SplitSpread[number][l] > smallSpread), uint(len(modes.splits)-1))
			e.tries[mode].push(b.Offsets[l], b.blocks[l], kernel.Partition(number))
		}
	}
}

// fitTries empties each of the queues in tries through its mode.
func (e *bc7Encoder) fitTries(modes []mode) {
	for i := range modes {
		for b, lanes := range e.tries[i].all {
			modes[i].start(e.work, b, lanes)
			for range e.effort.refinements {
				modes[i].refine(e.work, b, lanes)
				e.keepBetter(b, lanes)
			}
		}
		e.tries[i].clear()
	}
}

func (e *bc7Encoder) keepBetter(b *batch, lanes int) {
	packed, outcomes, dst := &e.work.Packed, e.outcomes, e.dst
	var errors lane.Ints
	e.errors(&errors, b)
	for l := range below(&packed.Error, &errors, lanes).all {
		// One block may be in several lanes, with different partitions.
		if o := &outcomes[b.blocks[l]]; packed.Error[l] < o.all {
			*o = outcome{packed.Error[l], packed.AlphaError[l]}
			storeBlock(&dst[b.blocks[l]], packed, l)
		}
	}
}

// errors fetches the present error of each block.
func (e *bc7Encoder) errors(to *lane.Ints, b *batch) {
	outcomes := e.outcomes
	for l := range to {
		to[l] = outcomes[b.blocks[l]].all
	}
}

// ceilings sets, for each block, the prospect that would gain just so much.
func (e *bc7Encoder) ceilings(to *lane.Ints, b *batch, gain int32) {
	outcomes, hope := e.outcomes, e.effort.hope
	for l := range to {
		to[l] = kernel.Ceiling(float32(outcomes[b.blocks[l]].all-gain) * hope)
	}
}

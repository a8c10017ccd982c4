package bc

import (
	"github.com/galley/galley/cooker/internal/texture/bc/internal/kernel"
	"github.com/galley/galley/internal/lane"
)

// smallSpread is the scatter under which mode 3's finer endpoints are worth more
// than mode 1's finer indices.
const smallSpread = 600

// improve fits other modes to the blocks where an estimate promises enough, given
// the mean error of mode 6 in the band so far. It returns those that were poor
// before their partitions, among which are all that may be hard.
func (e *bc7Encoder) improve(blocks *queue, modes *family, mean float32) *queue {
	e.choosePlanes(blocks, modes, int32(mean*e.effort.planesGain))
	e.fitTries(modes.planes)
	poor := e.worseThan(min(int32(mean*e.effort.poor), e.effort.hard), blocks, &e.poor)
	for b, lanes := range poor.all {
		e.choosePartitions(b, lanes, modes, int32(mean*e.effort.splitGain))
	}
	e.fitTries(modes.splits)
	return poor
}

// choosePlanes queues blocks for the forms of modes 4 and 5 that should gain so much.
func (e *bc7Encoder) choosePlanes(blocks *queue, modes *family, gain int32) {
	var ceilings lane.Ints
	for b, lanes := range blocks.all {
		e.ceilings(&ceilings, b, gain)
		prospects := b.Planes[len(modes.planes):] // the best form alone
		if e.effort.thorough {
			prospects = b.Planes[:len(modes.planes)]
		}
		for i := range prospects {
			for l := range below(&prospects[i], &ceilings, lanes).all {
				form, rotation := kernel.FormAndRotation(prospects[i][l])
				e.tries[form].push(b.Offsets[l], b.blocks[l], rotation)
			}
		}
	}
}

// choosePartitions queues blocks for the partitions into two that should gain so much.
func (e *bc7Encoder) choosePartitions(b *batch, lanes int, modes *family, gain int32) {
	var ceilings lane.Ints
	e.ceilings(&ceilings, b, gain)
	modes.survey(e.work, b, lanes, e.effort.thorough)
	survey := &e.work.Survey
	lastMode := uint(len(modes.splits) - 1)
	for n := range e.effort.partitions {
		if n > 0 {
			kernel.NextSplit.Run(lanes, e.work, &b.Batch)
		}
		for l := range below(&survey.Split, &ceilings, lanes).all {
			number := kernel.PartitionNumber(survey.Split[l])
			mode := min(count(survey.SplitSpread[number][l] > smallSpread), lastMode)
			e.tries[mode].push(b.Offsets[l], b.blocks[l], kernel.Partition(2, number))
		}
	}
}

// fitTries empties each of the queues in tries through its mode.
func (e *bc7Encoder) fitTries(modes []mode) {
	for i := range modes {
		for b, lanes := range e.tries[i].all {
			e.fit(b, lanes, &modes[i])
		}
		e.tries[i].clear()
	}
}

// ceilings sets, for each block, the prospect that would gain just so much.
func (e *bc7Encoder) ceilings(to *lane.Ints, b *batch, gain int32) {
	outcomes := e.outcomes
	hope := e.effort.hope
	for l := range to {
		to[l] = kernel.Ceiling(float32(outcomes[b.blocks[l]].all-gain) * hope)
	}
}

package clipbuild

import (
	"sync/atomic"

	"github.com/galley/galley/internal/clipkernel"
	"github.com/galley/galley/internal/lane"
)

const (
	// sharedSamples is the size of the smallest clip that is worth several cores.
	sharedSamples = 1 << 17
	// A block is a run of frames whose rows stay in the cache. A kernel's arguments
	// are filled in for a whole block before it runs on any, since a wide load stalls
	// on narrow stores that are still under way.
	blockGroups = 16
	blockFrames = blockGroups * lane.Count
)

// worker is the memory with which one core does its part of a clip. No result
// depends on which worker did what.
type worker struct {
	*builder
	comparer

	// places is for keys at placedTimes.
	places        []place
	placedTimes   []float32
	placedStepped bool

	// These are the kernels' arguments.
	spans      [blockGroups]clipkernel.Spans
	neighbours [blockGroups]clipkernel.Neighbours
	values     clipkernel.Values
	extremes   clipkernel.Extremes
	velocities clipkernel.Velocities
}

// hire readies the workers for a clip of about that many samples.
func (b *builder) hire(samples int) {
	count := min(b.pool.Cores(), 1+samples/sharedSamples)
	for len(b.workers) < count {
		b.workers = append(b.workers, &worker{builder: b})
	}
	b.workers = b.workers[:count]
}

// each shares count tasks between the workers.
func (b *builder) each(count int, task func(w *worker, i int)) {
	var next atomic.Int64
	b.pool.For(len(b.workers), func(number int) {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			task(b.workers[number], i)
		}
	})
}

// eachBlock shares the times of a sampling between the workers.
func (b *builder) eachBlock(s *sampling, task func(w *worker, first, end int)) {
	frames := s.count
	b.each((frames+blockFrames-1)/blockFrames, func(w *worker, i int) {
		task(w, i*blockFrames, min((i+1)*blockFrames, frames))
	})
}

// groupsOf returns how many runs of a kernel cover that many frames.
func groupsOf(frames int) int { return (frames + lane.Count - 1) / lane.Count }

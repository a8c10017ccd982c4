package bc

import (
	"math/bits"

	"github.com/galley/galley/cooker/internal/texture/bc/internal/kernel"
	"github.com/galley/galley/internal/lane"
)

// batch is a block for each lane.
type batch struct {
	kernel.Batch
	// blocks numbers them within the strip.
	blocks [lane.Count]int32
}

func (b *batch) set(l uint, offset int, block, choice int32) {
	b.Offsets[l] = offset
	b.blocks[l] = block
	b.Choice[l] = choice
}

// queue is blocks that wait for one pass.
type queue struct {
	batches []batch
	length  uint
}

func (q *queue) clear() { q.length = 0 }

func (q *queue) push(offset int, block, choice int32) {
	i, l := q.length/lane.Count, q.length%lane.Count
	if i >= uint(len(q.batches)) {
		q.batches = append(q.batches, batch{})
	}
	q.batches[i].set(l, offset, block, choice)
	q.length++
}

// all yields each batch and how many of its lanes are in use.
func (q *queue) all(yield func(*batch, int) bool) {
	for i := uint(0); i < q.length; i += lane.Count {
		b := &q.batches[i/lane.Count]
		lanes := int(min(q.length-i, lane.Count))
		// Idle lanes are computed too, and must not read where an earlier band lay.
		for l := lanes; l < lane.Count; l++ {
			b.set(uint(l), b.Offsets[0], b.blocks[0], b.Choice[0])
		}
		if !yield(b, lanes) {
			return
		}
	}
}

// laneSet has a bit for each lane. No processor can predict which blocks pass a
// test, so the tests of a batch are collected first, without a branch.
type laneSet uint

// below returns those of the first lanes in which a is less than b.
func below(a, b *lane.Ints, lanes int) laneSet {
	less := func(l int) laneSet { return laneSet(count(a[l] < b[l])) << l }
	return (less(0) | less(1) | less(2) | less(3) | less(4) | less(5) | less(6) | less(7)) & (1<<lanes - 1)
}

func (s laneSet) all(yield func(uint) bool) {
	for s != 0 && yield(uint(bits.TrailingZeros(uint(s)))%lane.Count) {
		s &= s - 1
	}
}

func count(set bool) (n uint) {
	if set {
		n = 1
	}
	return n
}

package bc

import (
	"github.com/galley/galley/cooker/internal/texture/bc/internal/kernel"
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

// slight is an error that cannot be seen. A band's fitted blocks count as having
// at least that, so that one which is all but exact asks for no more work.
const slight = 36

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
	// Only a band with Coverage has cutouts, of which some texels are invisible,
	// and blocks of which all are.
	opaque, translucent, cutouts, invisible queue
	// invisibleTexels counts those of the whole strip.
	invisibleTexels int
	// poor has the blocks that wait for partitions, hard those for a search, and
	// tries those for each mode of the present pass.
	poor, hard queue
	tries      [3]queue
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
		mean := float32(max(sum, slight*fitted)) / float32(first+len(e.dst))
		poor := e.improve(&e.opaque, &opaqueModes, mean)
		e.searchOpaque(poor)
		poor = e.improve(&e.translucent, &translucentModes, mean)
		e.searchWithAlpha(poor, &translucentModes, e.effort.hard, e.effort.hard)
		e.encodeCutouts(band)
		e.encodeInvisible()
		loss.Add(e.finish())
	}
	e.dst = nil
	return loss
}

// finish copies the strip's repeats, and returns its loss.
func (e *bc7Encoder) finish() Loss {
	for _, block := range e.repeats {
		e.dst[block] = e.dst[block-1]
		e.outcomes[block] = e.outcomes[block-1]
	}
	var all, alpha uint64
	for _, o := range e.outcomes {
		all += uint64(o.all)
		alpha += uint64(o.alpha)
	}
	return Loss{Color: all - alpha, Alpha: alpha, Texels: uint64(len(e.dst)*blockTexels - e.invisibleTexels)}
}

// fitWhole encodes blocks in mode 6, and returns their summed error.
func (e *bc7Encoder) fitWhole(blocks *queue, modes *family) (sum int64) {
	packed := &e.work.Packed
	outcomes := e.outcomes
	dst := e.dst
	for b, lanes := range blocks.all {
		modes.whole.start(e.work, b, lanes)
		if modes.estimatePlanes != nil {
			modes.estimatePlanes.Run(lanes, e.work, &b.Batch)
		}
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

// fit takes a batch through a mode, with the Choice that it has.
func (e *bc7Encoder) fit(b *batch, lanes int, m *mode) {
	m.start(e.work, b, lanes)
	for range e.effort.refinements {
		m.refine(e.work, b, lanes)
		e.keepBetter(b, lanes)
	}
}

// keepBetter stores those of the packed blocks that have less error than the present ones.
func (e *bc7Encoder) keepBetter(b *batch, lanes int) {
	packed := &e.work.Packed
	var errors lane.Ints
	e.errors(&errors, b)
	for l := range below(&packed.Error, &errors, lanes).all {
		block := b.blocks[l]
		// One block may be in several lanes, with different partitions.
		if packed.Error[l] < e.outcomes[block].all {
			e.outcomes[block] = outcome{packed.Error[l], packed.AlphaError[l]}
			storeBlock(&e.dst[block], packed, l)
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

// worseThan fills a queue with the blocks whose error is over a limit, each with
// a Choice of 0, and returns it.
func (e *bc7Encoder) worseThan(limit int32, blocks, to *queue) *queue {
	var limits, errors lane.Ints
	for l := range limits {
		limits[l] = limit
	}
	to.clear()
	for b, lanes := range blocks.all {
		e.errors(&errors, b)
		for l := range below(&limits, &errors, lanes).all {
			to.push(b.Offsets[l], b.blocks[l], 0)
		}
	}
	return to
}

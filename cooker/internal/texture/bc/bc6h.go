package bc

import (
	"sync"

	"github.com/galley/galley/cooker/internal/texture/bc/internal/halfkernel"
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

// halfPixel is the bytes in a pixel of four half floats.
const halfPixel = 8

// halfEffort says which blocks of a band are fitted again as two subsets: those
// whose error is over least, and over that share of the band's mean.
type halfEffort struct {
	share, least float32
	partitions   int
}

var halfEfforts = [...]halfEffort{
	Default: {share: 1.5, least: 48 * 4 * 4, partitions: 1},
	Best:    {share: 0, least: 48, partitions: halfkernel.Candidates},
}

// halfEncoder compresses a band into BC6H.
type halfEncoder struct {
	work  halfkernel.Work
	batch halfkernel.Batch

	dst []byte
	// padded holds a band that is not whole blocks.
	padded []byte
	// offsets and errors have each block's place in the pixels, and what it loses so far.
	offsets []int
	errors  []float32
	queue   []int
}

var halfEncoders = sync.Pool{New: func() any { return new(halfEncoder) }}

func encodeHalves(dst []byte, band Band, quality Quality) Loss {
	e := halfEncoders.Get().(*halfEncoder)
	defer halfEncoders.Put(e)
	e.start(dst, e.wholeBlocks(band))
	e.eachBatch(func(blocks []int) {
		halfkernel.FitOne.Run(len(blocks), &e.work, &e.batch)
		for l, block := range blocks {
			e.keep(l, block, 0)
		}
	})
	e.split(halfEfforts[quality])
	loss := Loss{Texels: uint64(band.Width * band.Height), Color: uint64(e.totalError())}
	if band.Width%bcn.BlockSide != 0 || band.Height%bcn.BlockSide != 0 {
		loss.Color = measureHalves(dst, band)
	}
	e.dst, e.work.Rows = nil, [4][2][]byte{}
	return loss
}

// wholeBlocks repeats a band's last texels up to the edges of its blocks.
func (e *halfEncoder) wholeBlocks(band Band) Band {
	whole := Band{Width: bcn.Blocks(band.Width) * bcn.BlockSide, Height: bcn.Blocks(band.Height) * bcn.BlockSide}
	if whole.Width == band.Width && whole.Height == band.Height {
		return band
	}
	e.padded = e.padded[:0]
	for y := range whole.Height {
		row := band.Pixels[min(y, band.Height-1)*band.Stride:][:band.Width*halfPixel]
		e.padded = append(e.padded, row...)
		for range whole.Width - band.Width {
			e.padded = append(e.padded, row[len(row)-halfPixel:]...)
		}
	}
	whole.Pixels, whole.Stride = e.padded, whole.Width*halfPixel
	return whole
}

// start queues every block.
func (e *halfEncoder) start(dst []byte, band Band) {
	e.dst = dst
	for y := range e.work.Rows {
		row := band.Pixels[y*band.Stride:]
		e.work.Rows[y] = [2][]byte{row, row[2*halfPixel:]}
	}
	e.offsets, e.errors, e.queue = e.offsets[:0], e.errors[:0], e.queue[:0]
	for y := 0; y < band.Height; y += bcn.BlockSide {
		for x := 0; x < band.Width; x += bcn.BlockSide {
			e.queue = append(e.queue, len(e.offsets))
			e.offsets = append(e.offsets, y*band.Stride+x*halfPixel)
			e.errors = append(e.errors, 0)
		}
	}
}

// eachBatch gathers the queue's blocks, one for each lane at a time.
func (e *halfEncoder) eachBatch(fit func(blocks []int)) {
	for first := 0; first < len(e.queue); first += lane.Count {
		blocks := e.queue[first:min(first+lane.Count, len(e.queue))]
		for l := range e.batch.Offsets {
			e.batch.Offsets[l] = e.offsets[blocks[min(l, len(blocks)-1)]]
		}
		halfkernel.Gather.Run(len(blocks), &e.work, &e.batch)
		fit(blocks)
	}
}

// split tries two subsets where one lost most. In HDR a few edges hold most of the
// error, so this gains nearly as much as trying every block.
func (e *halfEncoder) split(effort halfEffort) {
	least := max(effort.least, effort.share*float32(e.totalError()/float64(len(e.errors))))
	e.queue = e.queue[:0]
	for block, lost := range e.errors {
		if lost > least {
			e.queue = append(e.queue, block)
		}
	}
	e.eachBatch(func(blocks []int) {
		halfkernel.Rank.Run(len(blocks), &e.work, &e.batch)
		for rank := range effort.partitions {
			ranked := &e.work.Ranked[rank]
			for l, score := range ranked {
				e.batch.Members[l] = int32(bcn.Partitions2[score&halfkernel.PartitionMask])
				e.batch.Anchor[l] = int32(bcn.Anchors2[score&halfkernel.PartitionMask])
			}
			halfkernel.FitTwo.Run(len(blocks), &e.work, &e.batch)
			for l, block := range blocks {
				if e.work.Fit.Error[l] < e.errors[block] {
					e.keep(l, block, int(ranked[l]&halfkernel.PartitionMask))
				}
			}
		}
	})
}

// keep writes a lane's fit as a block.
func (e *halfEncoder) keep(l, block, partition int) {
	fit := &e.work.Fit
	l %= lane.Count
	fields := bcn.HalfBlock{Mode: int(fit.Mode[l]), Partition: partition}
	mode := &bcn.HalfModes[fields.Mode]
	for i := range 2 * mode.Subsets {
		fields.Ends[i] = [3]int32{fit.Ends[i][0][l], fit.Ends[i][1][l], fit.Ends[i][2][l]}
	}
	fields.Indices = uint64(uint32(fit.Indices[0][l])) | uint64(uint32(fit.Indices[1][l]))<<(8*mode.IndexBits())
	fields.Pack(e.dst[block*bcn.BC6H.BlockSize():])
	e.errors[block] = fit.Error[l]
}

func (e *halfEncoder) totalError() (total float64) {
	for _, lost := range e.errors {
		total += float64(lost)
	}
	return total
}

// measureHalves decodes blocks to find what they lose of the band's own texels.
func measureHalves(blocks []byte, band Band) (squares uint64) {
	const largest = 0x7bff
	decoded := make([]byte, halfPixel*band.Width*band.Height)
	_ = bcn.BC6H.Decode(decoded, halfPixel*band.Width, blocks, band.Width, band.Height) // Encode has checked the sizes.
	half := func(bytes []byte) int64 { return min(max(int64(int8(bytes[1]))<<8|int64(bytes[0]), 0), largest) }
	for i := range band.Width * band.Height {
		texel := band.Pixels[i/band.Width*band.Stride+i%band.Width*halfPixel:]
		for c := range bcn.BC6H.Channels() {
			miss := half(texel[2*c:]) - half(decoded[i*halfPixel+2*c:])
			squares += uint64(miss * miss)
		}
	}
	return squares
}
